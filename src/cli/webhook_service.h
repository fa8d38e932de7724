#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "runtime/secure_port.h"

namespace stowage::cli {

/// --webhook-service, which `run` and `check` share.
Flag WebhookServiceFlag(std::optional<std::string>& value);
Result<> ApplyWebhookService(const std::optional<std::string>& value,
                             runtime::ServingOptions& serving);

}  // namespace stowage::cli
