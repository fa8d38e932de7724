#include <chrono>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <sys/resource.h>

#include <stowage/testing.h>

#include "api/file.h"
#include "api/json.h"
#include "api/yaml.h"
#include "dump.h"

namespace stowage::bench {
namespace {

struct Measurement {
  std::string output;
  double seconds = 0;
  long peak_mebibytes = 0;  // Of any run so far.
};

Result<Measurement> Measure(const char* command, const std::filesystem::path& dump) {
  const auto start = std::chrono::steady_clock::now();
  std::string output = STOWAGE_TRY(ChildProcess::Run({STOWAGE, command, "-f", dump, "-o", "json"}));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return Measurement{std::move(output), elapsed.count(), usage.ru_maxrss / 1024};
}

Result<> Run(const std::vector<std::string>& arguments) {
  DumpSize size;
  if (!arguments.empty()) size.nodes = std::stoul(arguments[0]);
  size.pods = arguments.size() > 1 ? std::stoul(arguments[1]) : 30 * size.nodes;
  if (arguments.size() > 2) size.seed = std::stoull(arguments[2]);
  if (size.nodes < 3) return Invalid("each of the three zones needs a node");
  const TempDir folder;
  const std::filesystem::path dump =
      arguments.size() > 3 ? std::filesystem::path(arguments[3]) : folder.path() / "dump.json";

  const auto templates = STOWAGE_TRY(api::ParseYaml(STOWAGE_TRY(api::ReadFile(TEMPLATES))));
  std::ofstream file(dump);
  WriteDump(templates.at(0).value.as_object(), size, file);
  if (!file.flush()) return Failure("cannot write " + dump.string());
  fmt::print("dump     {} nodes, {} pods, {} MiB of JSON\n", size.nodes, size.pods,
             std::filesystem::file_size(dump) >> 20);

  // No pod is pending, so `simulate` does nothing but read.
  const Measurement reading = STOWAGE_TRY(Measure("simulate", dump));
  fmt::print("reading  {:.1f} s, {} MiB\n", reading.seconds, reading.peak_mebibytes);
  const Measurement plan = STOWAGE_TRY(Measure("plan", dump));
  fmt::print("plan     {:.1f} s, {} MiB, reading included\n", plan.seconds, plan.peak_mebibytes);
  fmt::print("result   {}\n", api::ToJson(STOWAGE_TRY(api::ParseJson(plan.output)).at("summary")));
  return {};
}

}  // namespace
}  // namespace stowage::bench

int main(int argc, char** argv) {
  stowage::Result<> result;
  try {
    result = stowage::bench::Run({argv + 1, argv + argc});
  } catch (const std::exception& exception) {
    result = stowage::Failure(exception.what());
  }
  if (!result)
    fmt::print(stderr, "error: {}\nusage: plan_bench [NODES [PODS [SEED [KEEP_AS]]]]\n",
               result.error().message);
  return result ? 0 : 1;
}
