#include "consolidator/turn.h"

#include <algorithm>
#include <cassert>
#include <chrono>
#include <utility>

namespace stowage::consolidator {
namespace {

/// How long a budget's or a quota's status may trail the move that changed it.
constexpr Duration kStatusLag = std::chrono::seconds(30);

}  // namespace

bool Turn::HasClearView() const {
  return seen.fresh &&
         std::ranges::count(state.drains, DrainStage::kReturning, &DrainState::stage) == 0;
}

bool Turn::HasLasted(std::optional<Instant>& since, Duration span) const {
  if (!since) since = seen.now;
  return seen.now - *since >= span;
}

std::optional<engine::PodId> Turn::Find(const PodName& pod) const {
  const std::optional<engine::PodId> id = cluster.FindPod(pod.namespace_name, pod.name);
  return id && cluster.pod(*id).uid == pod.uid ? id : std::nullopt;
}

std::optional<engine::PodId> Turn::FindLive(const PodName& pod) const {
  const std::optional<engine::PodId> id = Find(pod);
  return id && !cluster.pod(*id).terminating ? id : std::nullopt;
}

engine::NodeIndex Turn::Find(const engine::Node& node) const {
  const engine::NodeIndex index = cluster.FindNode(node.name);
  return index != engine::kNoNode && cluster.node(index).uid == node.uid ? index : engine::kNoNode;
}

std::vector<const MoveState*> Turn::MovesUnderWay() const {
  std::vector<const MoveState*> under_way;
  for (const DrainState& drain : state.drains) {
    if (drain.IsWaiting()) continue;
    for (const MoveState& move : drain.moves) {
      if (move.IsUnderWay()) under_way.push_back(&move);
    }
  }
  return under_way;
}

bool Turn::IsDisturbed(const moves::Subject& subject) const {
  if (subject.workload == nullptr) return false;
  const engine::ObjectName& own = subject.workload->view.id();
  const bool has_quota = !cluster.table<engine::ResourceQuota>().In(own.namespace_name).empty();
  const auto touches = [&](const engine::ObjectName& workload,
                           const std::optional<engine::ObjectName>& budget) {
    return workload == own || (has_quota && workload.namespace_name == own.namespace_name) ||
           (!subject.budgets.empty() && budget == subject.budgets[0]->id);
  };
  for (auto move = state.recent.rbegin();
       move != state.recent.rend() && seen.now - move->ended < kStatusLag; ++move) {
    if (touches(move->workload, move->budget)) return true;
  }
  return std::ranges::any_of(MovesUnderWay(), [&](const MoveState* move) {
    return touches(move->WorkloadId(), move->budget);
  });
}

bool Turn::AwaitsPurchase(const MoveState& move) const {
  return std::ranges::any_of(state.purchases, [&](const PurchaseState& purchase) {
    return purchase.IsAwaited() && purchase.IsDestinationOf(move);
  });
}

moves::Circumstances Turn::MakeCircumstances() const {
  moves::Circumstances circumstances = {seen.time,
                                        seen.has_webhook && seen.now >= state.unsteered_until};
  state.caution.Describe(circumstances);
  for (const DrainState& drain : state.drains) {
    if (!drain.IsActive()) continue;
    for (const MoveState& move : drain.moves) {
      if (move.spread != moves::Spread::kZones)
        circumstances.spread_before[move.WorkloadId()] = move.spread;
    }
  }
  return circumstances;
}

moves::Mobility& Turn::mobility() {
  if (!mobility_) {
    circumstances_ = MakeCircumstances();
    mobility_.emplace(cluster, seen.profiles, policy, circumstances_);
  }
  return *mobility_;
}

void Turn::Send(Awaited& awaited, Call call) {
  assert(!awaited.busy());
  awaited.id = ++state.last_call;
  effects.calls.emplace_back(awaited.id, std::move(call));
}

void Turn::Tell(Notice::Kind kind, const DrainState& drain, std::string note) {
  effects.notices.push_back({.kind = kind, .node = drain.node, .note = std::move(note)});
}

void Turn::Tell(Notice::Kind kind, PodName pod, std::string note, std::string label) {
  effects.notices.push_back({kind, nullptr, std::move(pod), std::move(label), std::move(note)});
}

void Turn::Tell(Notice::Kind kind, const PurchaseState& purchase, std::string note,
                std::string label) {
  effects.notices.push_back({.kind = kind,
                             .label = std::move(label),
                             .note = std::move(note),
                             .warning = kind >= Notice::Kind::kPurchaseFailed,
                             .claim = purchase.claim,
                             .claim_uid = purchase.claim_uid});
}

void Turn::Enter(PurchaseState& purchase, PurchaseStage stage) const {
  purchase.stage = stage;
  purchase.entered = purchase.not_before = seen.now;
  purchase.attempts = 0;
  purchase.accepted = false;
}

void Turn::Enter(DrainState& drain, DrainStage stage) const {
  drain.stage = stage;
  drain.entered = seen.now;
  drain.listing = {};
  drain.doubted_since.reset();
}

void Turn::SetPhase(DrainState& drain, Mark::Phase phase) const {
  const bool was_empty = drain.mark && drain.mark->was_empty;
  drain.mark = {.phase = phase,
                .since = std::chrono::floor<std::chrono::seconds>(seen.time),
                .failures = state.caution.FailuresOf(drain.node->name),
                .was_empty = was_empty && phase != Mark::Phase::kReturned};
  drain.write_time = seen.now;
  ++drain.revision;
}

void Turn::Enter(DrainState& drain, MoveState& move, MoveStage stage, bool stored) const {
  move.stage = stage;
  move.entered = seen.now;
  move.write = MoveState::Write::kUnsent;
  move.not_before = {};
  move.blocked_since.reset();
  if (stored) move.stored_in = ++drain.revision;
}

std::int64_t Turn::Add(DrainState& drain, MoveState move) {
  move.order = ++state.last_order;
  state.open_moves.insert(move.order);
  return drain.moves.emplace_back(std::move(move)).order;
}

void Turn::ReleaseHold(MoveState& move) const {
  if (move.hold) seen.holds.Release(*move.hold);
  move.hold.reset();
}

void Turn::End(MoveState& move) {
  ReleaseHold(move);
  if (std::exchange(move.stage, MoveStage::kOver) == MoveStage::kPlanned) return;
  state.recent.push_back({seen.now, move.pod, move.WorkloadId(), move.budget, move.to});
  while (seen.now - state.recent.front().ended > kJustMoved) state.recent.pop_front();
}

void Turn::Cancel(DrainState& drain) {
  for (MoveState& move : drain.moves) {
    if (move.stage == MoveStage::kPlanned) End(move);
  }
}

}  // namespace stowage::consolidator
