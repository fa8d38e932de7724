#include <algorithm>
#include <charconv>
#include <cstdint>

#include <stowage/labels.h>

namespace stowage {
namespace {

template <typename Entries>
auto FirstNotBefore(Entries& entries, std::string_view key) {
  return std::lower_bound(entries.begin(), entries.end(), key,
                          [](const Labels::Entry& entry, auto k) { return entry.first < k; });
}

std::optional<std::int64_t> LabelNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return number;
}

}  // namespace

Labels::Labels(std::initializer_list<Entry> entries) {
  for (const auto& [key, value] : entries) Set(key, value);
}

Labels::operator Map() const { return {entries_.begin(), entries_.end()}; }

Labels::Reference& Labels::Reference::operator=(std::string_view value) {
  labels_.Set(key_, std::string(value));
  return *this;
}

std::optional<std::string_view> Labels::Get(std::string_view key) const {
  const auto found = FirstNotBefore(entries_, key);
  if (found == entries_.end() || found->first != key) return std::nullopt;
  return found->second;
}

void Labels::Set(std::string key, std::string value) {
  const auto found = FirstNotBefore(entries_, key);
  if (found != entries_.end() && found->first == key) {
    found->second = std::move(value);
  } else {
    entries_.emplace(found, std::move(key), std::move(value));
  }
}

void Labels::Erase(std::string_view key) {
  const auto found = FirstNotBefore(entries_, key);
  if (found != entries_.end() && found->first == key) entries_.erase(found);
}

bool Requirement::Matches(std::optional<std::string_view> value) const {
  const auto listed = [&] { return value && std::ranges::find(values, *value) != values.end(); };
  switch (op) {
    case Operator::kIn:
      return listed();
    case Operator::kNotIn:
      return !listed();
    case Operator::kExists:
      return value.has_value();
    case Operator::kDoesNotExist:
      return !value.has_value();
    case Operator::kGt:
    case Operator::kLt:
      break;
  }
  if (!value || values.size() != 1) return false;
  const auto actual = LabelNumber(*value);
  const auto limit = LabelNumber(values.front());
  return actual && limit && (op == Operator::kGt ? *actual > *limit : *actual < *limit);
}

Selector Selector::Of(const Labels& labels) {
  Selector selector;
  for (const auto& [key, value] : labels) {
    selector.requirements.push_back({key, Requirement::Operator::kIn, {value}});
  }
  return selector;
}

bool Selector::Matches(const Labels& labels) const {
  return std::ranges::all_of(requirements, [&](const Requirement& requirement) {
    return requirement.Matches(labels.Get(requirement.key));
  });
}

}  // namespace stowage
