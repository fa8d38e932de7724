#pragma once

#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "planner/batches.h"
#include "planner/destinations.h"

namespace stowage::planner {

/// Before a large draft drains its targets one by one, this books places for their pods, a `Batch`
/// at a time. The filters are asked once for each batch and domain, and the rules for each pod. A
/// booking takes room on its destination while this lives, and leaves the pod where it is, so that
/// it costs next to nothing to make or to cancel. Borrows its arguments.
class Sweep {
 public:
  /// Whether its bookings would hold in the order of the drains.
  static bool Suits(const Problem& problem);

  Sweep(const Problem& problem, Destinations& destinations);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  ~Sweep();

  /// Books for those of the `targets` that are `untried`. When room runs out, the last of them are
  /// taken out of `untried` to receive pods.
  void Run(std::span<const Candidate* const> targets, engine::NodeSet& untried);

  /// kNoNode unless the pod has a booking.
  engine::NodeIndex BookingOf(const Movable& pod) const { return bookings_[IndexOf(pod)]; }
  /// For a node that stays after all.
  void Cancel(engine::NodeIndex node);
  bool Serves(const moves::WorkloadFacts* workload) const {
    return by_workload_.contains(workload);
  }
  /// Ends the workload's bookings, which must come before any of its pods moves otherwise. Those
  /// off `drained` nodes become real moves, and it returns their pods.
  std::vector<engine::PodId> Settle(const moves::WorkloadFacts* workload,
                                    const engine::NodeSet& drained);

 private:
  /// Where the filters let those pods of the batch at hand go that are in these domains.
  struct Reach {
    engine::NodeIndex from = engine::kNoNode;
    engine::NodeSet nodes;
    bool whole = false;  ///< Else only a window of the cluster has been asked about.
  };

  void Begin(const Batch& batch);
  void Book(const Movable& pod, engine::NodeSet& untried);
  Reach& ReachOf(const Movable& pod);
  void Screen(const Movable& pod, Reach& reach, bool whole);
  bool HasRoom(engine::NodeIndex node) const;
  engine::NodeIndex Pick(engine::NodeSet& nodes, bool apart);
  bool RulesAllow(const Movable& pod, engine::NodeIndex node);
  engine::NodeIndex TargetToGiveUp(const Movable& pod, const engine::NodeSet& possible) const;
  void GiveUp(engine::NodeIndex node, engine::NodeSet& untried);
  void End(const Movable& pod);
  std::size_t IndexOf(const Movable& pod) const {
    return static_cast<std::size_t>(&pod - problem_.movables.data());
  }

  const Problem& problem_;
  engine::Cluster& cluster_;
  Destinations& destinations_;
  std::span<const Candidate* const> targets_;
  engine::NodeSet open_;     ///< The nodes that can take a booking, now or once given up.
  engine::NodeSet staying_;  ///< Those that can now.
  std::size_t turn_ = 0;

  std::vector<Batch> batches_;
  std::vector<engine::NodeIndex> bookings_;  ///< As `Problem::movables`.
  std::vector<const Candidate*> booked_;  ///< By node; null if none of its pods can have a booking.
  absl::flat_hash_map<const moves::WorkloadFacts*, std::vector<const Batch*>> by_workload_;

  // Of the batch at hand.
  const Batch* batch_ = nullptr;
  const engine::PodShape* shape_ = nullptr;
  std::vector<engine::kernels::Demand> needs_;
  std::vector<Reach> reaches_;
  engine::NodeSet fellows_;  ///< Where its workload has pods or bookings.

  std::vector<engine::NodeIndex> shortlist_;
  engine::NodeSet scratch_;
};

}  // namespace stowage::planner
