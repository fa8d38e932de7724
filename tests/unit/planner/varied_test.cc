#include <map>
#include <set>

#include "catalogue.h"
#include "fixture.h"
#include "replay.h"
#include "world/property.h"
#include "world/random_cluster.h"

namespace stowage::test {
namespace {

constexpr const char* kHost = "kubernetes.io/hostname";
constexpr const char* kZone = "topology.kubernetes.io/zone";

/// Nodes of several types, zones and pools, and workloads that each have a size and constraints of
/// their own, as upstream's scoring has placed them.
class Varied {
 public:
  explicit Varied(std::uint32_t seed) : world(spec, {}, Catalogue()), random_(seed) {
    for (int node = 0; node < 12; ++node) AddNode(node);
    for (int app = 0; app < (seed % 2 == 0 ? 36 : 16); ++app) AddWorkload(app);
  }

  plugins::ProfileSpec spec = plugins::UpstreamProfile("default-scheduler");
  World world;

 private:
  void AddNode(int number) {
    const std::string type = random_.Pick({"c4", "m4", "c8", "m8", "old"});
    const engine::Resources& size = world.cluster.prices().node_types.at(type).allocatable;
    const bool batch = number % 6 == 5;
    world.Node(fmt::format("n{:02}", number),
               fmt::format("cpu: {}m, memory: {}", size.Get("cpu"), size.Get("memory")),
               fmt::format("metadata: {{labels: {{{}: z{}, node.kubernetes.io/instance-type: {}, "
                           "karpenter.sh/nodepool: {}, "
                           "karpenter.sh/capacity-type: {}}}}}, spec: {{taints: [{}]}}",
                           kZone, number % 3, type, batch ? "batch" : "general",
                           random_.OneIn(4) ? "spot" : "on-demand",
                           batch ? "{key: batch, effect: NoSchedule}" : ""));
  }

  std::string ConstraintOf(int app) {
    const auto term = [&](int other) {
      return fmt::format("topologyKey: {}, labelSelector: {{matchLabels: {{app: app{}}}}}",
                         random_.Pick({kHost, kZone}), other);
    };
    const int whom = random_.OneIn(4) ? random_.Below(app + 1) : app;
    switch (random_.Below(8)) {
      case 0:
        return fmt::format(
            "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
            "[{{{}}}]}}}}",
            term(whom));
      case 1:
        return fmt::format(
            "affinity: {{podAntiAffinity: {{preferredDuringSchedulingIgnoredDuringExecution: "
            "[{{weight: 100, podAffinityTerm: {{{}}}}}]}}}}",
            term(whom));
      case 2:
      case 3:
        return fmt::format(
            "topologySpreadConstraints: [{{maxSkew: {}, whenUnsatisfiable: {}, {}}}]",
            1 + random_.Below(2), random_.Pick({"DoNotSchedule", "ScheduleAnyway"}), term(whom));
      case 4:
        return fmt::format(
            "affinity: {{podAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
            "[{{{}}}]}}}}",
            term(random_.Below(app + 1)));
      case 5:
        return "tolerations: [{key: batch}], nodeSelector: {karpenter.sh/nodepool: batch}";
      default:
        return "";
    }
  }

  void AddWorkload(int app) {
    const int cpu = 100 + 100 * random_.Below(1 + random_.Below(20));
    const std::string requests =
        fmt::format("cpu: {}m, memory: {}Mi", cpu, cpu * (1 + random_.Below(4)));
    const bool stateful = random_.OneIn(5);
    const std::string fields = fmt::format(
        "metadata: {{labels: {{app: app{0}, pod-template-hash: v1}}, ownerReferences: "
        "[{{apiVersion: apps/v1, kind: {1}, "
        "name: app{0}-v1, controller: true}}]}}, spec: {{{2}}}",
        app, stateful ? "StatefulSet" : "ReplicaSet", ConstraintOf(app));
    int replicas = 0;
    for (int left = 1 + random_.Below(1 + random_.Below(7)); left > 0; --left) {
      const engine::PodId id = world.Pod(fmt::format("app{}-{}", app, left), requests, fields);
      engine::Attempt attempt = {id};
      const engine::NodeIndex node = Must(world.profile().Choose(attempt));
      if (node == engine::kNoNode) {
        world.cluster.ErasePod(id);
        continue;
      }
      auto bound = std::make_shared<engine::Pod>(world.cluster.pod(id));
      bound->ready = true;
      bound->node_name = world.cluster.node(node).name;
      world.cluster.SetPod(bound);
      ++replicas;
    }
    if (!stateful)
      world.Apply(Yaml(fmt::format(
          "kind: Deployment, metadata: {{name: app{}}}, spec: {{replicas: {}}}", app, replicas)));
  }

