#include "runtime/secure_port.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>

#include "runtime/admission.h"
#include "runtime/conversion.h"
#include "runtime/guarded_call.h"
#include "runtime/webhook_certificate.h"

namespace stowage::runtime {
namespace {

HttpResponse Probe(const std::vector<HealthCheck>& checks) {
  std::string faults;
  for (const HealthCheck& check : checks) {
    if (const Result<> passed = GuardedCall(check.run); !passed) {
      faults += fmt::format("{}: {}\n", check.name, passed.error().message);
    }
  }
  return faults.empty() ? HttpResponse{200, "ok"} : HttpResponse{500, faults};
}

}  // namespace

bool ServingOptions::IsOpen(std::string_view path) const {
  return std::ranges::any_of(open_paths, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? path.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : path == pattern;
  });
}

SecurePort::SecurePort(const ServingOptions& options, HealthChecks checks, const Metrics& metrics)
    : options_(options), checks_(std::move(checks)), metrics_(metrics) {}

SecurePort::~SecurePort() = default;

Result<> SecurePort::Start(const Client& client) {
  if (!options_.server) return {};
  HttpServerOptions server = *options_.server;
  if (options_.webhooks.empty() && options_.conversions.empty() && !options_.webhook_service) {
    server.max_body_bytes = 4096;
  } else {
    server.workers = 8;
  }
  auth_.emplace(options_.auth_kubeconfig.empty()
                    ? client
                    : STOWAGE_TRY(Client::Connect({options_.auth_kubeconfig})));
  if (options_.IssuesCertificate()) {
    certificate_ = STOWAGE_TRY(WebhookCertificate::Share(client, options_));
    server.key_pair = certificate_->key_pair();
    checks_.ready.push_back({"webhooks", [this] { return certificate_->Check(); }});
  }

  auto started =
      HttpServer::Start(server, [this](const HttpRequest& request) { return Handle(request); });
  if (!started) {
    return Error{started.error().code,
                 started.error().message + "; choose another --secure-port, or 0 for none"};
  }
  server_ = *std::move(started);
  LogInfo("Serving health and metrics", {{"address", server.address}, {"port", server_->port()}});
  return {};
}

HttpResponse SecurePort::Handle(const HttpRequest& request) {
  const std::string& path = request.path;
  if (path != "/healthz" && path != "/livez" && path != "/readyz" && path != "/metrics") {
    return ServeWebhook(request);
  }
  if (!options_.IsOpen(path)) {
    if (auto refusal = auth_->Refusal(request)) return *std::move(refusal);
  }
  if (path == "/metrics")
    return {200, metrics_.Render(), "text/plain; version=0.0.4; charset=utf-8"};
  return Probe(path == "/readyz" ? checks_.ready : checks_.live);
}

HttpResponse SecurePort::ServeWebhook(const HttpRequest& request) const {
  const auto webhook = std::ranges::find(options_.webhooks, request.path, &WebhookPath);
  const bool converts = request.path == kConversionPath && !options_.conversions.empty();
  if (!converts && webhook == options_.webhooks.end()) return {404, "Not found\n"};
  if (request.method != "POST") return {405, "Webhooks take POST\n"};
  return converts ? ServeConversion(options_.conversions, request.body)
                  : ServeAdmission(*webhook, request.body);
}

}  // namespace stowage::runtime
