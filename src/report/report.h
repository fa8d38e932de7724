#pragma once

// Each function renders a result together with the cluster that it came from. All are pure.

#include <cstddef>
#include <string>
#include <vector>

#include "advice/plan.h"
#include "advice/remedies.h"
#include "engine/framework/outcomes.h"
#include "engine/simulation/simulation.h"
#include "engine/state/cluster.h"

namespace stowage::report {

enum class Format {
  kTable,  ///< Long lists are summed up or cut short.
  kWide,   ///< The table with every row.
  kJson,
  kYaml,
  kHtml,
};

struct Options {
  Format format = Format::kTable;
  bool color = false;
  std::size_t width = 0;           ///< Of the terminal; with 0, no line is wrapped.
  std::vector<std::string> notes;  ///< Shown with the report's own.
  bool input_lacks_pods = false;   ///< The headline then says so.
  /// Why a plan's saving may not be real. They stand next to it, and in data among the notes.
  std::vector<std::string> doubts;
  bool default_preset = false;  ///< No policy or preset was named, and the headline says so.
  std::string cost_label;       ///< A plan's costs are also shared out by this label.
  bool grows_groups = false;    ///< The policy buys from node groups, so that is not just advice.
};

/// Why a plan keeps a node, or how it goes.
struct NodeExplanation {
  std::string node;
  planner::Plan plan;
  std::vector<advice::Obstacle> obstacles;
};

/// `cluster` is as the simulation left it.
std::string Render(const engine::Cluster& cluster, const engine::Simulation& simulation,
                   const Options& options);
std::string Render(const engine::Cluster& cluster, const engine::Explanation& explanation,
                   const Options& options);
std::string Render(const engine::Cluster& cluster, const advice::Plan& plan,
                   const Options& options);
std::string Render(const engine::Cluster& cluster, const NodeExplanation& explanation,
                   const Options& options);

}  // namespace stowage::report
