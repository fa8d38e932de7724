#pragma once

#include <stop_token>
#include <vector>

#include <stowage/client.h>
#include <stowage/manager.h>
#include <stowage/metrics.h>

#include "datasets/settings.h"

namespace stowage::datasets {

/// Serves datasets until `stop`. Call it only as the leader. It stands by, and logs why, while the
/// CRDs are missing, while it may not look for a real Fluid, and while there is one.
void ServeDatasets(const Client& client, const Settings& settings, Metrics& metrics,
                   const std::stop_token& stop);

/// The least that it needs, in every namespace.
std::vector<Permission> DatasetPermissions();

}  // namespace stowage::datasets
