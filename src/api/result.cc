#include <stdexcept>

#include <stowage/result.h>

namespace stowage {

void detail::ThrowWrongSide(const Error* error) {
  if (error == nullptr) throw std::logic_error("read the error of a Result that succeeded");
  throw std::logic_error("read the value of a Result that failed: " + error->message);
}

}  // namespace stowage
