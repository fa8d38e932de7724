#pragma once

#include <exception>
#include <string>

#include <stowage/result.h>

namespace stowage::runtime {

/// Calls a user's function that returns a `Result`, and makes an error of anything it throws.
template <typename Function>
auto GuardedCall(const Function& function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::exception& exception) {
    return Failure(std::string("exception: ") + exception.what());
  } catch (...) {
    return Failure("exception of an unknown type");
  }
}

}  // namespace stowage::runtime
