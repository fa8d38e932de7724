// A moved pod keeps what it has of its machine.

#include "moves/hardware.h"

#include "unit/planner/keeping.h"

namespace stowage::test {
namespace {

constexpr const char* kSmallPod = "resources: {requests: {cpu: 1, memory: 1Gi}}";

std::string OfType(std::string_view type) {
  return fmt::format("node.kubernetes.io/instance-type: {}", type);
}

class Hardware : public Keeping {
 protected:
  using Keeping::Keeping;

  void Pool(std::string_view requirement) {
    world.Apply(
        Yaml(fmt::format("apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: p}}, "
                         "spec: {{template: {{spec: {{requirements: [{{{}}}]}}}}}}",
                         requirement)));
  }
};

TEST(HardwareOf, GivesOneModelOneNameWhoeverLabelsIt) {
  const auto model = [](Labels labels) {
    return moves::HardwareOf({.labels = std::move(labels)}).accelerator;
  };
  EXPECT_EQ(model({{"nvidia.com/gpu.product", "Tesla-T4"}}), "t4");
  EXPECT_EQ(model({{"cloud.google.com/gke-accelerator", "nvidia-tesla-t4"}}), "t4");
  EXPECT_EQ(model({{"node.kubernetes.io/instance-type", "Standard_NC4as_T4_v3"}}), "t4");
  EXPECT_EQ(model({{"nvidia.com/gpu.product", "NVIDIA-A100-SXM4-80GB"}}), "a100-80gb");
  EXPECT_EQ(model({{"karpenter.k8s.aws/instance-gpu-name", "a100"},
                   {"node.kubernetes.io/instance-type", "p4de.24xlarge"}}),
            "a100-80gb");
  EXPECT_EQ(model({{"nvidia.com/gpu.product", "A100-SXM4-40GB-MIG-1g.5gb"}}),
            "a100-40gb/mig-1g.5gb");
  EXPECT_EQ(model({{"node.kubernetes.io/instance-type", "m6i.large"}}), "");
}

TEST_F(Hardware, APodKeepsItsGpuModelUnlessItListsOthers) {
  constexpr const char* kWithGpu = "cpu: 16, memory: 64Gi, nvidia.com/gpu: 2";
  constexpr const char* kPod = "resources: {requests: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}";
  Source(OfType("g6e.12xlarge"), kWithGpu);
  Home("nvidia.com/gpu.product: NVIDIA-L40S", kWithGpu);
  EXPECT_EQ(Running(kPod), kGoes);
  Home("nvidia.com/gpu.product: Tesla-T4", kWithGpu);
  EXPECT_EQ(Running(kPod), "GpuModel");
  EXPECT_EQ(Running(kPod,
                    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                    "{nodeSelectorTerms: [{matchExpressions: [{key: nvidia.com/gpu.product, "
                    "operator: In, values: [NVIDIA-L40S, Tesla-T4]}]}]}}}"),
            kGoes);
  policy.hardware = Handling::kEvict;
  EXPECT_EQ(Running(kPod), kGoes);
}

TEST_F(Hardware, APodKeepsItsKindOfNeuronChipWhateverNamesIt) {
  constexpr const char* kWithChips = "cpu: 16, memory: 64Gi, aws.amazon.com/neuron: 2";
  constexpr const char* kPod =
      "resources: {requests: {cpu: 1, memory: 1Gi, aws.amazon.com/neuron: 1}}";
  for (const std::string& source :
       {OfType("trn2.3xlarge"), OfType("trn9.3xlarge"),
        std::string("eks.amazonaws.com/instance-accelerator-name: trainium2")}) {
    Source(source, kWithChips);
    Home(OfType("inf1.6xlarge"), kWithChips);
    EXPECT_EQ(Running(kPod), "GpuModel") << source;
    Home(source, kWithChips);
    EXPECT_EQ(Running(kPod), kGoes) << source;
  }
}

TEST_F(Hardware, BurstableAndOldMachinesTakeOnlyPodsFromTheirLike) {
  for (const char* lesser : {"t3a.2xlarge", "m7i-flex.large", "e2-medium", "Standard_B4ms",
                             "m3.large", "n1-standard-4"}) {
    Home(OfType(lesser));
    Source(OfType("m6i.large"));
    EXPECT_EQ(Running(kSmallPod), "CpuClass") << lesser;
    Source(OfType(lesser));
    EXPECT_EQ(Running(kSmallPod), kGoes) << lesser;
  }
  Source(OfType("t3.large"));
  EXPECT_EQ(Running(kSmallPod), "CpuClass");
  Home(OfType("trn1.2xlarge"));
  EXPECT_EQ(Running(kSmallPod), kGoes);
}

TEST_F(Hardware, APoolThatNamesSuchMachinesAsksForThem) {
  Home(OfType("t3.large") + ", karpenter.sh/nodepool: p");
  Pool("key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ['2']");
  EXPECT_EQ(Running(kSmallPod), "CpuClass");
  Pool("key: karpenter.k8s.aws/instance-category, operator: In, values: [m, t]");
  EXPECT_EQ(Running(kSmallPod), kGoes);
  Home(OfType("m1.large") + ", karpenter.sh/nodepool: p");
  EXPECT_EQ(Running(kSmallPod), "CpuClass");
  Pool("key: karpenter.k8s.aws/instance-family, operator: In, values: [m1]");
  EXPECT_EQ(Running(kSmallPod), kGoes);
}

TEST_F(Hardware, APodThatWorksOnALocalDiskKeepsOne) {
  const std::string pod =
      fmt::format("{}, volumeMounts: [{{name: v, mountPath: /tmp}}]", kSmallPod);
  Source(OfType("m6id.large"));
  EXPECT_EQ(Running(kSmallPod, "volumes: [{name: istio-envoy}]"), kGoes);
  EXPECT_EQ(Running(pod, "volumes: [{name: v}]"), "LocalDisk");
  Home("cloud.google.com/gke-ephemeral-storage-local-ssd: 'true'");
  EXPECT_EQ(Running(pod, "volumes: [{name: v}]"), kGoes);
}

TEST_F(Hardware, APodKeepsANodeThatCanHoldItsLimits) {
  const auto limited = [&](std::string_view limits) {
    return Running(fmt::format(
        "resources: {{requests: {{cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi}}, limits: {{{}}}}}",
        limits));
  };
  Home("", "cpu: 16, memory: 8Gi, ephemeral-storage: 20Gi");
  EXPECT_EQ(limited("memory: 8Gi, ephemeral-storage: 20Gi"), kGoes);
  EXPECT_EQ(limited("memory: 9Gi"), "Limit");
  EXPECT_EQ(limited("ephemeral-storage: 21Gi"), "Limit");
  EXPECT_EQ(limited("memory: 1Ti"), "Limit");
  Home("", "cpu: 16, memory: 63Gi, ephemeral-storage: 20Gi");
  EXPECT_EQ(limited("memory: 1Ti"), kGoes) << "no node holds that limit now";
}

TEST_F(Hardware, AHeapCountsAsTheLimitOfAContainerThatHasNone) {
  const auto with = [&](std::string_view fields) {
    return Running(fmt::format("{}, {}", kSmallPod, fields));
  };
  Home("", "cpu: 16, memory: 8Gi");
  EXPECT_EQ(with("env: [{name: JAVA_OPTS, value: '-Xms1g -Xmx8g'}, {name: PORT, value: 80}]"),
            kGoes);
  EXPECT_EQ(with("env: [{name: JAVA_OPTS, value: '-Xms1g -Xmx9G'}]"), "Limit");
  EXPECT_EQ(with("command: [java, -XX:MaxHeapSize=8193m]"), "Limit");
  EXPECT_EQ(with("args: [--max-old-space-size=8193]"), "Limit");
  EXPECT_EQ(with("args: [-Xmx99999999999999t]"), "Limit");
  EXPECT_EQ(with("args: [no-Xmx9g, -Xmx9gib, '-Xmx$(HEAP)']"), kGoes);
  EXPECT_EQ(Running("resources: {limits: {cpu: 1, memory: 1Gi}}, args: [-Xmx9g]"), kGoes);
}

TEST_F(Hardware, APodThatUsesGpusWithoutARequestStays) {
  const auto with = [&](std::string_view devices, std::string_view spec = "") {
    return Running(
        fmt::format("{}, env: [{{name: NVIDIA_VISIBLE_DEVICES, value: '{}'}}]", kSmallPod, devices),
        spec);
  };
  EXPECT_EQ(with("all"), kGoes) << "its node has none";
  Source("", "cpu: 16, memory: 64Gi, nvidia.com/gpu: 2");
  EXPECT_EQ(with("all"), "UnrequestedGpu");
  EXPECT_EQ(Running(kSmallPod, "runtimeClassName: nvidia"), "UnrequestedGpu");
  EXPECT_EQ(with("void", "runtimeClassName: nvidia"), kGoes);
  policy.hardware = Handling::kEvict;
  EXPECT_EQ(with("0,1"), kGoes);
}

TEST_F(Hardware, TheSearchSharesOutThePodsThatMayBurst) {
  Home("", "cpu: 1, memory: 1Gi");
  Source("", "cpu: 1, memory: 1Gi");
  for (int i = 0; i < 12; ++i) {
    const std::string node = fmt::format("m{}", i);
    world.Node(node, "cpu: 16, memory: 16Gi");
    for (int copy = 0; copy < 2; ++copy) {
      world.Replica(
          i % 2 == 0 ? "bursty" : "steady", node, "",
          fmt::format(
              "spec: {{containers: [{{name: app, resources: {{requests: {{cpu: 100m, memory: "
              "{}Gi}}, limits: {{memory: {}Gi}}}}}}]}}",
              i % 2 == 0 ? 2 : 3, i % 2 == 0 ? 8 : 3));
    }
  }
  // Limits of 132Gi need six nodes, where the requests would fit on four.
  EXPECT_EQ(Plan().nodes_after, 7);
  EXPECT_GT(plan.hourly_cost_bound, 0.9 * plan.hourly_cost_after);
}

TEST_F(Hardware, APodKeepsANodeWithTheCoresOfItsLimit) {
  Home("", "cpu: 1930m, memory: 64Gi");
  EXPECT_EQ(Running("resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 2}}"), kGoes);
  EXPECT_EQ(Running("resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 3}}"), "Limit");
}

TEST_F(Hardware, LimitsOvercommitANodeByHalfOrAsMuchAsItsPoolDoesNow) {
  const auto limited = [&](std::string_view limit) {
    return Running(
        fmt::format("resources: {{requests: {{cpu: 1, memory: 3Gi}}, limits: {{memory: {}}}}}",
                    limit),
        "", 4);
  };
  Home("", "cpu: 16, memory: 16Gi");
  EXPECT_EQ(limited("6Gi"), kGoes);
  EXPECT_NE(limited("7Gi"), kGoes);
  Source("", "cpu: 16, memory: 16Gi");
  EXPECT_EQ(limited("7Gi"), kGoes);
  Source("");
  policy.hardware = Handling::kEvict;
  EXPECT_EQ(limited("7Gi"), kGoes);
}

TEST_F(Hardware, APodWithAClaimKeepsAMachineWithFastStorage) {
  constexpr const char* kClaim = "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]";
  world.Apply(
      "kind: PersistentVolumeClaim, metadata: {name: c, annotations: "
      "{pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: pv, accessModes: "
      "[ReadWriteMany]}");
  world.Apply(
      "kind: PersistentVolume, metadata: {name: pv}, spec: {claimRef: {namespace: default, name: "
      "c}}");
  for (const char* fast : {"c5n.large", "r5b.large", "m6idn.large", "Standard_E4bds_v5"}) {
    Source(OfType(fast));
    Home(OfType("m6i.large"));
    EXPECT_EQ(Running(kSmallPod), kGoes) << fast;
    EXPECT_EQ(Running(kSmallPod, kClaim), "Bandwidth") << fast;
    Home(OfType("r6in.large"));
    EXPECT_EQ(Running(kSmallPod, kClaim), kGoes) << fast;
  }
  Source(OfType("m6in.large"));
  Home(OfType("m5n.large"));
  EXPECT_EQ(Running(kSmallPod, kClaim), "Bandwidth");
}

TEST_F(Hardware, APodKeepsItsCardsMemoryShareAndDriver) {
  constexpr const char* kWithGpu = "cpu: 16, memory: 64Gi, nvidia.com/gpu: 2";
  Source(
      "nvidia.com/gpu.product: V100, nvidia.com/gpu.memory: '32768', nvidia.com/cuda.driver.major: "
      "'550'",
      kWithGpu);
  const auto to = [&](std::string_view label) {
    Home(fmt::format("nvidia.com/gpu.product: V100, nvidia.com/{}", label), kWithGpu);
    return Running("resources: {requests: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}");
  };
  for (const char* label : {"gpu.memory: '32510'", "gpu.replicas: '1'", "cuda.driver.major: '560'"})
    EXPECT_EQ(to(label), kGoes) << label;
  for (const char* label : {"gpu.memory: '16384'", "gpu.replicas: '2'", "cuda.driver.major: '535'"})
    EXPECT_EQ(to(label), "GpuModel") << label;
}

TEST_F(Hardware, ATokenRequestSaysNothing) {
  Home("", "cpu: 16, memory: 8Gi");
  EXPECT_EQ(Running("resources: {requests: {cpu: 1m, memory: 1Mi}}"), "UnknownSize");
  EXPECT_EQ(Running("resources: {requests: {cpu: 5m, memory: 16Mi}}"), kGoes);
}

TEST_F(Hardware, APodStaysOffASoftTaintThatItDoesNotTolerate) {
  constexpr const char* kTaint = "spec: {taints: [{key: team, effect: PreferNoSchedule}]}";
  Home("", kSize, kTaint);
  EXPECT_EQ(Running(kSmallPod), "Preferences");
  EXPECT_EQ(Running(kSmallPod, "tolerations: [{key: team, operator: Exists}]"), kGoes);
  Source("", kSize, kTaint);
  EXPECT_EQ(Running(kSmallPod), kGoes);
}

TEST_F(Hardware, OnlyPodsFromACapacityBlockGoToOne) {
  constexpr const char* kBlock = "karpenter.k8s.aws/capacity-reservation-type: capacity-block";
  Home(kBlock);
  EXPECT_EQ(Running(kSmallPod), "Outdated");
  Source(kBlock);
  EXPECT_EQ(Running(kSmallPod), kGoes);
}

TEST_F(Hardware, APodWithoutRequestsTakesRoomAndKeepsALargeNode) {
  Home("", "cpu: 16, memory: 8Gi");
  EXPECT_EQ(Running("image: app"), "UnknownSize");
  EXPECT_EQ(With("containers: [{name: app}, {name: istio-proxy, resources: {requests: {cpu: 100m, "
                 "memory: 128Mi}}}]")
                .reason,
            "UnknownSize");
  Home("", "cpu: 16, memory: 32Gi");
  EXPECT_EQ(Running("image: app"), kGoes);
  world.Replica("large", "home", "cpu: 1, memory: 32Gi");
  EXPECT_EQ(Running("image: app"), "NoRoom");
}

TEST_F(Hardware, AnAssumedSizeIsNotChargedToAQuota) {
  world.Apply(
      "kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 0}, scopes: [NotBestEffort]}");
  EXPECT_EQ(Running("image: app"), kGoes);
}

TEST_F(Hardware, APodStaysWithinItsLoadBalancersReach) {
  Deploy("ingress", {"n", "n"});
  const auto behind = [&](std::string_view spec, std::string_view annotations = "") {
    world.Apply(
        Yaml(fmt::format("kind: Service, metadata: {{name: s, annotations: {{{}}}}}, spec: "
                         "{{selector: {{app: ingress}}, {}}}",
                         annotations, spec)));
    return KeptOf("n").reason;
  };
  Source("edge: a, eks.amazonaws.com/nodegroup: edge");
  constexpr const char* kLocal = "type: LoadBalancer, externalTrafficPolicy: Local";
  EXPECT_EQ(behind(kLocal), kGoes);
  EXPECT_EQ(
      behind(kLocal, "service.beta.kubernetes.io/aws-load-balancer-target-node-labels: edge=a"),
      "LoadBalancer");
  EXPECT_EQ(behind("type: NodePort, externalTrafficPolicy: Local"), "LoadBalancer");
  Home("node.kubernetes.io/exclude-from-external-load-balancers: ''");
  EXPECT_EQ(behind(kLocal), "LoadBalancer");
  EXPECT_EQ(behind("type: ClusterIP"), kGoes);
}

TEST_F(Hardware, APodWithAHostPortStaysInItsPool) {
  const std::string pod =
      fmt::format("{}, ports: [{{containerPort: 443, hostPort: 443}}]", kSmallPod);
  Source("cloud.google.com/gke-nodepool: edge");
  EXPECT_EQ(Running(pod, "", 1), "LoadBalancer");
  Home("cloud.google.com/gke-nodepool: edge");
  EXPECT_EQ(Running(pod, "", 1), kGoes);
}

TEST_F(Hardware, ToleratingEveryTaintDoesNotAskForADedicatedNode) {
  Home("", kSize, "spec: {taints: [{key: dedicated, value: db, effect: NoSchedule}]}");
  EXPECT_EQ(Running(kSmallPod, "tolerations: [{operator: Exists}]"), "DedicatedNode");
  EXPECT_EQ(
      Running(kSmallPod, "tolerations: [{operator: Exists}, {key: dedicated, operator: Exists}]"),
      kGoes);
}

TEST_F(Hardware, AnInlineVolumeNeedsItsDriver) {
  constexpr const char* kVolume = "volumes: [{name: v, csi: {driver: secrets-store.csi.k8s.io}}]";
  world.Apply(
      "kind: CSINode, metadata: {name: 'n'}, spec: {drivers: [{name: secrets-store.csi.k8s.io}]}");
  EXPECT_EQ(Running(kSmallPod, kVolume), "CsiDriver");
  world.Apply(
      "kind: CSINode, metadata: {name: home}, spec: {drivers: [{name: secrets-store.csi.k8s.io}]}");
  EXPECT_EQ(Running(kSmallPod, kVolume), kGoes);
}

TEST_F(Hardware, CpuPodsLeaveIdleGpusWhatTheyNeedOneByOneAndTogether) {
  Home("", "cpu: 16, memory: 64Gi, nvidia.com/gpu: 3");
  world.Replica("serving", "home", "cpu: 4, memory: 4Gi, nvidia.com/gpu: 1");
  EXPECT_EQ(Running("resources: {requests: {cpu: 2, memory: 1Gi}}"), kGoes);
  EXPECT_EQ(Running("resources: {requests: {cpu: 5, memory: 1Gi}}", "", 1), "IdleGpus");
  EXPECT_EQ(Running("resources: {requests: {cpu: 1, memory: 53Gi}}", "", 1), "IdleGpus");
  EXPECT_NE(Running("resources: {requests: {cpu: 3, memory: 1Gi}}"), kGoes);
  policy.hardware = Handling::kEvict;
  EXPECT_EQ(Running("resources: {requests: {cpu: 5, memory: 1Gi}}"), kGoes);
}

TEST_F(Hardware, NoPodGoesToANodeThatIsOlderOrDueForReplacement) {
  const auto kubelet = [](std::string_view version) {
    return fmt::format("status: {{nodeInfo: {{kubeletVersion: {}}}}}", version);
  };
  const auto to = [&](std::string_view node) {
    Home("", kSize, node);
    return Running(kSmallPod);
  };
  Source("", kSize, kubelet("v1.33.9-eks-1"));
  EXPECT_EQ(to(kubelet("v1.33.10")), kGoes);
  EXPECT_EQ(to(kubelet("v1.33.8")), "Outdated");
  EXPECT_EQ(
      to("spec: {taints: [{key: kops.k8s.io/scheduled-for-update, effect: PreferNoSchedule}]}"),
      "Outdated");
  for (const char* fault : {"KernelDeadlock", "MemoryPressure", "NetworkUnavailable"})
    EXPECT_EQ(to(fmt::format("status: {{conditions: [{{type: {}, status: 'True'}}]}}", fault)),
              "Outdated");
  const auto claimed = [&](std::string_view lifetime, std::string_view drifted) {
    world.Apply(Yaml(
        fmt::format("apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {{name: c, "
                    "creationTimestamp: '1970-01-01T00:30:00Z'}}, spec: {{expireAfter: {}}}, "
                    "status: {{nodeName: home, conditions: [{{type: Drifted, status: '{}'}}]}}",
                    lifetime, drifted)));
    return to("");
  };
  EXPECT_EQ(claimed("720h", "False"), kGoes);
  EXPECT_EQ(claimed("Never", "True"), "Outdated");
  EXPECT_EQ(claimed("10h", "False"), "Outdated");
}

TEST_F(Hardware, SpotNodesAreKnownByEachToolsLabel) {
  for (const char* label :
       {"node-role.kubernetes.io/spot-worker: 'true'", "node.kubernetes.io/lifecycle: spot",
        "lifecycle: Ec2Spot", "machine.openshift.io/interruptible-instance: ''",
        "spotinst.io/node-lifecycle: spot"}) {
    Home(label);
    EXPECT_EQ(Running(kSmallPod, "", 1), "Spot") << label;
  }
  Home("node.kubernetes.io/lifecycle: normal, node-role.kubernetes.io/spot-worker: 'false'");
  EXPECT_EQ(Running(kSmallPod, "", 1), kGoes);
}

/// The cheapest types would each cost a pod something.
engine::PriceList TemptingTypes() {
  engine::PriceList prices;
  const auto add = [&](const std::string& name, std::int64_t cpus, std::int64_t gib, double price) {
    engine::NodeType& type = prices.node_types[name];
    type.capacity = type.allocatable = {{"cpu", cpus * 1000}, {"memory", gib << 30}, {"pods", 110}};
    type.prices[""].on_demand = price;
  };
  add("t3.xlarge", 4, 16, 0.01);
  add("m3.xlarge", 4, 16, 0.02);
  add("c6i.medium", 2, 2, 0.03);
  add("c6i.large", 2, 4, 0.04);
  add("m6i.large", 2, 8, 0.05);
  add("m6a.xlarge", 4, 16, 0.1);
  add("m6i.xlarge", 4, 16, 1);
  return prices;
}

class BoughtHardware : public Hardware {
 protected:
  BoughtHardware() : Hardware(TemptingTypes()) {
    request.may_buy = true;
    world.cluster.EraseNode("home");
  }

