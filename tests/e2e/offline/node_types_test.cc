#include <gmock/gmock.h>

#include "program.h"

namespace stowage::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kThreeReplicas = R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {schedulerName: stowage, containers: [{name: a, image: a, resources: {requests: {cpu: 1}}}]}
)";

TEST(NodeTypes, SimulateBuysForManifestsThatHaveNoNodes) {
  const TempDir folder;
  const Arguments command = {
      "simulate",
      "--fail-on-unplaced",
      "-f",
      folder.Write("web.yaml", kThreeReplicas),
      "--node-types",
      folder.Write("types.csv",
                   "type,vcpu,memory_gib,price\nm5.large,2,8,0.1\nm5.xlarge,4,16,0.2")};
  const boost::json::value result = StowageJson(command);
  EXPECT_THAT(Each(result.at("purchases"), "instanceType"), ElementsAre("m5.xlarge"));
  EXPECT_THAT(Each(result.at("placements"), "node"), ElementsAre("new-1", "new-1", "new-1"));
  EXPECT_EQ(result.at_pointer("/summary/hourlyCost"), 0.2);
  const Outcome table = Stowage(command);
  EXPECT_THAT(table.out, HasSubstr("That takes 1 new node, for $146 a month."));
  EXPECT_EQ(table.err, "");
}

TEST(NodeTypes, APlansPurchasesAreInItsSums) {
  const TempDir folder;
  const Arguments command = {
      "plan",
      "-f",
      Demo("cluster"),
      "--preset=Recommended",
      "--prices",
      Demo("prices.yaml"),
      "--node-types",
      folder.Write("types.csv", "type,vcpu,memory_gib,price\nm9.2xlarge,8,32,0.1")};
  const boost::json::value plan = StowageJson(command);
  const auto sum = [&](const char* list) {
    double hourly = 0;
    for (const boost::json::value& item : plan.at(list).as_array())
      hourly += item.at("hourlyCost").to_number<double>();
    return hourly;
  };
  EXPECT_GT(sum("purchases"), 0);
  EXPECT_NEAR(
      plan.at_pointer("/summary/hourlyCostAfter").to_number<double>(),
      plan.at_pointer("/summary/hourlyCost").to_number<double>() - sum("drains") + sum("purchases"),
      1e-6);
  EXPECT_THAT(Stowage(command).out,
              AllOf(HasSubstr("bought, which saves"), HasSubstr("Advice by node group")));
}

TEST(NodeTypes, AFileThatIsNoneIsNamed) {
  const Outcome outcome =
      Stowage({"plan", "-f", Demo("cluster"), "--node-types", Demo("prices.yaml")});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("prices.yaml: line 1: no node types"));
}

}  // namespace
}  // namespace stowage::test
