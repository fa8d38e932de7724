// What a pool's class and requirements make of a new node.
#include "fixture.h"
#include "input/prices/node_types.h"
#include "pricing/market.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

constexpr std::int64_t kMi = 1 << 20;

class NodeClasses : public Planner {
 protected:
  NodeClasses()
      : Planner({.node_types = Must(input::ParseNodeTypes(
                     "type,vcpu,memory_gib,price,example.com/instance-rack\n"
                     "m5.large,2,8,0.1,\nm6i.large,2,8,0.11,7\nm5d.large,2,8,0.12,\nm7g.large,2,8,"
                     "0.08,\n"
                     "m7i.xlarge,4,16,0.2,\nm5.4xlarge,16,64,0.8,\nd3.8xlarge,32,256,4,\n"
                     "inf2.24xlarge,96,384,6,\nStandard_D4s_v5,4,16,1,\nStandard_D4_v5,4,16,1,\n"
                     "Standard_B1s,1,1,1,\nn2-standard-4,4,16,1,\nn4-standard-4,4,16,1,"))}) {}

  void Class(std::string_view spec, std::string_view status = "") {
    world.Apply(
        Yaml(fmt::format("apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: "
                         "{{name: c}}, spec: {{{}}}, status: {{{}}}",
                         spec, status)));
  }

  void Live(const std::string& type) {
    world.cluster.SetNode(std::make_shared<engine::Node>(
        engine::Node{.name = "live",
                     .labels = {{"node.kubernetes.io/instance-type", type},
                                {"topology.kubernetes.io/zone", "a"},
                                {"karpenter.sh/nodepool", "p"}},
                     .allocatable = world.cluster.prices().node_types.at(type).allocatable}));
  }

  const pricing::Market& Survey(std::string_view requirements) {
    world.Apply(Yaml(fmt::format(
        "apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: p}}, spec: {{template: "
        "{{spec: {{nodeClassRef: {{kind: {}, name: c}}, requirements: [{}]}}}}}}",
        kind, requirements)));
    return market = pricing::SurveyMarket(world.cluster, policy);
  }

  static std::string Only(std::string_view types, std::string_view more = "") {
    return fmt::format("{{key: node.kubernetes.io/instance-type, operator: In, values: [{}], {}}}",
                       types, more);
  }

  const engine::Node& New(std::string_view type) {
    return *Survey(Only(type)).offerings.at(0).node;
  }

  std::set<std::string> Offered(std::string_view requirements,
                                std::string_view label = engine::kInstanceTypeLabel) {
    std::set<std::string> values;
    for (const pricing::Offering& offering : Survey(requirements).offerings)
      values.emplace(offering.node->labels.Get(label).value_or(""));
    return values;
  }

  std::string kind = "EC2NodeClass";
  pricing::Market market;
};

TEST_F(NodeClasses, TheKubeletsSettingsSizeANode) {
  const auto room = [&](const char* type, const char* kubelet) {
    Class(fmt::format("kubelet: {{{}}}", kubelet));
    const engine::Resources& allocatable = New(type).allocatable;
    return std::tuple(allocatable.Get("cpu"), allocatable.Get("memory") / kMi,
                      allocatable.Get("pods"));
  };
  EXPECT_EQ(room("m5.large", ""), std::tuple(1930, 6903, 29));
  EXPECT_EQ(room("m5.large", "maxPods: 20"), std::tuple(1930, 6903, 20));
  EXPECT_EQ(room("m5.large", "podsPerCore: 5"), std::tuple(1930, 6903, 10));
  EXPECT_EQ(room("m5.large", "maxPods: 110"), std::tuple(1930, 6903 - 81 * 11, 29))
      << "no node shows that there are addresses for more";
  EXPECT_EQ(room("m5.large", "systemReserved: {cpu: 100m, memory: 1Gi}"),
            std::tuple(1830, 5879, 29));
  EXPECT_EQ(room("m5.large", "kubeReserved: {cpu: 200m, memory: 1Gi}"), std::tuple(1800, 6453, 29));
  EXPECT_EQ(room("m5.large", "evictionHard: {memory.available: 600Mi}"),
            std::tuple(1930, 6403, 29));
  EXPECT_EQ(room("m5.large", "evictionHard: {memory.available: 5%}"), std::tuple(1930, 6593, 29));
  EXPECT_EQ(room("m5.large", "maxPods: 'vcpus * 8', kubeReserved: {cpu: 'vcpus * 9'}"),
            std::tuple(1930, 6903, 29));
}

