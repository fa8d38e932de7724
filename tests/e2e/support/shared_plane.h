#pragma once

#include <memory>
#include <string>

#include <gtest/gtest.h>

#include <stowage/testing.h>

#include "support/results.h"

namespace stowage::test {

/// Makes a namespace with a new name, so that tests can share a control plane.
inline std::string NewNamespace(const Client& client) {
  const auto made = Must(client.SendForJson(
      {"POST", "/api/v1/namespaces", R"({"metadata": {"generateName": "test-"}})"}));
  return made.at("metadata").at("name").as_string().c_str();
}

/// One control plane for a whole test program, started when it is first asked for.
class SharedPlane : public ::testing::Environment {
 public:
  /// Call it before the tests run, to initialise a global. GoogleTest owns the result.
  static SharedPlane& Register(ControlPlaneOptions options = {}) {
    auto* shared = new SharedPlane;
    shared->options_ = std::move(options);
    ::testing::AddGlobalTestEnvironment(shared);
    return *shared;
  }

  ControlPlane& operator*() {
    if (!plane_) plane_ = Must(ControlPlane::Start(options_));
    return *plane_;
  }
  ControlPlane* operator->() { return &**this; }

  void TearDown() override { plane_.reset(); }

 private:
  ControlPlaneOptions options_;
  std::unique_ptr<ControlPlane> plane_;
};

}  // namespace stowage::test
