#include <functional>
#include <stdexcept>

#include <gmock/gmock.h>

#include "support/results.h"
#include "world/world.h"

namespace stowage::test {
namespace {

using plugins::Point;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Answers in each phase as the test has told it to.
struct Script {
  std::function<Verdict(PodView)> pre_enqueue;
  std::function<bool(PodView, PodView)> less;
  std::function<Verdict(CycleState&)> pre_filter;
  std::function<std::optional<std::string>()> post_filter;
  std::function<Verdict(CycleState&, std::span<const NodeView>)> pre_score;
};

class Scripted final : public PreEnqueuePlugin,
                       public QueueSortPlugin,
                       public PreFilterPlugin,
                       public PostFilterPlugin,
                       public PreScorePlugin,
                       public ScorePlugin {
 public:
  explicit Scripted(const Script& script) : script_(script) {}

  Verdict PreEnqueue(PodView pod) override { return script_.pre_enqueue(pod); }
  bool Less(PodView a, PodView b) override { return script_.less(a, b); }
  Verdict PreFilter(CycleState& state, PodView) override { return script_.pre_filter(state); }
  std::optional<std::string> PostFilter(CycleState&, PodView) override {
    return script_.post_filter();
  }
  Verdict PreScore(CycleState& state, PodView, std::span<const NodeView> feasible) override {
    return script_.pre_score(state, feasible);
  }
  std::int64_t Score(CycleState& state, PodView, NodeView node) override {
    return node.name() == state.Get<std::string>() ? 100 : 0;
  }

 private:
  const Script& script_;
};

class UserPhases : public ::testing::Test {
 protected:
  /// Two nodes of 2 CPUs, with the plugin first at each point.
  World& Enable(std::initializer_list<Point> points) {
    plugins::ProfileSpec spec = plugins::UpstreamProfile("custom");
    for (const Point point : points) {
      if (point == Point::kQueueSort) spec.at(point).clear();
      spec.at(point).insert(spec.at(point).begin(), {"Scripted", 10});
    }
    world_.emplace(
        spec, Registry().Add("Scripted", [this](const auto&) -> Result<std::unique_ptr<Plugin>> {
          return std::make_unique<Scripted>(script_);
        }));
    world_->Node("a", "cpu: 2");
    world_->Node("b", "cpu: 2");
    return *world_;
  }

  Script script_;

 private:
  std::optional<World> world_;
};

TEST_F(UserPhases, PreEnqueueTellsARefusalFromAFailure) {
  World& world = Enable({Point::kPreEnqueue});
  script_.pre_enqueue = [](PodView pod) {
    if (pod.name() == "broken") return Verdict::Fail("no answer");
    if (pod.name() == "mute") return Verdict::Reject("");
    return pod.name() == "early" ? Verdict::Reject("not yet") : Verdict::Pass();
  };
  EXPECT_EQ(world.Schedule("fine", "cpu: 1"), "a");
  EXPECT_EQ(world.Schedule("early", "cpu: 1"), "not yet");
  EXPECT_EQ(world.Schedule("mute", "cpu: 1"), "held back by plugin Scripted");
  EXPECT_EQ(world.Schedule("broken", "cpu: 1"), "plugin Scripted failed in PreEnqueue: no answer");
  const auto fails = [&](const char* name) {
    return world.profile().Gate(world.cluster.pod(world.Pod(name, "cpu: 1"))).value().failed;
  };
  EXPECT_TRUE(fails("broken"));
  EXPECT_FALSE(fails("early"));
}

TEST_F(UserPhases, QueueSortDecidesWhoGetsTheRoom) {
  World& world = Enable({Point::kQueueSort});
  script_.less = [](PodView a, PodView b) { return a.name() > b.name(); };
  for (const char* name : {"p1", "p2", "p3"}) world.Pod(name, "cpu: 2");
  const auto outcome = world.Simulate();
  EXPECT_EQ(outcome.at("p3"), "a");
  EXPECT_THAT(outcome.at("p1"), HasSubstr("Insufficient cpu"));
}

TEST_F(UserPhases, AQueueSortThatThrowsLeavesTheOrderOfArrival) {
  World& world = Enable({Point::kQueueSort});
  script_.less = [](PodView, PodView) -> bool { throw std::runtime_error("undecided"); };
  for (const char* name : {"p1", "p2", "p3"}) world.Pod(name, "cpu: 2");
  EXPECT_THAT(world.Simulate().at("p3"), HasSubstr("Insufficient cpu"));
}

TEST_F(UserPhases, PreFilterRunsOnceInAnAttemptThatPreempts) {
  World& world = Enable({Point::kPreFilter});
  int calls = 0;
  script_.pre_filter = [&](CycleState&) {
    ++calls;
    return Verdict::Pass();
  };
  for (const char* node : {"a", "a", "b", "b"}) world.Replica("low", node, "cpu: 1");
  EXPECT_EQ(world.Schedule("urgent", "cpu: 1", "spec: {priority: 9}"), "a");
  EXPECT_EQ(calls, 1);
}

TEST_F(UserPhases, PostFilterNominatesOrLeavesThePodToPreemption) {
  World& world = Enable({Point::kPostFilter});
  for (const char* node : {"a", "b"}) world.Replica("low", node, "cpu: 2");
  engine::Attempt attempt = {world.Pod("urgent", "cpu: 2", "spec: {priority: 9}")};
  const auto preempt = [&](const std::optional<std::string>& answer) {
    script_.post_filter = [answer] { return answer; };
    return world.profile().Preempt(attempt, Must(world.profile().Diagnose(attempt)));
  };

  const engine::Preemption nominated = Must(preempt("b"));
  ASSERT_EQ(nominated.options.size(), 1);
  EXPECT_EQ(nominated.options[0].node, world.cluster.FindNode("b"));
  EXPECT_TRUE(nominated.options[0].victims.empty());
  EXPECT_EQ(Must(preempt(std::nullopt)).options.at(0).victims.size(), 1);
  EXPECT_EQ(ErrorOf(preempt("c")), R"(plugin Scripted nominated "c", which is not a node)");
}

TEST_F(UserPhases, PreScoreSeesTheFeasibleNodesAndPreparesOrSkipsScore) {
  World& world = Enable({Point::kPreScore, Point::kScore});
  world.Node("small", "cpu: 100m");
  std::vector<std::string> seen;
  Verdict verdict = Verdict::Pass();
  script_.pre_score = [&](CycleState& state, std::span<const NodeView> feasible) {
    for (const NodeView& node : feasible) seen.emplace_back(node.name());
    state.Get<std::string>() += "b";
    return verdict;
  };
  EXPECT_EQ(world.Schedule("first", "cpu: 500m"), "b");
  EXPECT_THAT(seen, ElementsAre("a", "b"));
  const engine::Explanation explained = world.Explain(*world.cluster.FindPod("default", "first"));
  EXPECT_GE(explained.nodes.at(1).total - explained.nodes.at(0).total, 1000);

  verdict = Verdict::Skip();
  EXPECT_EQ(world.Schedule("second", "cpu: 500m"), "a");
  verdict = Verdict::Reject("no");
  EXPECT_EQ(world.Schedule("third", "cpu: 500m"), "plugin Scripted refused in PreScore: no");
}

}  // namespace
}  // namespace stowage::test
