#include "planner/problem.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/columns.h"
#include "engine/gang.h"
#include "engine/simulation.h"
#include "planner/scatter.h"
#include "planner/survival.h"

namespace stowage::planner {
namespace {

using engine::NodeIndex;
using engine::PodId;

double ShareOfNode(const engine::Cluster& cluster, const moves::Subject& subject) {
  double share = 0;
  for (const auto& [name, amount] : subject.replacement->requests) {
    const auto allocatable = std::max<std::int64_t>(cluster.Allocatable(subject.source, name), 1);
    share += static_cast<double>(amount) / static_cast<double>(allocatable);
  }
  return share;
}

}  // namespace

moves::Hindrance InReserve(const moves::Policy& policy) {
  return {&kSurvive,
          fmt::format("is kept in reserve for the loss of a {}",
                      policy.survive == moves::Policy::Survive::kZone ? "zone" : "node")};
}

Problem::Problem(const Setting& setting, moves::Reasons lifted_reasons)
    : Setting(setting),
      lifted(std::move(lifted_reasons)),
      mobility(cluster, profiles, policy, request.circumstances, lifted) {
  for (const NodeIndex node : cluster.nodes()) {
    receivers.Assign(node, moves::MayReceive(cluster.node(node)));
    departing.Assign(node, moves::IsBeingRemoved(cluster.node(node)));
  }
  FindPending();
  FindCandidates();
  MeasureRoom();
  if (request.expect_scatter) FavourSmallPods(*this);
  ReserveRoom(*this);
}

void Problem::FindPending() {
  pending = engine::PendingPods(cluster, profiles);
  std::erase_if(pending, [&](PodId id) {
    const engine::Pod& pod = cluster.pod(id);
    engine::Profile& profile = profiles.FindOrFirst(pod);
    engine::Attempt attempt = {id};
    if (pod.placeholder || profile.Gate(pod)) return true;
    const Result<const engine::NodeSet*> feasible = profile.Feasible(attempt);
    return !feasible || (*feasible)->empty();
  });
  engine::WholeGangsOnly(cluster, profiles, pending);
  for (const NodeIndex node : departing) {
    std::ranges::copy_if(cluster.PodsOn(node), std::back_inserter(pending), [&](PodId id) {
      return moves::NeedsMoving(cluster.pod(id)) && cluster.pod(id).traits->controller;
    });
  }
}

void Problem::FindCandidates() {
  std::int32_t underused = 0;
  for (const NodeIndex node : cluster.NodesByName()) {
    std::optional<moves::Hindrance> hindrance = mobility.OfNode(node);
    const bool open = !hindrance;
    if (open) ++underused;
    if (request.sources && !request.sources->contains(cluster.node(node).name))
      hindrance = {&kSpared, "is left alone for now"};
    if (!hindrance) hindrance = AddCandidate(node);
    if (!hindrance) continue;
    hindered[node] = *std::move(hindrance);
    if (open && policy.rearrange && receivers.Has(node)) AddRearrangeable(node);
  }
  if (policy.min_candidate_nodes == 0 || underused > policy.min_candidate_nodes) return;
  for (const Candidate& candidate : std::exchange(candidates, {})) {
    hindered[candidate.node] = {&kTooFewNodes,
                                fmt::format("the policy waits for more than {} underused nodes",
                                            policy.min_candidate_nodes)};
  }
}

// Of several pods that stay, one whose reason lasts is named.
std::optional<moves::Hindrance> Problem::AddCandidate(NodeIndex node) {
  std::vector<moves::Subject> subjects;
  std::optional<moves::Hindrance> passing;
  for (const PodId id : cluster.PodsOn(node)) {
    if (!moves::NeedsMoving(cluster.pod(id))) continue;
    auto hindrance = mobility.OfPod(subjects.emplace_back(mobility.SubjectOf(id)));
    if (hindrance && !hindrance->reason->passes) return hindrance;
    if (!passing) passing = std::move(hindrance);
  }
  if (passing) return passing;

  Candidate candidate = {node,
                         cluster.PriceOf(node).hourly,
                         {},
                         moves::IsDraining(cluster.node(node)),
                         subjects.size()};
  for (const moves::Subject& subject : subjects) {
    const Movable& movable = AddMovable(subject);
    candidate.pods.push_back(&movable);
    if (!subject.steered)
      candidate.largest_unsteered = std::max(candidate.largest_unsteered, movable.size);
  }
  std::ranges::stable_sort(candidate.pods, std::greater(), &Movable::size);
  candidates.push_back(std::move(candidate));
  return std::nullopt;
}

const Movable& Problem::AddMovable(const moves::Subject& subject) {
  return movables.emplace_back(Movable{subject, {cluster, subject}, ShareOfNode(cluster, subject)});
}

// Another scheduler would put its pod back into the room that it has just left.
void Problem::AddRearrangeable(NodeIndex node) {
  for (const PodId id : cluster.PodsOn(node)) {
    if (!moves::NeedsMoving(cluster.pod(id))) continue;
    const moves::Subject subject = mobility.SubjectOf(id);
    if (subject.steered && !mobility.OfPod(subject)) rearrangeable.push_back(&AddMovable(subject));
  }
}

std::vector<Candidate*> Problem::Measured() {
  std::vector<Candidate*> all;
  for (std::vector<Candidate>* list : {&candidates, &held}) {
    for (Candidate& candidate : *list) all.push_back(&candidate);
  }
  return all;
}

void Problem::MeasureRoom() {
  for (const auto& [node, why] : hindered) held.push_back({node, cluster.PriceOf(node).hourly});
  const std::vector<Candidate*> all = Measured();
  // Far fewer pods stay on a drained node than move, so the footprint is found by subtraction.
  std::vector<std::vector<PodId>> staying(cluster.columns().size());
  for (const Candidate* candidate : all) {
    std::ranges::copy_if(cluster.PodsOn(candidate->node),
                         std::back_inserter(staying[candidate->node]),
                         [&](PodId id) { return !moves::NeedsMoving(cluster.pod(id)); });
  }
  for (const engine::ResourceColumn& column : cluster.columns().resources()) {
    std::vector<std::int64_t>& limit = fill_limits.emplace_back(column.allocatable);
    for (std::int64_t& amount : limit) amount = FillLimit(column.name, amount);
    const auto room_on = [&](NodeIndex node) {
      return receivers.Has(node)
                 ? std::max(0.0, static_cast<double>(limit[node] - column.requested[node]))
                 : 0;
    };
    room.push_back(0);
    for (const NodeIndex node : receivers) room.back() += room_on(node);
    const bool limited = Limits(column.name);
    for (Candidate* candidate : all) {
      auto moving = static_cast<double>(column.requested[candidate->node]);
      for (const PodId id : staying[candidate->node]) {
        moving -= column.name == engine::kPods
                      ? 1
                      : static_cast<double>(cluster.pod(id).shape->requests.Get(column.name));
      }
      candidate->footprint.push_back(limited ? room_on(candidate->node) + moving : 0);
    }
  }
}

}  // namespace stowage::planner
