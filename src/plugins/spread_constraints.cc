#include "plugins/spread_constraints.h"

#include <algorithm>
#include <span>

namespace stowage::plugins {

SpreadConstraints::SpreadConstraints(const Cluster& cluster, const SpreadArgs& args, bool hard)
    : cluster_(cluster), hard_(hard), defaults_(args.default_constraints) {
  if (args.system_defaults) {
    defaults_ = {{std::string(engine::kHostnameLabel), 3, false},
                 {std::string(engine::kZoneLabel), 5, false}};
  }
  std::erase_if(defaults_, [&](const auto& constraint) { return constraint.hard != hard; });
}

const std::vector<SpreadConstraints::Resolved>& SpreadConstraints::Resolve(const Subject& subject) {
  resolved_.clear();
  for (const engine::SpreadConstraint& constraint : subject.shape.spread) {
    if (constraint.hard == hard_) Add(subject, constraint, constraint.selector);
  }
  if (subject.shape.spread.empty() && !defaults_.empty() && DefaultSelector(subject)) {
    // They all count the same pods.
    Add(subject, defaults_.front(), selector_);
    for (const engine::SpreadConstraint& constraint : std::span(defaults_).subspan(1)) {
      resolved_.push_back({&constraint, &cluster_.lookup().Label(constraint.topology_key),
                           resolved_.front().matches, resolved_.front().matches_self});
    }
  }
  return resolved_;
}

void SpreadConstraints::Add(const Subject& subject, const engine::SpreadConstraint& constraint,
                            const std::optional<Selector>& selector) {
  Resolved resolved = {&constraint, &cluster_.lookup().Label(constraint.topology_key), &no_pods_,
                       selector && selector->Matches(subject.pod.traits->labels)};
  // An empty selector matches the pod itself, yet counts no other.
  if (selector && !selector->requirements.empty()) {
    resolved.matches = &cluster_.counts().Find(*selector, subject.pod).matches;
  }
  resolved_.push_back(resolved);
}

// The pod's peers are those of all its Services and of its owner.
const std::optional<Selector>& SpreadConstraints::DefaultSelector(const Subject& subject) {
  const engine::Pod& pod = subject.pod;
  const auto& services = cluster_.table<engine::Service>();
  const std::uint64_t version = services.version() + cluster_.table<engine::Controller>().version();
  if (selector_for_ == pod.traits && selector_version_ == version) return selector_;
  selector_for_ = pod.traits;
  selector_version_ = version;

  Labels shared;
  for (const engine::Service* service : cluster_.ServicesOf(pod)) {
    for (const auto& [key, value] : service->selector) shared.Set(key, value);
  }
  selector_ = Selector::Of(shared);
  if (const engine::Controller* workload = cluster_.ControllerOf(subject.id)) {
    std::ranges::copy(workload->selector.requirements, std::back_inserter(selector_->requirements));
  }
  if (selector_->requirements.empty()) selector_.reset();
  return selector_;
}

const NodeSet& SpreadConstraints::NodesWithEveryKey() {
  with_every_key_ = cluster_.nodes();
  for (const Resolved& resolved : resolved_) with_every_key_ &= resolved.topology->nodes();
  return with_every_key_;
}

void SpreadConstraints::KeepIncluded(const Subject& subject, const Resolved& resolved,
                                     NodeSet& nodes) const {
  const engine::PodShape& shape = subject.shape;
  if (resolved.constraint->honor_node_affinity &&
      (shape.required_nodes || !shape.node_selector.empty())) {
    nodes &= cluster_.lookup().Selected(shape);
  }
  if (resolved.constraint->honor_taints) nodes -= cluster_.lookup().Repelling(shape);
}

}  // namespace stowage::plugins
