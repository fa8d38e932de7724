#include <string>

#include <fmt/format.h>

#include "fixture.h"

namespace stowage::test {
namespace {

constexpr const char* kSelectedNode = "/metadata/annotations/volume.kubernetes.io~1selected-node";

class Volumes : public Live {
 protected:
  void SetUp() override {
    stage_.AddNode("n1", "2");
    stage_.AddNode("n2", "2");
  }

  void AddClass(const std::string& provisioner) {
    stage_.Create("/apis/storage.k8s.io/v1/storageclasses",
                  fmt::format("{{metadata: {{name: {}}}, provisioner: {}, "
                              "volumeBindingMode: WaitForFirstConsumer}}",
                              name_, provisioner));
  }

  void AddPodWithClaim() {
    stage_.Create(claims_, fmt::format("{{metadata: {{name: data}}, spec: {{storageClassName: {}, "
                                       "accessModes: [ReadWriteOnce], "
                                       "resources: {{requests: {{storage: 1Gi}}}}}}}}",
                                       name_));
    stage_.AddPod("db", "1",
                  "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}");
  }

  void AddVolume(const std::string& node, const std::string& claim_ref) {
    stage_.Create("/api/v1/persistentvolumes", fmt::format(R"(
metadata: {{name: {0}}}
spec:
  storageClassName: {0}
  capacity: {{storage: 1Gi}}
  accessModes: [ReadWriteOnce]
  local: {{path: /data}}
  claimRef: {2}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [{1}]}}]
)",
                                                           name_, node, claim_ref));
  }

  std::string ClaimField(const char* pointer) {
    return TextAt(stage_.Get(claims_ + "/data"), pointer);
  }

  const std::string name_ = stage_.namespace_name();
  const std::string claims_ = "/api/v1/namespaces/" + name_ + "/persistentvolumeclaims";
};

TEST_F(Volumes, BindsAStaticVolumeBeforeThePod) {
  AddClass("kubernetes.io/no-provisioner");
  AddVolume("n2", "null");
  AddPodWithClaim();
  const auto run = stage_.Run();
  EXPECT_EQ(stage_.AwaitNode("db"), "n2") << run->Errors();
  EXPECT_EQ(ClaimField("/spec/volumeName"), name_);
}

TEST_F(Volumes, WaitsForTheProvisionerAndStartsOverWhenItGivesUp) {
  AddClass("disks.example.com");
  AddPodWithClaim();
  const auto run = stage_.Run();
  ASSERT_TRUE(Eventually([&] { return !ClaimField(kSelectedNode).empty(); })) << run->Errors();
  stage_.Patch(claims_ + "/data",
               "metadata: {annotations: {volume.kubernetes.io/selected-node: null}}");
  EXPECT_THAT(stage_.AwaitEvent("db", "provisioning"), HasSubstr("provisioning failed for PVC"));

  ASSERT_TRUE(Eventually([&] { return !ClaimField(kSelectedNode).empty(); }));
  const std::string node = ClaimField(kSelectedNode);
  EXPECT_EQ(stage_.NodeOf("db"), "");
  AddVolume(node, fmt::format("{{namespace: {}, name: data, uid: {}}}", name_,
                              ClaimField("/metadata/uid")));
  EXPECT_EQ(stage_.AwaitNode("db"), node) << run->Errors();
}

}  // namespace
}  // namespace stowage::test
