#include <stdexcept>

#include <gmock/gmock.h>

#include "support/results.h"
#include "world/world.h"

namespace stowage::test {
namespace {

using plugins::Point;

/// Takes part in every pure phase, as the pod's labels tell it to.
class Obliging final : public PreFilterPlugin,
                       public FilterPlugin,
                       public ScorePlugin,
                       public ReservePlugin {
 public:
  explicit Obliging(std::vector<std::string>& calls) : calls_(calls) {}

  Needs needs() const override { return {.whole_node = true}; }

  Verdict PreFilter(CycleState& state, PodView pod) override {
    state.Get<std::string>() = pod.labels().Get("do").value_or("");
    if (state.Get<std::string>() == "refuse") return Verdict::Unresolvable("not today");
    return state.Get<std::string>() == "skip" ? Verdict::Skip() : Verdict::Pass();
  }

  Verdict Filter(CycleState& state, PodView /*pod*/, NodeView node) override {
    if (state.Get<std::string>() == "throw") throw std::runtime_error("out of luck");
    return node.pods().empty() ? Verdict::Pass() : Verdict::Reject("node(s) were taken");
  }

  std::int64_t Score(CycleState& state, PodView /*pod*/, NodeView node) override {
    if (state.Get<std::string>() == "overshoot") return 101;
    return node.object().at("spec").as_object().contains("providerID") ? 100 : 0;
  }

  Verdict Reserve(CycleState& state, PodView /*pod*/, std::string_view node) override {
    calls_.push_back("reserve " + std::string(node));
    return state.Get<std::string>() == "balk" ? Verdict::Reject("no licence") : Verdict::Pass();
  }

  void Unreserve(CycleState& /*state*/, PodView /*pod*/, std::string_view node) override {
    calls_.push_back("unreserve " + std::string(node));
  }

 private:
  std::vector<std::string>& calls_;
};

plugins::ProfileSpec ProfileWith(const std::string& plugin, std::initializer_list<Point> points) {
  plugins::ProfileSpec spec = plugins::UpstreamProfile("custom");
  for (const Point point : points) spec.at(point).push_back({plugin, 5});
  return spec;
}

class UserPlugin : public ::testing::Test {
 protected:
  UserPlugin() {
    world.Node("a", "cpu: 4", "spec: {}");
    world.Node("b", "cpu: 4", "spec: {providerID: cloud}");
  }

  std::string Schedule(const std::string& order) {
    return world.Schedule(order, "cpu: 1", "metadata: {labels: {do: " + order + "}}");
  }

  std::vector<std::string> calls;
  World world{
      ProfileWith("Obliging", {Point::kPreFilter, Point::kFilter, Point::kScore, Point::kReserve}),
      Registry().Add("Obliging", [this](const auto&) -> Result<std::unique_ptr<Plugin>> {
        return std::make_unique<Obliging>(calls);
      })};
};

TEST_F(UserPlugin, SeesWholeNodesAndIsNeverCached) {
  EXPECT_EQ(Schedule("first"), "b");
  EXPECT_EQ(Schedule("second"), "a");
  EXPECT_EQ(Schedule("third"), "0/2 nodes are available: 2 node(s) were taken.");
  EXPECT_EQ(Schedule("skip"), "b");
}

TEST_F(UserPlugin, CanRefuseAPodOutright) {
  EXPECT_EQ(Schedule("refuse"), "0/2 nodes are available: not today.");
}

TEST_F(UserPlugin, AnExceptionFailsOnlyThatPod) {
  EXPECT_EQ(Schedule("throw"), "plugin Obliging threw in Filter: out of luck");
  EXPECT_EQ(Schedule("next"), "b");
}

TEST_F(UserPlugin, AScoreOutOfRangeIsAnError) {
  EXPECT_EQ(Schedule("overshoot"),
            "plugin Obliging scored node a 101, which is not between 0 and 100");
}

TEST_F(UserPlugin, ARefusalInReserveHoldsNothing) {
  EXPECT_EQ(Schedule("balk"), "plugin Obliging refused in Reserve: no licence");
  EXPECT_THAT(calls, ::testing::ElementsAre("reserve b", "unreserve b"));
  EXPECT_TRUE(world.cluster.nodes_in_use().empty());
}

TEST_F(UserPlugin, TakesPartInPreemption) {
  world.Replica("low", "a", "cpu: 1", "spec: {priority: 1}");
  world.Replica("lower", "b", "cpu: 1");
  EXPECT_EQ(world.Schedule("urgent", "cpu: 1", "spec: {priority: 9}"), "b");
}

class Counting final : public FilterPlugin {
 public:
  Needs needs() const override { return {.cacheable_filter = true}; }
  Verdict Filter(CycleState& /*state*/, PodView /*pod*/, NodeView node) override {
    ++calls;
    return node.labels().Get("a") == "b" ? Verdict::Pass() : Verdict::Unresolvable("no label");
  }

  static inline int calls = 0;
};

TEST(CacheableUserFilter, IsAskedAgainOnlyAfterANodeChanges) {
  World world(ProfileWith("Counting", {Point::kFilter}), Registry().Add<Counting>("Counting"));
  world.Node("x", "cpu: 4", "metadata: {labels: {a: b}}");
  world.Node("y", "cpu: 4");
  Counting::calls = 0;
  EXPECT_EQ(world.Schedule("one", "cpu: 1"), "x");
  EXPECT_EQ(world.Schedule("two", "cpu: 1"), "x");
  EXPECT_EQ(Counting::calls, 2);
  world.Node("y", "cpu: 4", "metadata: {labels: {a: b}}");
  EXPECT_EQ(world.Schedule("three", "cpu: 1"), "y");
}

TEST(BuildProfiles, RefusesANameThatIsTaken) {
  engine::Cluster cluster;
  const plugins::ProfileSpec spec = plugins::StowageProfile();
  EXPECT_THAT(
      ErrorOf(plugins::BuildProfiles({&spec, 1}, Registry().Add<Counting>("Pack"), cluster)),
      ::testing::HasSubstr(R"(two plugins are named "Pack")"));
}

}  // namespace
}  // namespace stowage::test
