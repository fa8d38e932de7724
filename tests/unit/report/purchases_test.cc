#include <gmock/gmock.h>

#include "api/json.h"
#include "report/report.h"
#include "support/results.h"

namespace stowage::report {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

/// The node "old" goes. One of its pods moves to a purchase, and the other takes the room that a
/// third leaves on "kept".
class PlanWithPurchase : public ::testing::Test {
 protected:
  PlanWithPurchase() {
    const auto node = [](const char* name, const char* type) {
      return std::make_shared<engine::Node>(
          engine::Node{.name = name,
                       .labels = {{"node.kubernetes.io/instance-type", type},
                                  {"topology.kubernetes.io/zone", "zone-a"},
                                  {"eks.amazonaws.com/nodegroup", "general"}}});
    };
    const auto move = [&](const char* name, const char* from, const char* to) {
      const auto pod =
          std::make_shared<engine::Pod>(engine::Pod{.name = name,
                                                    .traits = std::make_shared<engine::PodTraits>(),
                                                    .shape = std::make_shared<engine::PodShape>(),
                                                    .node_name = from});
      cluster_.SetPod(pod);
      return planner::Move{pod, nullptr, to, "old"};
    };
    const engine::NodePtr old = node("old", "m5.xlarge");
    const engine::NodePtr kept = node("kept", "m5.large");
    cluster_.SetNode(old);
    cluster_.SetNode(kept);
    plan_ = {{.kept = {{kept, 1, {&planner::kDestination, "receives pods"}}},
              .notes = {"NodePool general is at its limit."},
              .nodes = 2,
              .nodes_after = 2,
              .hourly_cost = 3,
              .hourly_cost_after = 1.5}};
    plan_.drains = {
        {old,
         2,
         {move("c", "kept", "new-1"), move("a", "old", "new-1"), move("b", "old", "kept")},
         {{.node = node("new-1", "c5.large"),
           .pool = "general",
           .hourly_cost = 0.5,
           .invoiced = 0.5}}}};
  }

  std::string As(Format format) const { return Render(cluster_, plan_, {format}); }

