#pragma once

// Private to the Binder, whose steps are in binder.cc and binder_claims.cc.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scheduler/binder.h"
#include "scheduler/binding_plugins.h"
#include "scheduler/volumes.h"

namespace stowage::scheduler {

struct Binder::Binding {
  enum class Stage {
    kPermit,
    kClaiming,
    kAwaitingVolumes,
    kAwaitingDevices,
    kMapping,  // The pod's status is told of the claim for its extended resources.
    kPreBind,
    kHeld,  // For the rest of its gang.
    kReady,
    kSent,
    kInDoubt,   // Waits to be sent again, or to be given up.
    kAccepted,  // Waits for the watch.
    kOver,
  };

  Cycle cycle;
  engine::NodeIndex node = engine::kNoNode;
  std::string node_name;
  std::optional<engine::ObjectName> gang;
  Stage stage = Stage::kPermit;
  bool waited = false;  // The cluster may have changed since the node was chosen.
  std::set<std::size_t> awaited_permits;
  std::vector<ClaimPlan> claims;
  int sends = 0;
  Instant sent_at;
  std::optional<Instant> may_land_until;  // Set by a bind of unknown outcome.
  std::string last_error;
  bool state_lent = false;  // To a Bind plugin, which the watch may overtake.
  bool succeeded = false;

  const engine::BindingPhases& phases() const { return cycle.profile->binding(); }
  Errand MakeErrand() const { return {&phases(), cycle.pod, node_name, cycle.attempt.state}; }
};

}  // namespace stowage::scheduler
