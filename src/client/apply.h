#pragma once

#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/detail/shape.h>
#include <stowage/result.h>

// What a server-side apply sends of a struct, which cannot tell a zero that is meant from a member
// that was never set.
namespace stowage::client {

/// Removes each plain struct that holds only zeros, with a required string among them: nobody means
/// that. Items of lists and maps are always meant.
void DropUntouched(const detail::Shape& shape, boost::json::value& object);

/// The object's identity and these fields, such as "spec.replicas".
Result<boost::json::object> PickFields(const detail::Shape& shape, const boost::json::value& object,
                                       const std::vector<std::string>& fields);

}  // namespace stowage::client
