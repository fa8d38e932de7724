// Quantities and semantic versions.

#include <charconv>

#include "api/text.h"
#include "cel/functions.h"

namespace stowage::cel {
namespace {

Result<Value> QuantityFromString(Arguments a) {
  const std::string& text = a[0].AsString();
  if (api::Trimmed(text) != text) return Invalid(api::Quoted(text) + " is not a quantity");
  return Value(STOWAGE_TRY(Quantity::Parse(text)));
}

Quantity Amount(const Value& value) {
  return value.type() == Type::kInt ? Quantity::Of(value.AsInt()) : value.AsQuantity();
}

bool IsWhole(const Quantity& quantity) { return Quantity::Of(quantity.Value()) == quantity; }

Result<Value> AsInteger(Arguments a) {
  if (!IsWhole(a[0].AsQuantity())) return Invalid("cannot convert value to integer");
  return Value(a[0].AsQuantity().Value());
}

Result<Value> AsApproximateFloat(Arguments a) {
  const Quantity& quantity = a[0].AsQuantity();
  if (IsWhole(quantity)) return Value(static_cast<double>(quantity.Value()));
  // A fraction ends in an exponent, or in m, u or n.
  const std::string text = quantity.ToString();
  double number = 0;
  const char suffix = *std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return Value(number / (suffix == 'm' ? 1e3 : suffix == 'u' ? 1e6 : suffix == 'n' ? 1e9 : 1));
}

std::int64_t Sign(std::strong_ordering order) { return std::is_lt(order) ? -1 : std::is_gt(order); }

std::int64_t Order(Arguments a) {
  return Sign(a[0].type() == Type::kQuantity ? a[0].AsQuantity() <=> a[1].AsQuantity()
                                             : a[0].AsSemver() <=> a[1].AsSemver());
}

Result<Value> CompareTo(Arguments a) { return Value(Order(a)); }
Result<Value> IsGreaterThan(Arguments a) { return Value(Order(a) > 0); }
Result<Value> IsLessThan(Arguments a) { return Value(Order(a) < 0); }
Result<Value> Sum(Arguments a) { return Value(a[0].AsQuantity() + Amount(a[1])); }
Result<Value> Difference(Arguments a) { return Value(a[0].AsQuantity() - Amount(a[1])); }

template <std::size_t kIndex>
Result<Value> VersionNumber(Arguments a) {
  return Value(a[0].AsSemver().numbers[kIndex]);
}

}  // namespace

std::span<const Overload> KubernetesFunctions() {
  using enum Style;
  using R = Result<Value>;
  static constexpr Overload kTable[] = {
      {"quantity", kGlobal, "s", QuantityFromString},
      {"isQuantity", kGlobal, "s",
       [](Arguments a) -> R { return Value(QuantityFromString(a).ok()); }},
      {"sign", kEither, "q",
       [](Arguments a) -> R { return Value(Sign(a[0].AsQuantity() <=> Quantity())); }},
      {"isInteger", kMember, "q",
       [](Arguments a) -> R { return Value(IsWhole(a[0].AsQuantity())); }},
      {"asInteger", kMember, "q", AsInteger},
      {"asApproximateFloat", kMember, "q", AsApproximateFloat},
      {"add", kMember, "qq", Sum},
      {"add", kMember, "qi", Sum},
      {"sub", kMember, "qq", Difference},
      {"sub", kMember, "qi", Difference},
      {"compareTo", kMember, "qq", CompareTo},
      {"isGreaterThan", kMember, "qq", IsGreaterThan},
      {"isLessThan", kMember, "qq", IsLessThan},

      {"semver", kGlobal, "s",
       [](Arguments a) -> R { return Value(STOWAGE_TRY(Semver::Parse(a[0].AsString()))); }},
      {"isSemver", kGlobal, "s",
       [](Arguments a) -> R { return Value(Semver::Parse(a[0].AsString()).ok()); }},
      {"major", kMember, "v", VersionNumber<0>},
      {"minor", kMember, "v", VersionNumber<1>},
      {"patch", kMember, "v", VersionNumber<2>},
      {"compareTo", kMember, "vv", CompareTo},
      {"isGreaterThan", kMember, "vv", IsGreaterThan},
      {"isLessThan", kMember, "vv", IsLessThan},
  };
  return kTable;
}

}  // namespace stowage::cel
