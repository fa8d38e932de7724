#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include <fmt/format.h>

#include <stowage/quantity.h>

#include "api/text.h"

namespace stowage {
namespace {

__extension__ using Wide = __int128;

constexpr std::int64_t kLargestUnits = std::numeric_limits<std::int64_t>::max();
constexpr Wide kNanosPerUnit = 1'000'000'000;
constexpr Wide kNanosPerMilli = 1'000'000;
constexpr Wide kLargestNanos = kLargestUnits * kNanosPerUnit;
constexpr std::size_t kLongestQuantity = 256;

constexpr std::array<std::string_view, 10> kDecimalSuffixes = {"n", "u", "m", "",  "k",
                                                               "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> kBinarySuffixes = {"",   "Ki", "Mi", "Gi",
                                                             "Ti", "Pi", "Ei"};

struct Scale {
  Quantity::Format format = Quantity::Format::kDecimal;
  int tens = 0;
  int kibis = 0;
};

std::string_view TakeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// Returns whether the sign was a minus.
bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<Scale> ScaleOf(std::string_view suffix) {
  for (int i = 0; i < std::ssize(kDecimalSuffixes); ++i) {
    if (suffix == kDecimalSuffixes[i]) return Scale{.tens = 3 * i - 9};
  }
  for (int i = 1; i < std::ssize(kBinarySuffixes); ++i) {
    if (suffix == kBinarySuffixes[i]) return Scale{.format = Quantity::Format::kBinary, .kibis = i};
  }
  if (!suffix.starts_with('e') && !suffix.starts_with('E')) return std::nullopt;
  suffix.remove_prefix(1);
  const bool negative = TakeSign(suffix);
  const std::string_view digits = TakeDigits(suffix);
  if (digits.empty() || !suffix.empty()) return std::nullopt;
  int tens = 0;
  for (const char digit : digits) tens = std::min(tens * 10 + (digit - '0'), 1000);
  return Scale{.format = Quantity::Format::kExponent, .tens = negative ? -tens : tens};
}

// Done on the digits, so that no length of fraction loses precision.
void MultiplyBy1024(std::string& digits) {
  int carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += (*digit - '0') * 1024;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry > 0) digits.insert(0, std::to_string(carry));
}

// digits * 10^shift, rounded up.
Wide Shifted(std::string_view digits, std::ptrdiff_t shift) {
  const std::ptrdiff_t kept = std::ssize(digits) + shift;
  Wide value = 0;
  for (std::ptrdiff_t i = 0; i < kept && value <= kLargestNanos; ++i) {
    value = value * 10 + (i < std::ssize(digits) ? digits[i] - '0' : 0);
  }
  const auto first_dropped = static_cast<std::size_t>(std::max<std::ptrdiff_t>(kept, 0));
  return digits.find_first_not_of('0', first_dropped) == std::string_view::npos ? value : value + 1;
}

std::int64_t InUnitsOf(Wide nanos, Wide unit) {
  const Wide count = (nanos + (nanos < 0 ? 1 - unit : unit - 1)) / unit;
  return static_cast<std::int64_t>(std::clamp<Wide>(count, -kLargestUnits, kLargestUnits));
}

Error NotAQuantity(std::string_view text) {
  return Invalid(api::Quoted(text) + " is not a quantity; write it like 250m, 2, 512Mi or 1.5Gi");
}

}  // namespace

Quantity::Quantity(Nanos nanos, Format format)
    : nanos_(std::clamp(nanos, -kLargestNanos, kLargestNanos)), format_(format) {}

Result<Quantity> Quantity::Parse(std::string_view text) {
  if (text.size() > kLongestQuantity) return NotAQuantity(text);
  std::string_view rest = api::Trimmed(text);
  const bool negative = TakeSign(rest);
  std::string digits(TakeDigits(rest));
  std::string_view fraction;
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    fraction = TakeDigits(rest);
  }
  digits += fraction;
  const std::optional<Scale> scale = ScaleOf(rest);
  if (digits.empty() || !scale) return NotAQuantity(text);

  // Without a fraction nothing is rounded, so the cheaper multiplication can come last.
  const int late_kibis = fraction.empty() ? scale->kibis : 0;
  for (int i = late_kibis; i < scale->kibis; ++i) MultiplyBy1024(digits);
  Wide nanos = Shifted(digits, 9 + scale->tens - std::ssize(fraction));
  for (int i = 0; i < late_kibis; ++i) nanos = std::min(nanos, kLargestNanos) * 1024;
  return Quantity(negative ? -nanos : nanos, scale->format);
}

Quantity Quantity::Of(std::int64_t units, Format format) { return {units * kNanosPerUnit, format}; }

Quantity Quantity::OfMilli(std::int64_t thousandths) {
  return {thousandths * kNanosPerMilli, Format::kDecimal};
}

std::int64_t Quantity::Value() const { return InUnitsOf(nanos_, kNanosPerUnit); }
std::int64_t Quantity::MilliValue() const { return InUnitsOf(nanos_, kNanosPerMilli); }

std::string Quantity::ToString() const {
  if (nanos_ == 0) return "0";
  std::size_t step = 0;
  if (format_ == Format::kBinary && nanos_ % kNanosPerUnit == 0 &&
      (Value() >= 1024 || Value() <= -1024)) {
    std::int64_t count = Value();
    for (; count % 1024 == 0; ++step) count /= 1024;
    return fmt::format("{}{}", count, kBinarySuffixes.at(step));
  }
  Wide count = nanos_;
  for (; count % 1000 == 0; ++step) count /= 1000;
  if (format_ != Format::kExponent) return fmt::format("{}{}", count, kDecimalSuffixes.at(step));
  const int tens = 3 * static_cast<int>(step) - 9;
  return tens == 0 ? fmt::format("{}", count) : fmt::format("{}e{}", count, tens);
}

Quantity Quantity::operator+(const Quantity& other) const {
  return {nanos_ + other.nanos_, nanos_ == 0 ? other.format_ : format_};
}

Quantity Quantity::operator-(const Quantity& other) const {
  return *this + Quantity(-other.nanos_, other.format_);
}

}  // namespace stowage
