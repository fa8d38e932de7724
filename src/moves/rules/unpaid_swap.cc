#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

void NarrowForUnpaidSwap(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  const auto& swaps = facts.circumstances.swaps;
  if (swaps.empty()) return;
  engine::NodeSet open = facts.NodesThat("OutsideSwaps", [&](engine::NodeIndex node) {
    return !swaps.contains(facts.cluster.node(node).name);
  });
  const auto source = swaps.find(facts.cluster.node(subject.source).name);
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
                          .no_place = "fits only in room that an unfinished swap may need back",
                          .yields_to_repairs = true};

}  // namespace stowage::moves::rules
