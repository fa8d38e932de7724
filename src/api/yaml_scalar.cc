#include "api/yaml_scalar.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>

namespace stowage::api {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

std::optional<boost::json::value> ResolveInteger(std::string_view digits, bool negative) {
  int base = 10;
  if (digits.size() > 1 && digits.front() == '0') {
    const char letter = static_cast<char>(digits[1] | 0x20);
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    if (base != 8 || letter == 'o') digits.remove_prefix(2);
  }
  std::uint64_t magnitude = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error != std::errc() || stop != digits.end()) return std::nullopt;
  constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;
  if (negative && magnitude > kSignBit) return std::nullopt;
  if (!negative && magnitude >= kSignBit) return boost::json::value(magnitude);
  return boost::json::value(static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude));
}

std::optional<boost::json::value> ResolveFloat(std::string_view digits, bool negative) {
  double number = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || stop != digits.end()) return std::nullopt;
  if (negative) number = -number;
  if (std::abs(number) < 0x1p63 && number == std::trunc(number)) {
    return boost::json::value(static_cast<std::int64_t>(number));
  }
  return boost::json::value(number);
}

std::optional<boost::json::value> ResolveNumber(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (text.front() != '.' && (text.front() < '0' || text.front() > '9'))) {
    return std::nullopt;
  }
  if (IsOneOf(text, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) {
    return boost::json::value(std::numeric_limits<double>::quiet_NaN());
  }
  std::string digits(text);
  std::erase(digits, '_');
  if (auto integer = ResolveInteger(digits, negative)) return integer;
  return ResolveFloat(digits, negative);
}

}  // namespace

std::optional<boost::json::value> ResolvePlainScalar(std::string_view text) {
  if (text.size() <= 5) {
    if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) return boost::json::value(nullptr);
    if (IsOneOf(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) {
      return boost::json::value(true);
    }
    if (IsOneOf(text,
                {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) {
      return boost::json::value(false);
    }
  }
  return ResolveNumber(text);
}

}  // namespace stowage::api
