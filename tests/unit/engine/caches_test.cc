// What a profile remembers between pods must never change its answers.

#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/results.h"
#include "world/property.h"
#include "world/world.h"

namespace stowage::test {
namespace {

class Remembering {
 public:
  explicit Remembering(std::uint32_t seed) : random_(seed) {}

 protected:
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  engine::Profiles FreshProfiles() {
    const plugins::ProfileSpec spec = plugins::UpstreamProfile("default-scheduler");
    return Must(plugins::BuildProfiles({&spec, 1}, {}, world_.cluster));
  }

  World world_;

 private:
  std::mt19937 random_;
};

class Preempting : public Remembering {
 public:
  using Remembering::Remembering;

  void Run() {
    for (int node = 0; node < kNodes; ++node) {
      SetNode(node);
      for (int i = 0; i < 4; ++i) AddVictim(node);
    }
    for (int step = 0; step < 40; ++step) {
      Change();
      Compare(
          world_.Pod(fmt::format("urgent-{}", step), fmt::format("cpu: {}", 2 + Below(2)),
                     fmt::format("spec: {{priority: {}, {}}}", 1 + 2 * Below(2), Constraint())));
    }
  }

 private:
  static constexpr int kNodes = 5;

  void SetNode(int node) {
    world_.Node(fmt::format("n{}", node), fmt::format("cpu: {}", 4 + Below(2)),
                fmt::format("metadata: {{labels: {{zone: z{}}}}}", node % 2));
  }
  void AddVictim(int node) {
    world_.Replica(fmt::format("app{}", Below(3)), fmt::format("n{}", node), "cpu: 1",
                   fmt::format("spec: {{priority: {}}}", Below(4)));
  }
  std::string_view Constraint() {
    constexpr std::string_view kConstraints[] = {
        "nodeSelector: {zone: z0}", "hostNetwork: true, hostUsers: false",
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
        "[{topologyKey: "
        "kubernetes.io/hostname, labelSelector: {matchLabels: {app: app0}}}]}}"};
    return Below(3) == 0 ? kConstraints[Below(3)] : "";
  }
  void Change() {
    const int change = Below(12);
    if (change == 0) SetNode(Below(kNodes));
    if (change == 1 || change == 2) AddVictim(Below(kNodes));
    if (change != 3) return;
    world_.Apply(Yaml(fmt::format(
        "kind: PodDisruptionBudget, metadata: {{name: b}}, spec: {{selector: {{matchLabels: {{app: "
        "app{}}}}}}}",
        Below(3))));
  }

  void Compare(engine::PodId pod) {
    const auto ask = [&](engine::Profile& profile, std::size_t most) {
      engine::Attempt attempt = {pod};
      return Must(profile.Preempt(attempt, Must(profile.Diagnose(attempt)), most));
    };
    const auto parts = [](const engine::Eviction& way) {
      return std::tuple(way.node, way.victims, way.budget_violations);
    };
    const std::size_t most = 1 + Below(kNodes);
    const engine::Preemption found = ask(world_.profile(), most);
    const engine::Preemption expected = ask(*FreshProfiles().all[0], kNodes);
    EXPECT_EQ(found.message, expected.message);
    ASSERT_EQ(found.options.size(), std::min(most, expected.options.size()));
    for (std::size_t i = 0; i < found.options.size(); ++i) {
      EXPECT_EQ(parts(found.options[i]), parts(expected.options[i]));
    }
    const int outcome = Below(8);
    if (found.options.empty() || outcome > 1) return;
    if (outcome == 0) return world_.cluster.Nominate(pod, found.options[0].node);
    for (const engine::PodId victim : found.options[0].victims) world_.cluster.ErasePod(victim);
    world_.cluster.Place(pod, found.options[0].node);
  }
};

TEST(VictimCache, GivesWhatAFreshSearchGives) {
  ForSeeds(6, [](std::uint32_t seed) { Preempting(seed).Run(); });
}

class Shelving : public Remembering {
 public:
  using Remembering::Remembering;

  void Run() {
    for (int node = 0; node < kNodes; ++node) SetNode(node);
    world_.Apply(
        "kind: StorageClass, metadata: {name: disks}, provisioner: kubernetes.io/no-provisioner, "
        "volumeBindingMode: WaitForFirstConsumer");
    for (int volume = 0; volume < 30; ++volume) SetVolume(volume);
    for (int step = 0; step < 20; ++step) {
      const int change = Below(8);
      if (change == 0) SetNode(Below(kNodes));
      if (change == 1) SetVolume(Below(30));
      if (change == 2 && !placed_.empty())
        world_.cluster.Unplace(placed_[Below(static_cast<int>(placed_.size()))]);
      if (change == 3 && !placed_.empty()) Churn(placed_.back());
      Compare(AddPod(step));
    }
  }

