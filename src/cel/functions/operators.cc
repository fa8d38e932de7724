#include <algorithm>
#include <functional>
#include <type_traits>

#include "cel/functions.h"

namespace stowage::cel {
namespace {

template <typename T>
T Integer(const Value& value) {
  if constexpr (std::is_signed_v<T>) return value.AsInt();
  return static_cast<T>(value.AsUint());
}

template <typename T, char kOperator>
Result<Value> Checked(Arguments a) {
  const T x = Integer<T>(a[0]);
  const T y = Integer<T>(a[1]);
  T result = 0;
  bool overflow = false;
  if constexpr (kOperator == '+') {
    overflow = __builtin_add_overflow(x, y, &result);
  } else if constexpr (kOperator == '-') {
    overflow = __builtin_sub_overflow(x, y, &result);
  } else if constexpr (kOperator == '*') {
    overflow = __builtin_mul_overflow(x, y, &result);
  } else {
    if (y == 0) return Invalid(kOperator == '/' ? "division by zero" : "modulus by zero");
    if constexpr (std::is_signed_v<T>) overflow = x == INT64_MIN && y == -1;
    if (!overflow) result = kOperator == '/' ? x / y : x % y;
  }
  if (overflow) return Invalid("integer overflow");
  return Value(result);
}

template <typename Operation>
Result<Value> OnDoubles(Arguments a) {
  return Value(Operation()(a[0].AsDouble(), a[1].AsDouble()));
}

template <bool kLess, bool kEqual, bool kGreater>
Result<Value> Ordered(Arguments a) {
  const auto order = Compare(a[0], a[1]);
  if (!order) return NoSuchOverload(kLess ? (kEqual ? "<=" : "<") : (kEqual ? ">=" : ">"), a);
  if (*order == std::partial_ordering::unordered) return Value(false);
  return Value(std::is_lt(*order) ? kLess : std::is_eq(*order) ? kEqual : kGreater);
}

// Kubernetes' own types refuse to be compared with another, but only by == and from its left.
Result<Value> Equals(Arguments a) {
  const bool strict = a[0].type() == Type::kQuantity || a[0].type() == Type::kSemver;
  if (strict && a[1].type() != a[0].type() && a[1].type() != Type::kNull) {
    return NoSuchOverload("==", a);
  }
  return Value(Equal(a[0], a[1]));
}

Result<Value> Concatenated(Arguments a) {
  List both = a[0].AsList();
  both.insert(both.end(), a[1].AsList().begin(), a[1].AsList().end());
  return Value(std::move(both));
}

Result<Value> InList(Arguments a) {
  return Value(std::ranges::any_of(a[1].AsList(), [&](const Value& v) { return Equal(a[0], v); }));
}

Result<Value> Negated(Arguments a) {
  if (a[0].AsInt() == INT64_MIN) return Invalid("integer overflow");
  return Value(-a[0].AsInt());
}

}  // namespace

std::span<const Overload> Operators() {
  using enum Style;
  using R = Result<Value>;
  static constexpr Overload kTable[] = {
      {"!", kGlobal, "b", [](Arguments a) -> R { return Value(!a[0].AsBool()); }},
      {"-", kGlobal, "i", Negated},
      {"-", kGlobal, "d", [](Arguments a) -> R { return Value(-a[0].AsDouble()); }},
      {"+", kGlobal, "ii", Checked<std::int64_t, '+'>},
      {"-", kGlobal, "ii", Checked<std::int64_t, '-'>},
      {"*", kGlobal, "ii", Checked<std::int64_t, '*'>},
      {"/", kGlobal, "ii", Checked<std::int64_t, '/'>},
      {"%", kGlobal, "ii", Checked<std::int64_t, '%'>},
      {"+", kGlobal, "uu", Checked<std::uint64_t, '+'>},
      {"-", kGlobal, "uu", Checked<std::uint64_t, '-'>},
      {"*", kGlobal, "uu", Checked<std::uint64_t, '*'>},
      {"/", kGlobal, "uu", Checked<std::uint64_t, '/'>},
      {"%", kGlobal, "uu", Checked<std::uint64_t, '%'>},
      {"+", kGlobal, "dd", OnDoubles<std::plus<>>},
      {"-", kGlobal, "dd", OnDoubles<std::minus<>>},
      {"*", kGlobal, "dd", OnDoubles<std::multiplies<>>},
      {"/", kGlobal, "dd", OnDoubles<std::divides<>>},
      {"+", kGlobal, "ss",
       [](Arguments a) -> R { return Value(a[0].AsString() + a[1].AsString()); }},
      {"+", kGlobal, "ll", Concatenated},
      {"==", kGlobal, "**", Equals},
      {"!=", kGlobal, "**", [](Arguments a) -> R { return Value(!Equal(a[0], a[1])); }},
      {"<", kGlobal, "**", Ordered<true, false, false>},
      {"<=", kGlobal, "**", Ordered<true, true, false>},
      {">", kGlobal, "**", Ordered<false, false, true>},
      {">=", kGlobal, "**", Ordered<false, true, true>},
      {"in", kGlobal, "*l", InList},
      {"in", kGlobal, "*m",
       [](Arguments a) -> R { return Value(a[1].AsMap().Find(a[0]) != nullptr); }},
  };
  return kTable;
}

}  // namespace stowage::cel
