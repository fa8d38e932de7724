#pragma once

#include <atomic>
#include <memory>

namespace stowage::cli {

/// Freeing a large cluster piece by piece takes half as long as planning it, just before the
/// process ends. So this frees an object only when the next of its type comes.
struct LeaveToExit {
  template <typename T>
  void operator()(T* object) const {
    static std::atomic<T*> last;
    delete last.exchange(object);
  }
};

/// Only for what does nothing but free memory when it is destroyed.
template <typename T>
using LeftToExit = std::unique_ptr<T, LeaveToExit>;

}  // namespace stowage::cli
