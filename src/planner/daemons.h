#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/cluster.h"

namespace stowage::planner {

/// The pods that come with every node. It points into its cluster.
class Daemons {
 public:
  explicit Daemons(const engine::Cluster& cluster);

  /// What they would request on a new node, and their number as "pods".
  engine::Resources On(const engine::Node& node) const;

 private:
  struct Daemon {
    const engine::PodShape* shape = nullptr;  ///< Its template, or else one of its pods'.
    engine::Resources requests;               ///< The larger of the two, for injected sidecars.
    bool from_template = false;
    std::set<std::string_view> pools;  ///< Where its pods run.
  };

  bool Runs(const Daemon& daemon, const engine::Node& node) const;

  std::map<engine::ObjectName, Daemon> daemons_;
  std::set<std::string_view> pools_;  ///< Those that have a node.
};

}  // namespace stowage::planner
