#pragma once

// What simulate, explain and plan share.

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stowage/client.h>
#include <stowage/registry.h>
#include <stowage/result.h>

#include "cli/command.h"
#include "cli/console.h"
#include "engine/framework/profile.h"
#include "engine/simulation/simulation.h"
#include "engine/state/cluster.h"
#include "report/report.h"

namespace stowage::cli {

struct OfflineOptions {
  std::vector<std::string> paths;
  std::vector<std::string> kustomizations;
  ClientOptions client;
  bool live = false;
  std::string namespace_name;
  std::string config;
  std::string prices;
  std::string node_types;  ///< Only with NodeTypesFlag.
  std::string output = "table";

  // Only with ScenarioFlags.
  std::vector<std::string> lose;
  std::string scale;
  bool roll_out = false;
};

/// The common flags, which point into `options`, and then the command's `own`.
std::vector<Flag> OfflineFlags(OfflineOptions& options, const std::vector<Flag>& own);

/// The same, with --lose and --scale.
std::vector<Flag> ScenarioFlags(OfflineOptions& options, std::vector<Flag> own);

Flag NodeTypesFlag(std::string& path);

/// A cluster that is loaded and ready to be asked. Not thread-safe.
struct Workspace {
  explicit Workspace(engine::PriceList prices) : cluster(std::move(prices)) {}

  engine::Cluster cluster;
  engine::Profiles profiles;
  engine::Scenario scenario;
  std::set<engine::ObjectName> manifests;  ///< As `input::Snapshot` has them.
  std::string default_namespace;
  std::string caveat;  ///< Why the input seems to lack most pods, if it does.
};

/// Reads all that the flags name, and prints the warnings.
Result<std::unique_ptr<Workspace>> OpenWorkspace(const OfflineOptions& options,
                                                 const Registry& registry);

engine::Simulation SimulateWithProgress(Workspace& workspace);

/// The report options for stdout. Unless the notes will be seen in a table, they and the doubts are
/// also warnings.
report::Options ReportOptions(const OfflineOptions& options, const Workspace& workspace,
                              std::vector<std::string> notes, std::vector<std::string> doubts = {});

/// "; did you mean 'shop'?", or nothing.
std::string Suggestion(std::string_view word, const std::set<std::string_view>& known);

/// Says that `pods`, such as "3 pods", asked for a scheduler that no profile serves.
std::string UnknownSchedulerNote(std::string_view pods, std::string_view scheduler,
                                 const engine::Profiles& profiles);

}  // namespace stowage::cli
