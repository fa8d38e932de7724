#include "cli/webhook_service.h"

#include <algorithm>
#include <vector>

#include <absl/strings/str_split.h>

#include "api/dns_label.h"
#include "api/text.h"

namespace stowage::cli {

Flag WebhookServiceFlag(std::optional<std::string>& value) {
  return {"--webhook-service", &value,
          "The Service through which the API server calls the webhook, and the name of its "
          "configuration",
          "NAMESPACE/NAME"};
}

Result<> ApplyWebhookService(const std::optional<std::string>& value,
                             runtime::ServingOptions& serving) {
  if (!value) return {};
  const std::vector<std::string> parts = absl::StrSplit(*value, '/');
  if (parts.size() != 2 || !std::ranges::all_of(parts, api::IsDnsLabel)) {
    return Invalid("--webhook-service takes NAMESPACE/NAME, which " + api::Quoted(*value) +
                   " is not");
  }
  if (!serving.server) return Invalid("--webhook-service needs a --secure-port other than 0");
  serving.webhook_service = {parts[0], parts[1]};
  return {};
}

}  // namespace stowage::cli
