#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "planner/draft.h"
#include "planner/layout.h"

namespace stowage::planner {

/// Moves pods to where a layout has them, through the filters and the rules, in the caller's trial.
/// It adds all of the layout's purchases at once, since a spread that holds beside every empty node
/// holds beside fewer. Borrows its arguments.
class Follower {
 public:
  Follower(const Problem& problem, const Layout& layout);

  /// Appends the moves that make room for the pod, and then its own. If its target refuses it, it
  /// goes where it upsets the layout least. After false, the caller rolls back.
  bool Move(const Movable& pod, std::vector<Draft::Move>& moves);

  /// The purchase of that node, the first time that it is asked for. Otherwise null.
  const Purchase* Buy(const engine::Node& node);

 private:
  bool HasMoved(const Movable& pod) const {
    return cluster_.NodeOf(pod.subject.id) != pod.subject.source;
  }
  bool MoveAsAnyReplica(const Movable& pod, std::vector<Draft::Move>& moves);
  void SwapTargets(const Movable& one, const Movable& other);
  bool MoveToTarget(const Movable& pod, std::vector<Draft::Move>& moves);
  bool MoveAmong(const Movable& pod, engine::NodeSet nodes, std::vector<Draft::Move>& moves);
  int Upset(const Movable& pod, engine::NodeIndex node) const;

  const Problem& problem_;
  engine::Cluster& cluster_;
  engine::NodeSet staying_;
  engine::NodeSet clearing_;  ///< Those on which room is being made.
  absl::flat_hash_map<std::string_view, const Purchase*> unbought_;
  absl::flat_hash_map<const Movable*, engine::NodeIndex> targets_;
  /// The pods on nodes that go, where they have a hard spread.
  absl::flat_hash_map<std::pair<const void*, const void*>, std::vector<const Movable*>> replicas_;
  absl::flat_hash_map<engine::NodeIndex, std::vector<const Movable*>> arrivals_;
  absl::flat_hash_map<engine::NodeIndex, std::vector<const Movable*>> departures_;
};

}  // namespace stowage::planner
