// Each rule of `moves`, as a plan shows it.

#include "unit/planner/fixture.h"

namespace stowage::test {
namespace {

/// Pods are to go from "n" to "home".
class Rules : public Planner {
 protected:
  Rules() {
    Home("");
    world.Node("n", "cpu: 4");
  }

  void Home(std::string_view labels, std::string_view size = "cpu: 16") {
    world.Node(
        "home", size,
        fmt::format(
            "metadata: {{annotations: {{karpenter.sh/do-not-disrupt: 'true'}}, labels: {{{}}}}}",
            labels));
  }
  /// The ReplicaSet of `World::Replica`'s pods, with these fields in its template's spec.
  void Template(std::string_view spec, std::string_view requests = "cpu: 1") {
    world.Apply(Yaml(fmt::format(
        "kind: ReplicaSet, metadata: {{name: web}}, spec: {{replicas: 2, template: {{spec: "
        "{{schedulerName: stowage, "
        "containers: [{{name: app, image: app, resources: {{requests: {{{}}}}}}}], {}}}}}}}",
        requests, spec)));
  }
  void TwoReplicas(std::string_view more = "") {
    for (int i = 0; i < 2; ++i) world.Replica("web", "n", "cpu: 1", more);
  }
  void Claim(std::string_view mode) {
    world.Apply(
        Yaml(fmt::format("kind: PersistentVolumeClaim, metadata: {{name: data, annotations: "
                         "{{pv.kubernetes.io/bind-completed: 'yes'}}}}, "
                         "spec: {{volumeName: disk, accessModes: [{}]}}",
                         mode)));
    world.Apply(
        "kind: PersistentVolume, metadata: {name: disk}, spec: {csi: {driver: fast, volumeHandle: "
        "h}, claimRef: {namespace: default, name: data}}");
  }
  void Quota(std::string_view hard, std::string_view used, std::string_view more = "") {
    world.Apply(
        Yaml(fmt::format("kind: ResourceQuota, metadata: {{name: q}}, spec: {{hard: {{{}}}, {}}}, "
                         "status: {{used: {{{}}}}}",
                         hard, more, used)));
  }
  std::string Reason() { return KeptOf("n").reason; }
};

constexpr const char* kDrained = "(drained)";
constexpr const char* kMountsData =
    "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

TEST_F(Rules, APodOfAnUnknownControllerNeedsABudget) {
  TwoReplicas(
      "metadata: {ownerReferences: [{apiVersion: apps.example.test/v1, kind: StatefulSet, name: "
      "db, controller: true}]}");
  EXPECT_EQ(Reason(), "UnknownController");
  world.Apply(
      "kind: PodDisruptionBudget, metadata: {name: b}, spec: {maxUnavailable: 1, selector: {}}");
  EXPECT_EQ(Reason(), kDrained);
}

TEST_F(Rules, TheReplacementHasTheTemplatesConstraintsAndScheduler) {
  Home("pool: new");
  TwoReplicas("spec: {nodeSelector: {pool: old}}");
  EXPECT_EQ(Reason(), "NoRoom");
  Template("nodeSelector: {pool: new}");
  EXPECT_EQ(Reason(), kDrained);
  Template("nodeSelector: {pool: new}, nodeName: 'n'");
  EXPECT_EQ(Reason(), "NamesNode");
  Template(
      "nodeSelector: {pool: new}, affinity: {podAntiAffinity: "
      "{requiredDuringSchedulingIgnoredDuringExecution: "
      "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}");
  EXPECT_EQ(Reason(), "NoRoom");
  Template("nodeSelector: {pool: new}, schedulerName: other");
  EXPECT_FALSE(Plan().drains.at(0).moves.at(0).steered);
}

TEST_F(Rules, TheReplacementHasTheLargerRequestsAndTheInjectedSidecar) {
  TwoReplicas(
      "spec: {containers: [{name: app, resources: {requests: {cpu: 500m}}}, {name: proxy, "
      "resources: {requests: {cpu: 1}}}]}");
  Template("", "cpu: 7");
  EXPECT_EQ(Reason(), kDrained);
  Template("", "cpu: 7001m");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("has a larger replacement, which fits on no node"));
  EXPECT_EQ(world.cluster.Pods().size(), 2) << "a placeholder is left";
}

TEST_F(Rules, APodWithAnUnknownFieldStaysUnlessThatIsListedAsHarmless) {
  world.Replica("web", "home", "cpu: 1");
  world.Replica("web", "n", "cpu: 1", "spec: {later: 1, latest: 2}");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("has the field spec.later,"));
  policy.harmless_fields = {"spec.later"};
  EXPECT_THAT(KeptOf("n").message, HasSubstr("has the field spec.latest,"));
  policy.harmless_fields.emplace_back("spec.latest");
  EXPECT_EQ(Reason(), kDrained);
}

