#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/state/cluster.h"
#include "planner/placeholders.h"

namespace stowage::planner {

struct Problem;

/// The room that a plan must leave free, as pods that are yet to come. So only room that they could
/// use counts.
class Headroom {
 public:
  /// Pods to come that are alike.
  struct Need {
    std::vector<engine::PodId> pods;  ///< Never empty.
    engine::NodeSet nodes;            ///< Where they may run.
  };

  explicit Headroom(engine::Cluster& cluster) : cluster_(cluster) {}

  /// Takes in `Request::headroom`, the CapacityBuffers and a peak, as far as they have room today.
  /// Call it outside any Trial.
  void Find(const Problem& problem);

  std::span<const Need> needs() const { return needs_; }
  /// The pending pods and then those to come, in an order in which all fit today.
  const std::vector<engine::PodId>& arrivals() const { return arrivals_; }
  /// "a headroom of 20% and the CapacityBuffer shop/web".
  const std::string& purpose() const { return purpose_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void AddGrowth(const Problem& problem);
  void AddBuffer(const Problem& problem, const engine::CapacityBuffer& buffer);
  void Add(const Problem& problem, const engine::Pod& pod, std::size_t count);
  void KeepWhatFits(const Problem& problem);

  engine::Cluster& cluster_;
  Placeholders to_come_{cluster_, "headroom"};
  std::vector<Need> needs_;
  std::vector<engine::PodId> arrivals_;
  std::string purpose_;
  std::vector<std::string> notes_;
};

}  // namespace stowage::planner
