// Runs each row at two sizes, and prints CPU times, reading included. Linear growth would be 10.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <stowage/testing.h>

#include "../cpu_time.h"
#include "api/json.h"
#include "inputs.h"

namespace stowage::bench {
namespace {

constexpr std::string_view kUpstreamConfig =
    "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
    "profiles: [{schedulerName: stowage}]}";

struct Options {
  std::string program = STOWAGE;
  std::string older;
  std::vector<std::string> rows;
  std::string keep;
};

struct Measurement {
  double seconds = std::numeric_limits<double>::infinity();
  std::string summary;
};

// The least of up to five runs; fewer once they have taken five seconds.
Result<Measurement> Measure(const std::vector<std::string>& command) {
  Measurement best;
  std::string output;
  const double first = CpuSecondsOfChildren();
  for (int run = 0; run < 5 && CpuSecondsOfChildren() - first < 5; ++run) {
    const double start = CpuSecondsOfChildren();
    output = STOWAGE_TRY(ChildProcess::Run(command, {}, std::chrono::hours(1)));
    best.seconds = std::min(best.seconds, CpuSecondsOfChildren() - start);
  }
  best.summary = api::ToJson(STOWAGE_TRY(api::ParseJson(output)).at("summary"));
  return best;
}

Result<> RunRow(const GrowthRow& row, const Options& options, const std::filesystem::path& folder) {
  const auto input_of = [&](int nodes) {
    return folder / fmt::format("{}-{}.json", row.name, nodes);
  };
  for (const int nodes : {row.nodes, 10 * row.nodes}) {
    std::ofstream file(input_of(nodes));
    row.write(nodes, file);
    if (!file.flush()) return Failure("cannot write " + input_of(nodes).string());
  }
  const auto measure = [&](const std::string& program, int nodes) {
    std::vector<std::string> command = {
        program, std::string(row.command), "-f", input_of(nodes), "-o", "json"};
    if (row.upstream_scoring) command.insert(command.end(), {"--config", folder / "upstream.yaml"});
    return Measure(command);
  };
  const auto report = [&](std::string_view label, const std::string& program) -> Result<double> {
    const Measurement small = STOWAGE_TRY(measure(program, row.nodes));
    const Measurement large = STOWAGE_TRY(measure(program, 10 * row.nodes));
    fmt::print("  {}  {:8.3f} s {:8.3f} s  growth {:5.1f}  {}\n", label, small.seconds,
               large.seconds, large.seconds / small.seconds, large.summary);
    std::fflush(stdout);
    return large.seconds;
  };

  fmt::print("{}: {} and {} nodes\n", row.name, row.nodes, 10 * row.nodes);
  const double now = STOWAGE_TRY(report("built", options.program));
  if (options.older.empty()) return {};
  const double before = STOWAGE_TRY(report("older", options.older));
  fmt::print("  {:.1f} times as fast at the larger size\n", before / now);
  return {};
}

Result<> Run(const Options& options) {
  const TempDir scratch;
  const std::filesystem::path folder =
      options.keep.empty() ? scratch.path() : std::filesystem::path(options.keep);
  std::ofstream(folder / "upstream.yaml") << kUpstreamConfig;
  for (const GrowthRow& row : GrowthRows()) {
    if (options.rows.empty() || std::ranges::count(options.rows, row.name) > 0) {
      STOWAGE_TRY(RunRow(row, options, folder));
    }
  }
  return {};
}

}  // namespace
}  // namespace stowage::bench

int main(int argc, char** argv) {
  stowage::bench::Options options;
  std::vector<std::string> names;
  for (const auto& row : stowage::bench::GrowthRows()) names.emplace_back(row.name);
  CLI::App app("Measures how CPU time grows at ten times the size");
  app.add_option("--row", options.rows, "Only these rows")->check(CLI::IsMember(names));
  app.add_option("--older", options.older, "An older program to run beside it")
      ->check(CLI::ExistingFile);
  app.add_option("--program", options.program, "In place of the built program")
      ->check(CLI::ExistingFile);
  app.add_option("--keep", options.keep, "A folder to leave the inputs in")
      ->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);
  const stowage::Result<> result = stowage::bench::Run(options);
  if (!result) fmt::print(stderr, "error: {}\n", result.error().message);
  return result ? 0 : 1;
}
