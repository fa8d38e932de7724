// Lists, maps, sets and optionals.

#include <algorithm>

#include "cel/functions.h"

namespace stowage::cel {
namespace {

bool ListHolds(const Value& list, const Value& wanted) {
  return std::ranges::any_of(list.AsList(), [&](const Value& v) { return Equal(v, wanted); });
}

bool ListHoldsAll(const Value& list, const Value& wanted) {
  return std::ranges::all_of(wanted.AsList(), [&](const Value& v) { return ListHolds(list, v); });
}

Result<Value> Intersects(Arguments a) {
  return Value(
      std::ranges::any_of(a[1].AsList(), [&](const Value& v) { return ListHolds(a[0], v); }));
}

template <bool kLast>
Result<Value> IndexInList(Arguments a) {
  const List& list = a[0].AsList();
  std::int64_t found = -1;
  for (std::int64_t i = 0; i < std::ssize(list) && (kLast || found < 0); ++i) {
    if (Equal(list[i], a[1])) found = i;
  }
  return Value(found);
}

Result<Value> UnlessZero(Arguments a) {
  for (const Value& zero :
       {Value(), Value(false), Value(0.0), Value(std::string()), Value(List()), Value(Map())}) {
    if (Equal(a[0], zero)) return Value::None();
  }
  return Value::Some(a[0]);
}

Result<Value> Unwrapped(Arguments a) {
  if (a[0].AsOptional() == nullptr) return Invalid("optional.none() dereference");
  return *a[0].AsOptional();
}

}  // namespace

std::span<const Overload> CollectionFunctions() {
  using enum Style;
  using enum Cost;
  using R = Result<Value>;
  static constexpr Overload kTable[] = {
      {"size", kEither, "l",
       [](Arguments a) -> R { return Value(std::int64_t{std::ssize(a[0].AsList())}); }, kConstant},
      {"size", kEither, "m",
       [](Arguments a) -> R { return Value(std::int64_t{std::ssize(a[0].AsMap().entries)}); },
       kConstant},
      {"indexOf", kMember, "l*", IndexInList<false>},
      {"lastIndexOf", kMember, "l*", IndexInList<true>},
      {"sets.contains", kGlobal, "ll",
       [](Arguments a) -> R { return Value(ListHoldsAll(a[0], a[1])); }, kProduct},
      {"sets.equivalent", kGlobal, "ll",
       [](Arguments a) -> R { return Value(ListHoldsAll(a[0], a[1]) && ListHoldsAll(a[1], a[0])); },
       kProduct},
      {"sets.intersects", kGlobal, "ll", Intersects, kProduct},
      {"optional.none", kGlobal, "", [](Arguments) -> R { return Value::None(); }},
      {"optional.of", kGlobal, "*", [](Arguments a) -> R { return Value::Some(a[0]); }},
      {"optional.ofNonZeroValue", kGlobal, "*", UnlessZero},
      {"hasValue", kMember, "o",
       [](Arguments a) -> R { return Value(a[0].AsOptional() != nullptr); }, kConstant},
      {"value", kMember, "o", Unwrapped, kConstant},
  };
  return kTable;
}

}  // namespace stowage::cel
