#include "trace.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include <ClpSimplex.hpp>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "advice/advise.h"
#include "engine/simulation/simulation.h"
#include "planner/plan.h"

namespace stowage::bench {
namespace {

constexpr std::array<std::string_view, 3> kResources = {"cpu", "memory", "nvidia.com/gpu"};

}  // namespace

Result<std::vector<Row>> ReadRows(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) return Invalid("cannot read " + path);
  std::vector<Row> rows;
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = absl::StrSplit(line, ',');
    Row& row = rows.emplace_back(Row{cells[0]});
    for (std::size_t r = 0; r < kResources.size(); ++r) {
      std::int64_t amount = 0;
      if (cells.size() < 4 || !absl::SimpleAtoi(cells[r + 1], &amount)) {
        return Invalid(fmt::format("{}: line {} lacks a number", path, rows.size() + 1));
      }
      if (amount > 0) row.resources.Set(kResources[r], r == 1 ? amount << 20 : amount);
    }
  }
  return rows;
}

double LowerBound(std::span<const Row> nodes, std::span<const Row> pods) {
  engine::Resources demand;
  for (const Row& pod : pods) demand.Add(pod.resources);
  std::map<std::vector<engine::Resources::Entry>, double> types;
  for (const Row& node : nodes) ++types[{node.resources.begin(), node.resources.end()}];

  // A row for each resource, in shares of the demand.
  constexpr std::array kRows = {0, 1, 2};
  ClpSimplex program;
  program.setLogLevel(0);
  for (const auto name : kResources) program.addRow(0, nullptr, nullptr, demand.Has(name) ? 1 : 0);
  for (const auto& [type, count] : types) {
    engine::Node node;
    for (const auto& [name, amount] : type) node.capacity.Set(name, amount);
    std::array<double, kRows.size()> shares{};
    std::ranges::transform(kResources, shares.begin(), [&](std::string_view name) {
      return static_cast<double>(node.capacity.Get(name)) /
             static_cast<double>(demand.Get(name) + 1);
    });
    program.addColumn(kRows.size(), kRows.data(), shares.data(), 0, count,
                      engine::PriceList().Of(node).hourly);
  }
  program.dual();
  return program.objectiveValue();
}

plugins::ProfileSpec MostAllocated() {
  plugins::ProfileSpec spec = plugins::UpstreamProfile("most-allocated");
  spec.fit.strategy = plugins::FitArgs::Strategy::kMostAllocated;
  return spec;
}

Yard::Yard(const Trace& trace, const plugins::ProfileSpec& spec)
    : profiles_(*plugins::BuildProfiles({&spec, 1}, {}, cluster_)), hardware_(trace.hardware) {
  for (const Row& row : trace.nodes) {
    engine::Node node = {.name = row.name, .capacity = row.resources};
    node.capacity.Set(engine::kPods, 110);
    node.allocatable = node.capacity;
    cluster_.SetNode(std::make_shared<engine::Node>(std::move(node)));
  }
}

// Each pod is the only replica of its workload, since the trace tells of none.
engine::PodId Yard::Add(const Row& row) {
  return cluster_.SetPod(std::make_shared<engine::Pod>(engine::Pod{
      .name = row.name,
      .traits =
          parts_.Share(engine::PodTraits{.controller = {{"apps/v1", "ReplicaSet", row.name}}}),
      .shape = parts_.Share(engine::PodShape{.scheduler_name = profiles_.all[0]->name(),
                                             .requests = row.resources,
                                             .scoring_cpu = row.resources.Get("cpu"),
                                             .scoring_memory = row.resources.Get("memory")})}));
}

void Yard::Bind(engine::PodId id, engine::NodeIndex node) {
  if (node == engine::kNoNode) return cluster_.ErasePod(id);
  auto bound = std::make_shared<engine::Pod>(cluster_.pod(id));
  bound->node_name = cluster_.node(node).name;
  bound->ready = true;
  cluster_.SetPod(std::move(bound));
}

std::size_t Yard::PlaceAll(std::span<const Row> pods) {
  std::vector<engine::PodId> ids;
  for (const Row& row : pods) ids.push_back(Add(row));
  const std::size_t unplaced = engine::Simulate(cluster_, profiles_).unplaced.size();
  for (const engine::PodId id : ids) Bind(id, cluster_.NodeOf(id));
  return unplaced;
}

std::size_t Yard::PlaceEach(std::span<const Row> pods) {
  std::size_t unplaced = 0;
  for (const Row& row : pods) {
    engine::Attempt attempt = {Add(row)};
    const engine::NodeIndex node = *profiles_.all[0]->Choose(attempt);
    if (node == engine::kNoNode) ++unplaced;
    Bind(attempt.pod, node);
  }
  return unplaced;
}

void Yard::Remove(const Row& pod) {
  if (const auto id = cluster_.FindPod("default", pod.name)) cluster_.ErasePod(*id);
}

std::size_t Yard::Consolidate(bool rearrange) {
  moves::Policy policy;
  policy.singletons = moves::Policy::Handling::kEvict;
  policy.hardware = hardware_;
  policy.rearrange = rearrange;
  const planner::Plan plan = advice::MakePlan(cluster_, profiles_, policy, {});
  for (const planner::Drain& drain : plan.drains) {
    for (const planner::Move& move : drain.moves)
      Bind(cluster_.FindPod("default", move.pod->name).value(), cluster_.FindNode(move.to));
  }
  return plan.evictions;
}

double Yard::Price() const {
  double price = 0;
  for (const engine::NodeIndex node : cluster_.nodes_in_use())
    price += cluster_.PriceOf(node).hourly;
  return price;
}

std::vector<Row> Yard::Pods() const {
  std::vector<Row> rows;
  for (const engine::PodId id : cluster_.Pods())
    rows.push_back({cluster_.pod(id).name, cluster_.pod(id).shape->requests});
  return rows;
}

}  // namespace stowage::bench
