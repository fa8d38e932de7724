#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "engine/kernels.h"
#include "planner/problem.h"

namespace stowage::planner {

/// How to pick among the nodes that a moved pod fits on. A plain value.
struct Taste {
  /// Go by how well the shape of a node's free room matches the pod's, not by how full it is.
  bool by_shape = false;
  double evenness = 1;      ///< How much a lopsided remainder counts, beside a large one.
  double replica_cost = 0;  ///< What each fellow replica on the node counts for.
  double whim = 0;          ///< The chance of picking at random instead.
  std::uint32_t seed = 1;
};

/// Finds places for pods that have been taken off their nodes. Borrows the problem.
class Destinations {
 public:
  /// How hard to try for one pod.
  enum class Manner {
    kConsiderate,  ///< The pod's stated preferences decide, where it has any.
    kTight,        ///< Only room decides, and the pod stays in its spread domains if it can.
  };

  Destinations(const Problem& problem, const Taste& taste)
      : problem_(problem), cluster_(problem.cluster), taste_(taste), random_(taste.seed) {}

  /// Narrows `nodes` to those that pass the pod's filters and the policy. `source` is kNoNode for a
  /// pending pod, which the policy does not limit.
  void KeepPossible(engine::Attempt& attempt, engine::NodeIndex source, engine::NodeSet& nodes);
  /// The best of `nodes`, which must be possible and not empty.
  engine::NodeIndex Pick(engine::Attempt& attempt, engine::NodeIndex source, engine::NodeSet& nodes,
                         Manner manner);
  /// Why a pod cannot move to any of `nodes`.
  Hindrance WhyNot(engine::Attempt& attempt, engine::NodeSet nodes);

  /// Whether the two manners can differ for this pod.
  bool HasManners(const engine::Pod& pod) const;

 private:
  bool StatesPreferences(const engine::Pod& pod) const;
  void KeepUnderMaxFill(const engine::Pod& pod, engine::NodeSet& nodes);
  void KeepApart(const engine::Pod& pod, engine::NodeIndex source, engine::NodeSet& nodes) const;
  void PreferSameDomains(const engine::Pod& pod, engine::NodeIndex source,
                         engine::NodeSet& nodes) const;
  void Shortlist(engine::NodeSet& nodes);
  void MeasureMismatch(const engine::NodeSet& nodes);
  engine::NodeIndex Tightest(const engine::Pod& pod, const engine::NodeSet& nodes);

  const Problem& problem_;
  engine::Cluster& cluster_;
  Taste taste_;
  std::minstd_rand random_;
  std::size_t window_ = 0;
  std::vector<std::uint64_t> overfull_;
  std::vector<double> slack_;
  std::vector<engine::kernels::Demand> demands_;
};

}  // namespace stowage::planner
