#pragma once

#include <string_view>
#include <vector>

#include "engine/state/cluster.h"

namespace stowage::planner {

/// Pods that are yet to come. They have no place, and are in the cluster for as long as this lives.
class Placeholders {
 public:
  /// `purpose` is a literal that names them, and differs from that of any others.
  Placeholders(engine::Cluster& cluster, std::string_view purpose)
      : cluster_(cluster), purpose_(purpose) {}
  Placeholders(const Placeholders&) = delete;
  Placeholders& operator=(const Placeholders&) = delete;
  ~Placeholders();

  /// Call it outside any Trial.
  engine::PodId Add(engine::Pod pod);

  const std::vector<engine::PodId>& pods() const { return pods_; }

 private:
  engine::Cluster& cluster_;
  std::string_view purpose_;
  std::vector<engine::PodId> pods_;
};

}  // namespace stowage::planner
