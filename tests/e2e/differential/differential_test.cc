// Gives the real kube-scheduler and the engine the same random pods, one at a time, and compares
// what they make of each. STOWAGE_SEEDS sets the number of clusters.

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/json.h"
#include "e2e/differential/upstream.h"
#include "e2e/support/version.h"
#include "support/results.h"
#include "world/property.h"
#include "world/random_cluster.h"
#include "world/world.h"

namespace stowage::test {
namespace {

using engine::PodId;

constexpr int kPodsPerCluster = 100;

/// How often each kind of outcome was compared.
using Coverage = std::map<std::string, int>;

class Comparison {
 public:
  Comparison(Upstream& upstream, std::uint32_t seed, Coverage& coverage)
      : upstream_(upstream),
        coverage_(coverage),
        random_(seed),
        config_(random_.Config()),
        world_(ProfileOf(config_)),
        cluster_(world_.cluster),
        nodes_(6 + random_.Below(20)) {}

  void Run() {
    upstream_.Reset();
    for (const std::string priority : {"10", "20", "30"}) {
      upstream_.Create(
          Yaml(fmt::format("apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: "
                           "{{name: p{0}}}, value: {0}, preemptionPolicy: {1}",
                           priority, priority == "20" ? "Never" : "PreemptLowerPriority")));
    }
    for (const auto& object : random_.Surroundings()) world_.Apply(upstream_.Create(object));
    for (int node = 0; node < nodes_; ++node) world_.Apply(upstream_.Create(random_.Node(node)));
    for (const auto& object : random_.Storage(nodes_)) world_.Apply(upstream_.Create(object));
    upstream_.StartScheduler(config_);
    for (int i = 0; i < kPodsPerCluster && !::testing::Test::HasFailure(); ++i)
      ComparePod(fmt::format("pod-{}", i));
  }

 private:
  void ComparePod(const std::string& name) {
    std::string spec = random_.OneIn(5) ? random_.Volumes() : "";
    // A pod that waits for its volume has no start time, and so must never be a victim.
    if (!spec.empty()) {
      spec += "priorityClassName: p30, ";
    } else if (random_.OneIn(3)) {
      spec += "priorityClassName: " + random_.Pick({"p10", "p10", "p20", "p30"}) + ", ";
    }
    const boost::json::value stored =
        upstream_.Create(random_.Pod(name, {.nodes = nodes_, .spec = spec}));
    SCOPED_TRACE(config_ + api::ToJson(stored.at("spec")));
    const auto pod = std::get<engine::PodPtr>(world_.Apply(stored));
    engine::Attempt attempt = {*cluster_.FindPod(pod->namespace_name(), name)};
    const engine::Explanation ours = Must(world_.profile().Explain(attempt));

    UpstreamVerdict theirs;
    ASSERT_TRUE(Eventually([&] {
      theirs = upstream_.VerdictOn(name);
      return !theirs.node.empty() || !theirs.message.empty();
    }));
    ++coverage_["pods"];
    if (theirs.message.empty()) {
      CompareScores(ours, theirs);
      if (!::testing::Test::HasFailure()) Follow(attempt, theirs.node);
    } else {
      CompareFailure(attempt, ours, theirs.message);
    }
  }

  void CompareScores(const engine::Explanation& ours, const UpstreamVerdict& theirs) {
    std::map<std::string, std::map<std::string, std::int64_t>> scores;
    std::map<std::string, std::int64_t> totals;
    for (const engine::NodeExplanation& entry : ours.nodes) {
      const std::string& node = cluster_.node(entry.node).name;
      for (const auto& [plugin, score] : entry.scores) scores[node][plugin] = score;
      if (entry.fits) totals[node] = entry.total;
    }
    ASSERT_TRUE(totals.contains(theirs.node))
        << theirs.node << " does not fit here: " << ours.message;
    // kube-scheduler does not score a lone feasible node.
    if (totals.size() == 1) scores.clear();
    EXPECT_EQ(scores, theirs.scores);
    EXPECT_EQ(totals[theirs.node], totals[cluster_.node(ours.chosen).name]);
    for (const auto& [plugin, score] : scores[theirs.node]) coverage_[plugin] += score > 0 ? 1 : 0;
  }

