#include "scheduler/decider.h"

#include <algorithm>
#include <cassert>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <stowage/log.h>

#include "engine/objects/steering.h"

namespace stowage::scheduler {
namespace {

// A plugin or an extender may change its mind for reasons that no watch shows.
constexpr Duration kParkedPatience = std::chrono::minutes(5);
constexpr Duration kExtenderPatience = std::chrono::seconds(30);
constexpr Duration kShieldedPatience = std::chrono::seconds(1);
constexpr Duration kRivalsRecheck = std::chrono::seconds(1);

constexpr Duration kAnticipationInterval = std::chrono::milliseconds(100);

}  // namespace

// A plugin that fails has not answered, and the pod may never change to have it asked again. So
// the pod is queued, and each attempt begins with the question.
void Decider::Offer(engine::PodId id, engine::Profile& profile) {
  const engine::PodPtr& pod = core_.cluster.pod_ptr(id);
  const std::optional<engine::Gated> gated = profile.Gate(*pod);
  if (gated && gated->failed) {
    gate_failed_.insert(id);
  } else {
    gate_failed_.erase(id);
  }
  gangs_.Notice(*pod);
  core_.queue.Offer(id, pod, gated && !gated->failed, core_.loop.Now());
}

bool Decider::PassesFailedGate(const Cycle& cycle) {
  std::optional<engine::Gated> gated = cycle.profile->Gate(*cycle.pod);
  if (gated && gated->failed) {
    core_.Fail(cycle, std::move(gated->reason));
    return false;
  }
  gate_failed_.erase(cycle.id());
  if (gated) core_.queue.Gate(cycle.id());
  return !gated;
}

// As kube-scheduler does, it says nothing of a claim that its controller has yet to make.
bool Decider::PassesClaimsGate(const Cycle& cycle) {
  const std::optional<std::string> awaited = AwaitedClaim(core_.cluster, *cycle.pod);
  if (!awaited) return true;
  if (!feed_.IsServed("ResourceClaim")) {
    core_.ReportUnschedulable(cycle,
                              "pod has resource claims, and the cluster does not serve "
                              "resource.k8s.io/v1, which came with Kubernetes 1.34.");
    core_.queue.Park(cycle.id(), engine::kDevicesChanged, kParkedPatience, core_.loop.Now());
    return false;
  }
  if (!awaited->empty()) awaiting_claims_.insert(cycle.id());
  core_.queue.Gate(cycle.id());
  return false;
}

bool Decider::IsReady(engine::PodId id) const {
  const engine::Pod& pod = core_.cluster.pod(id);
  return !gate_failed_.contains(id) && !AwaitedClaim(core_.cluster, pod) &&
         feed_.MissingFor(pod).empty();
}

std::optional<engine::PodId> Decider::Pop(Instant now) {
  const std::optional<engine::PodId> next = core_.queue.Pop(now);
  const auto urgent = next ? gangs_.Before(core_.cluster.pod(*next)) : std::nullopt;
  if (!urgent) return next;
  core_.queue.Return(*next);
  core_.queue.Take(*urgent);
  return urgent;
}

bool Decider::DecideNext(Instant now) {
  assert(!core_.loop.RunsElsewhere());
  AbsorbChanges();
  const bool consulting = !call_in_flight_ && !aside_.empty();
  std::optional<engine::PodId> id;
  if (consulting) {
    id = aside_.front();
    aside_.pop_front();
  } else {
    AnticipateBurst(now);
    id = Pop(now);
    if (!id) return false;
  }

  Cycle cycle = Begin(*id);
  if (gate_failed_.contains(*id) && !PassesFailedGate(cycle)) return true;
  const Extenders& extenders = core_.extenders;
  Result<> outcome;
  if (const std::string missing = feed_.MissingFor(*cycle.pod); !missing.empty()) {
    core_.reporter.Failed(*id, kSchedulerErrorReason,
                          fmt::format("the scheduler lacks the permission to {}; "
                                      "`stowage check` prints the rule that grants it",
                                      missing));
    core_.queue.Park(*id, engine::kStorageChanged, kParkedPatience, now);
  } else if (!PassesClaimsGate(cycle)) {
    return true;
  } else if (const std::optional<engine::Gang> gang = gangs_.Incomplete(*id)) {
    outcome = DecideGang(cycle, *gang);
  } else if (!extenders.Advises(*cycle.pod)) {
    outcome = Decide(cycle, nullptr);
  } else if (call_in_flight_) {
    StandAside(*id);
  } else {
    outcome = Consult(cycle);
  }
  if (!outcome) core_.Fail(cycle, outcome.error().message);
  return true;
}

void Decider::AbsorbChanges() {
  const engine::Changes changes = core_.cluster.TakeChanges();
  if ((changes & engine::kStorageChanged) != 0) binder_.OnStorageChanged();
  if ((changes & engine::kDevicesChanged) != 0) {
    binder_.OnDevicesChanged();
    std::erase_if(awaiting_claims_, [&](engine::PodId id) {
      if (AwaitedClaim(core_.cluster, core_.cluster.pod(id))) return false;
      Offer(id, *core_.profiles.Find(core_.cluster.pod(id)));
      return true;
    });
  }
  gangs_.OnChanges(changes);
  if (changes == engine::kNoChange) return;
  changes_during_call_ |= changes;
  core_.queue.Wake(changes);
}

void Decider::Forget(engine::PodId id) {
  preemptor_.Forget(id);
  rivals_.Forget(id);
  gate_failed_.erase(id);
  awaiting_claims_.erase(id);
  std::erase(aside_, id);
  if (caller_ && caller_->id() == id) caller_.reset();
}

void Decider::Abandon() {
  if (caller_) core_.queue.Return(caller_->id());
  caller_.reset();
  for (const engine::PodId id : std::exchange(aside_, {})) core_.queue.Return(id);
}

// Planning is worth its cost when a good part of the backlog is new. It takes at most a tenth of
// the engine's time, and is never done for a lone pod.
void Decider::AnticipateBurst(Instant now) {
  const std::size_t backlog = core_.queue.count(PodQueue::State::kActive);
  if (backlog == 0) anticipated_arrivals_ = core_.queue.arrivals();
  const std::uint64_t unseen = core_.queue.arrivals() - anticipated_arrivals_;
  if (backlog < 2 || unseen < 2 || unseen * 4 < backlog || now < next_anticipation_) return;

  const std::vector<engine::PodId> pods = core_.queue.Backlog();
  for (const auto& profile : core_.profiles.all) {
    std::vector<engine::PodId> own;
    std::ranges::copy_if(pods, std::back_inserter(own), [&](engine::PodId id) {
      return core_.profiles.Find(core_.cluster.pod(id)) == profile.get();
    });
    profile->Anticipate(own);
  }
  anticipated_arrivals_ = core_.queue.arrivals();
  next_anticipation_ =
      now + std::max<Clock::duration>(kAnticipationInterval, (core_.loop.Now() - now) * 10);
}

Cycle Decider::Begin(engine::PodId id) const {
  const engine::PodPtr& pod = core_.cluster.pod_ptr(id);
  return {pod, core_.profiles.Find(*pod), {id}, core_.loop.Now()};
}

void Decider::StandAside(engine::PodId id) {
  const auto before = [&](engine::PodId a, engine::PodId b) {
    return core_.profiles.all[0]->Before(core_.cluster.pod(a), core_.cluster.pod(b));
  };
  aside_.insert(std::upper_bound(aside_.begin(), aside_.end(), id, before), id);
}

Result<> Decider::Decide(Cycle& cycle, const Advice* advice) {
  engine::NodeSet allowed;
  std::vector<std::pair<engine::NodeIndex, std::int32_t>> bonus;
  if (advice != nullptr) {
    for (const engine::NodePtr& node : advice->nodes) {
      const engine::NodeIndex index = core_.cluster.FindNode(node->name);
      if (index == engine::kNoNode) continue;
      allowed.Add(index);
      const auto scored = advice->bonus.find(node->name);
      if (scored != advice->bonus.end()) bonus.emplace_back(index, scored->second);
    }
  }
  const engine::Steering steering{advice != nullptr ? &allowed : nullptr, bonus};
  if (STOWAGE_TRY(DecideHeld(cycle, steering.allowed))) return {};

  const Instant began = core_.loop.Now();
  const engine::NodeIndex node = STOWAGE_TRY(cycle.profile->Choose(cycle.attempt, steering));
  core_.instruments.algorithm_seconds.Observe(Seconds(core_.loop.Now() - began));
  if (node != engine::kNoNode)
    return YieldsToRivals(cycle, node) || YieldsNewNode(cycle, node) ? Result<>()
                                                                     : Reserve(cycle, node);
  if (advice == nullptr || advice->nodes.empty()) return Reject(cycle, advice);
  // The nodes that the extenders passed have filled up meanwhile.
  core_.queue.Return(cycle.id());
  return {};
}

// Extenders are asked about each member first, and the gang is then placed among what they passed.
Result<> Decider::DecideGang(Cycle& cycle, const engine::Gang& gang) {
  const bool may_preempt =
      feed_.CanRead("PodDisruptionBudget") && !core_.extenders.ReviewsPreemption(*cycle.pod);
  std::vector<std::pair<engine::PodPtr, std::vector<engine::NodePtr>>> questions;
  for (const engine::PodId member : gang.waiting) {
    if (!core_.extenders.Advises(core_.cluster.pod(member))) continue;
    engine::Attempt attempt = {member};
    auto& nodes = questions.emplace_back(core_.cluster.pod_ptr(member), 0).second;
    for (const engine::NodeIndex node : *STOWAGE_TRY(cycle.profile->Feasible(attempt)))
      nodes.push_back(core_.cluster.node_ptr(node));
  }
  if (questions.empty() || gang.group == nullptr || !gang.HasEnoughMembers())
    return gangs_.Decide(cycle, gang, nullptr, may_preempt);
  if (call_in_flight_) {
    StandAside(cycle.id());
    return {};
  }
  CallExtenders(cycle, [this, questions](const std::stop_token& stop) -> Resume {
    std::map<std::string, std::vector<engine::NodePtr>> passed;
    for (const auto& [pod, nodes] : questions) {
      const Result<Advice> advice =
          nodes.empty() ? Advice() : core_.extenders.Advise(*pod, nodes, stop);
      if (!advice) return [error = advice.error()](Cycle&) -> Result<> { return error; };
      passed[pod->uid] = advice->nodes;
    }
    return [this, passed](Cycle& same) { return DecideAdvisedGang(same, passed); };
  });
  return {};
}

Result<> Decider::DecideAdvisedGang(Cycle& cycle,
                                    std::map<std::string, std::vector<engine::NodePtr>> passed) {
  const std::optional<engine::Gang> gang = gangs_.Incomplete(cycle.id());
  if (!gang) {
    core_.queue.Return(cycle.id());
    return {};
  }
  GangDecider::AllowedNodes allowed;
  for (const engine::PodId member : gang->waiting) {
    if (!core_.extenders.Advises(core_.cluster.pod(member))) continue;
    engine::NodeSet& nodes = allowed[member];
    for (const engine::NodePtr& node : passed[core_.cluster.pod(member).uid]) {
      const engine::NodeIndex index = core_.cluster.FindNode(node->name);
      if (index != engine::kNoNode) nodes.Add(index);
    }
  }
  return gangs_.Decide(cycle, *gang, &allowed, false);
}

// Returns false if the pod has no held place, or no longer.
Result<bool> Decider::DecideHeld(Cycle& cycle, const engine::NodeSet* allowed) {
  const Holds::Hold* hold = core_.holds.Of(cycle.id());
  if (hold == nullptr || !hold->placeholder) return false;
  bool fits = allowed == nullptr || allowed->Has(hold->node);
  if (fits) {
    const engine::Trial trial(core_.cluster);
    core_.cluster.Unplace(*hold->placeholder);
    fits = STOWAGE_TRY(cycle.profile->Fits(cycle.attempt, hold->node));
  }
  if (fits) {
    if (YieldsToRivals(cycle, hold->node)) return true;
    core_.cluster.Unplace(*hold->placeholder);
    const Result<> reserved = Reserve(cycle, hold->node);
    if (reserved) return true;
    core_.holds.Reinstate(cycle.id());
    return reserved.error();
  }
  if (!core_.holds.OriginalIsTerminating(*hold)) {
    core_.holds.Vacate(hold->id);
    return false;
  }
  core_.queue.Park(cycle.id(), engine::kAnyChange, kExtenderPatience, core_.loop.Now());
  return true;
}

bool Decider::YieldsToRivals(Cycle& cycle, engine::NodeIndex node) {
  if (!rivals_.MustYield(cycle, node)) return false;
  LogVerbose(2, "Waiting for another scheduler's pods",
             {{"pod", cycle.pod->Key()}, {"node", core_.cluster.node(node).name}});
  core_.queue.Park(cycle.id(), engine::kAnyChange, kRivalsRecheck, core_.loop.Now());
  return true;
}

// An autoscaler buys a node for pods that fitted nowhere. If a smaller pod took the room while
// those sat out their backoff, it would have to buy another.
bool Decider::YieldsNewNode(Cycle& cycle, engine::NodeIndex node) {
  const engine::Cluster& cluster = core_.cluster;
  if (cluster.nodes_in_use().Has(node) ||
      !cycle.pod->traits->annotations.Get(engine::kSteeredAnnotation))
    return false;
  std::optional<engine::PodId> largest;
  double most = cluster.prices().Of(cycle.pod->shape->requests);
  for (const engine::PodId id : core_.queue.Woken()) {
    const engine::PodShape& shape = *cluster.pod(id).shape;
    const double size = cluster.prices().Of(shape.requests);
    if (size <= most || shape.priority < cycle.pod->shape->priority) continue;
    engine::Attempt attempt = {id};
    const Result<bool> fits = core_.profiles.Find(cluster.pod(id))->Fits(attempt, node);
    if (fits && *fits) std::tie(largest, most) = std::pair(id, size);
  }
  if (!largest) return false;
  core_.queue.Hasten(*largest);
  core_.queue.Park(cycle.id(), engine::kAnyChange, kRivalsRecheck, core_.loop.Now());
  return true;
}

Result<> Decider::Reserve(Cycle& cycle, engine::NodeIndex node) {
  STOWAGE_TRY(cycle.profile->Reserve(cycle.attempt, node));
  binder_.Start(std::move(cycle), node);
  return {};
}

Result<> Decider::Consult(Cycle& cycle) {
  std::vector<engine::NodePtr> nodes;
  {
    const engine::Trial trial(core_.cluster);
    if (const Holds::Hold* hold = core_.holds.Of(cycle.id());
        hold != nullptr && hold->placeholder) {
      core_.cluster.Unplace(*hold->placeholder);
    }
    for (const engine::NodeIndex node : *STOWAGE_TRY(cycle.profile->Feasible(cycle.attempt))) {
      nodes.push_back(core_.cluster.node_ptr(node));
    }
  }
  if (nodes.empty()) {
    const Advice none;
    return Decide(cycle, &none);
  }
  CallExtenders(cycle, [this, pod = cycle.pod, nodes](const std::stop_token& stop) -> Resume {
    return [this, advice = core_.extenders.Advise(*pod, nodes, stop)](Cycle& same) -> Result<> {
      return advice ? Decide(same, &*advice) : advice.error();
    };
  });
  return {};
}

Result<> Decider::Reject(Cycle& cycle, const Advice* advice) {
  rivals_.FitsNowhere(cycle.id());
  // The consolidator may give a drained node back, which is better than any that is bought.
  if (core_.holds.Shield(cycle.id())) {
    core_.queue.Park(cycle.id(), engine::kAnyChange, kShieldedPatience, core_.loop.Now());
    return {};
  }
  engine::Diagnosis diagnosis = STOWAGE_TRY(cycle.profile->Diagnose(cycle.attempt));
  // A claim that ties the pod to a full node is given up, and allocated again elsewhere.
  binder_.claims().Release(*cycle.pod,
                           diagnosis.reasons.contains(std::string(engine::kClaimElsewhere))
                               ? ClaimWriter::Scope::kUnreservedToo
                               : ClaimWriter::Scope::kReserved);
  const bool by_extender = advice != nullptr && !advice->rejections.empty();
  if (by_extender) {
    for (const auto& [reason, nodes] : advice->rejections) diagnosis.reasons[reason] += nodes;
    diagnosis.retry_on = engine::kAnyChange;
  } else {
    STOWAGE_TRY(gangs_.NameReservation(cycle, diagnosis));
  }

  engine::Preemption preemption;
  if (!feed_.CanRead("PodDisruptionBudget")) {
    preemption.message =
        "preemption: the scheduler lacks the permission to list and watch "
        "poddisruptionbudgets.policy.";
  } else if (preemptor_.IsMakingRoom(cycle.id())) {
    preemption.message = "preemption: not eligible due to a terminating pod on the nominated node.";
  } else {
    core_.instruments.preemption_attempts.Add();
    preemption = STOWAGE_TRY(cycle.profile->Preempt(cycle.attempt, diagnosis));
  }
  const bool has_victims = !preemption.options.empty() && !preemption.options[0].victims.empty();
  const auto fits = [&] {
    engine::Attempt attempt = {cycle.id()};
    const Result<const engine::NodeSet*> nodes = cycle.profile->Feasible(attempt);
    return nodes && !(*nodes)->empty();
  };
  if (has_victims && !by_extender && preemptor_.AwaitsDrainingNode(cycle.id(), fits)) {
    core_.ReportUnschedulable(cycle,
                              fmt::format("{} {}", diagnosis.Message(), kAwaitsDrainingNode));
    core_.queue.Park(cycle.id(), engine::kAnyChange, kDrainingNodeRecheck, core_.loop.Now());
  } else if (!has_victims || !core_.extenders.ReviewsPreemption(*cycle.pod)) {
    Park(cycle, diagnosis, preemption, by_extender);
  } else if (call_in_flight_) {
    StandAside(cycle.id());
  } else {
    ReviewPreemption(cycle, diagnosis, preemption, by_extender);
  }
  return {};
}

void Decider::ReviewPreemption(Cycle& cycle, const engine::Diagnosis& diagnosis,
                               const engine::Preemption& preemption, bool by_extender) {
  std::vector<Proposal> proposals;
  proposals.reserve(preemption.options.size());
  for (const engine::Eviction& option : preemption.options) {
    proposals.push_back(preemptor_.Propose(option));
  }
  const auto conclude = [this, diagnosis, by_extender](Cycle& same,
                                                       const std::vector<Proposal>& accepted) {
    engine::Preemption reviewed{.options = preemptor_.Accept(accepted)};
    if (reviewed.options.empty()) reviewed.message = "preemption: an extender accepted no victims.";
    Park(same, diagnosis, reviewed, by_extender || reviewed.options.empty());
  };
  CallExtenders(
      cycle, [this, pod = cycle.pod, proposals, conclude](const std::stop_token& stop) -> Resume {
        return [conclude, accepted = core_.extenders.ReviewPreemption(*pod, proposals, stop)](
                   Cycle& same) -> Result<> {
          if (!accepted) return accepted.error().In("preemption");
          conclude(same, *accepted);
          return {};
        };
      });
}

void Decider::Park(const Cycle& cycle, const engine::Diagnosis& diagnosis,
                   const engine::Preemption& preemption, bool by_extender) {
  engine::Changes retry_on = diagnosis.retry_on;
  if (!preemption.options.empty()) {
    preemptor_.MakeRoom(cycle, preemption.options[0]);
    retry_on |= engine::kRoomFreed;
  } else if (preemption.clear_nomination) {
    core_.cluster.Nominate(cycle.id(), engine::kNoNode);
  }
  std::string message = diagnosis.Message();
  if (!preemption.message.empty()) message += " " + preemption.message;
  core_.ReportUnschedulable(cycle, std::move(message));
  core_.queue.Park(cycle.id(), retry_on, by_extender ? kExtenderPatience : kParkedPatience,
                   core_.loop.Now());
}

void Decider::CallExtenders(Cycle& cycle, std::function<Resume(const std::stop_token&)> call) {
  assert(!call_in_flight_ && "extenders expect one call at a time");
  call_in_flight_ = true;
  changes_during_call_ = engine::kNoChange;
  caller_ = std::move(cycle);
  core_.offload([this, call = std::move(call)](const std::stop_token& stop) -> Task {
    return [this, resume = call(stop)] {
      call_in_flight_ = false;
      std::optional<Cycle> same = std::exchange(caller_, std::nullopt);
      if (!same) return;
      if (!feed_.current()) return core_.queue.Return(same->id());
      // If the pod is parked now, it has missed these.
      const engine::Changes missed = changes_during_call_;
      if (const Result<> outcome = resume(*same); !outcome) {
        core_.Fail(*same, outcome.error().message);
      }
      core_.queue.Wake(missed);
    };
  });
}

}  // namespace stowage::scheduler