  RandomCluster random_;
};

/// For each workload, the nodes, zones and spot capacity that hold more of it than `spread: Keep`
/// lets one gain.
std::set<std::string> Concentrations(const Reference& state) {
  std::map<std::string, int> replicas;
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const auto& [pod, name] : state.residents) {
    const std::string owner = pod->traits->controller->KindAndName();
    const engine::Node& node = state.NodeNamed(name);
    ++replicas[owner];
    ++counts[{owner, "node " + name}];
    ++counts[{owner, fmt::format("zone {}", *node.labels.Get(kZone))}];
    if (node.labels.Get("karpenter.sh/capacity-type") == "spot") ++counts[{owner, "spot"}];
  }
  std::set<std::string> found;
  for (const auto& [key, count] : counts) {
    const auto& [owner, domain] = key;
    if (replicas[owner] < 2) continue;
    if (owner.starts_with("StatefulSet") && 2 * count > replicas[owner])
      found.insert(owner + " has a majority on " + domain);
    if (count == replicas[owner]) found.insert(owner + " is all on one " + domain.substr(0, 4));
  }
  return found;
}

TEST(VariedClusters, EveryPodKeepsWhatItHadOnTheReference) {
  Tally tally;
  std::size_t reserves = 0;
  ForSeeds(16, [&](std::uint32_t seed) {
    Varied varied(seed);
    engine::Cluster& cluster = varied.world.cluster;
    Policy policy = WithPreset(Policy(), Policy::Preset::kRecommended);
    policy.soft_anti_affinity = Handling::kKeep;
    policy.rearrange = seed % 4 != 3;
    if (seed % 4 == 1)
      policy.survive = seed % 8 == 1 ? Policy::Survive::kZone : Policy::Survive::kNode;
    if (seed % 5 < 2) {
      policy.repairs = {{std::string(moves::kNodeTaints)}};
      auto tainted = std::make_shared<engine::Node>(cluster.node(cluster.FindNode("n01")));
      tainted->taints.push_back({"maintenance"});
      cluster.SetNode(tainted);
    }
    const planner::Plan plan = advice::MakePlan(cluster, varied.world.profiles, policy,
                                                {.may_buy = seed % 3 == 0, .try_zone_loss = true});

    const std::set<std::string> before = Concentrations(Reference(cluster, varied.spec));
    EXPECT_THAT(Concentrations(Replay(cluster, varied.spec, plan, tally)),
                ::testing::IsSubsetOf(before));
    for (const planner::Kept& kept : plan.kept)
      reserves += kept.why.reason == &planner::kSurvive ? 1 : 0;
  });
  EXPECT_THAT((std::array{tally.purchases, tally.rearrangements, tally.surges, tally.repairs,
                          tally.followers, reserves}),
              ::testing::Each(::testing::Gt(0)));
}

/// How many further copies of the pod fit, up to `most`.
int RoomFor(Reference state, const engine::PodPtr& pod, int most) {
  int count = 0;
  for (const auto& [name, node] : state.nodes) {
    for (; count < most && state.Reasons(*pod, node).empty(); ++count)
      state.residents.push_back({pod, name});
  }
  return count;
}

TEST(VariedClusters, HeadroomIsFreeOnTheReference) {
  Tally tally;
  ForSeeds(8, [&](std::uint32_t seed) {
    Varied varied(seed);
    engine::Cluster& cluster = varied.world.cluster;
    const engine::PodId id = varied.world.Pod("further", "cpu: 1500m, memory: 2Gi");
    const engine::PodPtr pod = cluster.pod_ptr(id);
    cluster.ErasePod(id);
    const auto replicas = static_cast<int>(2 + seed % 7);
    cluster.Set(engine::PodTemplate{{"default", "further"}, {}, pod->shape});
    cluster.Set(engine::CapacityBuffer{{"default", "buffer"}, "further", "", replicas});
    const planner::Plan plan = advice::MakePlan(
        cluster, varied.world.profiles, WithPreset(Policy(), Policy::Preset::kRecommended),
        {.headroom = seed % 2 == 0 ? 0 : 0.2, .may_buy = seed % 3 == 0});
    EXPECT_GE(RoomFor(Replay(cluster, varied.spec, plan, tally), pod, replicas),
              RoomFor(Reference(cluster, varied.spec), pod, replicas));
  });
  EXPECT_GT(tally.moves, 0);
}

TEST(VariedClusters, RepairsAndConsolidationComeToRestTogether) {
  Tally tally;
  ForSeeds(12, [&](std::uint32_t seed) {
    Varied varied(seed);
    engine::Cluster& cluster = varied.world.cluster;
    Policy policy = WithPreset(Policy(), Policy::Preset::kRecommended);
    for (const std::string_view name :
         {moves::kNodeTaints, moves::kNodeAffinity, moves::kPodAntiAffinity, moves::kTopologySpread,
          moves::kDuplicatesRepair, moves::kBalanceRepair})
      policy.repairs.push_back({.name = std::string(name),
                                .preferred = true,
                                .thresholds = {{"cpu", 30}},
                                .target_thresholds = {{"cpu", 70}}});
    varied.world.Node("fresh", "cpu: 8, memory: 32Gi",
                      fmt::format("metadata: {{labels: {{{}: new-zone}}}}", kZone));
    // A drain can leave room for a further repair.
    if (seed % 3 != 0) policy.consolidate_after.reset();
    for (int pass = 0; pass < (policy.consolidate_after ? 6 : 2); ++pass) {
      const planner::Plan plan = advice::MakePlan(cluster, varied.world.profiles, policy, {});
      if (plan.evictions == 0 && plan.drains.empty()) return;
      Replay(cluster, varied.spec, plan, tally);
      CarryOut(cluster, plan);
    }
    ADD_FAILURE() << "pods still move";
  });
  EXPECT_GT(tally.repairs, 0);
}

}  // namespace
}  // namespace stowage::test
