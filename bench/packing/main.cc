#include <map>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "trace.h"

namespace stowage::bench {
namespace {

Result<void> Run(std::vector<std::string> arguments) {
  const bool keeps_hardware = std::erase(arguments, "--evict-hardware") == 0;
  const std::map<std::string, void (*)(const Trace&)> tables = {
      {"pack", ComparePacking}, {"plan", ComparePlans}, {"churn", CompareUnderChurn}};
  const auto table = tables.find(arguments.size() == 5 ? arguments[4] : "pack");
  std::size_t first = 0;
  std::size_t count = 0;
  if (arguments.size() < 4 || arguments.size() > 5 || table == tables.end() ||
      !absl::SimpleAtoi(arguments[2], &first) || !absl::SimpleAtoi(arguments[3], &count)) {
    return Invalid(
        "usage: bench_packing NODES.csv PODS.csv FIRST_POD POD_COUNT [pack|plan|churn] "
        "[--evict-hardware]");
  }
  Trace trace = {STOWAGE_TRY(ReadRows(arguments[0])), STOWAGE_TRY(ReadRows(arguments[1]))};
  if (!keeps_hardware) trace.hardware = moves::Policy::Handling::kEvict;
  if (first + count > trace.pods.size())
    return Invalid(fmt::format("the trace has only {} pods", trace.pods.size()));
  trace.pods.resize(first + count);
  trace.pods.erase(trace.pods.begin(), trace.pods.begin() + static_cast<std::ptrdiff_t>(first));
  table->second(trace);
  return {};
}

}  // namespace
}  // namespace stowage::bench

int main(int argc, char** argv) {
  const stowage::Result<void> result = stowage::bench::Run({argv + 1, argv + argc});
  if (!result) fmt::print(stderr, "{}\n", result.error().message);
  return result ? 0 : 2;
}
