#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <stowage/result.h>

namespace stowage::api {

/// Reads one JSON value, nested at most kMaxDepth deep. An error starts with "line N: ".
Result<boost::json::value> ParseJson(std::string_view text);

/// What is wrong with JSON that starts on `first_line`, other than that it is unfinished.
std::optional<Error> FindJsonError(std::string_view text, int first_line);

/// JSON on one line. Unlike Boost's, it writes 0.78 as 0.78, escapes whatever a terminal would act
/// on, and is valid whatever bytes the strings hold.
std::string ToJson(const boost::json::value& value);
/// The same, indented by two spaces, with a final newline.
std::string ToPrettyJson(const boost::json::value& value);
/// Appends `text` in quotes, as those two write a string.
void AppendJsonString(std::string& json, std::string_view text);

}  // namespace stowage::api
