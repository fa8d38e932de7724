#include <algorithm>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <stowage/labels.h>

#include "api/text.h"

namespace stowage {
namespace {

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : rest_(api::Trimmed(text)) {}

  Result<Selector> Parse() {
    Selector selector;
    if (rest_.empty()) return selector;
    do {
      selector.requirements.push_back(STOWAGE_TRY(ParseRequirement()));
    } while (Take(","));
    if (!rest_.empty()) return Expected("a comma");
    return selector;
  }

 private:
  using Operator = Requirement::Operator;

  Result<Requirement> ParseRequirement() {
    const bool absent = Take("!");
    Requirement requirement{.key = TakeWord("-_./")};
    if (requirement.key.empty()) return Expected("a label's key");
    if (absent || rest_.empty() || rest_.starts_with(',')) {
      requirement.op = absent ? Operator::kDoesNotExist : Operator::kExists;
    } else if (const bool equal = Take("==") || Take("="); equal || Take("!=")) {
      requirement.op = equal ? Operator::kIn : Operator::kNotIn;
      requirement.values = {TakeValue()};
    } else if (const bool greater = Take(">"); greater || Take("<")) {
      requirement.op = greater ? Operator::kGt : Operator::kLt;
      requirement.values = {STOWAGE_TRY(ParseNumber())};
    } else if (const bool in = Take("in"); in || Take("notin")) {
      requirement.op = in ? Operator::kIn : Operator::kNotIn;
      requirement.values = STOWAGE_TRY(ParseSet());
    } else {
      return Expected("=, !=, >, <, in or notin");
    }
    return requirement;
  }

  Result<std::string> ParseNumber() {
    const Error error = Expected("a whole number");
    std::string number = TakeValue();
    if (number.empty() || !std::ranges::all_of(number, absl::ascii_isdigit)) return error;
    return number;
  }

  Result<std::vector<std::string>> ParseSet() {
    if (!Take("(")) return Expected("(");
    std::vector<std::string> values;
    do {
      values.push_back(TakeValue());
    } while (Take(","));
    if (!Take(")")) return Expected("a comma or )");
    return values;
  }

  bool Take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_ = api::Trimmed(rest_.substr(token.size()));
    return true;
  }

  std::string TakeValue() { return TakeWord("-_."); }

  std::string TakeWord(std::string_view punctuation) {
    const auto end = std::ranges::find_if_not(rest_, [&](char c) {
      return absl::ascii_isalnum(c) || punctuation.find(c) != std::string_view::npos;
    });
    std::string word(rest_.begin(), end);
    Take(word);
    return word;
  }

  Error Expected(std::string_view what) const {
    return Invalid(
        fmt::format("expected {} at {}", what, rest_.empty() ? "its end" : api::Quoted(rest_)));
  }

  std::string_view rest_;
};

std::string RequirementText(const Requirement& requirement) {
  const auto listed = [&](std::string_view one, std::string_view many) {
    const std::string joined = fmt::to_string(fmt::join(requirement.values, ","));
    return requirement.values.size() == 1
               ? fmt::format("{}{}{}", requirement.key, one, joined)
               : fmt::format("{} {} ({})", requirement.key, many, joined);
  };
  switch (requirement.op) {
    case Requirement::Operator::kIn:
      return listed("=", "in");
    case Requirement::Operator::kNotIn:
      return listed("!=", "notin");
    case Requirement::Operator::kGt:
      return listed(">", ">");
    case Requirement::Operator::kLt:
      return listed("<", "<");
    case Requirement::Operator::kDoesNotExist:
      return '!' + requirement.key;
    case Requirement::Operator::kExists:
      break;
  }
  return requirement.key;
}

}  // namespace

Result<Selector> Selector::Parse(std::string_view text) {
  Result<Selector> selector = SelectorParser(text).Parse();
  if (!selector) return selector.error().In("selector " + api::Quoted(text));
  return selector;
}

std::string Selector::ToString() const {
  std::string text;
  for (const Requirement& requirement : requirements) {
    if (!text.empty()) text += ',';
    text += RequirementText(requirement);
  }
  return text;
}

}  // namespace stowage
