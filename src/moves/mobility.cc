#include "moves/mobility.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "engine/state/node_lookup.h"
#include "moves/renewal.h"

namespace stowage::moves {
namespace {

constexpr std::array kRules = {
#define STOWAGE_RULE(name) &rules::name,
#include "moves/rules.def"
#undef STOWAGE_RULE
};

bool SaysWhere(const Rule& rule) {
  return rule.narrow != nullptr || rule.constrain != nullptr || rule.measure != nullptr;
}

// A rule gives way only to a more urgent repair than its own, so that two never undo each other.
bool GivesWay(const Rule& rule, const Subject& subject) {
  constexpr std::array kLeastUrgentFirst = {kBalanceRepair, kDuplicatesRepair, kHotNodes};
  return rule.yields_to_repairs && !subject.repair.empty() &&
         std::ranges::find(kLeastUrgentFirst, subject.repair) >
             std::ranges::find(kLeastUrgentFirst, rule.reason.code);
}

}  // namespace

bool ConcernsPlaces(const Reason* reason) {
  return std::ranges::any_of(
      kRules, [&](const Rule* rule) { return &rule->reason == reason && SaysWhere(*rule); });
}

bool YieldsToSafeToEvict(const Reason* reason) {
  return std::ranges::any_of(kRules, [&](const Rule* rule) {
    return &rule->reason == reason && rule->yields_to_safe_to_evict;
  });
}

Mobility::Mobility(engine::Cluster& cluster, const engine::Profiles& profiles, const Policy& policy,
                   const Circumstances& circumstances)
    : cluster_(cluster), facts_(cluster, profiles, policy, circumstances), topologies_(cluster) {
  for (const Rule* rule : kRules) {
    if (circumstances.compulsion && !circumstances.compulsion->contains(&rule->reason)) continue;
    if (rule->of_node != nullptr) node_rules_.push_back(rule);
    if (rule->of_pod != nullptr) pod_rules_.push_back(rule);
    if (rule->of_pod != nullptr && rule->tells_replicas_apart) replica_rules_.push_back(rule);
    if (SaysWhere(*rule)) place_rules_.push_back(rule);
  }
}

Blocker Mobility::Blame(const Reason& reason, const Subject& subject,
                        std::string_view sentence) const {
  return {&reason, fmt::format("{} {}", subject.pod->Key(), sentence),
          cluster_.pod_ptr(subject.id)};
}

std::optional<Blocker> Mobility::Ask(const Rule& rule, const Subject& subject) {
  const Objection objection = rule.of_pod(facts_, subject);
  if (!objection || (rule.yields_to_safe_to_evict && subject.pod->IsSafeToEvict()) ||
      IsWaived(rule, subject))
    return std::nullopt;
  return Blame(rule.reason, subject, *objection);
}

std::optional<Blocker> Mobility::Ask(const Rule& rule, engine::NodeIndex node) {
  Objection objection = rule.of_node(facts_, node);
  if (!objection || facts_.circumstances.waivers.nodes.contains({&rule.reason, node}))
    return std::nullopt;
  return Blocker{&rule.reason, *std::move(objection)};
}

Subject Mobility::ForRepair(Subject subject, std::string_view repair) const {
  subject.repair = repair;
  subject.ailing = IsRenewal(repair) && DueForRenewal(cluster_, facts_.policy, *subject.pod,
                                                      facts_.circumstances.now) == Due::kForAilment;
  subject.down = subject.ailing && !subject.pod->ready;
  if (subject.down) subject.method = Method::kEvict;
  return subject;
}

std::optional<Blocker> Mobility::OfPod(const Subject& subject) {
  const Likeness likeness = {subject.traits, subject.pod->shape.get(), subject.method,
                             subject.down};
  for (const Rule* rule : likeness == last_free_ ? replica_rules_ : pod_rules_) {
    if (std::optional<Blocker> blocker = Ask(*rule, subject)) return blocker;
  }
  last_free_ = likeness;
  return std::nullopt;
}

std::optional<Blocker> Mobility::OfNode(engine::NodeIndex node) {
  for (const Rule* rule : node_rules_) {
    if (std::optional<Blocker> blocker = Ask(*rule, node)) return blocker;
  }
  return std::nullopt;
}

bool Mobility::Shields(engine::NodeIndex node) {
  return std::ranges::any_of(node_rules_, [&](const Rule* rule) {
    return rule->shields_pods && rule->of_node(facts_, node);
  });
}

std::vector<Blocker> Mobility::AllOf(engine::NodeIndex node, std::span<const engine::PodId> pods) {
  std::vector<Blocker> all;
  for (const Rule* rule : node_rules_) {
    if (auto blocker = Ask(*rule, node)) all.push_back(*std::move(blocker));
  }
  for (const engine::PodId id : pods) {
    if (!NeedsMoving(cluster_.pod(id))) continue;
    const Subject subject = SubjectOf(id);
    for (const Rule* rule : pod_rules_) {
      if (auto blocker = Ask(*rule, subject)) all.push_back(*std::move(blocker));
    }
  }
  return all;
}

// A surge's replacement must pass the filters while the pod is still there.
Result<> Mobility::Filter(const Subject& subject, engine::Attempt& attempt,
                          engine::NodeSet& nodes) {
  if (subject.method == Method::kEvict) cluster_.Unplace(subject.id);
  if (!subject.in_place) nodes.Remove(subject.source);
  return facts_.profiles.FindOrFirst(cluster_.pod(attempt.pod))
      .Screen(attempt, nodes, nodes.Span());
}

void Mobility::Depart(const Subject& subject, engine::Attempt& attempt, engine::NodeSet& nodes) {
  if (!Filter(subject, attempt, nodes)) nodes.Clear();
  if (subject.method == Method::kSurge) cluster_.Unplace(subject.id);
  // On its own node, a pod keeps all that it has.
  const bool may_stay = nodes.Has(subject.source);
  if (!nodes.empty()) Narrow(subject, nodes);
  if (may_stay) nodes.Add(subject.source);
}

bool Mobility::GoesBack(const Subject& subject, engine::NodeSet& nodes) const {
  const auto& revocable = facts_.circumstances.revocable;
  if (revocable.empty() || subject.workload == nullptr) return false;
  const auto bought = revocable.find(cluster_.node(subject.source).name);
  if (bought == revocable.end()) return false;
  const auto origin = bought->second.find(*subject.workload->id);
  if (origin == bought->second.end()) return false;
  engine::NodeSet only;
  if (const engine::NodeIndex node = cluster_.FindNode(origin->second); node != engine::kNoNode)
    only.Add(node);
  nodes &= only;
  return true;
}

const Rule* Mobility::Narrow(const Subject& subject, engine::NodeSet& nodes) {
  if (GoesBack(subject, nodes)) return nullptr;
  for (const Rule* rule : place_rules_) {
    if (IsWaived(*rule, subject)) continue;
    const engine::NodeSet otherwise = GivesWay(*rule, subject) ? nodes : engine::NodeSet();
    if (rule->narrow != nullptr) rule->narrow(facts_, subject, nodes);
    constraints_.clear();
    if (rule->constrain != nullptr) rule->constrain(facts_, subject, constraints_);
    for (const Constraint& constraint : constraints_)
      topologies_.Narrow(constraint, subject.source, nodes);
    for (Gauge& gauge : rule->measure != nullptr ? Gauges() : std::span<Gauge>()) {
      if (&gauge.reason() == &rule->reason) gauge.Narrow(subject, nodes);
    }
    if (nodes.empty() && (nodes = otherwise).empty()) return rule;
  }
  return nullptr;
}

std::span<Gauge> Mobility::Gauges() {
  if (gauges_) return *gauges_;
  gauges_.emplace();
  for (const Rule* rule : place_rules_) {
    Capacities capacities;
    if (rule->measure != nullptr) rule->measure(facts_, capacities);
    for (Capacity& capacity : capacities)
      gauges_->emplace_back(cluster_, std::move(capacity), rule->reason);
  }
  return *gauges_;
}

void Mobility::NarrowForGood(const Subject& subject, engine::NodeSet& nodes) {
  if (GoesBack(subject, nodes)) return;
  for (const Rule* rule : place_rules_) {
    if (rule->narrow != nullptr && !rule->reads_load && !IsWaived(*rule, subject))
      rule->narrow(facts_, subject, nodes);
  }
}

Constraints Mobility::ConstraintsOf(const Subject& subject) {
  Constraints constraints = RequiredBy(cluster_, *subject.pod, *subject.replacement);
  if (engine::NodeSet none; GoesBack(subject, none)) return constraints;
  for (const Rule* rule : place_rules_) {
    const std::size_t first = constraints.size();
    if (rule->constrain != nullptr && !IsWaived(*rule, subject))
      rule->constrain(facts_, subject, constraints);
    for (Constraint& added : std::span(constraints).subspan(first)) added.reason = &rule->reason;
  }
  return constraints;
}

Blocker Mobility::WhyNoPlace(const Subject& subject, engine::Attempt& attempt,
                             engine::NodeSet nodes) {
  const engine::Trial trial(cluster_);
  if (const Result<> filtered = Filter(subject, attempt, nodes); !filtered)
    return Blame(kPluginError, subject, "could not be placed: " + filtered.error().message);
  if (!nodes.empty()) {
    cluster_.Unplace(subject.id);
    if (const Rule* rule = Narrow(subject, nodes))
      return Blame(rule->reason, subject, rule->no_place);
  }
  const bool grows = subject.admitted->requests != subject.pod->shape->requests;
  return Blame(
      kNoRoom, subject,
      fmt::format("{}fits on no node that stays{}", grows ? "has a larger replacement, which " : "",
                  DescribeFilters(attempt)));
}

std::string Mobility::DescribeFilters(engine::Attempt& attempt) {
  Result<engine::Diagnosis> diagnosis =
      facts_.profiles.FindOrFirst(cluster_.pod(attempt.pod)).Diagnose(attempt);
  if (!diagnosis) return {};
  if (!diagnosis->refusal.empty()) return ": " + diagnosis->refusal;
  // The nodes that go are tainted at this point, which says nothing of those that stay.
  const auto of_a_drain = [](const auto& tainted) { return tainted.taint.key == kDrainTaint; };
  if (diagnosis->reasons.size() > 1 ||
      std::ranges::all_of(cluster_.lookup().taints(), of_a_drain)) {
    std::erase_if(diagnosis->reasons,
                  [](const auto& entry) { return entry.first.ends_with("taint(s)"); });
  }
  std::string text;
  for (const auto& [reason, count] : diagnosis->reasons)
    text += fmt::format("{}{} {}", text.empty() ? ": " : ", ", count, reason);
  return text;
}

}  // namespace stowage::moves
