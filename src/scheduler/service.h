#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/result.h>

#include "runtime/http_server.h"
#include "scheduler/permissions.h"
#include "scheduler/scheduler.h"

namespace stowage::scheduler {

/// A plain value.
struct ServiceOptions {
  SchedulerOptions scheduler;
  ClientOptions client;
  std::vector<Permission> companion_permissions;

  std::optional<runtime::HttpServerOptions> server;  ///< For health and metrics.
  /// Reviews the tokens of those who ask for metrics. If empty, the scheduled cluster does.
  std::string auth_kubeconfig;
  /// Served to anyone. A final "*" makes an entry a prefix.
  std::vector<std::string> open_paths = {"/healthz", "/livez", "/readyz"};
};

/// The whole of `stowage run`: serves health and metrics, reports missing permissions, and
/// schedules whenever it leads, until `stop`. After losing the lease it stands by again.
Result<> Serve(ServiceOptions options, const std::stop_token& stop);

}  // namespace stowage::scheduler
