#include <algorithm>

#include <gmock/gmock.h>

#include "loading.h"
#include "plugins/builtins.h"

namespace stowage::input {
namespace {

using test::ErrorOf;
using test::Must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Played {
  std::vector<std::string> placed;  // "pod@node", in order.
  std::vector<std::string> unplaced;
  std::vector<std::string> refused;  // "pod: message".
  std::vector<std::string> refused_objects;
  std::vector<std::string> removed;
  std::vector<std::string> rollouts;  // "updated/wanted".
  std::vector<std::string> warnings;
};

Result<Played> Play(const std::string& text, Inputs inputs = {}) {
  const TempDir folder;
  inputs.paths = {folder.Write("in", text)};
  inputs.roll_out = true;
  Snapshot snapshot = STOWAGE_TRY(Load(inputs));
  Played played{.warnings = snapshot.warnings};
  const engine::Scenario scenario = snapshot.scenario;
  engine::Cluster cluster;
  const plugins::ProfileSpec spec = plugins::StowageProfile();
  const engine::Profiles profiles = Must(plugins::BuildProfiles({&spec, 1}, {}, cluster));
  std::move(snapshot).MoveInto(cluster);
  const engine::Simulation result = engine::Simulate(cluster, profiles, {}, scenario);
  for (const auto& one : result.placements) {
    played.placed.push_back(one.pod->name + '@' + cluster.node(one.node).name);
  }
  for (const auto& one : result.unplaced) played.unplaced.push_back(one.pod->name);
  for (const auto& one : result.refused)
    played.refused.push_back(one.pod->name + ": " + one.message);
  for (const auto& [object, why] : result.refused_objects) played.refused_objects.push_back(object);
  for (const auto& pod : result.removed) played.removed.push_back(pod->name);
  for (const auto& one : result.rollouts) {
    played.rollouts.push_back(fmt::format("{}/{}", one.updated, one.wanted));
  }
  return played;
}

std::string Asking(std::string_view cpu, std::string_view more = "image: 'a:1'") {
  return fmt::format("{{name: a, resources: {{requests: {{cpu: {}}}}}, {}}}", cpu, more);
}

std::string App(std::string_view kind, std::string_view spec, std::string_view containers,
                std::string_view metadata = "web") {
  return Manifest(
      "apps/v1", kind, metadata,
      fmt::format("spec: {{selector: {{matchLabels: {{app: web}}}}, template: "
                  "{{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{}]}}}}, {}}}",
                  containers, spec));
}

/// Nodes n0 and n1 of 4 CPUs, and a stored workload with pods web-0 and web-1 on them.
std::string Running(std::string_view kind, const std::string& container,
                    std::string_view sidecar = "") {
  std::string text = App(kind, kind == "DaemonSet" ? "" : "replicas: 2", container, "web, uid: u");
  const std::string owner =
      kind == "Deployment" ? "ReplicaSet, name: web-abc" : fmt::format("{}, name: web", kind);
  for (const int i : {0, 1}) {
    text += NodeManifest(fmt::format("n{0}, labels: {{zone: z{0}}}", i));
    text += Manifest(
        "v1", "Pod",
        fmt::format("web-{}, labels: {{app: web}}, ownerReferences: [{{apiVersion: "
                    "apps/v1, kind: {}, controller: true}}]",
                    i, owner),
        fmt::format("spec: {{nodeName: n{}, containers: [{}, {}]}}, status: {{phase: Running}}", i,
                    container, sidecar));
  }
  return text;
}

std::string Autoscaler(std::string_view bounds, std::string_view target = "Deployment") {
  return Manifest(
      "autoscaling/v2", "HorizontalPodAutoscaler", "web",
      fmt::format("spec: {{scaleTargetRef: {{kind: {}, name: web}}, {}}}", target, bounds));
}

TEST(Rollout, FollowsTheDeploymentsStrategy) {
  const auto roll = [](std::string_view strategy, std::string_view cpu) {
    return Must(
        Play(Running("Deployment", Asking("2")) + App("Deployment", strategy, Asking(cpu))));
  };
  EXPECT_THAT(roll("", "1").rollouts, ElementsAre("2/2"));
  const Played stuck = roll("", "3");
  EXPECT_THAT(stuck.rollouts, ElementsAre("0/2"));
  EXPECT_EQ(stuck.unplaced.size(), 1U);
  EXPECT_THAT(stuck.removed, IsEmpty());
  for (const char* strategy :
       {"strategy: {type: Recreate}", "strategy: {rollingUpdate: {maxUnavailable: 1}}",
        "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}"}) {
    const Played done = roll(strategy, "3");
    EXPECT_THAT(done.rollouts, ElementsAre("2/2")) << strategy;
    EXPECT_THAT(done.unplaced, IsEmpty()) << strategy;
  }
  EXPECT_EQ(roll("strategy: {type: Recreate}", "64").removed.size(), 2U);
  EXPECT_EQ(roll("strategy: {rollingUpdate: {maxUnavailable: 1}}", "64").removed.size(), 1U);
  EXPECT_THAT(roll("paused: true", "64").warnings, Contains(HasSubstr("is paused")));
}

TEST(Rollout, StartsOnAnyChangeButNotOnTheServersDefaults) {
  const std::string cluster =
      Running("Deployment",
              Asking("500m", "image: a, imagePullPolicy: Always, env: [{name: A, value: b}]"));
  const auto rolls = [&](const std::string& container) {
    return !Must(Play(cluster + App("Deployment", "", container))).rollouts.empty();
  };
  EXPECT_FALSE(rolls(Asking("0.5", "image: a, tty: false, env: [{name: A, value: b}]")));
  EXPECT_TRUE(rolls(Asking("0.5", "image: a, env: [{name: A, value: c}]")));
  EXPECT_TRUE(rolls(Asking("0.5", "image: b, env: [{name: A, value: b}]")));
}

TEST(Rollout, AStatefulSetGoesFromItsLastPodDownToItsPartition) {
  const std::string cluster = Running("StatefulSet", Asking("2"));
  EXPECT_THAT(Must(Play(cluster + App("StatefulSet", "", Asking("3")))).placed,
              ElementsAre("web-1@n1", "web-0@n0"));
  const Played stuck = Must(Play(cluster + App("StatefulSet", "", Asking("5"))));
  EXPECT_THAT(stuck.removed, ElementsAre("web-1"));
  EXPECT_THAT(stuck.unplaced, ElementsAre("web-1"));
  const char* canary = "updateStrategy: {rollingUpdate: {partition: 1}}";
  EXPECT_THAT(Must(Play(cluster + App("StatefulSet", canary, Asking("3")))).removed,
              ElementsAre("web-1"));
}

TEST(Rollout, ADaemonSetThatSurgesNeedsRoomForTwo) {
  const std::string cluster = Running("DaemonSet", Asking("2"));
  EXPECT_THAT(Must(Play(cluster + App("DaemonSet", "", Asking("3")))).rollouts, ElementsAre("2/2"));
  const char* surge = "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}";
  EXPECT_THAT(Must(Play(cluster + App("DaemonSet", surge, Asking("3")))).rollouts,
              ElementsAre("0/2"));
}

TEST(Rollout, NewPodsGetTheSidecarsThatTheOldOnesGot) {
  const char* proxy = "{name: proxy, resources: {requests: {cpu: 1}}}";
  const std::string change = App("Deployment", "", Asking("1500m"));
  EXPECT_THAT(Must(Play(Running("Deployment", Asking("1"), proxy) + change)).rollouts,
              ElementsAre("0/2"));
}

TEST(Rollout, ASidecarThatNoPodShowsIsNamed) {
  const std::string text =
      Manifest("v1", "Namespace", "default, labels: {istio-injection: enabled}", "") +
      App("Deployment", "", Asking("1"));
  EXPECT_THAT(Must(Play(text)).warnings, Contains(HasSubstr("sidecar that istio-injection asks")));
}

TEST(Rollout, FewerReplicasFreeRoomInAnyOrderOfDocuments) {
  std::vector<std::string> documents = {Running("Deployment", Asking("3")),
                                        App("Deployment", "replicas: 0", Asking("3")),
                                        App("DaemonSet", "", Asking("1"), "logs"),
                                        App("StatefulSet", "replicas: 5", Asking("1"), "db"),
                                        App("ReplicaSet", "replicas: 2", Asking("1"), "api")};
  std::ranges::sort(documents);
  std::optional<Played> first;
  do {
    const Played played = Must(Play(fmt::format("{}", fmt::join(documents, ""))));
    if (!first) first = played;
    ASSERT_EQ(played.placed, first->placed);
  } while (std::ranges::next_permutation(documents).found);
  EXPECT_EQ(first->removed.size(), 2U);
  EXPECT_THAT(first->unplaced, ElementsAre("db-4"));
}

TEST(Autoscalers, SetAFloorAlwaysAndTheCeilingOnRequest) {
  const std::string cluster = Running("Deployment", Asking("1"));
  const std::string scaled = cluster + Autoscaler("minReplicas: 3, maxReplicas: 9");
  EXPECT_EQ(Must(Play(scaled)).placed.size(), 1U);
  const Played most = Must(Play(scaled, {.autoscalers_at_maximum = true}));
  EXPECT_EQ(most.placed.size(), 6U);
  EXPECT_EQ(most.unplaced.size(), 1U);
  EXPECT_THAT(Must(Play(cluster, {.autoscalers_at_maximum = true})).warnings,
              Contains(HasSubstr("no HorizontalPodAutoscaler")));
  EXPECT_THAT(Must(Play(cluster + Autoscaler("maxReplicas: 2", "Rollout"))).warnings,
              Contains(HasSubstr("its Rollout web is not among")));
  EXPECT_THAT(ErrorOf(Play(cluster + Autoscaler("minReplicas: 3, maxReplicas: 2"))),
              HasSubstr("spec.maxReplicas: must be between 3 and"));
}

TEST(Loss, PlacesTheLostPodsAgainButNotTheDaemons) {
  for (const char* selector : {"zone=z0", "zone in (z0,z9)", "n0"}) {
    EXPECT_THAT(Must(Play(Running("Deployment", Asking("2")), {.lost_nodes = {selector}})).placed,
                ElementsAre("web-0@n1"));
  }
  EXPECT_THAT(Must(Play(Running("StatefulSet", Asking("3")), {.lost_nodes = {"n1"}})).unplaced,
              ElementsAre("web-1"));
  const Played daemons = Must(Play(Running("DaemonSet", Asking("1")), {.lost_nodes = {"n0"}}));
  EXPECT_THAT(daemons.placed, IsEmpty());
  EXPECT_THAT(daemons.unplaced, IsEmpty());
  for (const char* selector : {"zone=z9", ""}) {
    EXPECT_THAT(ErrorOf(Play(NodeManifest("n0"), {.lost_nodes = {selector}})),
                HasSubstr("matches no node"));
  }
}

TEST(Loss, StillCountsForASpreadUnlessThatHonoursTaints) {
  const auto lose = [](std::string_view more, std::string_view tolerations = "") {
    std::string text;
    for (const int i : {0, 1}) {
      text += NodeManifest(fmt::format("n{0}, labels: {{zone: z{0}}}", i));
      text +=
          Manifest("v1", "Pod", fmt::format("p{}, labels: {{app: p}}", i),
                   fmt::format("spec: {{nodeName: n{}, containers: [{{name: a}}], tolerations: "
                               "[{}], topologySpreadConstraints: [{{maxSkew: 1, topologyKey: zone, "
                               "whenUnsatisfiable: DoNotSchedule, labelSelector: {{matchLabels: "
                               "{{app: p}}}}, {}}}]}}",
                               i, tolerations, more));
    }
    return Must(Play(text, {.lost_nodes = {"n0"}})).placed;
  };
  EXPECT_THAT(lose(""), IsEmpty());
  EXPECT_THAT(lose("", "{operator: Exists}"), IsEmpty());
  EXPECT_THAT(lose("nodeTaintsPolicy: Honor"), ElementsAre("p0@n1"));
}

TEST(Rollout, DoNotRemoveAPodThatWasPreempted) {
  const Played played = Must(
      Play(Running("Deployment", Asking("1")) + App("Deployment", "", Asking("1", "image: 'a:2'")) +
           Manifest("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 9") +
           Manifest("v1", "Pod", "urgent",
                    fmt::format("spec: {{priorityClassName: high, nodeSelector: {{zone: z0}}, "
                                "containers: [{}]}}",
                                Asking("4")))));
  EXPECT_THAT(played.placed, Contains("urgent@n0"));
  EXPECT_THAT(played.removed, ElementsAre("web-1"));
}

std::string Quota(std::string_view hard, std::string_view more = "") {
  return Manifest("v1", "ResourceQuota", "q",
                  fmt::format("spec: {{hard: {{{}}}}}, {}", hard, more));
}

TEST(Quota, RefusesNewPodsBeyondItAndLeavesTheRunningOnes) {
  const std::string scaled =
      Running("Deployment", Asking("1")) + App("Deployment", "replicas: 4", Asking("1"));
  const Played played = Must(Play(scaled + Quota("requests.cpu: 3")));
  EXPECT_EQ(played.placed.size(), 1U);
  EXPECT_THAT(played.refused, ElementsAre("web-3: exceeded quota: q, requested: requests.cpu=1, "
                                          "used: requests.cpu=3, limited: requests.cpu=3"));
  EXPECT_EQ(Must(Play(scaled + Quota("pods: 1"))).refused.size(), 2U);
  EXPECT_THAT(Must(Play(scaled + Quota("limits.cpu: 9"))).refused,
              Contains(HasSubstr("must specify limits.cpu")));
  EXPECT_EQ(Must(Play(scaled + Quota("pods: 5", "status: {used: {pods: 4}}"))).refused.size(), 1U)
      << "the input lacks two pods";
  EXPECT_EQ(Must(Play(scaled + Quota("cpu: 3, requests.cpu: 9"))).refused.size(), 1U);
}

TEST(Quota, CountsAFinishedPodOnlyAsAnObject) {
  const std::string text =
      NodeManifest("n0") + App("Deployment", "replicas: 2", Asking("1")) +
      Manifest("v1", "Pod", "done",
               "spec: {nodeName: n0, containers: [{name: a}]}, status: {phase: Succeeded}");
  EXPECT_THAT(Must(Play(text + Quota("pods: 2"))).refused, IsEmpty());
  EXPECT_THAT(Must(Play(text + Quota("count/pods: 2, pods: 9"))).refused,
              ElementsAre(HasSubstr("used: count/pods=2")));
}

constexpr std::string_view kGibibyteClaim =
    "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";

std::string DefaultClass() {
  return Manifest("storage.k8s.io/v1", "StorageClass",
                  "gold, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
                  "provisioner: disks, volumeBindingMode: WaitForFirstConsumer");
}

TEST(Quota, RefusesThePodsWhoseClaimsItRefuses) {
  const std::string text =
      NodeManifest("n0") + DefaultClass() +
      App("StatefulSet",
          fmt::format("replicas: 3, volumeClaimTemplates: [{{metadata: {{name: data}}, {}}}]",
                      kGibibyteClaim),
          Asking("1"));
  EXPECT_THAT(Must(Play(text + Quota("requests.storage: 2Gi"))).refused,
              ElementsAre("web-2: its claim: exceeded quota: q, requested: requests.storage=1Gi, "
                          "used: requests.storage=2Gi, limited: requests.storage=2Gi"));
  const std::string one = Quota("gold.storageclass.storage.k8s.io/persistentvolumeclaims: 1");
  EXPECT_EQ(Must(Play(text + one)).refused.size(), 2U);
  const std::string kept =
      Manifest("v1", "PersistentVolumeClaim", "data-web-2, uid: u", kGibibyteClaim);
  EXPECT_THAT(Must(Play(text + kept + Quota("persistentvolumeclaims: 2"))).refused,
              ElementsAre(HasSubstr("web-1: ")));
}

TEST(Quota, GetsBackAnEphemeralClaimWhenARolloutDeletesItsPod) {
  const auto roll = [](std::string_view strategy) {
    const std::string volumes = fmt::format(
        "volumes: [{{name: v, ephemeral: {{volumeClaimTemplate: {{{}}}}}}}]", kGibibyteClaim);
    return Must(
               Play(
                   NodeManifest("n0") + DefaultClass() + Quota("persistentvolumeclaims: 1") +
                   Manifest("v1", "PersistentVolumeClaim", "old-v, uid: c", kGibibyteClaim) +
                   Manifest("v1", "Pod",
                            "old, uid: p, labels: {app: web}, ownerReferences: [{apiVersion: "
                            "apps/v1, kind: ReplicaSet, name: web-abc, controller: true}]",
                            fmt::format("spec: {{nodeName: n0, containers: [{}], {}}}, status: "
                                        "{{phase: Running}}",
                                        Asking("1"), volumes)) +
                   Manifest(
                       "apps/v1", "Deployment", "web",
                       fmt::format(
                           "spec: {{selector: {{matchLabels: {{app: web}}}}, template: {{metadata: "
                           "{{labels: {{app: web}}}}, spec: {{containers: [{}], {}}}}}, {}}}",
                           Asking("2"), volumes, strategy))))
        .rollouts;
  };
  EXPECT_THAT(roll(""), ElementsAre("0/1"));
  EXPECT_THAT(roll("strategy: {type: Recreate}"), ElementsAre("1/1"));
}

TEST(Quota, StopsARolloutWhoseReplicaSetItRefusesButNotAChangeOfReplicas) {
  const std::string full =
      Running("Deployment", Asking("1")) +
      Quota("count/replicasets.apps: 1", "status: {used: {count/replicasets.apps: 1}}");
  const Played stuck = Must(Play(full + App("Deployment", "", Asking("1", "image: 'a:2'"))));
  EXPECT_THAT(stuck.rollouts, ElementsAre("0/2"));
  EXPECT_THAT(stuck.refused,
              ElementsAre(HasSubstr("Deployment/web: its new ReplicaSet: exceeded")));
  EXPECT_EQ(Must(Play(full + App("Deployment", "replicas: 3", Asking("1")))).placed.size(), 1U);
}

TEST(Quota, TakesAnObjectThatADumpLacksForNewAndSaysSo) {
  const std::string text = NodeManifest("n0") + Manifest("v1", "Secret", "key", "") +
                           Quota("secrets: 1", "status: {used: {secrets: 1}}");
  const Played unknown = Must(Play(text));
  EXPECT_THAT(unknown.refused_objects, ElementsAre("Secret default/key"));
  EXPECT_THAT(unknown.warnings, ElementsAre(HasSubstr("is taken to be new")));
  EXPECT_THAT(Must(Play(text + Manifest("v1", "Secret", "key, uid: u", ""))).refused_objects,
              IsEmpty());
}

TEST(Manifests, OfABoundClaimLeaveItWithItsVolume) {
  const std::string text =
      NodeManifest("n0, labels: {zone: a}") + NodeManifest("n1, labels: {zone: b}") +
      DefaultClass() +
      Manifest("v1", "PersistentVolume", "disk",
               "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: "
               "zone, operator: In, values: [b]}]}]}}}") +
      Manifest("v1", "PersistentVolumeClaim",
               "data, uid: u, annotations: {pv.kubernetes.io/bind-completed: 'yes'}",
               "spec: {volumeName: disk}") +
      Manifest("v1", "PersistentVolumeClaim", "data", kGibibyteClaim) +
      Manifest("v1", "Pod", "p",
               "spec: {containers: [{name: a}], volumes: [{name: v, persistentVolumeClaim: "
               "{claimName: data}}]}");
  EXPECT_THAT(Must(Play(text)).placed, ElementsAre("p@n1"));
  EXPECT_THAT(Must(Play(text, {.lost_nodes = {"n1"}})).placed, IsEmpty());
}

TEST(Quota, StopsARolloutThatMustSurgeButNotOneThatMakesRoom) {
  const auto roll = [](std::string_view strategy, std::string_view cpu) {
    return Must(Play(Running("Deployment", Asking("1")) +
                     App("Deployment", strategy, Asking(cpu, "image: 'a:2'")) +
                     Quota("cpu: 2", "status: {used: {cpu: 2}}")));
  };
  const Played stuck = roll("", "1");
  EXPECT_THAT(stuck.rollouts, ElementsAre("0/2"));
  EXPECT_THAT(stuck.refused, ElementsAre(HasSubstr("exceeded quota")));
  const Played done = roll("strategy: {rollingUpdate: {maxUnavailable: 1}}", "1");
  EXPECT_THAT(done.rollouts, ElementsAre("2/2"));
  EXPECT_THAT(done.refused, IsEmpty());
  EXPECT_THAT(roll("strategy: {type: Recreate}", "2").rollouts, ElementsAre("1/2"));
}

TEST(Quota, GetsBackWhatLostPodsTook) {
  EXPECT_THAT(
      Must(Play(Running("Deployment", Asking("1")) + Quota("cpu: 2", "status: {used: {cpu: 2}}"),
                {.lost_nodes = {"n0"}}))
          .placed,
      ElementsAre("web-0@n1"));
}

}  // namespace
}  // namespace stowage::input
