#pragma once

#include <vector>

#include "consolidator/policy_source.h"
#include "planner/policy.h"
#include "scheduler/host.h"
#include "scheduler/permissions.h"

namespace stowage::consolidator {

/// What consolidating under this policy needs beyond the scheduler's own permissions.
std::vector<Permission> ConsolidatorPermissions(const planner::Policy& policy);

/// The consolidator as `stowage run` has it: on the real clock and API server, and following
/// changes to `source`, from which `policy` was loaded.
scheduler::CompanionFactory ConsolidatorFactory(PolicySource source, planner::Policy policy);

}  // namespace stowage::consolidator
