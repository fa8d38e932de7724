#include <algorithm>

#include "engine/node_labels.h"
#include "engine/node_lookup.h"
#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

/// Takes out the nodes that have another value for the label, but for those in `allowed`.
void KeepTo(const engine::NodeLookup& lookup, std::string_view key, std::string_view value,
            engine::NodeSet allowed, engine::NodeSet& nodes) {
  const engine::Topology& topology = lookup.Label(key);
  topology.Members(topology.Find(value)).AddTo(allowed);
  engine::NodeSet others = topology.nodes();
  nodes -= (others -= allowed);
}

void NarrowForPlatform(Facts& facts, const Subject& subject, engine::NodeSet& nodes) {
  const engine::NodeLookup& lookup = facts.cluster.lookup();
  // The kubelet refuses a pod that states another OS, whatever the policy.
  if (const std::string& os = subject.pod->traits->os; !os.empty())
    KeepTo(lookup, engine::kOsLabel, os, {}, nodes);
  if (facts.policy.platform != Policy::Handling::kKeep) return;

  const engine::PodShape& shape = *subject.replacement;
  for (const std::string_view key : {engine::kOsLabel, engine::kArchLabel}) {
    const std::string_view present = facts.cluster.node(subject.source)
                                         .labels.Get(key)
                                         .value_or(key == engine::kOsLabel ? "linux" : "amd64");
    if (shape.node_selector.Get(key) || lookup.Label(key).domain_limit() == 1) continue;
    engine::NodeSet named;
    if (shape.required_nodes) {
      for (const engine::NodeSelectorTerm& term : shape.required_nodes->terms) {
        if (std::ranges::count(term.labels.requirements, key, &Requirement::key) > 0)
          named |= lookup.Matching(term);
      }
    }
    KeepTo(lookup, key, present, std::move(named), nodes);
  }
}

}  // namespace

const Rule kPlatform = {
    .reason = {"Platform", "{} kept to their OS and architecture",
               "allow the other in their node affinity, or set `platform: Evict`"},
    .narrow = NarrowForPlatform,
    .no_place = "fits only on another OS or architecture, for which it may have no image"};

}  // namespace stowage::moves::rules
