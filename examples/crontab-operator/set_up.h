#pragma once

#include <stowage/manager.h>

namespace crontab {

void SetUpReconciler(stowage::Manager& manager);
void SetUpWebhooks(stowage::Manager& manager);

}  // namespace crontab
