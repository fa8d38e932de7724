#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/client.h>
#include <stowage/metrics.h>
#include <stowage/webhook.h>

#include "runtime/delegated_auth.h"
#include "runtime/http_server.h"

namespace stowage::runtime {

class WebhookCertificate;

/// What the secure port serves, on every replica.
struct ServingOptions {
  std::optional<HttpServerOptions> server;  ///< Without it, nothing is served.
  /// Reviews the tokens of those who ask for metrics. If empty, the process's own cluster does.
  std::string auth_kubeconfig;
  /// Served to anyone, as webhooks are. A final "*" makes an entry a prefix.
  std::vector<std::string> open_paths = {"/healthz", "/livez", "/readyz"};

  std::vector<detail::WebhookSpec> webhooks;  ///< Each at its `WebhookPath`.
  std::vector<detail::ConversionSpec> conversions;
  /// The Service through which the API server calls them. Unless `server` names a certificate, the
  /// replicas share one for it in the Secret NAME-tls, and keep it in the `caBundle` of the webhook
  /// configurations called NAME and of the converted CRDs.
  std::optional<ObjectKey> webhook_service;

  bool IsOpen(std::string_view path) const;
  bool IssuesCertificate() const {
    return server && webhook_service && server->certificate_file.empty();
  }
};

struct HealthCheck {
  std::string name;
  std::function<Result<>()> run;  ///< From several threads.
};

struct HealthChecks {
  std::vector<HealthCheck> live;   ///< For /healthz and /livez.
  std::vector<HealthCheck> ready;  ///< For /readyz.
};

/// Serves health, metrics and webhooks from `Start` until destruction. What it is given by
/// reference must outlive it.
class SecurePort {
 public:
  SecurePort(const ServingOptions& options, HealthChecks checks, const Metrics& metrics);
  ~SecurePort();

  Result<> Start(const Client& client);

 private:
  HttpResponse Handle(const HttpRequest& request);
  HttpResponse ServeWebhook(const HttpRequest& request) const;

  const ServingOptions& options_;
  HealthChecks checks_;
  const Metrics& metrics_;
  std::optional<DelegatedAuth> auth_;
  std::unique_ptr<WebhookCertificate> certificate_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace stowage::runtime
