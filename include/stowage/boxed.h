#pragma once

#include <optional>
#include <utility>

namespace stowage {
namespace detail {

/// Owns one value, and learns how to copy and destroy it when it is given it.
class Box {
 public:
  struct Operations {
    void* (*copy)(const void*);
    void (*destroy)(void*);
  };

  Box() = default;
  Box(const Box& other);
  Box(Box&& other) noexcept;
  Box& operator=(const Box& other);
  Box& operator=(Box&& other) noexcept;
  ~Box();

  void* get() const { return value_; }
  void Reset(void* value, const Operations* operations) noexcept;

 private:
  void* value_ = nullptr;
  const Operations* operations_ = nullptr;
};

}  // namespace detail

/// A `std::optional` whose value is on the heap. Generated structs hold their optional structs
/// in it: a Volume has some thirty and uses one, and code that copies a Pod need not compile the
/// rest. A plain value; copies are deep.
template <typename T>
class Boxed {
 public:
  Boxed() = default;
  Boxed(std::nullopt_t) {}
  Boxed(T value) { emplace(std::move(value)); }

  bool has_value() const { return box_.get() != nullptr; }
  explicit operator bool() const { return has_value(); }

  T& operator*() { return *operator->(); }
  const T& operator*() const { return *operator->(); }
  T* operator->() { return static_cast<T*>(box_.get()); }
  const T* operator->() const { return static_cast<const T*>(box_.get()); }
  T value_or(T fallback) const { return has_value() ? **this : std::move(fallback); }

  template <typename... Arguments>
  T& emplace(Arguments&&... arguments) {
    box_.Reset(new T(std::forward<Arguments>(arguments)...), &kOperations);
    return **this;
  }
  void reset() { box_.Reset(nullptr, nullptr); }

  friend bool operator==(const Boxed& a, const Boxed& b) {
    return a && b ? *a == *b : a.has_value() == b.has_value();
  }

 private:
  static void* Copy(const void* value) { return new T(*static_cast<const T*>(value)); }
  static void Destroy(void* value) { delete static_cast<T*>(value); }
  static constexpr detail::Box::Operations kOperations{&Copy, &Destroy};

  detail::Box box_;
};

}  // namespace stowage
