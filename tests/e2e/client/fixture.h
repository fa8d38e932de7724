#pragma once

#include <atomic>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/testing.h>

#include "e2e/support/fault_proxy.h"
#include "e2e/support/shared_plane.h"
#include "runtime/certificates.h"
#include "support/results.h"

namespace stowage::test {

inline const TempDir kAuthorityFolder;
inline const runtime::KeyPair kAlice = Must(runtime::IssueCertificate({}, "alice"));

// Without the watch cache, compaction takes effect at once.
inline SharedPlane& plane = SharedPlane::Register(
    {.users = {"nobody"},
     .audited = {"configmaps"},
     .api_server_flags = {
         "--watch-cache-sizes=configmaps#0",
         "--client-ca-file=" + kAuthorityFolder.Write("ca.crt", kAlice.certificate).string()}});

/// Gives each test a namespace, and a way to the API server on which faults can be injected.
class WithProxy : public ::testing::Test {
 protected:
  std::string ConfigMaps() const { return "/api/v1/namespaces/" + namespace_ + "/configmaps"; }

  Request Creation(const std::string& name) const {
    return {"POST", ConfigMaps(), fmt::format(R"({{"metadata": {{"name": "{}"}}}})", name)};
  }

  /// Injects `fault` into the next `times` requests.
  void Inject(const Fault& fault, int times = 1) {
    requests_ = 0;
    proxy_->SetPolicy([this, fault, times](const ProxiedRequest&) {
      return requests_++ < times ? fault : Fault();
    });
  }

  const Client admin_ = plane->client();
  const std::string namespace_ = NewNamespace(admin_);
  std::atomic<int> requests_ = 0;
  const std::unique_ptr<FaultProxy> proxy_ = FaultProxy::Start(*plane);
  const Client proxied_ =
      Must(Client::Connect({.kubeconfig = proxy_->Kubeconfig(plane->kubeconfig())}));
  const Client tunnelled_ =
      Must(Client::Connect({.kubeconfig = proxy_->TunnelKubeconfig(plane->kubeconfig())}));
};

}  // namespace stowage::test
