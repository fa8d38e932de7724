#include <stowage/boxed.h>

namespace stowage::detail {

Box::Box(const Box& other)
    : value_(other.value_ != nullptr ? other.operations_->copy(other.value_) : nullptr),
      operations_(other.operations_) {}

Box::Box(Box&& other) noexcept
    : value_(std::exchange(other.value_, nullptr)), operations_(other.operations_) {}

Box& Box::operator=(const Box& other) {
  if (this != &other) *this = Box(other);
  return *this;
}

Box& Box::operator=(Box&& other) noexcept {
  Reset(std::exchange(other.value_, nullptr), other.operations_);
  return *this;
}

Box::~Box() { Reset(nullptr, nullptr); }

void Box::Reset(void* value, const Operations* operations) noexcept {
  if (value_ != nullptr) operations_->destroy(value_);
  value_ = value;
  operations_ = operations;
}

}  // namespace stowage::detail
