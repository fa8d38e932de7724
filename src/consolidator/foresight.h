#pragma once

#include "consolidator/turn.h"
#include "planner/outlook.h"

namespace stowage::consolidator {

/// Once a minute, notes the cluster's demand and each Deployment's replicas. Under
/// `podDeletionCost: Set` it then says which pods a scale-down should take.
void FollowDemand(Turn& turn, const Inbox& inbox);

void NoteMoved(Turn& turn, const PodName& pod, const engine::Pod& replacement);

/// What the past says of the time ahead, for a plan.
planner::Outlook LookAhead(Turn& turn);

}  // namespace stowage::consolidator