  engine::Cluster cluster_;
  advice::Plan plan_;
};

TEST_F(PlanWithPurchase, AsData) {
  const boost::json::value data = test::Must(api::ParseJson(As(Format::kJson)));
  EXPECT_EQ(data.at("purchases"), test::Must(api::ParseJson(R"([{
      "node": "new-1", "instanceType": "c5.large", "zone": "zone-a", "capacityType": "on-demand",
      "nodePool": "general", "hourlyCost": 0.5, "before": "old", "alternatives": [], "advice": true}])")));
  EXPECT_EQ(data.at_pointer("/drains/0/moves/0/to"), "new-1");
  EXPECT_EQ(data.at_pointer("/rearrangements/0/from"), "kept");
  EXPECT_EQ(data.at_pointer("/notes/0"), "NodePool general is at its limit.");
}

TEST_F(PlanWithPurchase, APurchaseThatACommitmentCoversAlsoShowsWhatItAddsToTheInvoice) {
  EXPECT_THAT(As(Format::kTable), Not(HasSubstr("INVOICED")));
  plan_.drains[0].purchases[0].invoiced = 0.1;
  EXPECT_EQ(
      test::Must(api::ParseJson(As(Format::kJson))).at_pointer("/purchases/0/hourlyCostInvoiced"),
      0.1);
  EXPECT_THAT(As(Format::kTable), ContainsRegex("INVOICED +AS\n[^\n]+ .365 +.73 +new-1"));
}

TEST_F(PlanWithPurchase, AsATableWithAdviceOnlyWhereThereIsNoNodePool) {
  EXPECT_THAT(As(Format::kTable),
              AllOf(HasSubstr("1 of 2 nodes can go if 1 is bought, which saves $1,095 a month."),
                    ContainsRegex("c5.large +zone-a +on-demand +general +1 +.365 +new-1"),
                    ContainsRegex("general +1 c5.large +1 m5.xlarge"),
                    ContainsRegex("default/c +kept +new-1 +old")));
  cluster_.Set(engine::NodePool{.id = {"", "general"}});
  EXPECT_THAT(As(Format::kTable), Not(HasSubstr("Advice")));
}

TEST_F(PlanWithPurchase, IsNoAdviceIfThePolicyGrowsTheGroup) {
  EXPECT_THAT(Render(cluster_, plan_, {.format = Format::kJson, .grows_groups = true}),
              HasSubstr(R"("advice": false)"));
  EXPECT_THAT(Render(cluster_, plan_, {.grows_groups = true}), Not(HasSubstr("Advice")));
}

TEST_F(PlanWithPurchase, AsAPageOnWhichPodsArriveAtTheBoughtNode) {
  const std::string page = As(Format::kHtml);
  const std::size_t start = page.find(R"({"command")");
  const boost::json::value data =
      test::Must(api::ParseJson(page.substr(start, page.find("</script>", start) - start)));
  const auto row = data.at_pointer("/pods/0/3").to_number<std::size_t>();
  const boost::json::value& bought = data.at("nodes").at(row);
  EXPECT_EQ(bought.at("name"), "new-1");
  EXPECT_EQ(bought.at("bought"), true);
  EXPECT_EQ(bought.at("price"), "$365");
  EXPECT_THAT(page, HasSubstr("1 pod leaves to make room"));
}

TEST_F(PlanWithPurchase, CountsOnlyADrainedNodesOwnPods) {
  plan_.drains[0].moves[1].to = "kept";
  EXPECT_THAT(As(Format::kTable), ContainsRegex("old +m5.xlarge +on-demand +.1,460 +2 +kept\n"));
  EXPECT_THAT(As(Format::kHtml), HasSubstr("\"2 pods move to kept\""));
}

TEST_F(PlanWithPurchase, ListsRepairs) {
  std::vector<planner::Move>& moves = plan_.drains[0].moves;
  plan_.repairs = {{moves[0].pod, nullptr, "old", "", moves::Method::kSurge}};
  plan_.repairs[0].reason = "TopologySpread";
  moves.erase(moves.begin());
  EXPECT_EQ(test::Must(api::ParseJson(As(Format::kJson))).at("repairs"),
            test::Must(api::ParseJson(R"([{
      "pod": "default/c", "from": "kept", "to": "old", "method": "Surge", "steered": true,
      "reason": "TopologySpread"}])")));
  EXPECT_THAT(As(Format::kTable),
              AllOf(HasSubstr("Repairs move 1 pod."),
                    ContainsRegex("default/c +kept +old +Surge +TopologySpread")));
  EXPECT_THAT(As(Format::kHtml), HasSubstr("receives pods; 1 pod leaves\""));
}

TEST_F(PlanWithPurchase, EachOptionSaysWhatItGivesUp) {
  plan_.kept.push_back({plan_.drains[0].node, 2, {&planner::kSpared, "is left alone"}});
  plan_.options = {{.name = "bold", .drains = std::exchange(plan_.drains, {})},
                   {.name = "idle"},
                   {.name = "vast", .estimated = true}};
  const boost::json::value data = test::Must(api::ParseJson(As(Format::kJson)));
  EXPECT_EQ(data.at("tradeOffs"), boost::json::array());
  EXPECT_EQ(data.at_pointer("/options/0/tradeOffs/0/kind"), "Outage");
  EXPECT_EQ(data.at_pointer("/options/0/tradeOffs/0/workloads/2"), "Pod default/c");
  EXPECT_FALSE(data.at_pointer("/options/2").as_object().contains("tradeOffs"));
  EXPECT_THAT(As(Format::kTable),
              AllOf(ContainsRegex("bold [^\n]+ Outage .3.\n"), ContainsRegex("idle [^\n]+ none\n"),
                    ContainsRegex("vast [^\n]+ not audited\n")));
}

TEST_F(PlanWithPurchase, TradeOffsAndDoubtsFollowTheSaving) {
  const std::string table = Render(cluster_, plan_, {.doubts = {"It may not be real."}});
  std::size_t at = 0;
  for (const char* part :
       {"Saving", "Trade-offs", "It may not be real.", "Outage: 3 workloads would be down",
        "Pod default/a (evicted from old)", "Buy", "Drain"}) {
    at = table.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " in " << table;
  }
}

}  // namespace
}  // namespace stowage::report
