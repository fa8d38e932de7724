// A week of a made-up cluster for each shape of load, on a virtual clock.

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stowage/log.h>

#include "config/policy.h"
#include "days/days.h"
#include "flags/parse.h"

namespace stowage::bench {
namespace {

using consolidator::Figures;
using consolidator::Load;
using consolidator::Seconds;

struct Settings {
  Load load;
  std::vector<std::string> shapes;
  int first_seed = 1;
  int seeds = 1;
  std::string policy;
  Duration empty_after = std::chrono::seconds(10);
  bool trace = false;
};

flags::Command Describe(Settings& settings) {
  return {
      .name = "bench_days",
      .summary = "Run the planner and the executor through days of a changing load",
      .flags =
          {
              {"--shape",
               &settings.shapes,
               "Repeatable; by default all",
               "NAME",
               {"daily", "flat", "spiky", "growing"}},
              {"--first-seed", &settings.first_seed, "Of the workloads and their changes", "SEED"},
              {"--seeds", &settings.seeds, "How many, each with a row of its own", "COUNT"},
              {"--services", &settings.load.services, "The cluster's size", "COUNT"},
              {"--day", &settings.load.day, "How long a day is", "DURATION"},
              {"--length", &settings.load.length, "How long a run is", "DURATION"},
              {"--policy", &settings.policy, "In place of the manual's for Karpenter", "FILE"},
              {"--empty-after", &settings.empty_after, "The NodePool's consolidateAfter",
               "DURATION"},
              {"--trace", &settings.trace, "Print each minute's figures, and the events' counts"},
          },
      .run = [](const flags::Context&) { return Result<flags::Exit>(flags::Exit::kDone); },
  };
}

void PrintRow(const Settings& settings, const moves::Policy& policy, const std::string& shape) {
  const std::clock_t began = std::clock();
  int minute = 0;
  const Figures run = RunDays(settings.load, policy, settings.empty_after, [&](const Figures& now) {
    if (settings.trace)
      fmt::print("{:5} {:6.2f} {:6.2f} {:5.1f}% {:3} nodes {:5} evictions\n", ++minute, now.cost,
                 now.floor, 100 * (now.cost / now.floor - 1), now.nodes, now.evictions);
  });
  if (settings.trace) fmt::print("{}\n", run.events);
  const double days = Seconds(settings.load.length) / Seconds(settings.load.day);
  fmt::print(
      "| {} | {} | {:.2f} | {:.1f}% | {:.1f}% | {:.0f} | {:.2f} | {:.0f} | {:.0f} | {:.0f} | {} | "
      "{:.1f} |\n",
      shape, settings.load.seed, run.cost, 100 * (run.cost / run.floor - 1),
      100 * (run.cost / run.pinned_floor - 1), run.evictions / days,
      run.steady_evictions / days / run.steady_pods, run.purchases / days, run.cost_writes / days,
      run.pending / days, run.outages + run.job_evictions,
      static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
}

Result<> Run(const std::vector<std::string>& arguments) {
  ConfigureLogging(LogFormat::kText, -1);
  Settings settings;
  const flags::Command command = Describe(settings);
  const flags::Invocation invocation = STOWAGE_TRY(flags::ParseArguments(command, arguments));
  if (invocation.command == nullptr) {
    fmt::print("{}", invocation.text);
    return {};
  }
  if (settings.load.services < 1 ||
      std::min(settings.load.day, settings.load.length) < std::chrono::hours(1))
    return Invalid("a run needs a service, and a --day and a --length of at least 1h");
  const moves::Policy policy = settings.policy.empty()
                                   ? consolidator::PolicyBesideKarpenter()
                                   : STOWAGE_TRY(config::LoadPolicy(settings.policy)).policy;
  const std::map<std::string, Load::Shape> shapes = {{"daily", Load::Shape::kDaily},
                                                     {"flat", Load::Shape::kFlat},
                                                     {"spiky", Load::Shape::kSpiky},
                                                     {"growing", Load::Shape::kGrowing}};
  if (settings.shapes.empty()) settings.shapes = {"daily", "flat", "spiky", "growing"};
  fmt::print(
      "| Load | Seed | $ an hour | Above the floor | With the pinned nodes | Evictions a day | "
      "Of a steady pod | Purchases | Deletion costs set | Pod-seconds pending | "
      "Outages and Jobs evicted | CPU seconds |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const std::string& shape : settings.shapes) {
    settings.load.shape = shapes.at(shape);
    for (int seed = 0; seed < settings.seeds; ++seed) {
      settings.load.seed = static_cast<std::uint32_t>(settings.first_seed + seed);
      PrintRow(settings, policy, shape);
    }
  }
  return {};
}

}  // namespace
}  // namespace stowage::bench

int main(int argc, char** argv) {
  const stowage::Result<> outcome = stowage::bench::Run({argv + 1, argv + argc});
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 2;
}
