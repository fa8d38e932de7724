#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include <stowage/result.h>

namespace stowage {

/// An amount such as "250m" or "1.5Gi", held exactly. As in Kubernetes, anything finer than a
/// billionth is rounded up and magnitudes stop at 2^63 - 1. A plain value.
class Quantity {
 public:
  /// The suffixes that `ToString` uses: "12M", "12Mi" or "12e6". It plays no part in comparisons.
  enum class Format { kDecimal, kBinary, kExponent };

  Quantity() = default;

  static Result<Quantity> Parse(std::string_view text);
  static Quantity Of(std::int64_t units, Format format = Format::kDecimal);
  static Quantity OfMilli(std::int64_t thousandths);

  /// In whole units, rounded away from zero.
  std::int64_t Value() const;
  /// In thousandths, rounded away from zero and held within the type's range.
  std::int64_t MilliValue() const;
  Format format() const { return format_; }
  /// The canonical form, which is how the API server stores it: "1.5Gi" is "1536Mi".
  std::string ToString() const;

  /// The result has the format of the left side, unless that is zero.
  Quantity operator+(const Quantity& other) const;
  Quantity operator-(const Quantity& other) const;
  Quantity& operator+=(const Quantity& other) { return *this = *this + other; }
  Quantity& operator-=(const Quantity& other) { return *this = *this - other; }

  bool operator==(const Quantity& other) const { return nanos_ == other.nanos_; }
  std::strong_ordering operator<=>(const Quantity& other) const { return nanos_ <=> other.nanos_; }

 private:
  __extension__ using Nanos = __int128;

  Quantity(Nanos nanos, Format format);

  Nanos nanos_ = 0;
  Format format_ = Format::kDecimal;
};

}  // namespace stowage
