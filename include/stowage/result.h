#pragma once

// Source that builds against one release's headers builds against every later one's. Not promised:
// - positional initialisers for the structs in generated/, whose members stand in alphabetical
//   order and grow with Kubernetes; name the members, as in `{.metadata = ...}`;
// - deriving from the fixtures in testing.h, which may gain virtual functions;
// - structured bindings of a struct, or the address of a function, since structs gain members at
//   their end and functions gain overloads;
// - anything in stowage::detail, stowage::client or stowage::engine, or binary compatibility.

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tl/expected.hpp>

namespace stowage {

/// What went wrong, as far as a caller can act on it. Later releases may add codes.
enum class ErrorCode {
  kFailed,         ///< None of the below.
  kInvalid,        ///< Bad input: a flag, a file, or an object that the server refused.
  kNotFound,       ///< No such file, object or API.
  kAlreadyExists,  ///< An object of that name exists.
  kConflict,       ///< The object changed since it was read, or a precondition failed.
  kUnauthorized,   ///< The credentials were refused.
  kForbidden,      ///< The credentials lack a permission.
  kExpired,        ///< A resource version or continue token is too old.
  kThrottled,      ///< The server asked to try later, and did nothing.
  kUnavailable,    ///< No answer, or a server fault: a write may or may not have happened.
  kCancelled,      ///< The caller asked to stop.
};

/// A failure, with a message for people that names its cause. A plain value.
struct Error {
  ErrorCode code = ErrorCode::kFailed;
  std::string message;
  int http_status = 0;  ///< The status that the server answered with; 0 without an answer.

  /// The same error, with "context: " before its message.
  [[nodiscard]] Error In(std::string_view context) const {
    Error outer = *this;
    outer.message.insert(0, std::string(context) + ": ");
    return outer;
  }
};

inline Error Failure(std::string message) { return {ErrorCode::kFailed, std::move(message)}; }
inline Error Invalid(std::string message) { return {ErrorCode::kInvalid, std::move(message)}; }

namespace detail {
/// `error` is null if the Result holds a value.
[[noreturn]] void ThrowWrongSide(const Error* error);
}  // namespace detail

/// A `T` or an `Error`. Test it first: reading the side that it does not hold throws
/// `std::logic_error`, with the error's message.
template <typename T = void>
class [[nodiscard]] Result {
 public:
  template <typename U = T>
    requires(!std::same_as<std::remove_cvref_t<U>, Result> &&
             !std::same_as<std::remove_cvref_t<U>, Error> && std::convertible_to<U, T>)
  Result(U&& value) : state_(tl::in_place, std::forward<U>(value)) {}
  Result(Error error) : state_(tl::unexpect, std::move(error)) {}

  bool ok() const { return state_.has_value(); }
  explicit operator bool() const { return ok(); }

  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T&& operator*() && { return std::move(*operator->()); }
  T* operator->() { return const_cast<T*>(std::as_const(*this).operator->()); }
  const T* operator->() const {
    if (!ok()) detail::ThrowWrongSide(&state_.error());
    return &*state_;
  }
  const Error& error() const {
    if (ok()) detail::ThrowWrongSide(nullptr);
    return state_.error();
  }

 private:
  tl::expected<T, Error> state_;
};

/// Success, written `return {};`, or an `Error`.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : state_(tl::unexpect, std::move(error)) {}

  bool ok() const { return state_.has_value(); }
  explicit operator bool() const { return ok(); }
  void operator*() const {}
  const Error& error() const {
    if (ok()) detail::ThrowWrongSide(nullptr);
    return state_.error();
  }

 private:
  tl::expected<void, Error> state_;
};

}  // namespace stowage

/// Evaluates to a Result's value, or returns its error from the calling function:
/// `auto config = STOWAGE_TRY(LoadConfig(path));`. Needs GCC or Clang.
#define STOWAGE_TRY(...)                                        \
  __extension__({                                               \
    auto stowage_try_result = (__VA_ARGS__);                    \
    if (!stowage_try_result) return stowage_try_result.error(); \
    *std::move(stowage_try_result);                             \
  })
