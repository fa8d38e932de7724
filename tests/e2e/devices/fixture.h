#pragma once

#include <memory>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "e2e/support/device_stage.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/version.h"
#include "support/paths.h"

namespace stowage::test {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;
using ::testing::SizeIs;

inline SharedPlane& plane = SharedPlane::Register(
    {.controllers = {"resourceclaim-controller", "garbagecollector"},
     .api_server_flags = {fmt::format("--feature-gates={}", kLaterDeviceGates)},
     .controller_manager_flags = {fmt::format("--feature-gates={}", kLaterDeviceGates)}});

/// Runs the scheduler with no more than the permissions that its chart grants.
class WithDevices : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!HasReferenceRelease()) GTEST_SKIP() << "the feature gates are those of Kubernetes 1.34";
    static const std::filesystem::path kubeconfig = [] {
      Must(plane->Apply(PodGroupDefinition()));
      Must(plane->Kubectl({"apply", "-k", SourcePath("deploy/kustomize/base")}));
      return Must(plane->ServiceAccountKubeconfig("stowage-system", "stowage"));
    }();
    kubeconfig_ = kubeconfig;
    stage_ = std::make_unique<Stage>(*plane);
    devices_ = std::make_unique<DeviceStage>(*plane, *stage_);
    devices_->Add("deviceclasses", DeviceClassOf("gpu", "extendedResourceName: example.com/gpu"));
    devices_->Add("resourceclaimtemplates", TemplateFor("one", GpuRequest()));
  }

  void TearDown() override {
    if (!stage_) return;
    if (HasFailure() && scheduler_) ADD_FAILURE() << scheduler_->Errors();
    scheduler_.reset();
    Must(plane->client().Send({"DELETE", stage_->PodPath() + "?gracePeriodSeconds=0"}));
    // The next test's devices have the same names.
    EXPECT_TRUE(Eventually([&] { return devices_->Allocations().empty(); }));
  }

  void Start() { scheduler_ = stage_->Run({}, kubeconfig_); }
  static std::string Spec(std::string_view fields) {
    return fmt::format("{{spec: {{{}}}}}", fields);
  }
  static std::string Member(std::string_view group, std::string_view spec = "") {
    return '{' + MemberOf(group, spec) + '}';
  }
  std::string ClaimPath(std::string_view name) const {
    return fmt::format("{}/{}", devices_->Path("resourceclaims"), name);
  }

  std::filesystem::path kubeconfig_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<DeviceStage> devices_;
  std::unique_ptr<ChildProcess> scheduler_;
};

}  // namespace stowage::test
