// Fields of Kubernetes 1.35 and later, and volumes that have migrated to CSI.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "world/world.h"

namespace stowage::test {
namespace {

constexpr const char* kMountsData =
    "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}";

void BindData(World& world, std::string_view spec, std::string_view labels = "") {
  world.Apply(Yaml(
      fmt::format("kind: PersistentVolume, metadata: {{name: pv, labels: {{{}}}}}, spec: {{{}}}",
                  labels, spec)));
  world.Apply(
      "kind: PersistentVolumeClaim, metadata: {name: data, namespace: default, annotations: "
      "{pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: pv}");
}

std::vector<std::string> NodesThatFit(World& world, std::string_view pod) {
  std::vector<std::string> names;
  for (const auto& node : world.Explain(world.Pod("p", "cpu: 1", pod)).nodes) {
    if (node.fits) names.push_back(world.cluster.node(node.node).name);
  }
  return names;
}

TEST(NodeDeclaredFeatures, KeepsAPodOffNodesThatLackWhatItNeeds) {
  World world;
  world.Node("a", "cpu: 4", "status: {declaredFeatures: [Other]}");
  constexpr const char* kPod = "spec: {hostNetwork: true, hostUsers: false}";
  EXPECT_EQ(world.Schedule("p", "cpu: 1", kPod),
            "0/1 nodes are available: 1 node(s) didn't match Pod's required features.");
  world.Node("a", "cpu: 4", "status: {declaredFeatures: [UserNamespacesHostNetworkSupport]}");
  EXPECT_EQ(world.Schedule("p", "cpu: 1", kPod), "a");
}

TEST(NodeVolumeLimits, ADriverMayInsistOnBeingInstalled) {
  World world;
  for (const char* name : {"bare", "other", "served"}) world.Node(name, "cpu: 4");
  world.Apply("kind: CSINode, metadata: {name: other}, spec: {drivers: [{name: nfs}]}");
  world.Apply("kind: CSINode, metadata: {name: served}, spec: {drivers: [{name: disk}]}");
  BindData(world, "csi: {driver: disk, volumeHandle: h}");
  world.Apply("kind: CSIDriver, metadata: {name: disk}, spec: {}");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::SizeIs(3));
  world.Apply(
      "kind: CSIDriver, metadata: {name: disk}, spec: {preventPodSchedulingIfMissing: true}");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::ElementsAre("served"));
  world.Apply("kind: CSINode, metadata: {name: served}, spec: {}");
  EXPECT_EQ(world.Schedule("p", "cpu: 1", kMountsData),
            "0/3 nodes are available: 3 disk CSI driver is not installed on the node.");
}

class MigratedVolume : public testing::Test {
 protected:
  MigratedVolume() {
    Add("migrated", "topology.ebs.csi.aws.com/zone: a, topology.kubernetes.io/region: r", true);
    Add("migrated-elsewhere", "topology.ebs.csi.aws.com/zone: b, topology.kubernetes.io/region: r",
        true);
    Add("migrated-old-labels", kBetaLabels, true);
    Add("old", kBetaLabels, false);
    Add("old-new-labels", "topology.ebs.csi.aws.com/zone: a, topology.kubernetes.io/region: r",
        false);
  }

  void Add(const std::string& name, std::string_view labels, bool migrated) {
    world.Node(name, "cpu: 4", fmt::format("metadata: {{labels: {{{}}}}}", labels));
    world.Apply(Yaml(
        fmt::format("kind: CSINode, metadata: {{name: {}, annotations: "
                    "{{storage.alpha.kubernetes.io/migrated-plugins: 'kubernetes.io/cinder{}'}}}}",
                    name, migrated ? ",kubernetes.io/aws-ebs" : "")));
  }

  static constexpr std::string_view kBetaLabels =
      "failure-domain.beta.kubernetes.io/zone: a, failure-domain.beta.kubernetes.io/region: r";
  World world;
};

TEST_F(MigratedVolume, HasTheDriversLabelsOnlyWhereItHasMigrated) {
  BindData(world,
           "awsElasticBlockStore: {volumeID: v}, nodeAffinity: {required: {nodeSelectorTerms: "
           "[{matchExpressions: ["
           "{key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [a]},"
           "{key: failure-domain.beta.kubernetes.io/region, operator: In, values: [r]}]}]}}");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::ElementsAre("migrated", "old"));
}

TEST_F(MigratedVolume, TakesItsZonesFromItsLabelIfItHasNoAffinity) {
  constexpr const char* kZone = "topology.kubernetes.io/zone: a";
  Add("right", fmt::format("{}, topology.ebs.csi.aws.com/zone: a", kZone), true);
  Add("unlabelled", kZone, true);
  Add("unlabelled-old", kZone, false);
  BindData(world, "awsElasticBlockStore: {volumeID: v}", "topology.kubernetes.io/zone: a__c");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::ElementsAre("right", "unlabelled-old"));
}

TEST(NodeVolumeLimits, BothSpellingsOfAnEbsVolumeCountOnce) {
  World world;
  world.Node("a", "cpu: 4");
  world.Apply(
      "kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: ebs.csi.aws.com, allocatable: "
      "{count: 1}}]}");
  world.Replica("web", "a", "cpu: 1",
                "spec: {volumes: [{name: d, awsElasticBlockStore: {volumeID: vol-1}}]}");
  BindData(world, "awsElasticBlockStore: {volumeID: 'aws://a/vol-2'}");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::IsEmpty());
  BindData(world, "awsElasticBlockStore: {volumeID: 'aws://a/vol-1'}");
  EXPECT_THAT(NodesThatFit(world, kMountsData), testing::SizeIs(1));
}

}  // namespace
}  // namespace stowage::test
