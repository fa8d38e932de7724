// Packs the pods in three ways, and prints each one's hourly price over a lower bound.

#include <ctime>

#include <fmt/format.h>

#include "trace.h"

namespace stowage::bench {

void ComparePacking(const Trace& trace) {
  const double bound = LowerBound(trace.nodes, trace.pods);
  fmt::print("{:<28} {:>9} {:>10} {:>9} {:>8}\n", "", "$/hour", "over bound", "unplaced", "CPU s");
  fmt::print("{:<28} {:>9.0f}\n", "Lower bound", bound);
  const auto race = [&](std::string_view title, const plugins::ProfileSpec& spec, bool backlog) {
    Yard yard(trace, spec);
    const std::clock_t start = std::clock();
    const std::size_t unplaced = backlog ? yard.PlaceAll(trace.pods) : yard.PlaceEach(trace.pods);
    fmt::print("{:<28} {:>9.0f} {:>10.3f} {:>9} {:>8.2f}\n", title, yard.Price(),
               yard.Price() / bound, unplaced,
               static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  };
  race("Pack, whole backlog", plugins::StowageProfile(), true);
  race("Pack, one pod at a time", plugins::StowageProfile(), false);
  race("MostAllocated, every node", MostAllocated(), false);
}

}  // namespace stowage::bench
