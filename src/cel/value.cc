#include "cel/value.h"

#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "api/text.h"

namespace stowage::cel {
namespace {

// In the order of Value's alternatives.
constexpr std::array<std::pair<Type, std::string_view>, 13> kTypes = {{
    {Type::kNull, "null_type"},
    {Type::kBool, "bool"},
    {Type::kInt, "int"},
    {Type::kUint, "uint"},
    {Type::kDouble, "double"},
    {Type::kString, "string"},
    {Type::kList, "list"},
    {Type::kMap, "map"},
    {Type::kOptional, "optional_type"},
    {Type::kQuantity, "kubernetes.Quantity"},
    {Type::kSemver, "kubernetes.Semver"},
    {Type::kRegex, "regular expression"},
    {Type::kType, "type"},
}};

constexpr std::int64_t kBytesPerWeight = 10;
constexpr std::int64_t kLargestRegexBytes = 1 << 20;

bool IsNumber(const Value& value) {
  return value.type() == Type::kInt || value.type() == Type::kUint || value.type() == Type::kDouble;
}

template <typename T>
T NumberAs(const Value& number) {
  if (number.type() == Type::kInt) return static_cast<T>(number.AsInt());
  if (number.type() == Type::kUint) return static_cast<T>(number.AsUint());
  return static_cast<T>(number.AsDouble());
}

bool EqualMaps(const Map& a, const Map& b) {
  return a.entries.size() == b.entries.size() &&
         std::ranges::all_of(a.entries, [&](const auto& entry) {
           const Value* other = b.Find(entry.first);
           return other != nullptr && Equal(entry.second, *other);
         });
}

}  // namespace

const Value* Map::Find(const Value& key) const {
  for (const auto& [candidate, value] : entries) {
    if (Equal(candidate, key)) return &value;
  }
  return nullptr;
}

Value::Value(std::string value) : weight_(1 + std::ssize(value) / kBytesPerWeight) {
  state_ = std::make_shared<const std::string>(std::move(value));
}

Value::Value(List value) {
  for (const Value& element : value) weight_ += element.weight_;
  state_ = std::make_shared<const List>(std::move(value));
}

Value::Value(Map value) {
  for (const auto& [key, element] : value.entries) weight_ += key.weight_ + element.weight_;
  state_ = std::make_shared<const Map>(std::move(value));
}

Value::Value(Semver value) : weight_(1 + std::ssize(value.pre_release) / kBytesPerWeight) {
  state_ = std::make_shared<const Semver>(std::move(value));
}

Value Value::Some(Value value) {
  Value some;
  some.weight_ += value.weight_;
  some.state_ = std::make_shared<const Value>(std::move(value));
  return some;
}

Value Value::None() {
  Value none;
  none.state_ = Shared<Value>();
  return none;
}

Result<Value> Value::Regex(std::string_view pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(kLargestRegexBytes);
  auto compiled = std::make_shared<const RE2>(std::string(pattern), options);
  if (!compiled->ok()) {
    return Invalid(api::Quoted(pattern) +
                   " is not a regular expression: " + api::Printable(compiled->error()));
  }
  Value regex;
  regex.weight_ += compiled->ProgramSize() / 4;
  regex.state_ = std::move(compiled);
  return regex;
}

Type Value::type() const { return kTypes[state_.index()].first; }
std::string_view Value::type_name() const { return kTypes[state_.index()].second; }

std::optional<TypeName> TypeNamed(std::string_view name) {
  for (const auto& [type, known] : kTypes) {
    if (known == name) return TypeName{known};
  }
  return std::nullopt;
}

bool Equal(const Value& a, const Value& b) {
  if (const auto order = Compare(a, b)) return std::is_eq(*order);
  if (a.type() != b.type()) return false;
  switch (a.type()) {
    case Type::kList:
      return std::ranges::equal(a.AsList(), b.AsList(), Equal);
    case Type::kMap:
      return EqualMaps(a.AsMap(), b.AsMap());
    case Type::kOptional:
      if (a.AsOptional() && b.AsOptional()) return Equal(*a.AsOptional(), *b.AsOptional());
      return a.AsOptional() == b.AsOptional();
    case Type::kQuantity:
      return a.AsQuantity() == b.AsQuantity();
    case Type::kSemver:
      return std::is_eq(a.AsSemver() <=> b.AsSemver());
    case Type::kType:
      return a.AsType().name == b.AsType().name;
    default:
      return a.type() == Type::kNull;
  }
}

std::optional<std::partial_ordering> Compare(const Value& a, const Value& b) {
  __extension__ using Wide = __int128;
  if (IsNumber(a) && IsNumber(b)) {
    if (a.type() == Type::kDouble || b.type() == Type::kDouble) {
      return NumberAs<double>(a) <=> NumberAs<double>(b);
    }
    return NumberAs<Wide>(a) <=> NumberAs<Wide>(b);
  }
  if (a.type() != b.type()) return std::nullopt;
  if (a.type() == Type::kString) return a.AsString() <=> b.AsString();
  if (a.type() == Type::kBool) return a.AsBool() <=> b.AsBool();
  return std::nullopt;
}

}  // namespace stowage::cel
