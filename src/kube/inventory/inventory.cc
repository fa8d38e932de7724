#include "kube/inventory/inventory.h"

#include <utility>

#include <fmt/format.h>

#include "api/text.h"

namespace stowage::kube {
namespace {

constexpr std::size_t kMostTopics = 30;

}  // namespace

Inventory::Key::Key(std::string_view kind, std::string_view namespace_name, std::string_view name) {
  text.reserve(kind.size() + namespace_name.size() + name.size() + 2);
  text.append(kind).append(1, '\0').append(namespace_name).append(1, '\0').append(name);
  hash = absl::HashOf(text);
}

Result<> Inventory::Add(Record record) {
  const auto [entry, added] = positions_.try_emplace(
      Key(record.kind, record.id.namespace_name, record.id.name), records_.size());
  if (!added) {
    Record& earlier = records_[entry->second];
    // A manifest and an object from a cluster are a what-if, in either order. Two manifests may be
    // a slip.
    const auto is_real = [](const Record& one) { return one.stored || one.origin.live(); };
    if (is_real(record) && !is_real(earlier)) {
      std::swap(record, earlier);
    } else if (!is_real(earlier)) {
      Warn({"twice", record.Locate(fmt::format("replaces the one on line {} of {}",
                                               earlier.origin.line, *earlier.origin.file))});
    }
    if (earlier.replaced) {
      record.replaced = std::move(earlier.replaced);
    } else if (record.kind != "Pod" && record.kind != "Node" && is_real(earlier)) {
      record.replaced = std::make_unique<Record>(std::move(earlier));
    }
    earlier = std::move(record);
    return {};
  }
  if (records_.size() == kMaxObjects) {
    return Invalid(record.Locate(fmt::format("the input has more than the limit of {} objects",
                                             api::WithCommas(kMaxObjects))));
  }
  records_.push_back(std::move(record));
  return {};
}

void Inventory::Truncate(std::size_t size) {
  for (; records_.size() > size; records_.pop_back()) {
    const Record& last = records_.back();
    positions_.erase(Key(last.kind, last.id.namespace_name, last.id.name));
  }
}

const Record* Inventory::Find(std::string_view kind, std::string_view namespace_name,
                              std::string_view name) const {
  const auto found = positions_.find(Key(kind, namespace_name, name));
  return found == positions_.end() ? nullptr : &records_[found->second];
}

Record* Inventory::Find(std::string_view kind, std::string_view namespace_name,
                        std::string_view name) {
  const auto found = positions_.find(Key(kind, namespace_name, name));
  return found == positions_.end() ? nullptr : &records_[found->second];
}

void Inventory::Warn(Warning warning) {
  if (topics_.size() >= kMostTopics && !topic_positions_.contains(warning.topic))
    warning.topic = "";
  const auto [entry, added] = topic_positions_.try_emplace(warning.topic, topics_.size());
  if (added) topics_.push_back({std::move(warning.message)});
  ++topics_[entry->second].count;
}

Result<> Inventory::Refuse(const Record& record, std::string_view problem,
                           std::string_view outcome) {
  if (!record.stored && !record.origin.live()) return Invalid(record.Locate(problem));
  Warn({std::string(outcome), record.Locate(fmt::format("{}; {}", problem, outcome))});
  return {};
}

std::vector<std::string> Inventory::Warnings() const {
  std::vector<std::string> warnings;
  warnings.reserve(topics_.size());
  for (const auto& [first, count] : topics_) {
    warnings.push_back(
        count == 1 ? first : fmt::format("{} (and {} more)", first, api::WithCommas(count - 1)));
  }
  return warnings;
}

}  // namespace stowage::kube
