#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <stowage/boxed.h>
#include <stowage/labels.h>
#include <stowage/quantity.h>
#include <stowage/time.h>

// Field types that have a JSON form of their own, beside those of the headers above. All are
// plain values.
namespace stowage {

/// A port or a percentage: 8080, "http", "25%".
using IntOrString = std::variant<std::int32_t, std::string>;

/// Written with six fractional digits, where a `Time` is written in whole seconds.
struct MicroTime {
  Time time;

  bool operator==(const MicroTime&) const = default;
};

/// Written in base64.
struct Bytes {
  std::string data;

  bool operator==(const Bytes&) const = default;
};

}  // namespace stowage