TEST_F(NodeClasses, TheirVolumesGiveTheDiskAndTakeAttachments) {
  const auto gib = [&](const char* type) {
    return New(type).allocatable.Get("ephemeral-storage") >> 30;
  };
  Class(
      "amiSelectorTerms: [{alias: bottlerocket@latest}], blockDeviceMappings: [{deviceName: "
      "/dev/xvdb, ebs: {volumeSize: 100Gi}}, {deviceName: /dev/xvda, ebs: {volumeSize: 4Gi}}]");
  Live("m5.4xlarge");
  EXPECT_EQ(gib("m5.large"), 17) << "the live node has less";
  EXPECT_EQ(New("m5.large").capacity.Get("attachable-volumes-ebs.csi.aws.com"), 24);
  world.cluster.EraseNode("live");
  EXPECT_EQ(gib("m5.large"), 89);
  Class("instanceStorePolicy: RAID0");
  EXPECT_EQ(gib("m5.large"), 17);
  EXPECT_EQ(gib("m5d.large"), 59);
}

TEST_F(NodeClasses, NothingIsBoughtWithoutASubnetAnImageOrAReadyClass) {
  Class("",
        "subnets: [{zone: b, zoneID: id-b}, {zone: c, zoneID: id-c}], amis: [{requirements: "
        "[{key: kubernetes.io/arch, operator: In, values: [amd64]}]}]");
  const std::string two = Only("m5.large, m7g.large");
  EXPECT_THAT(Offered(two), ElementsAre("m5.large"));
  EXPECT_THAT(Offered(two, engine::kZoneLabel), ElementsAre("b", "c"));
  EXPECT_THAT(Offered("{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}",
                      engine::kZoneLabel),
              ElementsAre("b"));
  EXPECT_THAT(
      Offered("{key: topology.k8s.aws/zone-id, operator: In, values: [id-c]}", engine::kZoneLabel),
      ElementsAre("c"));
  Class("", "conditions: [{type: Ready, status: 'False'}]");
  EXPECT_THAT(Offered(two), IsEmpty());
}

TEST_F(NodeClasses, AzuresSetsThePodsAndLeavesOutTheSmallest) {
  kind = "AKSNodeClass";
  world.Apply(
      "apiVersion: karpenter.azure.com/v1beta1, kind: AKSNodeClass, metadata: {name: c}, spec: "
      "{maxPods: 30}");
  EXPECT_THAT(Offered(Only("Standard_B1s")), IsEmpty());
  EXPECT_EQ(New("Standard_D4s_v5").allocatable.Get("pods"), 30);
}

TEST_F(NodeClasses, ATypeAttachesWhatItsDriverAllowsOfTheDisksThatThePoolUses) {
  const auto limit = [&](const char* live, const char* type, const std::string& driver) {
    Live(live);
    const engine::Resources& capacity = New(type).capacity;
    return capacity.Has("attachable-volumes-" + driver)
               ? capacity.Get("attachable-volumes-" + driver)
               : -1;
  };
  EXPECT_EQ(limit("m5.large", "m7i.xlarge", "ebs.csi.aws.com"), 31);
  EXPECT_EQ(limit("m5.large", "m7g.large", "ebs.csi.aws.com"), 25);
  EXPECT_EQ(limit("m5.large", "d3.8xlarge", "ebs.csi.aws.com"), 1);
  EXPECT_EQ(limit("Standard_D4_v5", "Standard_D4s_v5", "disk.csi.azure.com"), 8);
  EXPECT_EQ(limit("Standard_D4s_v5", "Standard_D4_v5", "disk.csi.azure.com"), 0);
  EXPECT_EQ(limit("n2-standard-4", "n4-standard-4", "pd.csi.storage.gke.io"), 0);
  EXPECT_EQ(limit("n4-standard-4", "n2-standard-4", "pd.csi.storage.gke.io"), 0);
}

