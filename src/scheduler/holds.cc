#include "scheduler/holds.h"

#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace stowage::scheduler {
namespace {

bool Replaces(const engine::Pod& pod, const engine::Pod& original) {
  const std::optional<engine::Owner>& owner = original.traits->controller;
  if (pod.uid == original.uid || pod.namespace_name() != original.namespace_name()) return false;
  if (!owner || owner->kind == "StatefulSet") return pod.name == original.name;
  return pod.traits->controller && pod.traits->controller->uid == owner->uid;
}

}  // namespace

HoldId Holds::Add(engine::PodId pod, engine::NodeIndex node) {
  const HoldId id = ++last_id_;
  const engine::PodPtr original = cluster_.pod_ptr(pod);
  const std::string name = fmt::format("~{}-{}", id, original->name);
  const engine::PodId placeholder =
      cluster_.SetPod(std::make_shared<engine::Pod>(engine::Pod{.name = name,
                                                                .uid = name,
                                                                .traits = original->traits,
                                                                .shape = original->shape,
                                                                .claims = original->claims,
                                                                .disks = original->disks,
                                                                .created = original->created,
                                                                .whole = original->whole}));
  cluster_.Place(placeholder, node);
  holds_[id] = {id, original, placeholder, node};
  return id;
}

void Holds::Release(HoldId id) {
  const auto found = holds_.find(id);
  if (found == holds_.end()) return;
  cluster_.ErasePod(found->second.placeholder);
  if (found->second.replacement) claimed_.erase(*found->second.replacement);
  holds_.erase(found);
}

std::optional<HoldId> Holds::Claim(engine::PodId pod) {
  for (auto& [id, hold] : holds_) {
    if (hold.replacement || !Replaces(cluster_.pod(pod), *hold.original)) continue;
    hold.replacement = pod;
    claimed_[pod] = id;
    return id;
  }
  return std::nullopt;
}

const Holds::Hold* Holds::Of(engine::PodId replacement) const {
  const auto found = claimed_.find(replacement);
  return found == claimed_.end() ? nullptr : &holds_.at(found->second);
}

bool Holds::OriginalRemains(const Hold& hold) const {
  const auto id = cluster_.FindPod(hold.original->namespace_name(), hold.original->name);
  return id && cluster_.pod(*id).uid == hold.original->uid;
}

void Holds::Reinstate(engine::PodId replacement) {
  const Hold* hold = Of(replacement);
  if (hold != nullptr && cluster_.NodeOf(hold->placeholder) == engine::kNoNode) {
    cluster_.Place(hold->placeholder, hold->node);
  }
}

void Holds::Unclaim(engine::PodId replacement) {
  Reinstate(replacement);
  if (const auto claim = claimed_.extract(replacement)) {
    holds_.at(claim.mapped()).replacement.reset();
  }
}

void Holds::End(HoldId id, bool kept) {
  Release(id);
  ended_(id, kept);
}

void Holds::EndWhere(const std::function<bool(const Hold&)>& lost) {
  std::vector<HoldId> ids;
  for (const auto& [id, hold] : holds_) {
    if (lost(hold)) ids.push_back(id);
  }
  for (const HoldId id : ids) End(id, false);
}

}  // namespace stowage::scheduler
