#pragma once

#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include <stowage/api.h>

// The parts of a request about an object.
namespace stowage::client {

/// `own`, else the namespace that `api` was given, else its client's default.
Result<std::string> NamespaceFor(const detail::JsonApi& api, const std::string& own = {});

/// Fails for a name that would address something else.
Result<std::string> ObjectPath(const detail::JsonApi& api, const ObjectKey& key,
                               std::string_view subresource = {});

boost::json::object DeleteOptionsJson(const DeleteOptions& options);

}  // namespace stowage::client