TEST_F(NodeClasses, ANewNodeHasOnlyTheLabelsOfItsOwnProvider) {
  const auto families = [&] {
    const Labels& labels = New("m6i.large").labels;
    return fmt::format("{},{}", labels["karpenter.k8s.aws/instance-family"],
                       labels["eks.amazonaws.com/instance-family"]);
  };
  EXPECT_EQ(families(), "m6i,");
  kind = "NodeClass";
  EXPECT_EQ(families(), ",m6i");
}

TEST_F(NodeClasses, ARequirementOnEachProvidersLabelsCanBeMet) {
  for (const auto& [requirement, type] : std::vector<std::pair<std::string, std::string>>{
           {"karpenter.k8s.aws/instance-network-bandwidth, operator: Gt, values: ['3000']",
            "m5.4xlarge"},
           {"eks.amazonaws.com/instance-ebs-bandwidth, operator: Gt, values: ['8000']",
            "m6i.large"},
           {"karpenter.k8s.aws/instance-accelerator-count, operator: In, values: ['6']",
            "inf2.24xlarge"},
           {"karpenter.azure.com/sku-series, operator: In, values: [Ds_v5]", "Standard_D4s_v5"},
           {"karpenter.k8s.gcp/instance-family, operator: In, values: [n4]", "n4-standard-4"},
           {"example.com/instance-rack, operator: Exists", "m6i.large"}}) {
    const std::set<std::string> types = Offered("{key: " + requirement + "}");
    EXPECT_THAT(types, Contains(type)) << requirement;
    EXPECT_THAT(types, Not(Contains("m5.large"))) << requirement;
  }
  EXPECT_EQ(New("inf2.24xlarge").allocatable.Get("aws.amazon.com/neuroncore"), 12);
}

TEST_F(NodeClasses, AnOfferingHasAsManyAlternativesAsMinValuesAsks) {
  const std::string three = "m5.large, m6i.large, m5.4xlarge";
  const auto alternatives = [&](const std::string& requirements) {
    EXPECT_THAT(Offered(requirements), ElementsAre("m5.large"));
    return market.offerings.at(0).alternatives;
  };
  EXPECT_THAT(Survey(Only(three)).offerings.at(0).alternatives, IsEmpty());
  EXPECT_THAT(alternatives(Only(three, "minValues: 3")), ElementsAre("m6i.large", "m5.4xlarge"));
  EXPECT_THAT(
      alternatives(Only(three) +
                   ", {key: karpenter.k8s.aws/instance-size, operator: Exists, minValues: 2}"),
      ElementsAre("m5.4xlarge"));
  EXPECT_THAT(Survey(Only(three, "minValues: 4")).offerings, IsEmpty());
  EXPECT_THAT(market.notes, ElementsAre(HasSubstr("minValues")));
}

TEST_F(NodeClasses, AnOverlayPricesAnOfferingAndGivesItDevices) {
  world.Apply(
      "apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: o}, spec: "
      "{priceAdjustment: -50%, "
      "capacity: {example.com/fuse: 3}, requirements: [{key: karpenter.k8s.aws/instance-family, "
      "operator: In, values: [m6i]}]}");
  EXPECT_THAT(Offered(Only("m5.large, m6i.large")), ElementsAre("m6i.large"));
  EXPECT_DOUBLE_EQ(market.offerings.at(0).price, 0.055);
  EXPECT_EQ(market.offerings.at(0).node->allocatable.Get("example.com/fuse"), 3);
}

TEST(Offerings, HaveTheFeeAndStayIfACommitmentCoversThem) {
  const engine::Cluster cluster({.node_types = Must(input::ParseNodeTypes(
                                     "type,vcpu,memory_gib,price\na,2,8,1\nb,2,8,2\nc,2,8,3")),
                                 .commitments = {{5, {"c"}}},
                                 .node_fee = 0.5});
  std::set<double> prices;
  for (const pricing::Offering& offering : pricing::SurveyMarket(cluster, {}).offerings)
    prices.insert(offering.price);
  EXPECT_THAT(prices, ElementsAre(1.5, 3.5));
}

TEST_F(NodeClasses, APoolThatCannotBuyForItsCapacityTypeSaysSo) {
  for (const char* type : {"spot", "reserved"}) {
    EXPECT_THAT(
        Survey(fmt::format("{{key: karpenter.sh/capacity-type, operator: In, values: [{}]}}", type))
            .notes,
        ElementsAre(HasSubstr(type)));
  }
}

}  // namespace
}  // namespace stowage::test
