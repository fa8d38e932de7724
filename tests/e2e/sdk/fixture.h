#pragma once

#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/api.h>
#include <stowage/testing.h>

#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/support/shared_plane.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {

inline SharedPlane& plane = SharedPlane::Register({.users = {"nobody"}});

inline boost::json::value Yaml(std::string_view text) {
  return Must(api::ParseYaml(text)).at(0).value;
}

/// An operator's program, installed from its own manifests by plain `kubectl apply`, and run with
/// no permissions but theirs.
class InstalledOperator {
 public:
  InstalledOperator(std::string_view program, const std::string& name)
      : program_(BuildPath(program)) {
    const std::string manifests = Must(
        ChildProcess::Run({program_, "manifests", "--webhook-url", "https://127.0.0.1:" + port_}));
    Must(plane->Kubectl({"apply", "-f", "-"}, manifests));
    Must(plane->Apply(Must(ChildProcess::Run({program_, "crd"}))));
    kubeconfig_ = Must(plane->ServiceAccountKubeconfig("default", name));
  }

  std::unique_ptr<ChildProcess> Start(bool serve) const {
    return Must(
        ChildProcess::Start({program_, "run", "--kubeconfig", kubeconfig_, "--leader-elect",
                             "--bind-address=127.0.0.1", "--secure-port", serve ? port_ : "0"}));
  }

 private:
  const std::string program_;
  const std::string port_ = std::to_string(FreePort());
  std::string kubeconfig_;
};

inline bool Logs(const ChildProcess& process, std::string_view text) {
  return Eventually([&] { return process.Errors().find(text) != std::string::npos; });
}

}  // namespace stowage::test
