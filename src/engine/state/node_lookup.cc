#include "engine/state/node_lookup.h"

#include <algorithm>
#include <utility>

#include "engine/objects/hashing.h"

namespace stowage::engine {
namespace {

constexpr std::size_t kMaxIndexedLabels = 256;

NodePtr NameOnly(std::string_view name) {
  return std::make_shared<const Node>(Node{.name = std::string(name)});
}

bool LooksTheSame(const Node& a, const Node& b) {
  return a.labels == b.labels && a.taints == b.taints && a.allocatable == b.allocatable &&
         a.capacity == b.capacity && a.unschedulable == b.unschedulable && a.images == b.images &&
         a.whole == b.whole && a.declared_features == b.declared_features;
}

}  // namespace

NodeIndex NodeLookup::FindSlot(std::string_view name) const {
  const NodeIndex* index = FindIn(by_name_, name);
  return index != nullptr ? *index : kNoNode;
}

std::size_t NodeLookup::padded_size() const {
  return (slots_.size() + kBlockSize - 1) / kBlockSize * kBlockSize;
}

const std::vector<NodeIndex>& NodeLookup::by_rank() const {
  if (std::exchange(ranked_version_, slots_version_) == slots_version_) return by_rank_;
  by_rank_.clear();
  for (const NodeIndex index : nodes_) by_rank_.push_back(index);
  std::ranges::sort(by_rank_, {}, [&](NodeIndex i) { return std::string_view(slots_[i]->name); });
  ranks_.assign(padded_size(), 0);
  for (std::size_t rank = 0; rank < by_rank_.size(); ++rank) {
    ranks_[by_rank_[rank]] = static_cast<std::int32_t>(rank);
  }
  return by_rank_;
}

const std::vector<std::int32_t>& NodeLookup::ranks() const {
  by_rank();
  return ranks_;
}

const Topology& NodeLookup::Label(std::string_view key) const {
  if (const Topology* known = FindIn(labels_, key)) return *known;
  Topology& topology = labels_[std::string(key)];
  topology.Resize(padded_size());
  for (const NodeIndex index : nodes_) topology.Set(index, slots_[index]->labels.Get(key));
  return topology;
}

const NodeLookup::Image* NodeLookup::FindImage(std::string_view name) const {
  return FindIn(images_, name);
}

NodeSet NodeLookup::Matching(const Selector& selector) const {
  NodeSet matching = nodes_;
  NodeSet meeting;
  for (const Requirement& requirement : selector.requirements) {
    meeting.Clear();
    Label(requirement.key).AddMatching(requirement, nodes_, meeting);
    matching &= meeting;
  }
  return matching;
}

NodeSet NodeLookup::Matching(const NodeSelectorTerm& term) const {
  if (term.labels.requirements.empty() && term.fields.requirements.empty()) return {};
  NodeSet matching = Matching(term.labels);
  for (const Requirement& field : term.fields.requirements) {
    NodeSet named;
    for (const std::string& name : field.values) {
      if (const NodeIndex index = FindSlot(name); index != kNoNode) named.Add(index);
    }
    field.op == Requirement::Operator::kIn ? matching &= named : matching -= named;
  }
  return matching;
}

NodeSet NodeLookup::Matching(const NodeSelector& selector) const {
  NodeSet matching;
  for (const NodeSelectorTerm& term : selector.terms) matching |= Matching(term);
  return matching;
}

NodeSet NodeLookup::Selected(const PodShape& shape) const {
  NodeSet selected = Matching(Selector::Of(shape.node_selector));
  if (shape.required_nodes) selected &= Matching(*shape.required_nodes);
  return selected;
}

NodeSet NodeLookup::Repelling(const PodShape& shape) const {
  NodeSet repelling;
  for (const auto& [taint, nodes] : taints_) {
    if (taint.effect != TaintEffect::kPreferNoSchedule && !Tolerates(shape.tolerations, taint)) {
      nodes.AddTo(repelling);
    }
  }
  return repelling;
}

NodeIndex NodeLookup::Slot(std::string_view name) {
  if (const NodeIndex known = FindSlot(name); known != kNoNode) return known;
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<NodeIndex>(slots_.size()));
    slots_.emplace_back();
    for (auto& [key, topology] : labels_) topology.Resize(padded_size());
    ++slots_version_;
    ++version_;
  }
  const NodeIndex index = free_slots_.back();
  free_slots_.pop_back();
  slots_[index] = NameOnly(name);
  by_name_.emplace(name, index);
  return index;
}

bool NodeLookup::Set(NodeIndex index, NodePtr node) {
  const NodePtr before = std::exchange(slots_[index], std::move(node));
  if (!nodes_.Has(index)) {
    nodes_.Add(index);
    ++node_count_;
    ++slots_version_;
  } else if (LooksTheSame(*before, *slots_[index])) {
    return false;
  }
  Reindex(index, *before, *slots_[index]);
  return true;
}

void NodeLookup::Vacate(NodeIndex index) {
  const NodePtr before = std::exchange(slots_[index], NameOnly(slots_[index]->name));
  Reindex(index, *before, *slots_[index]);
  nodes_.Remove(index);
  --node_count_;
  ++slots_version_;
}

void NodeLookup::FreeSlot(NodeIndex index) {
  static const NodePtr kNameless = NameOnly("");
  by_name_.erase(std::exchange(slots_[index], kNameless)->name);
  free_slots_.push_back(index);
}

void NodeLookup::Trim() {
  if (labels_.size() > kMaxIndexedLabels) labels_.clear();
}

void NodeLookup::Reindex(NodeIndex index, const Node& before, const Node& after) {
  ++version_;
  cordoned_.Assign(index, after.unschedulable);
  if (before.labels != after.labels) {
    ++labels_version_;
    for (auto& [key, topology] : labels_) topology.Set(index, after.labels.Get(key));
  }
  if (before.taints != after.taints) ReindexTaints(index, before, after);
  if (before.images != after.images) ReindexImages(index, before, after);
}

void NodeLookup::ReindexTaints(NodeIndex index, const Node& before, const Node& after) {
  for (const Taint& taint : before.taints) {
    std::ranges::find(taints_, taint, &TaintedNodes::taint)->nodes.Remove(index);
  }
  for (const Taint& taint : after.taints) {
    auto entry = std::ranges::find(taints_, taint, &TaintedNodes::taint);
    if (entry == taints_.end()) entry = taints_.insert(entry, {taint, {}});
    entry->nodes.Add(index);
  }
  std::erase_if(taints_, [](const TaintedNodes& entry) { return entry.nodes.size() == 0; });
}

void NodeLookup::ReindexImages(NodeIndex index, const Node& before, const Node& after) {
  for (const NodeImage& image : before.images) {
    const auto entry = images_.find(image.name);
    if (entry == images_.end()) continue;
    entry->second.nodes.Remove(index);
    if (entry->second.nodes.size() == 0) images_.erase(entry);
  }
  for (const NodeImage& image : after.images) {
    images_.try_emplace(image.name, Image{image.bytes, {}}).first->second.nodes.Add(index);
  }
}

}  // namespace stowage::engine
