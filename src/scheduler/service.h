#pragma once

#include <stop_token>
#include <vector>

#include <stowage/client.h>
#include <stowage/result.h>

#include "runtime/secure_port.h"
#include "scheduler/permissions.h"
#include "scheduler/scheduler.h"

namespace stowage::scheduler {

/// A plain value.
struct ServiceOptions {
  SchedulerOptions scheduler;
  ClientOptions client;
  std::vector<Permission> companion_permissions;
  runtime::ServingOptions serving;  ///< Health, metrics and webhooks.
};

/// The whole of `stowage run`: serves the secure port, reports missing permissions, and
/// schedules whenever it leads, until `stop`. After losing the lease it stands by again.
Result<> Serve(ServiceOptions options, const std::stop_token& stop);

}  // namespace stowage::scheduler
