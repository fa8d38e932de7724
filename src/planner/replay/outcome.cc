#include "planner/replay/outcome.h"

#include <cassert>

namespace stowage::planner {

void Outcome::Drain::Settle(const Problem& problem, Bill& bill) {
  bonus = problem.BonusOf(node);
  for (const Target& move : moves) bonus -= problem.tenants[move.pod].toll;
  const double before = bill.total();
  for (Purchase& purchase : purchases) bill.Buy(purchase);
  released = bill.Release(node);
  saving = before - bill.total();
}

Outcome Outcome::Assume(const Problem& problem, const Layout& layout) {
  Outcome outcome = {.replayed = false};
  if (layout.going.empty()) return outcome;
  std::vector<std::size_t> turns(problem.tenants_on.size());
  for (const engine::NodeIndex node : layout.going) {
    turns[node] = outcome.drains.size();
    outcome.drains.push_back({node});
  }
  for (const Target& target : layout.targets)
    outcome.drains[turns[problem.tenants[target.pod].subject.source]].moves.push_back(target);
  outcome.drains[0].purchases = layout.purchases;
  Bill bill = problem.bill;
  for (Drain& drain : outcome.drains) drain.Settle(problem, bill);
  return outcome;
}

double Outcome::Saving() const {
  double saving = 0;
  for (const Drain& drain : drains) saving += drain.saving;
  return saving;
}

double Outcome::Gain() const {
  double gain = 0;
  for (const Drain& drain : drains) gain += drain.saving + drain.bonus;
  return gain;
}

std::size_t Outcome::Evictions() const {
  std::size_t evictions = repairs.size();
  for (const Drain& drain : drains) evictions += drain.moves.size();
  return evictions;
}

void Outcome::Trim(const Problem& problem, std::size_t count, const moves::Blocker& why) {
  assert(count <= drains.size());
  for (; drains.size() > count; drains.pop_back()) {
    failures.try_emplace(drains.back().node, why);
    // The replay did not try to drain these, since the moves had settled them.
    for (const Target& move : drains.back().moves) {
      failures.try_emplace(problem.tenants[move.pod].subject.source, why);
      if (!move.to->for_sale) failures.try_emplace(problem.cluster.FindNode(move.to->name), why);
    }
  }
}

engine::NodeSet Missed(const Layout& layout, const Outcome& outcome) {
  engine::NodeSet missed;
  for (const engine::NodeIndex node : layout.going) missed.Add(node);
  for (const Outcome::Drain& drain : outcome.drains) missed.Remove(drain.node);
  return missed;
}

}  // namespace stowage::planner
