#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include <stowage/manager.h>

#include "runtime/delegated_auth.h"
#include "runtime/http_server.h"

namespace stowage::runtime {

/// A manager's secure port, served from `Start` until destruction. What it is given by reference
/// must outlive it.
class OperatorServer {
 public:
  OperatorServer(const Client& client, const ManagerOptions& options,
                 const std::vector<detail::WebhookSpec>& webhooks, Metrics& metrics,
                 std::function<bool()> ready);

  Result<> Start();

 private:
  HttpResponse Handle(const HttpRequest& request);
  void KeepTrusted(const std::stop_token& stop) const;

  const Client client_;
  const ManagerOptions& options_;
  Metrics& metrics_;
  const std::function<bool()> ready_;
  std::map<std::string, const detail::WebhookSpec*> webhooks_;
  DelegatedAuth auth_;
  std::unique_ptr<HttpServer> server_;
  std::jthread publisher_;
};

}  // namespace stowage::runtime
