#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "e2e/support/fault_proxy.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"

namespace stowage::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

inline SharedPlane& plane = SharedPlane::Register();

class Faults : public ::testing::Test {
 protected:
  static bool IsBindOf(const ProxiedRequest& request, const std::string& pod) {
    return request.path.ends_with("/" + pod + "/binding");
  }

  std::unique_ptr<ChildProcess> RunThroughProxy(std::vector<std::string> flags = {}) {
    return stage_.Run(std::move(flags), proxy_->Kubeconfig(plane->kubeconfig()));
  }

  /// A short lease of this test's own.
  std::vector<std::string> ElectionFlags() const {
    return {"--leader-elect-resource-name=" + stage_.namespace_name(),
            "--leader-elect-lease-duration=5s", "--leader-elect-renew-deadline=3s",
            "--leader-elect-retry-period=500ms"};
  }

  Stage stage_{*plane};
  std::unique_ptr<FaultProxy> proxy_ = FaultProxy::Start(*plane);
};

}  // namespace stowage::test
