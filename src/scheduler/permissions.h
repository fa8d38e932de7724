#pragma once

#include <optional>
#include <vector>

#include <stowage/election.h>
#include <stowage/permission.h>

#include "config/scheduler_config.h"

namespace stowage::scheduler {

/// The least that scheduling needs under this configuration, beside `runtime::HostPermissions`.
std::vector<Permission> SchedulerPermissions(const config::SchedulerConfig& config);

/// What devices and gangs need. Other pods are placed without it.
std::vector<Permission> OptionalSchedulerPermissions();

/// Nothing if the configuration turns the election off.
std::optional<ElectionOptions> LeaseOf(const config::SchedulerConfig& config);

}  // namespace stowage::scheduler
