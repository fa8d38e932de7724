#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <stowage/result.h>

namespace stowage::test {

/// The value of a call that must succeed. Throws, which fails the test with the error's message.
template <typename T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// The message of a call that should fail, or "(no error)".
template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

}  // namespace stowage::test
