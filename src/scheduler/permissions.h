#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/result.h>

#include "config/scheduler_config.h"

namespace stowage::scheduler {

/// An RBAC rule, and why it is wanted. A plain value.
struct Permission {
  std::string group;     ///< Empty for the core group.
  std::string resource;  ///< With its subresource: "pods/binding".
  std::vector<std::string> verbs;
  std::string purpose;         ///< Follows "needed to": "bind pods".
  std::string namespace_name;  ///< Empty for the whole cluster.
  std::string name;            ///< Empty for every object.

  /// "list, watch csinodes.storage.k8s.io, needed to place pods that have volumes".
  std::string Describe() const;
};

/// The least that the scheduler needs under this configuration.
std::vector<Permission> SchedulerPermissions(const config::SchedulerConfig& config,
                                             bool serves_metrics);

/// A plain value.
struct AccessReport {
  std::vector<Permission> missing;  ///< Each with only the verbs that are denied.
  std::string grant;                ///< Manifests that grant them, in YAML; empty if none is.
};

/// Asks the API server which of the permissions the client's user lacks.
Result<AccessReport> ReviewAccess(const Client& client, const std::vector<Permission>& wanted,
                                  const std::stop_token& stop = {});

}  // namespace stowage::scheduler
