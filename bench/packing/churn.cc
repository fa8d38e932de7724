// Replays two days of arrivals and departures, and prints the mean price over the bound.
//
// The trace gives the pods, in its order and over again. Their times are made up, since its own
// leave the cluster nearly empty: each hour a tenth of the pods end, and new ones come until there
// are as many as the time of day calls for. The price is taken before and after each consolidation.

#include <cmath>
#include <numbers>
#include <random>

#include <fmt/format.h>

#include "trace.h"

namespace stowage::bench {
namespace {

constexpr int kHours = 48;
constexpr unsigned kPercentEnding = 10;
/// The night has this share fewer pods than the day.
constexpr double kSwing = 0.4;

enum class Consolidation { kNone, kDrains, kRearranging };

void Replay(std::string_view title, const Trace& trace, const plugins::ProfileSpec& spec,
            Consolidation consolidation) {
  Yard yard(trace, spec);
  std::minstd_rand random;  // Never seeded: all replays see the same events.
  std::vector<Row> running;
  std::size_t arrived = 0;
  std::size_t unplaced = 0;
  std::size_t evictions = 0;
  double prices = 0;
  double bounds = 0;
  for (int hour = 0; hour < kHours; ++hour) {
    std::erase_if(running, [&](const Row& pod) {
      const bool ends = random() % 100 < kPercentEnding;
      if (ends) yard.Remove(pod);
      return ends;
    });
    const double night = (1 - std::cos(2 * std::numbers::pi * hour / 24)) / 2;
    const double wanted = static_cast<double>(trace.pods.size()) * (1 - kSwing * night);
    for (; static_cast<double>(running.size()) < wanted; ++arrived) {
      running.push_back(
          {std::to_string(arrived), trace.pods[arrived % trace.pods.size()].resources});
      unplaced += yard.PlaceEach({&running.back(), 1});
    }
    prices += yard.Price();
    if (consolidation != Consolidation::kNone)
      evictions += yard.Consolidate(consolidation == Consolidation::kRearranging);
    prices += yard.Price();
    bounds += 2 * LowerBound(trace.nodes, yard.Pods());
  }
  fmt::print("{:<36} {:>10.3f} {:>15.2f} {:>9}\n", title, prices / bounds,
             static_cast<double>(evictions) / static_cast<double>(arrived), unplaced);
}

}  // namespace

void CompareUnderChurn(const Trace& trace) {
  fmt::print("{:<36} {:>10} {:>15} {:>9}\n", "", "over bound", "evictions a pod", "unplaced");
  Replay("MostAllocated, empty nodes removed", trace, MostAllocated(), Consolidation::kNone);
  Replay("Pack, empty nodes removed", trace, plugins::StowageProfile(), Consolidation::kNone);
  Replay("Pack and plans", trace, plugins::StowageProfile(), Consolidation::kDrains);
  Replay("Pack and plans that rearrange", trace, plugins::StowageProfile(),
         Consolidation::kRearranging);
}

}  // namespace stowage::bench
