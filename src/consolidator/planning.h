#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "consolidator/context.h"
#include "consolidator/marks.h"
#include "consolidator/route.h"
#include "planner/plan.h"

namespace stowage::consolidator {

/// A plan's drain, by names. A plain value.
struct Proposal {
  engine::NodePtr node;
  Route route;
};

/// Decides when to plan, and which nodes have been removable for long enough. Not thread-safe.
class Planning {
 public:
  struct Revision {
    std::vector<Proposal> proposals;
    std::map<std::string, planner::Hindrance> kept;  ///< The sources that it leaves out.
  };

  /// A pod or a node has changed.
  void NoteChange() { changed_ = true; }
  void NotePolicyChange();
  /// Keeps the backoff, in case it could not be written to the node.
  void NoteReturn(const std::string& node, const Mark& mark);

  /// Once an interval, the drains that may begin. It plans only if the cluster has changed.
  std::vector<Proposal> Ripe(Context& context);
  /// Plans again for a pass that is under way. Only `sources` may be drained, so that no pod moves
  /// twice. Those that are `queued` may become destinations instead.
  Revision Revise(Context& context, const std::set<std::string>& sources,
                  const std::set<std::string>& queued);

  /// Planning holds up scheduling, so it gets a limited share of the time.
  bool IsResting(Time now) const { return now < rest_until_; }
  int FailuresOf(const engine::Node& node, Time now) const;

 private:
  using Spared = std::map<engine::NodeIndex, planner::Hindrance>;

  void PlanAll(Context& context, const Spared& spared);
  planner::Plan TimedPlan(Context& context, planner::PlanOptions options);
  Spared FindSpared(const Context& context);
  std::optional<Mark> LastReturnOf(const engine::Node& node) const;

  bool changed_ = true;
  std::uint64_t catalog_version_ = 0;
  engine::NodeSet spared_;
  Time planned_;
  Time priced_;
  Time looked_;
  Time rest_until_;

  std::vector<Proposal> proposals_;
  std::map<std::string, Time> removable_since_;
  std::map<std::string, Time> unready_since_;  // By the controller's UID.
  std::map<std::string, Mark> returns_;
};

}  // namespace stowage::consolidator
