#include <fmt/format.h>
#include <gmock/gmock.h>

#include "world/world.h"

namespace stowage::test {
namespace {

class DatasetLocality : public testing::Test {
 protected:
  void AddNode(const std::string& name, const std::string& labels) {
    world_.Node(name, "cpu: 1",
                fmt::format("metadata: {{labels: {{topology.kubernetes.io/zone: {}, {}}}}}",
                            name[0], labels));
  }

  void AddClaim(const std::string& name, const std::string& labels) {
    world_.Apply(
        Yaml(fmt::format("apiVersion: v1, kind: PersistentVolume, metadata: {{name: {}}}", name)));
    world_.Apply(
        Yaml(fmt::format("apiVersion: v1, kind: PersistentVolumeClaim, spec: {{volumeName: {0}}}, "
                         "status: {{phase: Bound}}, metadata: {{name: {0}, "
                         "namespace: default, labels: {{{1}}}, annotations: "
                         "{{pv.kubernetes.io/bind-completed: 'yes'}}}}",
                         name, labels)));
  }

  /// Each pod fills a node.
  std::string Schedule(const std::vector<std::string>& claims, const std::string& labels = {}) {
    std::string volumes;
    for (const std::string& claim : claims)
      volumes += fmt::format("{{name: {0}, persistentVolumeClaim: {{claimName: {0}}}}},", claim);
    return world_.Schedule(
        fmt::format("pod-{}", ++pods_), "cpu: 1",
        fmt::format("metadata: {{labels: {{{}}}}}, spec: {{volumes: [{}]}}", labels, volumes));
  }

  World world_{
      ProfileOf("apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
                "profiles: [{plugins: {multiPoint: {enabled: [{name: DatasetLocality}]}}}]")};
  int pods_ = 0;
};

TEST_F(DatasetLocality, PrefersTheNodeThenTheZoneThenTheRegion) {
  AddNode("a1", "topology.kubernetes.io/region: far");
  AddNode("b1", "topology.kubernetes.io/region: near");
  AddNode("c1", "topology.kubernetes.io/region: near");
  // For a long name, Fluid's key holds a UID.
  AddNode("c2", "topology.kubernetes.io/region: near, fluid.io/s-0b5c-77: 'true'");
  AddClaim("web", "fluid.io/s-0b5c-77: 'true'");
  for (const char* node : {"c2", "c1", "b1", "a1"}) EXPECT_EQ(Schedule({"web"}), node);
}

TEST_F(DatasetLocality, FollowsAClaimThatAnotherDatasetManages) {
  AddNode("a1", "");
  AddNode("b1", "fluid.io/s-default-web: 'true'");
  AddClaim("web", "fluid.io/s-default-web: 'true'");
  AddClaim("part", "fluid.io/managed-by: web");
  EXPECT_EQ(Schedule({"part"}), "b1");
}

TEST_F(DatasetLocality, NeedsEveryDatasetThatIsRequired) {
  AddNode("a1", "fluid.io/s-default-one: 'true'");
  AddNode("a2", "fluid.io/s-default-two: 'true'");
  AddNode("a3", "fluid.io/s-default-one: 'true', fluid.io/s-default-two: 'true'");
  AddClaim("one", "fluid.io/s-default-one: 'true'");
  AddClaim("two", "fluid.io/s-default-two: 'true'");
  const std::string both =
      "fluid.io/dataset.one.sched: required, fluid.io/dataset.two.sched: required";
  EXPECT_EQ(Schedule({"one", "two"}, both), "a3");
  EXPECT_THAT(Schedule({"one", "two"}, both),
              testing::HasSubstr("didn't hold the cache of dataset"));
}

}  // namespace
}  // namespace stowage::test
