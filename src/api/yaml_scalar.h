#pragma once

#include <optional>
#include <string_view>

#include <boost/json/value.hpp>

namespace stowage::api {

/// The null, boolean or number that kubectl reads an unquoted scalar as; nothing for a string. A
/// float with a whole value becomes an integer, as it does on its way through JSON.
std::optional<boost::json::value> ResolvePlainScalar(std::string_view text);

}  // namespace stowage::api
