// Plans the cluster as three histories leave it, and prints each plan's price over that of a fresh
// packing of the same pods.

#include <ctime>
#include <random>

#include <fmt/format.h>

#include "trace.h"

namespace stowage::bench {

void ComparePlans(const Trace& trace) {
  fmt::print("{:<16} {:<10} {:>7} {:>7} {:>10} {:>7}\n", "Left by", "rearrange", "before", "after",
             "evictions", "CPU s");
  const auto plan = [&](std::string_view title, const plugins::ProfileSpec& spec,
                        unsigned percent_gone) {
    for (const bool rearrange : {false, true}) {
      Yard yard(trace, spec);
      percent_gone > 0 ? yard.PlaceAll(trace.pods) : yard.PlaceEach(trace.pods);
      std::minstd_rand random;  // Never seeded: results must repeat.
      for (const Row& pod : trace.pods) {
        if (random() % 100 < percent_gone) yard.Remove(pod);
      }
      Yard fresh(trace, plugins::StowageProfile());
      fresh.PlaceAll(yard.Pods());
      const double before = yard.Price();
      const std::clock_t start = std::clock();
      const std::size_t evictions = yard.Consolidate(rearrange);
      fmt::print("{:<16} {:<10} {:>7.3f} {:>7.3f} {:>10} {:>7.2f}\n", title, rearrange,
                 before / fresh.Price(), yard.Price() / fresh.Price(), evictions,
                 static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
  };
  plan("Spreading", plugins::UpstreamProfile("spreading"), 0);
  plan("MostAllocated", MostAllocated(), 0);
  plan("30% departures", plugins::StowageProfile(), 30);
}

}  // namespace stowage::bench
