#pragma once

#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage::datasets {

inline constexpr const char* kPasswordUser = "stowage";

Result<std::string> NewPassword();
/// The value of an Authorization header.
std::string AuthorizationFor(const std::string& password);
/// Takes as long wherever the two differ.
bool IsSameSecret(std::string_view given, std::string_view expected);

}  // namespace stowage::datasets