  std::string BoughtFor(std::string_view resources, std::string_view source = "m6i.xlarge") {
    Source(OfType(source) + ", topology.kubernetes.io/zone: a", "cpu: 4, memory: 16Gi");
    if (Running(fmt::format("resources: {{{}}}", resources)) != kGoes) return "nothing";
    return std::string(
        *plan.drains.at(0).purchases.at(0).node->labels.Get(engine::kInstanceTypeLabel));
  }
};

TEST_F(BoughtHardware, IsNoWorseThanWhatItReplaces) {
  EXPECT_EQ(BoughtFor("requests: {cpu: 500m, memory: 512Mi}"), "c6i.medium");
  EXPECT_EQ(BoughtFor("requests: {cpu: 500m, memory: 512Mi}", "t3.2xlarge"), "t3.xlarge");
  EXPECT_EQ(BoughtFor("requests: {cpu: 500m, memory: 512Mi}, limits: {memory: 6Gi}"), "m6i.large");
  EXPECT_EQ(BoughtFor("requests: {cpu: 500m}"), "c6i.large");
  EXPECT_EQ(BoughtFor(""), "m6a.xlarge");
  policy.hardware = Handling::kEvict;
  EXPECT_EQ(BoughtFor(""), "t3.xlarge");
}

}  // namespace
}  // namespace stowage::test
