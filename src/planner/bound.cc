#include "planner/bound.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/linear_program.h"

namespace stowage::planner {
namespace {

constexpr int kMostBoundRounds = 200;

std::vector<const Candidate*> WithCandidates(const Problem& problem,
                                             std::vector<const Candidate*> nodes) {
  for (const Candidate& candidate : problem.candidates) nodes.push_back(&candidate);
  return nodes;
}

// For each resource, as many as fit, smallest footprint first.
std::size_t MostThatCanGo(const Problem& problem, const std::vector<const Candidate*>& nodes) {
  std::size_t most = nodes.size();
  for (std::size_t r = 0; r < problem.room.size(); ++r) {
    std::vector<double> footprints;
    footprints.reserve(nodes.size());
    for (const Candidate* node : nodes) footprints.push_back(node->footprint[r]);
    std::ranges::sort(footprints);
    double left = problem.room[r];
    std::size_t count = 0;
    for (; count < footprints.size() && footprints[count] <= left; ++count)
      left -= footprints[count];
    most = std::min(most, count);
  }
  return most;
}

}  // namespace

std::size_t MostNodesThatCanGo(const Problem& problem) {
  return MostThatCanGo(problem, WithCandidates(problem, {}));
}

// A knapsack with one limit for each resource and one on the number of nodes. The program's columns
// are sets of nodes, generated from its prices. Any prices give a valid bound, so stopping early
// only loosens it.
Relaxation Relax(const Problem& problem, std::vector<const Candidate*> freed) {
  using engine::LinearProgram;
  const std::vector<const Candidate*> nodes = WithCandidates(problem, std::move(freed));
  const std::size_t resources = problem.room.size();
  std::vector<double> limits = problem.room;
  limits.push_back(static_cast<double>(MostThatCanGo(problem, nodes)));
  const auto share = [&](const Candidate& candidate, std::size_t row) {
    return (row < resources ? candidate.footprint[row] : 1) / std::max(limits[row], 1.0);
  };

  std::vector<LinearProgram::Row> rows;
  rows.reserve(limits.size() + 1);
  for (const double limit : limits) rows.push_back({limit / std::max(limit, 1.0)});
  rows.push_back({1});  // The sets' weights sum to at most one.
  LinearProgram program(rows);

  Relaxation best = {std::numeric_limits<double>::max(), std::vector<double>(resources)};
  for (int round = 0; round < kMostBoundRounds && best.saving > -program.cost() * (1 + 1e-9);
       ++round) {
    std::vector<double> prices;
    std::vector<LinearProgram::Entry> entries;
    double bound = 0;
    for (std::size_t row = 0; row < limits.size(); ++row) {
      prices.push_back(std::max(0.0, -program.duals()[row]));
      bound += prices[row] * rows[row].target;
      entries.push_back({row, 0});
    }
    double saving = 0;
    for (const Candidate* node : nodes) {
      const Candidate& candidate = *node;
      double gain = candidate.price;
      for (std::size_t row = 0; row < limits.size(); ++row)
        gain -= prices[row] * share(candidate, row);
      if (gain <= 0) continue;
      bound += gain;
      saving += candidate.price;
      for (LinearProgram::Entry& entry : entries) entry.value += share(candidate, entry.row);
    }
    if (bound < best.saving) {
      best.saving = bound;
      for (std::size_t r = 0; r < resources; ++r)
        best.shadow_prices[r] = prices[r] / std::max(limits[r], 1.0);
    }
    entries.push_back({limits.size(), 1});
    program.AddColumn(-saving, std::move(entries));
    program.Solve();
  }
  return best;
}

double EstimateGain(const Problem& problem, double saving, std::vector<const Candidate*> freed) {
  const double own = Relax(problem).saving;
  return (Relax(problem, std::move(freed)).saving - own) * (saving < own ? saving / own : 1);
}

}  // namespace stowage::planner
