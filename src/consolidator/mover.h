#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "consolidator/context.h"
#include "consolidator/route.h"
#include "consolidator/setback.h"

namespace stowage::consolidator {

/// Carries out the moves of all drains: holds a place, evicts, and follows the replacement until it
/// is Ready. Moves that bear on each other go one at a time, in order, and the rest side by side.
/// Not thread-safe.
class Mover {
 public:
  /// What the drains need to hear after a step. A plain value.
  struct News {
    std::map<std::string, Setback> setbacks;  ///< By the name of the source.
    std::set<std::string> misrouted;          ///< Sources with a move that no longer fits.
    bool strayed = false;                     ///< A replacement landed off the plan.
  };

  void Add(const Context& context, const Route& route);
  /// Takes over a pod that an earlier leader evicted, and whose replacement is still to come.
  void Adopt(Context& context, engine::PodId pod);
  /// Forgets the node's moves that have not begun. The others keep their holds and run their
  /// course.
  void Cancel(Context& context, const std::string& node);

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after);
  /// Takes the moves that have begun as far as they have come.
  void Follow(Context& context, News& news);
  /// Holds places for the moves that are next, and evicts those that leave a `cleared` node.
  void Launch(Context& context, const std::set<std::string>& cleared, News& news);

  /// Makes all remaining moves in the trial that the caller has open.
  void RehearseAll(Context& context) const;

  bool AnyUnderWay() const { return !under_way_.empty(); }
  bool HasMovesFrom(const std::string& node) const { return sources_.contains(node); }
  bool Covers(const engine::Pod& pod) const { return uids_.contains(pod.uid); }
  /// Whether a replica of the pod's controller is on its way.
  bool IsMovingReplicaOf(const engine::Pod& pod) const;

 private:
  struct Errand {
    Move move;
    std::string workload;
    std::optional<scheduler::HoldId> hold;
    std::size_t choices = 0;

    std::optional<Time> blocked_since;
    Time not_before;

    Reply<> reply;  ///< Null once the eviction is answered.
    Time evicted;
    enum class Answer { kEvicted, kWasGone, kUnknown } answer = Answer::kEvicted;
    std::optional<engine::ObjectName> budget;
    bool had_workload = false;

    engine::PodPtr replacement;
    bool replacement_ended = false;
    bool landed = false;
    std::optional<Time> unschedulable_since;

    const std::string& source() const { return move.pod->node_name; }
  };
  using Errands = std::list<Errand>;
  enum class Progress { kGoesOn, kOver, kRefused };

  Errand& Enlist(const Context& context, const Move& move, Errands& list);
  Errands::iterator Drop(Context& context, Errands& list, Errands::iterator errand);

  static Progress TakeAnswer(Context& context, Errand& errand, News& news);
  static Progress FollowReplacement(Context& context, Errand& errand, News& news);
  static std::optional<Setback> CheckLanding(const Context& context, Errand& errand, News& news);
  static bool IsReplaced(const Context& context, const Errand& errand);

  bool TryLaunch(Context& context, Errand& errand, engine::PodId pod, bool cleared, News& news);
  bool MayJoin(const Context& context, const Errand& errand, engine::PodId pod) const;
  std::optional<planner::Hindrance> CheckSource(Context& context, engine::PodId pod) const;
  static void NoteBlocked(const Context& context, Errand& errand, const planner::Hindrance& why,
                          News& news);

  Errands waiting_;  // In the order in which they may begin.
  Errands under_way_;
  std::map<std::string, int> sources_;
  std::multiset<std::string> uids_;
};

}  // namespace stowage::consolidator