TEST_F(Rules, AChangedLimitRangeCanEnlargeOrRefuseTheReplacement) {
  TwoReplicas();
  Template("", "");
  const auto limit = [&](std::string_view fields) {
    world.Apply(Yaml(fmt::format(
        "kind: LimitRange, metadata: {{name: l}}, spec: {{limits: [{{type: Container, {}}}]}}",
        fields)));
    return Reason();
  };
  EXPECT_EQ(limit("defaultRequest: {cpu: 8}"), kDrained);
  EXPECT_EQ(limit("defaultRequest: {cpu: 9}"), "NoRoom");
  Template("");
  EXPECT_EQ(limit("min: {cpu: 2}"), "LimitRange");
  EXPECT_EQ(limit("max: {cpu: 500m}"), "LimitRange");
  EXPECT_EQ(limit("default: {cpu: 500m}"), "LimitRange");
  EXPECT_EQ(limit("max: {cpu: 1}"), kDrained);
}

TEST_F(Rules, AQuotaMustAdmitTheReplacementOnceThePodIsGone) {
  TwoReplicas();
  Quota("requests.cpu: 2", "requests.cpu: 2");
  EXPECT_EQ(Reason(), kDrained);
  Quota("count/pods: 1", "count/pods: 2");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("quota q has no count/pods to spare"));
  Quota("pods: 1", "pods: 2", "scopes: [BestEffort]");
  EXPECT_EQ(Reason(), kDrained);
  Quota("limits.memory: 1Ti", "limits.memory: 0");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("requires limits.memory"));
  world.Apply("kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1}}");
  EXPECT_EQ(Reason(), "Quota");
}

TEST_F(Rules, APodKeepsItsPlatformUnlessItAllowsAnother) {
  Home("kubernetes.io/arch: arm64");
  Deploy("web", {"n", "n"});
  EXPECT_EQ(Reason(), "Platform");
  policy.platform = Handling::kEvict;
  EXPECT_EQ(Reason(), kDrained);
  Home("kubernetes.io/os: windows");
  Deploy("api", {"n", "n"}, "os: {name: linux}");
  EXPECT_EQ(Reason(), "Platform");
}