  void CompareFailure(engine::Attempt& attempt, const engine::Explanation& ours,
                      std::string message) {
    ASSERT_EQ(ours.chosen, engine::kNoNode) << message;
    const engine::Diagnosis diagnosis = Must(world_.profile().Diagnose(attempt));
    const engine::Preemption preemption = Must(world_.profile().Preempt(attempt, diagnosis));
    for (const auto& [reason, count] : diagnosis.reasons) ++coverage_[reason];
    // Upstream's DynamicResources adds these words to the failure of every pod without claims.
    const std::string_view unrelated = "no new claims to deallocate, ";
    if (const auto at = message.find(unrelated); at != std::string::npos)
      message.erase(at, unrelated.size());

    const engine::Pod& pod = cluster_.pod(attempt.pod);
    if (preemption.options.empty()) {
      // After a refusal in PreFilter, that same plugin fails in upstream's PostFilter with the
      // words "not found", and preemption is never reached.
      const bool refused = !diagnosis.refusal.empty();
      EXPECT_EQ(ours.message + " " + (refused ? "not found" : preemption.message), message);
      upstream_.DeletePod(pod.namespace_name(), pod.name);
      cluster_.ErasePod(attempt.pod);
      return;
    }
    ASSERT_THAT(message, ::testing::StartsWith(ours.message));
    ASSERT_THAT(message, ::testing::Not(::testing::HasSubstr("preemption: 0/")));
    ComparePreemption(attempt, preemption.options.front());
  }

  void ComparePreemption(engine::Attempt& attempt, const engine::Eviction& best) {
    std::string node;
    ASSERT_TRUE(Eventually([&] {
      return !(node = upstream_.VerdictOn(cluster_.pod(attempt.pod).name).node).empty();
    }));
    ASSERT_EQ(node, cluster_.node(best.node).name);
    std::vector<PodId> gone;
    for (const PodId id : cluster_.PodsOn(best.node)) {
      if (upstream_.Get("pods", cluster_.pod(id).namespace_name(), cluster_.pod(id).name).is_null())
        gone.push_back(id);
    }
    ASSERT_THAT(best.victims, ::testing::UnorderedElementsAreArray(gone));
    ++coverage_["preemptions"];
    coverage_["preemptions past a budget"] += best.budget_violations > 0 ? 1 : 0;
    for (const PodId id : gone) cluster_.ErasePod(id);
    Follow(attempt, node);
  }

  /// Puts the pod where kube-scheduler did, so that both go on from the same state.
  void Follow(engine::Attempt& attempt, const std::string& node) {
    Must(world_.profile().Reserve(attempt, cluster_.FindNode(node)));
    const engine::PodPtr pod = cluster_.pod_ptr(attempt.pod);
    for (const engine::VolumeChoice& choice : cluster_.ChoicesOf(attempt.pod).volumes) {
      ++coverage_[choice.volume.empty() ? "volumes provisioned" : "volumes bound"];
      ASSERT_TRUE(Eventually([&] { return IsWritten(*pod, choice, node); }))
          << choice.claim << " " << choice.volume;
    }
    if (!pod->claims.empty()) return;
    ASSERT_TRUE(Eventually([&] {
      return upstream_.Get("pods", pod->namespace_name(), pod->name)
          .at("spec")
          .as_object()
          .contains("nodeName");
    }));
    world_.Apply(upstream_.MarkStarted(pod->namespace_name(), pod->name));
  }

  bool IsWritten(const engine::Pod& pod, const engine::VolumeChoice& choice,
                 const std::string& node) const {
    const bool provisioned = choice.volume.empty();
    const boost::json::value object =
        provisioned ? upstream_.Get("persistentvolumeclaims", pod.namespace_name(), choice.claim)
                    : upstream_.Get("persistentvolumes", "", choice.volume);
    boost::json::error_code missing;
    const boost::json::value* written = object.find_pointer(
        provisioned ? "/metadata/annotations/volume.kubernetes.io~1selected-node"
                    : "/spec/claimRef/name",
        missing);
    return written != nullptr && written->as_string() == (provisioned ? node : choice.claim);
  }

  Upstream& upstream_;
  Coverage& coverage_;
  RandomCluster random_;
  std::string config_;
  World world_;
  engine::Cluster& cluster_;
  int nodes_;
};

TEST(AgainstKubeScheduler, FeasibleNodesScoresMessagesVictimsAndVolumesAgree) {
  Upstream upstream;
  if (!IsReferenceRelease(upstream.client())) {
    GTEST_SKIP() << "only kube-scheduler 1.34 scores and words things as Stowage does";
  }
  Coverage coverage;
  ForSeeds(4, [&](std::uint32_t seed) { Comparison(upstream, seed, coverage).Run(); });
  for (const auto& [outcome, count] : coverage) fmt::print("{:6} {}\n", count, outcome);
  for (const char* outcome :
       {"preemptions", "volumes bound", "volumes provisioned", "TaintToleration", "NodeAffinity",
        "NodeResourcesFit", "NodeResourcesBalancedAllocation", "ImageLocality", "PodTopologySpread",
        "InterPodAffinity"}) {
    EXPECT_GT(coverage[outcome], 0) << "the random pods never exercised " << outcome;
  }
}

}  // namespace
}  // namespace stowage::test
