#include "runtime/operator_server.h"

#include "client/waiting.h"
#include "runtime/admission.h"
#include "runtime/webhook_certificate.h"

namespace stowage::runtime {

OperatorServer::OperatorServer(const Client& client, const ManagerOptions& options,
                               const std::vector<detail::WebhookSpec>& webhooks, Metrics& metrics,
                               std::function<bool()> ready)
    : client_(client),
      options_(options),
      metrics_(metrics),
      ready_(std::move(ready)),
      auth_(client) {
  for (const auto& webhook : webhooks) webhooks_[WebhookPath(webhook)] = &webhook;
}

Result<> OperatorServer::Start() {
  HttpServerOptions serving{.address = options_.bind_address,
                            .port = options_.secure_port,
                            .certificate_file = options_.certificate_file,
                            .key_file = options_.key_file,
                            .workers = 8};
  const bool self_issued = !webhooks_.empty() && options_.certificate_file.empty();
  if (self_issued) serving.key_pair = STOWAGE_TRY(SharedCertificate(client_, options_));
  server_ = STOWAGE_TRY(
      HttpServer::Start(serving, [this](const HttpRequest& request) { return Handle(request); }));
  if (self_issued)
    publisher_ = std::jthread([this](const std::stop_token& stop) { KeepTrusted(stop); });
  LogInfo("Serving", {{"address", serving.address}, {"port", serving.port}});
  return {};
}

HttpResponse OperatorServer::Handle(const HttpRequest& request) {
  if (request.path == "/healthz" || request.path == "/livez") return {200, "ok\n"};
  if (request.path == "/readyz")
    return ready_() ? HttpResponse{200, "ok\n"}
                    : HttpResponse{503, "The caches are not filled yet\n"};
  if (request.path == "/metrics") {
    if (auto refusal = auth_.Refusal(request)) return *refusal;
    return {200, metrics_.Render(), "text/plain; version=0.0.4; charset=utf-8"};
  }
  const auto webhook = webhooks_.find(request.path);
  if (webhook == webhooks_.end()) return {404, "Not found\n"};
  if (request.method != "POST") return {405, "Webhooks take POST\n"};
  return ServeAdmission(*webhook->second, request.body);
}

// The configurations may be applied, or replaced, after the operator has started.
void OperatorServer::KeepTrusted(const std::stop_token& stop) const {
  do {
    if (const auto published = PublishAuthority(client_, options_, server_->certificate());
        !published) {
      LogWarning("Cannot publish the webhooks' certificate",
                 {{"error", published.error().message}});
    }
  } while (client::SleepFor(std::chrono::seconds(5), stop));
}

}  // namespace stowage::runtime