TEST_F(Rules, ANodeAffinityThatNamesTheOtherArchitectureAllowsIt) {
  Home("kubernetes.io/arch: arm64");
  Deploy(
      "web", {"n", "n"},
      "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "{nodeSelectorTerms: "
      "[{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}]}}}");
  EXPECT_EQ(Reason(), kDrained);
}

TEST_F(Rules, AVolumeNeedsItsDriverAndASingleNodeOneIsNotSplit) {
  Deploy("web", {"n", "n"}, kMountsData);
  Claim("ReadWriteOnce");
  EXPECT_EQ(Reason(), "SharedClaim");
  Claim("ReadWriteMany");
  EXPECT_EQ(Reason(), kDrained);
  world.Apply("kind: CSINode, metadata: {name: 'n'}, spec: {drivers: [{name: fast}]}");
  EXPECT_EQ(Reason(), "CsiDriver");
  world.Apply("kind: CSINode, metadata: {name: home}, spec: {drivers: [{name: fast}]}");
  EXPECT_EQ(Reason(), kDrained);
}

TEST_F(Rules, ANodeStaysForABoundVolumeThatOnlyItReaches) {
  world.Node("n", "cpu: 4",
             "metadata: {labels: {topology.kubernetes.io/zone: a, lvm.example.test/node: a}}");
  const auto volume = [&](std::string_view key, std::string_view phase) {
    world.Apply(
        Yaml(fmt::format("kind: PersistentVolume, metadata: {{name: v}}, status: {{phase: {}}}, "
                         "spec: {{claimRef: {{namespace: default, name: c}}, "
                         "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: "
                         "[{{key: {}, operator: In, values: [a]}}]}}]}}}}}}",
                         phase, key)));
    return Reason();
  };
  EXPECT_EQ(volume("lvm.example.test/node", "Bound"), "LocalVolume");
  EXPECT_EQ(volume("lvm.example.test/node", "Released"), kDrained);
  EXPECT_EQ(volume("topology.kubernetes.io/zone", "Bound"), kDrained);
}

TEST_F(Rules, CpuPodsStayOffAGpuNodeThatCouldGoLater) {
  Home("", "cpu: 16, nvidia.com/gpu: 2");
  TwoReplicas();
  world.Replica("training", "home", "nvidia.com/gpu: 1", "spec: {restartPolicy: Never}");
  EXPECT_EQ(Reason(), "GpuNode");
  world.Replica("serving", "home", "nvidia.com/gpu: 1");
  EXPECT_EQ(Reason(), kDrained);
}

TEST_F(Rules, OnlyReplicatedPodsMoveOntoSpotNodes) {
  Home("karpenter.sh/capacity-type: spot");
  Deploy("web", {"n", "n"});
  EXPECT_EQ(Reason(), kDrained);
  policy.spot = Policy::Spot::kNever;
  EXPECT_EQ(Reason(), "Spot");
  policy.spot = Policy::Spot::kExisting;
  policy.singletons = Handling::kEvict;
  Deploy("lone", {"n"});
  EXPECT_EQ(Reason(), "Spot");
}

TEST_F(Rules, AReplicaIsJudgedByItsOwnAgeAndClaims) {
  const auto reason_with = [&](const std::string& both, const std::string& second) {
    const engine::PodId pods[] = {
        world.Replica("web", "n", "cpu: 1", both + "status: {startTime: '1970-01-01T00:00:00Z'}"),
        world.Replica("web", "n", "cpu: 1", both + second)};
    EXPECT_EQ(world.cluster.pod(pods[0]).traits, world.cluster.pod(pods[1]).traits);
    EXPECT_EQ(world.cluster.pod(pods[0]).shape, world.cluster.pod(pods[1]).shape);
    std::string reason = Reason();
    for (const engine::PodId id : {pods[1], pods[0]}) world.cluster.ErasePod(id);
    return reason;
  };
  const std::string young = "status: {startTime: '1970-01-01T09:30:00Z'}";
  EXPECT_EQ(reason_with("", young), kDrained);
  EXPECT_EQ(reason_with("metadata: {annotations: {karpenter.sh/do-not-disrupt: 1h}}, ", young),
            "PodOptOut");
  EXPECT_EQ(reason_with("", "spec: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}"),
            "ResourceClaim");
  Claim("ReadWriteOnce");
  policy.pods_with_claims = Handling::kKeep;
  EXPECT_EQ(reason_with("", fmt::format("spec: {{{}}}", kMountsData)), "HasClaim");
  policy.min_pod_age = std::chrono::hours(1);
  EXPECT_EQ(reason_with("", young), "PodExcluded");
}

TEST_F(Rules, ARolloutIsLeftAlone) {
  Deploy("web", {"n", "n"});
  world.Replica("web-v2", "home", "cpu: 1", "metadata: {labels: {pod-template-hash: v2}}");
  EXPECT_EQ(Reason(), "RollingOut");
}

TEST_F(Rules, ReplicasStayOnTwoNodesAndInTwoZones) {
  policy.spread = Handling::kKeep;
  Deploy("together", {"n", "n"});
  EXPECT_EQ(Reason(), kDrained);
  Deploy("web", {"n", "home"});
  EXPECT_EQ(Reason(), "Spread");
  Home("topology.kubernetes.io/zone: a");
  world.Node("n", "cpu: 4", "metadata: {labels: {topology.kubernetes.io/zone: b}}");
  const auto other = [&](const char* zone) {
    world.Node("other", "cpu: 4",
               fmt::format("metadata: {{annotations: {{karpenter.sh/do-not-disrupt: 'true'}}, "
                           "labels: {{topology.kubernetes.io/zone: {}}}}}",
                           zone));
    return Reason();
  };
  EXPECT_EQ(other("a"), "Spread");
  EXPECT_EQ(other("c"), kDrained);
}

TEST_F(Rules, PreferencesThatAPodHasCanBeKept) {
  Deploy("web", {"n", "home"},
         "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, topologyKey: "
         "kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]");
  policy.preferences = Handling::kEvict;
  EXPECT_EQ(Reason(), kDrained);
  policy.preferences = Handling::kKeep;
  EXPECT_EQ(Reason(), "Preferences");
  world.Node("other", "cpu: 4", kLasting);
  EXPECT_EQ(Reason(), kDrained);
  Deploy("api", {"n", "n"},
         "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, "
         "preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: "
         "['n']}]}}]}}");
  EXPECT_EQ(Reason(), "Preferences");
}

TEST_F(Rules, ANodeStaysForThePodsOfOneThatIsBeingRemoved) {
  Home("", "cpu: 1");
  world.Node("old", "cpu: 4",
             "spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}");
  Deploy("web", {"old", "old"});
  EXPECT_THAT(KeptOf("n").message, HasSubstr("whose node old is being removed"));
}

TEST_F(Rules, ALoneReplicaSurgesOnlyWhereItsOwnerAllowsTwo) {
  policy.singletons = Handling::kSurge;
  Deploy("web", {"n"},
         "volumes: [{name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}]");
  Claim("ReadWriteMany");
  EXPECT_THAT(Moves(), ElementsAre("web-v1-0>>home"));
  Quota("pods: 1", "pods: 1");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("cannot start first: quota q has no pods"));
  Claim("ReadWriteOnce");
  EXPECT_THAT(KeptOf("n").message, HasSubstr("only one node can mount its claim data"));
  for (const char* strategy :
       {"type: Recreate", "rollingUpdate: {maxSurge: 0}", "rollingUpdate: {maxSurge: 0%}"}) {
    world.Apply(Yaml(fmt::format(
        "kind: Deployment, metadata: {{name: web}}, spec: {{strategy: {{{}}}}}", strategy)));
    EXPECT_THAT(KeptOf("n").message, HasSubstr("its strategy is")) << strategy;
  }
}

