#include "cel/semver.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <tuple>
#include <vector>

#include <absl/strings/ascii.h>

#include "api/text.h"

namespace stowage::cel {
namespace {

std::vector<std::string_view> Identifiers(std::string_view text) {
  std::vector<std::string_view> identifiers;
  for (std::size_t dot; (dot = text.find('.')) != text.npos; text.remove_prefix(dot + 1)) {
    identifiers.push_back(text.substr(0, dot));
  }
  identifiers.push_back(text);
  return identifiers;
}

bool IsNumeric(std::string_view identifier) {
  return std::ranges::all_of(identifier, absl::ascii_isdigit);
}

bool IsBuildIdentifier(std::string_view identifier) {
  return !identifier.empty() &&
         std::ranges::all_of(identifier, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
}

bool IsVersionIdentifier(std::string_view identifier) {
  return IsBuildIdentifier(identifier) &&
         (identifier.size() <= 1 || identifier[0] != '0' || !IsNumeric(identifier));
}

// Cuts `text` at the first `mark`, and returns what followed it.
std::optional<std::string_view> CutAt(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == text.npos) return std::nullopt;
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

}  // namespace

Result<Semver> Semver::Parse(std::string_view text) {
  std::string_view core = text;
  const auto build = CutAt(core, '+');
  const auto pre_release = CutAt(core, '-');
  const std::vector<std::string_view> numbers = Identifiers(core);
  Semver version{.pre_release = std::string(pre_release.value_or(""))};
  bool valid =
      numbers.size() == version.numbers.size() &&
      (!build || std::ranges::all_of(Identifiers(*build), IsBuildIdentifier)) &&
      (!pre_release || std::ranges::all_of(Identifiers(*pre_release), IsVersionIdentifier));
  for (std::size_t i = 0; valid && i < numbers.size(); ++i) {
    const std::string_view number = numbers[i];
    valid = IsNumeric(number) && IsVersionIdentifier(number) &&
            std::from_chars(number.begin(), number.end(), version.numbers[i]).ec == std::errc();
  }
  if (!valid) return Invalid(api::Quoted(text) + " is not a semantic version; write it like 1.2.0");
  return version;
}

std::strong_ordering Semver::operator<=>(const Semver& other) const {
  if (numbers != other.numbers) return numbers <=> other.numbers;
  if (pre_release.empty() || other.pre_release.empty()) {
    return pre_release.empty() <=> other.pre_release.empty();
  }
  // Numbers come before words, and have no leading zeros, so the longer is the greater.
  const auto rank = [](std::string_view identifier) {
    const bool numeric = IsNumeric(identifier);
    return std::tuple(!numeric, numeric ? identifier.size() : 0, identifier);
  };
  const auto mine = Identifiers(pre_release);
  const auto theirs = Identifiers(other.pre_release);
  return std::lexicographical_compare_three_way(
      mine.begin(), mine.end(), theirs.begin(), theirs.end(),
      [&](std::string_view a, std::string_view b) { return rank(a) <=> rank(b); });
}

}  // namespace stowage::cel
