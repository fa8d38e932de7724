#pragma once

#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/result.h>

#include "config/scheduler_config.h"

namespace stowage::scheduler {

/// One warning for each scheduler name that pending pods ask for, that is not a profile's or the
/// default scheduler's, and that no scheduler has answered to.
Result<std::vector<std::string>> FindUnservedPods(const Client& client,
                                                  const config::SchedulerConfig& config);

}  // namespace stowage::scheduler
