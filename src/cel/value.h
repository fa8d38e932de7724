#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <stowage/quantity.h>
#include <stowage/result.h>

#include "cel/semver.h"

namespace re2 {
class RE2;
}

namespace stowage::cel {

class Value;
using List = std::vector<Value>;

struct Map {
  std::vector<std::pair<Value, Value>> entries;  ///< No two keys are equal.
  /// As in `device.attributes`, where an unknown domain is an empty map.
  bool defaults_to_empty = false;

  const Value* Find(const Value& key) const;
};

/// What `type(x)` gives.
struct TypeName {
  std::string_view name;  ///< Points to a literal.
};

/// Each is the letter that stands for the type in a function's signature.
enum class Type : char {
  kNull = 'n',
  kBool = 'b',
  kInt = 'i',
  kUint = 'u',
  kDouble = 'd',
  kString = 's',
  kList = 'l',
  kMap = 'm',
  kOptional = 'o',
  kQuantity = 'q',
  kSemver = 'v',
  kRegex = 'r',
  kType = 't',
};

/// Immutable, and cheap to copy. Reading it as a type that it does not have is a fault.
class Value {
 public:
  Value() = default;
  explicit Value(bool value) : state_(value) {}
  explicit Value(std::int64_t value) : state_(value) {}
  explicit Value(std::uint64_t value) : state_(value) {}
  explicit Value(double value) : state_(value) {}
  explicit Value(Quantity value) : state_(value) {}
  explicit Value(TypeName value) : state_(value) {}
  explicit Value(const char*) = delete;
  explicit Value(std::string value);
  explicit Value(List value);
  explicit Value(Map value);
  explicit Value(Semver value);
  static Value Some(Value value);
  static Value None();
  static Result<Value> Regex(std::string_view pattern);

  Type type() const;
  std::string_view type_name() const;
  /// The cost of reading all of it: one for each element at any depth, and for ten bytes of text.
  std::int64_t weight() const { return weight_; }

  bool AsBool() const { return std::get<bool>(state_); }
  std::int64_t AsInt() const { return std::get<std::int64_t>(state_); }
  std::uint64_t AsUint() const { return std::get<std::uint64_t>(state_); }
  double AsDouble() const { return std::get<double>(state_); }
  const std::string& AsString() const { return *std::get<Shared<std::string>>(state_); }
  const List& AsList() const { return *std::get<Shared<List>>(state_); }
  const Map& AsMap() const { return *std::get<Shared<Map>>(state_); }
  /// Null for `optional.none()`.
  const Value* AsOptional() const { return std::get<Shared<Value>>(state_).get(); }
  const Quantity& AsQuantity() const { return std::get<Quantity>(state_); }
  const Semver& AsSemver() const { return *std::get<Shared<Semver>>(state_); }
  const re2::RE2& AsRegex() const { return *std::get<Shared<re2::RE2>>(state_); }
  TypeName AsType() const { return std::get<TypeName>(state_); }

 private:
  template <typename T>
  using Shared = std::shared_ptr<const T>;

  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, Shared<std::string>,
               Shared<List>, Shared<Map>, Shared<Value>, Quantity, Shared<Semver>, Shared<re2::RE2>,
               TypeName>
      state_;
  std::int64_t weight_ = 1;
};

/// The type that an identifier such as `int` stands for.
std::optional<TypeName> TypeNamed(std::string_view name);

/// Numbers of different types are compared by value. Other values of different types differ.
bool Equal(const Value& a, const Value& b);

/// Nothing unless both are numbers, strings or bools. Unordered if one is not a number (NaN).
std::optional<std::partial_ordering> Compare(const Value& a, const Value& b);

}  // namespace stowage::cel
