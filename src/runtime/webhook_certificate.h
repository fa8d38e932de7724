#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <stowage/client.h>
#include <stowage/permission.h>

#include "runtime/certificates.h"
#include "runtime/secure_port.h"

namespace stowage::runtime {

/// The certificate of a webhook Service, which its replicas share, and which the API server is
/// made to trust until destruction. Thread-safe.
class WebhookCertificate {
 public:
  /// The first replica to ask issues it. `options` must have a `webhook_service`, and is borrowed.
  static Result<std::unique_ptr<WebhookCertificate>> Share(const Client& client,
                                                           const ServingOptions& options);
  static std::vector<Permission> Permissions(const ServingOptions& options);

  const KeyPair& key_pair() const { return key_pair_; }
  /// Fails while the API server is known to be unable to call the webhooks.
  Result<> Check() const;

 private:
  WebhookCertificate(Client client, const ServingOptions& options, std::vector<std::string> names,
                     KeyPair key_pair);

  void Publish();

  const Client client_;
  const ServingOptions& options_;
  const std::vector<std::string> names_;  // What the Service and configurations may be called.
  const KeyPair key_pair_;
  mutable std::mutex mutex_;
  Result<> verdict_;
  std::jthread publisher_;
};

}  // namespace stowage::runtime
