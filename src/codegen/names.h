#pragma once

#include <string>
#include <string_view>

#include <boost/json/value.hpp>

namespace stowage::codegen {

/// "podIPs" is "pod_ips". Anything but a letter or a digit separates words.
std::string SnakeCase(std::string_view name);
/// "time-zone" is "TimeZone".
std::string UpperCamelCase(std::string_view name);
/// The name, changed if it must be so that C++ takes it as a member, a type or a namespace.
std::string Identifier(std::string name);
/// Any text as a C++ string literal.
std::string Literal(std::string_view text);
/// The C++ type for the schema of a string, number or boolean; else empty.
std::string ScalarTypeName(const boost::json::value& schema);
/// "Policy" is "policies".
std::string Plural(std::string_view kind);

}  // namespace stowage::codegen
