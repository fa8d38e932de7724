#pragma once

// Moves that somebody else has decided on: an operator's drain, or another tool's eviction. The pod
// leaves in any case, so the rules that only weigh a move against staying do not hold.

#include <set>
#include <string_view>
#include <vector>

#include "moves/facts.h"
#include "moves/reason.h"

namespace stowage::moves {

/// The reasons that such moves give.
inline constexpr std::string_view kDrainReason = "Drain";
inline constexpr std::string_view kGuardReason = "EvictionGuard";

/// On a node that `stowage drain` is emptying, or has left half done.
inline constexpr std::string_view kCordonAnnotation = "stowage.dev/cordon";

/// A pod has nowhere to go, and its budget lets it be evicted only beside a replacement.
inline constexpr Reason kNoRoomToSurge = {"NoRoomToSurge"};

/// What an operator may allow a drain, each with a flag.
enum class Permit {
  kForce,     ///< To lose work, and to evict pods that nothing replaces.
  kDataLoss,  ///< To lose what pods keep on the node.
  kPending,   ///< To evict pods that have nowhere to go.
  kWait,      ///< To move such pods, since an autoscaler will add a node for them.
};
using Permits = std::set<Permit>;

/// Those of which any one lets a pod go despite this reason, the gentlest first.
std::vector<Permit> PermitsFor(std::string_view code);
/// For `Circumstances::compulsion`. A rule that leaves no replacement to wait for holds despite its
/// permit: its pods are evicted, and not moved.
std::set<const Reason*> RulesOfDrain(const Policy& policy, const Permits& permits);

/// As `kubectl cordon` and the node controller would leave it.
engine::NodePtr Cordoned(const engine::Node& node);

/// Whether the pod's replacement can start first, and the pod be evicted after that.
bool MayGuard(Facts& facts, engine::PodId pod);
/// Whether the node has less time left than a surge needs. `user` asks for an eviction from it.
bool IsAboutToVanish(Facts& facts, engine::NodeIndex node, std::string_view user);

}  // namespace stowage::moves
