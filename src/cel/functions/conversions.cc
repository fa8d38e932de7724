#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "api/text.h"
#include "cel/functions.h"

namespace stowage::cel {
namespace {

Result<Value> Itself(Arguments a) { return a[0]; }

Error OutOfRange(std::string_view type) {
  return Invalid(fmt::format("out of range for {}", type));
}

template <typename T>
Result<Value> NumberFromString(Arguments a) {
  std::string_view text = a[0].AsString();
  if (std::is_signed_v<T> && text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end()) return Value(number);
  return Invalid(fmt::format("cannot convert {} to a number", api::Quoted(a[0].AsString())));
}

Result<Value> IntFromUint(Arguments a) {
  if (!std::in_range<std::int64_t>(a[0].AsUint())) return OutOfRange("int");
  return Value(static_cast<std::int64_t>(a[0].AsUint()));
}

Result<Value> IntFromDouble(Arguments a) {
  if (!(std::abs(a[0].AsDouble()) < 0x1p63)) return OutOfRange("int");
  return Value(static_cast<std::int64_t>(a[0].AsDouble()));
}

Result<Value> UintFromInt(Arguments a) {
  if (a[0].AsInt() < 0) return OutOfRange("uint");
  return Value(static_cast<std::uint64_t>(a[0].AsInt()));
}

Result<Value> UintFromDouble(Arguments a) {
  const double number = a[0].AsDouble();
  if (std::isnan(number) || number < 0 || number >= 0x1p64) return OutOfRange("uint");
  return Value(static_cast<std::uint64_t>(number));
}

Result<Value> StringFromDouble(Arguments a) {
  const double number = a[0].AsDouble();
  if (std::isnan(number)) return Value(std::string("NaN"));
  if (std::isinf(number)) return Value(std::string(number > 0 ? "+Inf" : "-Inf"));
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::general).ptr;
  return Value(std::string(text.data(), end));
}

Result<Value> BoolFromString(Arguments a) {
  const std::string& text = a[0].AsString();
  for (const std::string_view yes : {"1", "t", "T", "true", "TRUE", "True"}) {
    if (text == yes) return Value(true);
  }
  for (const std::string_view no : {"0", "f", "F", "false", "FALSE", "False"}) {
    if (text == no) return Value(false);
  }
  return Invalid(fmt::format("cannot convert {} to a bool", api::Quoted(text)));
}

}  // namespace

std::span<const Overload> Conversions() {
  using enum Style;
  using R = Result<Value>;
  static constexpr Overload kTable[] = {
      {"dyn", kGlobal, "*", Itself, Cost::kConstant},
      {"type", kGlobal, "*", [](Arguments a) -> R { return Value(TypeName{a[0].type_name()}); }},
      {"bool", kGlobal, "b", Itself},
      {"bool", kGlobal, "s", BoolFromString},
      {"int", kGlobal, "i", Itself},
      {"int", kGlobal, "u", IntFromUint},
      {"int", kGlobal, "d", IntFromDouble},
      {"int", kGlobal, "s", NumberFromString<std::int64_t>},
      {"uint", kGlobal, "u", Itself},
      {"uint", kGlobal, "i", UintFromInt},
      {"uint", kGlobal, "d", UintFromDouble},
      {"uint", kGlobal, "s", NumberFromString<std::uint64_t>},
      {"double", kGlobal, "d", Itself},
      {"double", kGlobal, "i",
       [](Arguments a) -> R { return Value(static_cast<double>(a[0].AsInt())); }},
      {"double", kGlobal, "u",
       [](Arguments a) -> R { return Value(static_cast<double>(a[0].AsUint())); }},
      {"double", kGlobal, "s", NumberFromString<double>},
      {"string", kGlobal, "s", Itself},
      {"string", kGlobal, "b",
       [](Arguments a) -> R { return Value(fmt::to_string(a[0].AsBool())); }},
      {"string", kGlobal, "i",
       [](Arguments a) -> R { return Value(fmt::to_string(a[0].AsInt())); }},
      {"string", kGlobal, "u",
       [](Arguments a) -> R { return Value(fmt::to_string(a[0].AsUint())); }},
      {"string", kGlobal, "d", StringFromDouble},
  };
  return kTable;
}

}  // namespace stowage::cel
