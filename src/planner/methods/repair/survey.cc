#include "planner/methods/repair/survey.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "planner/methods/repair/strategies.h"

namespace stowage::planner {

Survey::Survey(const Problem& of, Repairs& into) : problem(of), found(into) {
  // The pods of a pass's nodes leave with their drains.
  const auto& in_pass = problem.request.sources;
  for (const engine::NodeIndex node : cluster.nodes()) {
    shielded_.Assign(node, problem.mobility.Shields(node) ||
                               (in_pass && in_pass->contains(cluster.node(node).name)));
  }
  for (const engine::PodId id : problem.pending) {
    cluster.Unplace(id);
    engine::Attempt attempt = {id};
    problem.Place(attempt, problem.receivers);
  }
}

// Takes the pod off its node, unless it has no place. Returns its places, and narrows the move to
// the nodes that the pod prefers if one of those takes it.
engine::NodeSet Survey::Depart(Repair& move, engine::Attempt& attempt) {
  const moves::Subject subject = move.SubjectIn(problem);
  for (const auto& [node, waiting] : found.reserved) move.to.Remove(node);
  for (engine::NodeSet to = PreferredAmong(problem, subject, move.to);; to = move.to) {
    engine::Trial trial(cluster);
    engine::NodeSet places = to;
    problem.mobility.Depart(subject, attempt, places);
    if (!places.empty()) {
      trial.Commit();
      move.to = to;
    }
    if (to.size() == move.to.size()) return places;
  }
}

// A pod moves only once. So if it stands where another repair would move it on, and a better place
// has come free, it goes straight there.
bool Survey::Resettle(Repair& move) {
  if (resettled_.contains(move.pod)) return false;
  const Tenant& tenant = problem.tenants[move.pod];
  engine::Trial trial(cluster);
  cluster.Unplace(tenant.replacement.id());
  cluster.Place(tenant.subject.id, tenant.subject.source);
  Repair anew = move;
  engine::Attempt attempt = {tenant.replacement.id()};
  const engine::NodeSet places = Depart(anew, attempt);
  if (places.empty() || places.Has(move.place)) return false;
  anew.place = problem.Place(attempt, places);
  if (anew.place == engine::kNoNode) return false;
  trial.Commit();
  resettled_.insert(move.pod);
  move = std::move(anew);
  return true;
}

bool Survey::BeginSweep() {
  if (std::exchange(moves_before_sweep_, found.moves.size()) == found.moves.size()) {
    bool changed = false;
    for (Repair& move : found.moves) changed |= Resettle(move);
    if (!changed) return false;
  }
  violations_.clear();
  return true;
}

void Survey::Begin(std::string_view name, const moves::RepairPolicy& repair) {
  name_ = name;
  repair_ = &repair;
  tried_.clear();
  refusals_.clear();
}

bool Survey::Concerns(TenantId pod) const {
  const moves::Subject& subject = SubjectOf(pod);
  return cluster.NodeOf(subject.id) == subject.source && !renewed_.contains(pod) &&
         repair_->Selects(cluster, *subject.pod);
}

std::vector<TenantId> Survey::Suspects() const {
  std::vector<TenantId> pods(problem.tenants.size());
  std::iota(pods.begin(), pods.end(), 0);
  return LowestFirst(std::move(pods));
}

std::vector<TenantId> Survey::SuspectsOn(engine::NodeIndex node) const {
  return LowestFirst(problem.tenants_on[node]);
}

std::vector<TenantId> Survey::LowestFirst(std::vector<TenantId> pods) const {
  std::erase_if(pods, [&](TenantId pod) { return !Concerns(pod); });
  std::ranges::stable_sort(pods, {},
                           [&](TenantId pod) { return SubjectOf(pod).replacement->priority; });
  return pods;
}

std::optional<Survey::Refusal> Survey::WhyStays(TenantId pod, KeptBy kept_by) const {
  const moves::Subject subject = problem.mobility.ForRepair(SubjectOf(pod), name_);
  if (shielded_.Has(subject.source))
    return Refusal{subject.pod->Key() + " is on a node that is left alone"};
  if (std::optional<moves::Blocker> blocker = problem.mobility.OfPod(subject))
    return Refusal{std::move(blocker->message), blocker->reason->passes};
  if (subject.steered || kept_by == KeptBy::kFilters) return std::nullopt;
  return Refusal{subject.pod->Key() + " is not steered, so its scheduler could put it back"};
}

bool Survey::MayMove(TenantId pod, KeptBy kept_by) const {
  return Concerns(pod) && !WhyStays(pod, kept_by);
}

bool Survey::MayLose(engine::NodeIndex node) const {
  const auto has_left = [&](TenantId pod) { return cluster.NodeOf(SubjectOf(pod).id) != node; };
  return !repair_->max_evictions_per_node ||
         std::ranges::count_if(problem.tenants_on[node], has_left) <
             *repair_->max_evictions_per_node;
}

bool Survey::Mend(TenantId pod, engine::NodeSet to, KeptBy kept_by) {
  if (!Concerns(pod)) return false;
  if (std::optional<Refusal> refusal = WhyStays(pod, kept_by)) {
    refusals_[SubjectOf(pod).id] = *std::move(refusal);
    return false;
  }
  (to &= problem.receivers).Remove(SubjectOf(pod).source);

  engine::Trial trial(cluster);
  engine::Attempt attempt = {problem.tenants[pod].replacement.id()};
  Repair repair = {pod, name_, std::move(to)};
  if (const engine::NodeSet places = Depart(repair, attempt); !places.empty())
    repair.place = problem.Place(attempt, places);
  if (repair.place == engine::kNoNode) {
    tried_.try_emplace(SubjectOf(pod).id, std::move(repair));
    return false;
  }
  trial.Commit();
  found.moves.push_back(std::move(repair));
  return true;
}

bool Survey::RenewInPlace(TenantId pod) {
  const Repair repair = {pod, name_};
  if (!MayMove(pod, KeptBy::kFilters) || !repair.FitsInPlace(problem)) return false;
  renewed_.insert(pod);
  found.in_place.push_back(repair);
  return true;
}

Survey::Refusal Survey::WhyUnmended(engine::PodId id) const {
  if (const auto known = refusals_.find(id); known != refusals_.end()) return known->second;
  if (const auto tried = tried_.find(id); tried != tried_.end()) {
    const Repair& repair = tried->second;
    engine::Attempt attempt = {problem.tenants[repair.pod].replacement.id()};
    moves::Blocker why = problem.mobility.WhyNoPlace(repair.SubjectIn(problem), attempt, repair.to);
    // What the filters say of all nodes tells nothing of those that would mend it.
    if (why.reason != &moves::kNoRoom) return {std::move(why.message)};
  }
  const engine::Pod& pod = cluster.pod(id);
  return {pod.Key() + (pod.node_name.empty() ? " fits nowhere, whichever pods may move"
                                             : " fits on no node that would mend it")};
}

void Survey::GiveUp(engine::PodId id) {
  violations_.push_back({name_, id, cluster.FindNode(cluster.pod(id).node_name), WhyUnmended(id)});
}

std::vector<Unmended> Survey::ListUnmended() const {
  std::vector<Unmended> left;
  for (const auto& [repair, pod, node, refusal] : violations_) {
    if (cluster.NodeOf(pod) != node) continue;
    left.push_back({std::string(repair), engine::DescribeWorkload(cluster, pod),
                    cluster.pod_ptr(pod), refusal.why, refusal.passes});
  }
  return left;
}

}  // namespace stowage::planner
