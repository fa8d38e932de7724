#include "pricing/market.h"

#include "fixture.h"
#include "input/prices/node_types.h"
#include "support/results.h"

namespace stowage::test {
namespace {

class NewNodes : public Planner {
 protected:
  explicit NewNodes(std::string_view types =
                        "type,vcpu,memory_gib,price\nm5.large,2,8,0.1\nm5d.large,2,8,0.11\n"
                        "m5.2xlarge,8,32,0.4\nm5d.2xlarge,8,32,0.45\ng4dn.xlarge,4,16,0.05")
      : Planner({.node_types = Must(input::ParseNodeTypes(types))}) {}

  /// A live node of the pool, in the zone "a", with `differences` from its type's estimate.
  void Live(const std::string& type, const engine::Resources& differences = {}) {
    engine::Node node = {.name = "live",
                         .labels = {{"node.kubernetes.io/instance-type", type},
                                    {"topology.kubernetes.io/zone", "a"},
                                    {"karpenter.sh/nodepool", "general"},
                                    {"provider", "added"}},
                         .allocatable = Estimate(type)};
    for (const auto& [name, amount] : differences) node.allocatable.Set(name, amount);
    world.cluster.SetNode(std::make_shared<engine::Node>(std::move(node)));
  }

  engine::Resources Estimate(const std::string& type) const {
    return world.cluster.prices().node_types.at(type).allocatable;
  }

  std::vector<pricing::Offering> Offered(std::string_view requirements) {
    world.Apply(Yaml(
        fmt::format("apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: general}}, "
                    "spec: {{template: {{spec: {{requirements: [{}]}}}}}}",
                    requirements)));
    return pricing::SurveyMarket(world.cluster, policy).offerings;
  }

  std::vector<std::string> TypesOffered(std::string_view requirements) {
    std::vector<std::string> types;
    for (const pricing::Offering& offering : Offered(requirements))
      types.push_back(pricing::OfferingName::Of(*offering.node).instance_type);
    return types;
  }

  engine::Node New(const std::string& type) {
    return *Offered("{key: node.kubernetes.io/instance-type, operator: In, values: [" + type + "]}")
                .at(0)
                .node;
  }
};

TEST_F(NewNodes, HoldAsManyPodsAsThePoolsNetworkAllows) {
  for (const auto& [live, expected] : {std::pair(58, 29), {44, 20}, {110, 110}, {25, 25}}) {
    Live("m5.2xlarge", {{"pods", live}});
    EXPECT_EQ(New("m5.large").allocatable.Get("pods"), expected) << live;
  }
}

TEST_F(NewNodes, AreOfferedDearerForALocalDiskOnlyIfSomeNodeHasOne) {
  const std::string_view two =
      "{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m5d.large]}";
  Live("m5.2xlarge", {{"ephemeral-storage", 90'000'000'000}});
  EXPECT_THAT(TypesOffered(two), testing::ElementsAre("m5.large"));
  Live("m5d.2xlarge", {{"ephemeral-storage", 90'000'000'000}});
  EXPECT_THAT(TypesOffered(two), testing::ElementsAre("m5.large", "m5d.large"));
}

struct NewerNodes : NewNodes {
  NewerNodes()
      : NewNodes(
            "type,vcpu,memory_gib,max_pods,price\nm5.2xlarge,8,32,58,0.4\n"
            "c8i.large,2,4,59,0.09\nc9g.medium,1,2,40,0.04") {}
};

TEST_F(NewerNodes, LoseTheAddressesOfOneOfTheirOwnInterfacesToCustomNetworking) {
  Live("m5.2xlarge", {{"pods", 44}});
  EXPECT_EQ(New("c8i.large").allocatable.Get("pods"), 40) << "three interfaces of 20 addresses";
  EXPECT_EQ(New("c9g.medium").allocatable.Get("pods"), 21) << "two of 20";
}

TEST_F(NewNodes, ReserveWhatThePoolsNodesDo) {
  Live("m5.2xlarge", {{"memory", Estimate("m5.2xlarge").Get("memory") - (1 << 30)}});
  EXPECT_EQ(New("m5.large").allocatable.Get("memory"),
            Estimate("m5.large").Get("memory") - (1 << 30));
}

TEST_F(NewNodes, HaveTheRootDiskButNotAnotherTypesInstanceStore) {
  Live("m5.2xlarge", {{"ephemeral-storage", 90'000'000'000}});
  EXPECT_EQ(New("m5.large").allocatable.Get("ephemeral-storage"), 90'000'000'000);
  Live("m5d.2xlarge", {{"ephemeral-storage", 270'000'000'000}});
  EXPECT_EQ(New("m5.large").allocatable.Get("ephemeral-storage"), std::int64_t{17} << 30);
  EXPECT_EQ(New("m5d.large").allocatable.Get("ephemeral-storage"), 63'750'000'000);
}

TEST_F(NewNodes, HaveTheirOwnTypesInterfacesAndAttachments) {
  Live("m5.2xlarge", {{"vpc.amazonaws.com/pod-eni", 38}});
  EXPECT_EQ(New("m5.large").allocatable.Get("vpc.amazonaws.com/pod-eni"), 8);
  EXPECT_EQ(New("m5.large").capacity.Get("attachable-volumes-ebs.csi.aws.com"), 25);
}

TEST_F(NewNodes, RunDaemonSetsThatSelectALabelOfTheProvider) {
  Live("m5.2xlarge");
  world.Apply(
      "kind: DaemonSet, apiVersion: apps/v1, metadata: {name: agent}, spec: {template: {spec: "
      "{nodeSelector: {provider: added}, containers: [{name: a, resources: {requests: {cpu: "
      "1}}}]}}}");
  EXPECT_EQ(New("m5.large").allocatable.Get("cpu"), 930);
  EXPECT_FALSE(New("m5.large").labels.Get("provider"));
}

TEST_F(NewNodes, AreOnlyInZonesThatHaveANode) {
  Live("m5.2xlarge");
  const auto offerings =
      Offered("{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}");
  ASSERT_FALSE(offerings.empty());
  for (const pricing::Offering& offering : offerings)
    EXPECT_EQ(offering.node->labels.Get(engine::kZoneLabel), "a");
}

TEST_F(NewNodes, MeetRequirementsOnTheProvidersLabelsAndHaveNoGpuUnasked) {
  Live("m5.2xlarge");
  EXPECT_THAT(
      TypesOffered("{key: karpenter.k8s.aws/instance-hypervisor, operator: In, values: [nitro]},"
                   "{key: karpenter.k8s.aws/instance-local-nvme, operator: Gt, values: ['100']}"),
      ElementsAre("m5d.2xlarge"));
  EXPECT_THAT(
      TypesOffered("{key: karpenter.k8s.aws/instance-gpu-name, operator: NotIn, values: [t4]}"),
      ::testing::Contains("m5.large"));
}

}  // namespace
}  // namespace stowage::test
