#pragma once

#include <vector>

#include "planner/setting.h"

namespace stowage::planner {

/// Finds out whether pods fit: it places them through the filters alone, in the caller's trial.
class Seating {
 public:
  explicit Seating(const Setting& setting) : setting_(setting) {}

  /// Whether another pod must be near it.
  bool IsSought(const engine::Pod& pod) const;
  bool Place(engine::PodId id, const engine::NodeSet& among);
  /// Leaves in the list those that find no place.
  void PlaceAll(std::vector<engine::PodId>& pods, const engine::NodeSet& among);

 private:
  engine::NodeIndex Pick(const engine::Resources& requests, bool is_sought) const;

  const Setting& setting_;
  engine::Cluster& cluster_ = setting_.cluster;
  engine::NodeSet possible_;
  std::size_t block_ = 0;
};

}  // namespace stowage::planner
