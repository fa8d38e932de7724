// The questions that a plan answers beside which nodes can go, asked of the demo as the docs do.

#include <gmock/gmock.h>

#include "program.h"

namespace stowage::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Arguments PlanOfDemo(const Arguments& flags) {
  return Arguments{"plan", "-f", Demo("cluster")} + flags;
}

double NumberIn(const boost::json::value& plan, std::string_view pointer) {
  return plan.at_pointer(pointer).to_number<double>();
}

TEST(PlanQuestions, WhatCanBeSavedWithoutAnOutageComesFirst) {
  const boost::json::value basic = StowageJson(PlanOfDemo({}));
  const boost::json::value recommended = StowageJson(PlanOfDemo({"--preset", "recommended"}));
  EXPECT_EQ(NumberIn(basic, "/options/0/hourlyCostAfter"),
            NumberIn(recommended, "/summary/hourlyCostAfter"));
  EXPECT_LT(NumberIn(recommended, "/summary/nodesAfter"), NumberIn(basic, "/summary/nodesAfter"));
  const std::string table = Stowage(PlanOfDemo({})).out;
  EXPECT_THAT(table.substr(0, table.find('\n')), HasSubstr("set `preset: Recommended`"));

  std::vector<std::string> moved;
  for (const boost::json::value& drain : recommended.at("drains").as_array())
    moved = moved + Each(drain.at("moves"), "pod");
  EXPECT_THAT(moved, AllOf(Contains(HasSubstr("dashboards")), Contains(HasSubstr("coredns")),
                           Not(Contains(HasSubstr("wiki")))));
}

TEST(PlanQuestions, DoWeSurviveTheLossOfAZone) {
  const boost::json::value tight = StowageJson(PlanOfDemo({"--preset", "Recommended"}));
  const boost::json::value safe = StowageJson(PlanOfDemo({"--policy", Demo("policy.yaml")}));
  const double today = NumberIn(tight, "/zoneLoss/before/unplacedPods");
  EXPECT_GT(NumberIn(tight, "/zoneLoss/after/unplacedPods"), today);
  EXPECT_LE(NumberIn(safe, "/zoneLoss/after/unplacedPods"), today);
  EXPECT_GT(NumberIn(safe, "/summary/hourlyCostAfter"),
            NumberIn(tight, "/summary/hourlyCostAfter"));
  EXPECT_THAT(Stowage(PlanOfDemo({"--preset", "Recommended"})).out, HasSubstr("`survive: Zone`"));
}

TEST(PlanQuestions, NamespacesOrWorkloadsAndWhatIsIdleAddUpToTheBill) {
  const boost::json::value plan = StowageJson(PlanOfDemo({}));
  for (const char* grouping : {"namespaces", "workloads"}) {
    double total = NumberIn(plan, "/costs/idleHourlyCost");
    for (const boost::json::value& share : plan.at("costs").at(grouping).as_array())
      total += NumberIn(share, "/hourlyCost");
    EXPECT_NEAR(total, NumberIn(plan, "/summary/hourlyCost"), 1e-4) << grouping;
  }
  EXPECT_THAT(Each(plan.at("costs").at("namespaces"), "name"),
              ElementsAre("data", "shop", "ops", "kube-system"));
}

TEST(PlanQuestions, WhichRequestsAreFarAboveUse) {
  const boost::json::value plain = StowageJson(PlanOfDemo({}));
  const boost::json::value plan = StowageJson(PlanOfDemo({"--usage", Demo("usage.yaml")}));
  EXPECT_THAT(Each(plan.at("oversized"), "workload"),
              ElementsAre("Deployment shop/web", "Deployment shop/api"));
  EXPECT_EQ(NumberIn(plan, "/oversized/1/used/milliCpu"), 450) << "the sidecar keeps its 100m";
  const boost::json::value& cut = plan.at("options").as_array().back();
  EXPECT_EQ(cut.at("cutsRequests"), true);
  EXPECT_LT(NumberIn(cut, "/hourlyCostAfter"), NumberIn(plan, "/options/0/hourlyCostAfter"));
  EXPECT_EQ(plan.at("drains"), plain.at("drains"));
  EXPECT_EQ(plan.at("costs"), plain.at("costs"));

  const Outcome mistaken = Stowage(PlanOfDemo({"--usage", "prometheus"}));
  EXPECT_EQ(mistaken.code, 2);
  EXPECT_THAT(mistaken.err, HasSubstr("give a file, vpa or metrics"));
}

}  // namespace
}  // namespace stowage::test
