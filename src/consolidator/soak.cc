#include "consolidator/soak.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "consolidator/replacement.h"

namespace stowage::consolidator {
namespace {

/// One short lapse of readiness only starts the soak again.
constexpr int kLapsesOfAFlap = 2;
constexpr Duration kLongestLapse = std::chrono::seconds(30);
constexpr std::ptrdiff_t kMostSoaksStored = 128;

/// Null if the pod has gone or its node has failed, neither of which is the move's fault.
const engine::Pod* PodToWatch(const Turn& turn, const Soak& soak) {
  const std::optional<engine::PodId> id = turn.FindLive(soak.pod);
  const engine::NodeIndex node = turn.cluster.FindNode(soak.node);
  if (!id || node == engine::kNoNode || !turn.cluster.node(node).ready) return nullptr;
  return &turn.cluster.pod(*id);
}

}  // namespace

Soak BeginSoak(const Turn& turn, const MoveState& move, const engine::Pod& replacement) {
  return {{.pod = PodName::Of(replacement),
           .workload = move.WorkloadId(),
           .node = replacement.node_name,
           .drain = move.drain != nullptr ? move.drain->node->name : "",
           .first_ready = turn.seen.time,
           .restarts = replacement.restarts,
           .transition = replacement.ready_since},
          turn.seen.now,
          turn.seen.now};
}

void InheritSoaks(Turn& turn, const std::vector<StoredSoak>& stored) {
  const auto instant_of = [&](Time time) {
    return turn.seen.now - std::clamp(turn.seen.time - time, Duration(),
                                      turn.policy.soak + 2 * turn.policy.Scaled(kJustMoved));
  };
  for (const StoredSoak& soak : stored) {
    const auto follows_it = [&](const MoveState* move) {
      const engine::Pod* replacement = ReplacementOf(turn, *move);
      return replacement != nullptr && replacement->uid == soak.pod.uid;
    };
    if (std::ranges::any_of(turn.state.ActiveMoves(), follows_it)) continue;
    turn.state.moved[soak.pod.uid] = {soak.first_ready, 1};
    turn.state.soaks.push_back({soak, instant_of(soak.first_ready),
                                instant_of(std::max(soak.first_ready, soak.transition))});
  }
}

std::vector<StoredSoak> SoaksToStore(const State& state) {
  return {std::prev(state.soaks.end(), std::min(std::ssize(state.soaks), kMostSoaksStored)),
          state.soaks.end()};
}

std::optional<Setback> Judge(const Turn& turn, Soak& soak, const engine::Pod& replacement) {
  const auto failure = [&](std::string_view reason, std::string_view what) {
    return Setback{reason, fmt::format("{} {} soon after it was moved", soak.pod.Key(), what),
                   kFailureBackoff, Setback::Scope::kReplacement};
  };
  if (replacement.oom_killed) return failure("ReplacementOOMKilled", "ran out of memory");
  if (replacement.restarts > soak.restarts) return failure("ReplacementCrashed", "restarted");

  // A lapse that fell between two steps shows only in the time of the condition's transition.
  const bool lapsed =
      soak.ready && (!replacement.ready || replacement.ready_since != soak.transition);
  if (lapsed) ++soak.lapses;
  if (lapsed || soak.ready != replacement.ready) soak.since = turn.seen.now;
  soak.ready = replacement.ready;
  soak.transition = replacement.ready_since;
  // A Job's pod stops being Ready when it has done its work.
  if (replacement.RunsToCompletion()) return std::nullopt;
  if (soak.lapses >= kLapsesOfAFlap) return failure("ReplacementFlapped", "kept losing readiness");
  if (!soak.ready && turn.seen.now - soak.since >= turn.policy.Scaled(kLongestLapse))
    return failure("ReplacementFlapped", "stopped being Ready");
  return std::nullopt;
}

void WatchSoaks(Turn& turn) {
  std::list<Soak>& soaks = turn.state.soaks;
  if (!turn.Enforcing()) soaks.clear();
  std::vector<engine::ObjectName> failed;
  for (auto soak = soaks.begin(); soak != soaks.end();) {
    const engine::Pod* pod = PodToWatch(turn, *soak);
    if (pod == nullptr ||
        turn.seen.now - soak->began > turn.policy.soak + turn.policy.Scaled(kJustMoved)) {
      soak = soaks.erase(soak);
      continue;
    }
    const std::optional<Setback> failure = Judge(turn, *soak, *pod);
    if (failure && std::ranges::count(failed, soak->workload) == 0) {
      failed.push_back(soak->workload);
      BlameLate(turn, *soak, *failure);
    } else if (!failure && !soak->proven &&
               soak->HasBeenReadyFor(turn.policy.soak, turn.seen.now)) {
      soak->proven = true;
      turn.state.backoffs.NoteSuccess(turn.seen.time);
    }
    ++soak;
  }
  // One fault of a workload counts once, however many of its pods have moved.
  for (const engine::ObjectName& workload : failed)
    soaks.remove_if([&](const Soak& soak) { return soak.workload == workload; });
}

bool AwaitsSoak(const Turn& turn, const MoveState& move) {
  if (turn.policy.soak == Duration()) return false;
  const engine::ObjectName id = move.WorkloadId();
  const auto is_soaking = [&](const Soak& soak) { return !soak.proven && soak.workload == id; };
  if (std::ranges::any_of(turn.state.soaks, is_soaking)) return true;

  // A younger pod may be a replacement that an earlier leader was watching. Replicas that were made
  // together differ by up to the second to which times are stored.
  const auto workload = engine::Workload::Named(turn.cluster, id);
  if (!workload) return false;
  const Time created = turn.cluster.pod(*turn.Find(move.pod)).created + std::chrono::seconds(1);
  bool found = false;
  workload->ForEachPod([&](const engine::Pod& pod) {
    found |=
        pod.ready && pod.created > created && turn.seen.time - pod.ready_since < turn.policy.soak;
  });
  return found;
}

}  // namespace stowage::consolidator
