#include "planner/seating.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/state/columns.h"
#include "engine/state/pod_counts.h"

namespace stowage::planner {

using engine::NodeIndex;
using engine::NodeSet;
using engine::PodId;

bool Seating::IsSought(const engine::Pod& pod) const {
  return std::ranges::any_of(cluster_.counts().GroupOf(pod).queries, [](const auto* query) {
    return std::ranges::any_of(query->terms,
                               [](const auto& term) { return !term.anti && term.weight == 0; });
  });
}

void Seating::PlaceAll(std::vector<PodId>& pods, const NodeSet& among) {
  const engine::Pod* refused = nullptr;
  std::erase_if(pods, [&](PodId id) {
    const engine::Pod& pod = cluster_.pod(id);
    if (refused != nullptr && refused->shape == pod.shape && refused->traits == pod.traits &&
        refused->claims.empty())
      return false;
    refused = Place(id, among) ? nullptr : &pod;
    return refused == nullptr;
  });
  const auto follows = [&](PodId id) {
    return !cluster_.pod(id).shape->affinity.empty() && Place(id, among);
  };
  while (std::erase_if(pods, follows) > 0) continue;
}

// The nodes are asked a block at a time, each pod going on from the last one's.
bool Seating::Place(PodId id, const NodeSet& among) {
  engine::Profile& profile = setting_.ProfileOf(id);
  engine::Attempt attempt = {id};
  const engine::Pod& pod = cluster_.pod(id);
  if (setting_.request.at_peak && pod.node_name.empty() && !pod.placeholder)
    return setting_.Place(attempt, among) != engine::kNoNode;
  const bool is_sought = IsSought(pod);
  possible_.Clear();
  possible_.SetWord(block_, among.word(block_));
  if (is_sought || !profile.Screen(attempt, possible_, {block_, block_ + 1}) || possible_.empty()) {
    possible_ = among;
    if (!profile.Screen(attempt, possible_, among.Span()) || possible_.empty()) return false;
  }
  const NodeIndex node = Pick(pod.shape->requests, is_sought);
  block_ = node / engine::kBlockSize;
  profile.Place(attempt, node);
  return true;
}

// Of a few, the one whose free room is most like the pod in shape. A pod that others must follow
// goes where there is most room.
NodeIndex Seating::Pick(const engine::Resources& requests, bool is_sought) const {
  constexpr int kEnoughChoices = 16;
  const engine::ResourceColumn& cpu = cluster_.columns().Of(engine::kCpu);
  const engine::ResourceColumn& memory = cluster_.columns().Of(engine::kMemory);
  const auto milli_cpu = static_cast<double>(requests.Get(engine::kCpu) + 1);
  const auto bytes = static_cast<double>(requests.Get(engine::kMemory) + 1);
  std::pair<double, NodeIndex> best = {INFINITY, engine::kNoNode};
  int choices = 0;
  for (const NodeIndex node : possible_) {
    const auto [fewer, more] = std::minmax({static_cast<double>(cpu.Free(node) + 1) / milli_cpu,
                                            static_cast<double>(memory.Free(node) + 1) / bytes});
    best = std::min(best, {is_sought ? -fewer : more / std::max(fewer, 1.0), node});
    if (!is_sought && ++choices == kEnoughChoices) break;
  }
  return best.second;
}

}  // namespace stowage::planner
