// Packs a slice of a trace in three ways, and prints each one's hourly price over a lower bound.
// Both files are CSV with a header, whose first four columns are name, millicores, MiB and GPUs.

#include <array>
#include <chrono>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "engine/linear_program.h"
#include "engine/pod_parts.h"
#include "engine/simulation.h"
#include "plugins/builtins.h"

namespace stowage {
namespace {

constexpr std::array<std::string_view, 3> kResources = {"cpu", "memory", "nvidia.com/gpu"};

struct Row {
  std::string name;
  engine::Resources resources;
};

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

/// The price of the cheapest fractions of nodes whose resources sum to the pods' requests.
double LowerBound(const std::vector<Row>& nodes, const std::vector<Row>& pods) {
  engine::Resources demand;
  for (const Row& pod : pods) demand.Add(pod.resources);
  std::map<std::vector<engine::Resources::Entry>, double> types;
  for (const Row& node : nodes) ++types[{node.resources.begin(), node.resources.end()}];

  std::vector<engine::LinearProgram::Row> rows;
  rows.reserve(kResources.size() + types.size());
  for (const auto name : kResources) rows.push_back({demand.Has(name) ? 1e3 : 0, 1e4, true});
  for (const auto& [type, count] : types) rows.push_back({count});
  engine::LinearProgram program(rows);
  std::size_t row = kResources.size();
  for (const auto& [type, count] : types) {
    engine::Node node;
    for (const auto& [name, amount] : type) node.capacity.Set(name, amount);
    std::vector<engine::LinearProgram::Entry> entries = {{row++, 1}};
    for (std::size_t r = 0; r < kResources.size(); ++r) {
      entries.push_back({r, 1e3 * static_cast<double>(node.capacity.Get(kResources[r])) /
                                static_cast<double>(demand.Get(kResources[r]) + 1)});
    }
    program.AddColumn(engine::PriceList().Of(node).hourly, std::move(entries));
  }
  program.Solve();
  return program.cost();
}

Result<void> Race(std::string_view title, const plugins::ProfileSpec& spec, bool backlog,
                  const std::vector<Row>& nodes, const std::vector<Row>& pods, double bound) {
  engine::Cluster cluster;
  engine::PodParts parts;
  const engine::Profiles profiles = STOWAGE_TRY(plugins::BuildProfiles({&spec, 1}, {}, cluster));
  for (const Row& row : nodes) {
    engine::Node node = {.name = row.name, .capacity = row.resources};
    node.capacity.Set(engine::kPods, 110);
    node.allocatable = node.capacity;
    cluster.SetNode(std::make_shared<engine::Node>(std::move(node)));
  }

  const auto start = std::chrono::steady_clock::now();
  std::size_t unplaced = 0;
  for (const Row& row : pods) {
    engine::Attempt attempt = {cluster.SetPod(std::make_shared<engine::Pod>(engine::Pod{
        .name = row.name,
        .traits = parts.Share(engine::PodTraits()),
        .shape = parts.Share(engine::PodShape{.scheduler_name = spec.name,
                                              .requests = row.resources,
                                              .scoring_cpu = row.resources.Get("cpu"),
                                              .scoring_memory = row.resources.Get("memory")})}))};
    if (backlog) continue;
    const engine::NodeIndex node = STOWAGE_TRY(profiles.all[0]->Choose(attempt));
    node != engine::kNoNode ? profiles.all[0]->Place(attempt, node) : void(++unplaced);
  }
  if (backlog) unplaced = engine::Simulate(cluster, profiles).unplaced.size();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  double price = 0;
  for (const engine::NodeIndex node : cluster.nodes_in_use()) price += cluster.PriceOf(node).hourly;
  fmt::print("{:<28} {:>9.0f} {:>10.3f} {:>9} {:>8.2f}\n", title, price, price / bound, unplaced,
             took.count());
  return {};
}

Result<void> Run(const std::vector<std::string>& arguments) {
  std::size_t first = 0;
  std::size_t count = 0;
  if (arguments.size() != 4 || !absl::SimpleAtoi(arguments[2], &first) ||
      !absl::SimpleAtoi(arguments[3], &count)) {
    return Invalid("usage: bench_packing NODES.csv PODS.csv FIRST_POD POD_COUNT");
  }
  const std::vector<Row> nodes = STOWAGE_TRY(ReadRows(arguments[0]));
  std::vector<Row> pods = STOWAGE_TRY(ReadRows(arguments[1]));
  if (first + count > pods.size())
    return Invalid(fmt::format("the trace has only {} pods", pods.size()));
  pods.resize(first + count);
  pods.erase(pods.begin(), pods.begin() + static_cast<std::ptrdiff_t>(first));

  const double bound = LowerBound(nodes, pods);
  fmt::print("{:<28} {:>9} {:>10} {:>9} {:>8}\n", "", "$/hour", "over bound", "unplaced",
             "seconds");
  fmt::print("{:<28} {:>9.0f}\n", "Lower bound", bound);
  plugins::ProfileSpec most_allocated = plugins::UpstreamProfile("most-allocated");
  most_allocated.fit.strategy = plugins::FitArgs::Strategy::kMostAllocated;
  STOWAGE_TRY(Race("Pack, whole backlog", plugins::StowageProfile(), true, nodes, pods, bound));
  STOWAGE_TRY(
      Race("Pack, one pod at a time", plugins::StowageProfile(), false, nodes, pods, bound));
  return Race("MostAllocated, every node", most_allocated, false, nodes, pods, bound);
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) {
  const stowage::Result<void> result = stowage::Run({argv + 1, argv + argc});
  if (!result) fmt::print(stderr, "{}\n", result.error().message);
  return result ? 0 : 2;
}
