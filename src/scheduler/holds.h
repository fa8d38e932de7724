#pragma once

#include <functional>
#include <map>
#include <optional>

#include "engine/cluster.h"
#include "scheduler/host.h"

namespace stowage::scheduler {

/// The places held for replacements, each a placeholder pod in the borrowed cluster. Not
/// thread-safe.
class Holds {
 public:
  struct Hold {
    HoldId id = 0;
    engine::PodPtr original;
    engine::PodId placeholder = 0;
    engine::NodeIndex node = engine::kNoNode;
    std::optional<engine::PodId> replacement;
  };
  using Ended = std::function<void(HoldId, bool kept)>;

  Holds(engine::Cluster& cluster, Ended ended) : cluster_(cluster), ended_(std::move(ended)) {}

  HoldId Add(engine::PodId pod, engine::NodeIndex node);
  /// Without telling anyone.
  void Release(HoldId id);

  /// Gives a new pod the oldest unclaimed hold that is meant for it, if there is one.
  std::optional<HoldId> Claim(engine::PodId pod);
  /// The hold that the pod has claimed, or null. Valid until it ends.
  const Hold* Of(engine::PodId replacement) const;
  /// Whether the pod that is being replaced still takes up room.
  bool OriginalRemains(const Hold& hold) const;

  /// The replacement lost its reservation: the placeholder, which had made way, returns.
  void Reinstate(engine::PodId replacement);
  /// The replacement will never be bound: the next one may claim its hold.
  void Unclaim(engine::PodId replacement);

  void End(HoldId id, bool kept);
  void EndWhere(const std::function<bool(const Hold&)>& lost);

 private:
  engine::Cluster& cluster_;
  const Ended ended_;
  std::map<HoldId, Hold> holds_;
  std::map<engine::PodId, HoldId> claimed_;
  HoldId last_id_ = 0;
};

}  // namespace stowage::scheduler
