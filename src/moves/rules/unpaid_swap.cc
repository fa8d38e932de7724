#include <algorithm>

#include "moves/nodes.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

/// Whether no taint keeps another scheduler off some node of a swap.
bool IsAnySwapExposed(const Facts& facts) {
  return std::ranges::any_of(facts.circumstances.swaps, [&](const auto& entry) {
    const engine::NodeIndex node = facts.cluster.FindNode(entry.first);
    return node != engine::kNoNode && MayReceive(facts.cluster.node(node)) &&
           !facts.cluster.node(node).HasTaint(kBoughtTaint);
  });
}

void NarrowForUnpaidSwap(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  const auto& swaps = facts.circumstances.swaps;
  if (swaps.empty()) return;
  engine::NodeSet open = facts.NodesThat("OutsideSwaps", [&](engine::NodeIndex node) {
    return !swaps.contains(facts.cluster.node(node).name);
  });
  const auto source = swaps.find(facts.cluster.node(subject.source).name);
  if (source == swaps.end() && !subject.steered && IsAnySwapExposed(facts)) return nodes.Clear();
  if (source != swaps.end() && subject.workload != nullptr &&
      source->second.contains(*subject.workload->id)) {
    for (const std::string& name : source->second.at(*subject.workload->id)) {
      if (const engine::NodeIndex node = facts.cluster.FindNode(name); node != engine::kNoNode)
        open.Add(node);
    }
  }
  nodes &= open;
}

}  // namespace

const Rule kUnpaidSwap = {.reason = {"UnpaidSwap"},
                          .narrow = NarrowForUnpaidSwap,
                          .no_place = "could take room that an unfinished swap may need back",
                          .yields_to_repairs = true};

}  // namespace stowage::moves::rules