 private:
  static constexpr int kNodes = 70;  // More than one block.

  void SetNode(int node) {
    world_.Node(fmt::format("n{}", node), "cpu: 64",
                fmt::format("metadata: {{labels: {{rack: r{}}}}}", Below(8)));
  }
  void SetVolume(int volume) {
    const std::string reach =
        Below(2) == 0 ? fmt::format("key: rack, values: [r{}]", Below(8))
                      : fmt::format("key: kubernetes.io/hostname, values: [n{}]", 60 + Below(8));
    world_.Apply(Yaml(fmt::format(
        "kind: PersistentVolume, metadata: {{name: v{}, labels: {{fast: '{}'}}}}, spec: {{"
        "storageClassName: disks, accessModes: [ReadWriteOnce, {}], capacity: {{storage: {}}}, "
        "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{{operator: In, "
        "{}}}]}}]}}}}}}",
        volume, Below(2), Below(2) == 0 ? "ReadOnlyMany" : "ReadWriteMany", 1 + Below(3), reach)));
  }
  engine::PodId AddPod(int number) {
    std::string volumes;
    for (int i = Below(3) / 2; i >= 0; --i) {
      const std::string claim =
          fmt::format("c{}-{}", Below(6) == 0 ? Below(number + 1) : number, i);
      volumes += fmt::format("{{name: v{}, persistentVolumeClaim: {{claimName: {}}}}},", i, claim);
      if (world_.cluster.table<engine::Claim>().Find("default", claim) != nullptr) continue;
      world_.Apply(Yaml(fmt::format(
          "kind: PersistentVolumeClaim, metadata: {{name: {}}}, spec: {{storageClassName: disks, "
          "accessModes: [{}], resources: {{requests: {{storage: {}}}}}, {}}}",
          claim, Below(4) == 0 ? "ReadOnlyMany" : "ReadWriteOnce", 1 + Below(3),
          Below(4) == 0 ? "selector: {matchLabels: {fast: '1'}}" : "")));
    }
    return world_.Pod(fmt::format("p{}", number), "cpu: 1",
                      fmt::format("spec: {{volumes: [{}]}}", volumes));
  }
  // Releases a pod's volumes, and then makes more promises than the cluster remembers.
  void Churn(engine::PodId pod) {
    const engine::NodeIndex node = world_.cluster.NodeOf(pod);
    if (node == engine::kNoNode) return;
    world_.cluster.Unplace(pod);
    for (int i = 0; i < 1100; ++i) {
      world_.cluster.Place(pod, node, {.volumes = {{"other", "other"}}});
      world_.cluster.Unplace(pod);
    }
  }

  std::vector<std::string> VolumesTaken(engine::Profile& profile, engine::Attempt& attempt,
                                        engine::NodeIndex node) {
    profile.Place(attempt, node);
    std::vector<std::string> names;
    for (const auto& choice : world_.cluster.ChoicesOf(attempt.pod).volumes)
      names.push_back(choice.volume);
    return names;
  }

  void Compare(engine::PodId pod) {
    const engine::Profiles fresh = FreshProfiles();
    engine::Attempt attempt = {pod};
    const engine::NodeSet feasible = *Must(world_.profile().Feasible(attempt));
    std::vector<engine::NodeIndex> fitting;
    for (const engine::NodeIndex node : world_.cluster.nodes()) {
      EXPECT_EQ(feasible.Has(node), Must(fresh.all[0]->Fits(attempt, node))) << node;
      if (feasible.Has(node)) fitting.push_back(node);
    }
    if (fitting.empty()) return;
    const engine::NodeIndex node = fitting[Below(static_cast<int>(fitting.size()))];
    const std::vector<std::string> expected = VolumesTaken(*fresh.all[0], attempt, node);
    world_.cluster.Unplace(pod);
    EXPECT_EQ(VolumesTaken(world_.profile(), attempt, node), expected);
    placed_.push_back(pod);
  }

  std::vector<engine::PodId> placed_;
};

TEST(VolumeShelves, GiveInBulkWhatAFreshLookAtEachNodeGives) {
  ForSeeds(4, [](std::uint32_t seed) { Shelving(seed).Run(); });
}

}  // namespace
}  // namespace stowage::test