TEST_F(Rules, ASurgeIsPlannedWithBothPodsPresent) {
  Home("topology.kubernetes.io/zone: a");
  world.Node("n", "cpu: 4", "metadata: {labels: {topology.kubernetes.io/zone: a}}");
  Deploy(
      "web", {"n"},
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
      "topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]}}");
  policy.singletons = Handling::kEvict;
  EXPECT_EQ(Reason(), kDrained);
  policy.singletons = Handling::kSurge;
  EXPECT_THAT(KeptOf("n").message, HasSubstr("anti-affinity"));
}

TEST_F(Rules, ASurgeSatisfiesABudgetThatNeverAllowsADisruption) {
  Deploy("web", {"n", "home"});
  world.Apply(
      "kind: PodDisruptionBudget, metadata: {name: b}, spec: {maxUnavailable: 0, selector: {}}");
  EXPECT_EQ(Reason(), "DisruptionBudget");
  policy.singletons = Handling::kSurge;
  EXPECT_THAT(Moves(), ElementsAre("web-v1-0>>home"));
}

TEST_F(Rules, CriticalPodsMoveWithoutLeavingNoneReady) {
  policy.singletons = Handling::kEvict;
  Deploy("dns", {"n", "home"}, "priority: 2000000000");
  EXPECT_EQ(Reason(), "SystemCritical");
  policy.system_critical = Handling::kEvict;
  EXPECT_EQ(Reason(), kDrained);
  Deploy("metrics", {"n"}, "priority: 2000000000");
  EXPECT_EQ(Reason(), "SystemCritical");
  policy.singletons = Handling::kSurge;
  EXPECT_EQ(Reason(), kDrained);
  Deploy("karpenter", {"n"});
  EXPECT_EQ(Reason(), "NoStandby");
}

}  // namespace
}  // namespace stowage::test
