#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

// Lenient reading of documents from a server: what is missing or of another type reads as empty.
namespace stowage::client {

using JsonPath = std::initializer_list<std::string_view>;

/// Null if there is no such member.
const boost::json::value& At(const boost::json::value& value, JsonPath path);
std::string TextAt(const boost::json::value& value, JsonPath path = {});
std::int64_t IntAt(const boost::json::value& value, JsonPath path = {});
const boost::json::array& ArrayAt(const boost::json::value& value, JsonPath path = {});
const boost::json::object& ObjectAt(const boost::json::value& value, JsonPath path = {});

/// The member `key`, made an object if it is not one.
boost::json::object& ObjectIn(boost::json::object& parent, std::string_view key);

}  // namespace stowage::client
