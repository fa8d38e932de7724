#include "world/random_cluster.h"

#include <fmt/format.h>

#include "world/world.h"

namespace stowage::test {
namespace {

constexpr const char* kZone = "topology.kubernetes.io/zone";
constexpr const char* kHost = "kubernetes.io/hostname";
constexpr int kClaims = 24;

// The parts of a braced list are evaluated in order, unlike the operands of +, so that every
// compiler draws the same numbers for the same fields.
std::string Join(std::initializer_list<std::string> parts) {
  return fmt::format("{}", fmt::join(parts, ""));
}

std::string Number(int number) { return std::to_string(number); }

}  // namespace

// Names are not in the order of creation, so that ties cannot be broken by position.
std::string RandomCluster::NodeName(int number) {
  return fmt::format("n{}-{}", number * 7 % 10, number);
}

std::string RandomCluster::ScoringStrategy() {
  const std::string type = Pick({"LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"});
  return Join({"scoringStrategy: {type: ", type, ", resources: [{name: cpu, weight: ",
               Number(1 + Below(3)), "}, ", Maybe(2, "{name: example.com/gpu, weight: 5}"),
               Maybe(3, "{name: ephemeral-storage, weight: 2}"), "{name: memory, weight: 1}], ",
               type != "RequestedToCapacityRatio"
                   ? ""
                   : Join({"requestedToCapacityRatio: {shape: [{utilization: ", Number(Below(20)),
                           ", score: ", Number(Below(11)), "}, {utilization: 47, score: ",
                           Number(Below(11)), "}, {utilization: ", Number(80 + Below(21)),
                           ", score: ", Number(Below(11)), "}]}"}),
               "}"});
}

std::string RandomCluster::Config() {
  const auto args = [](const std::string& plugin, const std::string& fields) {
    return Join({"{name: ", plugin, ", args: {", fields, "}}"});
  };
  return Join(
      {"apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n",
       "percentageOfNodesToScore: 100\nprofiles: [{schedulerName: default-scheduler, plugins: {",
       Maybe(3,
             "score: {enabled: [{name: NodeResourcesFit, weight: 4}, {name: InterPodAffinity}]}"),
       "}, pluginConfig: [",
       args("NodeResourcesFit",
            Join({Maybe(6, "ignoredResourceGroups: [example.com]"), ScoringStrategy()})),
       ", ",
       Maybe(2, args("NodeResourcesBalancedAllocation",
                     "resources: [{name: cpu}, {name: memory}, {name: ephemeral-storage}, {name: "
                     "example.com/gpu}]")),
       Maybe(3, args("InterPodAffinity",
                     Join({"hardPodAffinityWeight: ", Pick({"0", "7"}),
                           ", ignorePreferredTermsOfExistingPods: ", Pick({"true", "false"})}))),
       Maybe(4, args("PodTopologySpread",
                     Join({"defaultingType: List, defaultConstraints: [", Spread(kZone, false),
                           ", ", Spread(kHost, false), "]"}))),
       Maybe(4, args("NodeAffinity",
                     "addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                     "{nodeSelectorTerms: "
                     "[{matchExpressions: [{key: rack, operator: NotIn, values: ['0']}]}]}, "
                     "preferredDuringSchedulingIgnoredDuringExecution: [{weight: 30, preference: "
                     "{matchExpressions: [{key: disk, operator: Exists}]}}]}")),
       "]}]\n"});
}

std::vector<boost::json::value> RandomCluster::Surroundings() {
  std::vector<boost::json::value> objects;
  for (const std::string space : {"red", "blue"}) {
    const auto add = [&](const std::string& type, const std::string& name,
                         const std::string& rest) {
      objects.push_back(
          Yaml(Join({type, ", metadata: {namespace: ", space, ", name: ", name, "}, ", rest})));
    };
    objects.push_back(Yaml(Join({"apiVersion: v1, kind: Namespace, metadata: {name: ", space,
                                 ", labels: {team: ", Pick({"one", "two"}), "}}"})));
    for (const std::string app : {"a", "b", "c"}) {
      add("apiVersion: apps/v1, kind: ReplicaSet", app,
          Join({"spec: {replicas: 3, selector: {matchLabels: {app: ", app,
                "}}, template: {metadata: {labels: {app: ", app,
                "}}, spec: {containers: [{name: app, image: app}]}}}"}));
    }
    add("apiVersion: v1, kind: Service", "front",
        Join({"spec: {clusterIP: None, selector: {",
              Pick({"tier: web", "app: d", "tier: db, app: a"}), "}}"}));
    add("apiVersion: policy/v1, kind: PodDisruptionBudget", "budget",
        Join({"spec: {minAvailable: 1, selector: {matchLabels: {",
              Pick({"app: a", "tier: db", "app: b"}),
              "}}}, status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1, ",
              "expectedPods: 1, disruptionsAllowed: ", Number(Below(3)), "}"}));
  }
  return objects;
}

boost::json::value RandomCluster::Node(int number) {
  const std::string name = NodeName(number);
  const std::string size =
      Join({"{cpu: ", Pick({"2", "3900m", "8", "16"}),
            ", memory: ", Pick({"4Gi", "7777777Ki", "16Gi", "61Gi"}), ", ",
            Maybe(3, Join({"example.com/gpu: ", Pick({"1", "4"})})),
            Maybe(2, "ephemeral-storage: 50Gi"), "pods: ", Pick({"4", "12", "110"}), "}"});
  return Yaml(Join({"apiVersion: v1, kind: Node, metadata: {name: ",
                    name,
                    ", labels: {",
                    OneIn(20) ? "" : Join({kHost, ": ", name, ", "}),
                    OneIn(10) ? "" : Join({kZone, ": ", Pick({"z1", "z2", "z3"}), ", "}),
                    Maybe(2, Join({"disk: ", Pick({"ssd", "hdd", "''"})})),
                    "rack: '",
                    Number(Below(6)),
                    "'}}, spec: {",
                    Maybe(12, "unschedulable: true"),
                    "taints: [",
                    Maybe(8, "{key: pool, value: batch, effect: NoSchedule}"),
                    Maybe(15, "{key: broken, effect: NoExecute}"),
                    Maybe(5, "{key: spot, effect: PreferNoSchedule}"),
                    Maybe(7, "{key: old, value: v1, effect: PreferNoSchedule}"),
                    "]}, status: {capacity: ",
                    size,
                    ", allocatable: ",
                    size,
                    ", images: [",
                    Maybe(2, "{names: ['big:latest', 'big:2'], sizeBytes: 1900000000}"),
                    Maybe(3, "{names: ['small:1'], sizeBytes: 210000000}"),
                    "]}"}));
}

std::string RandomCluster::Resources() {
  const std::string gpus = Maybe(10, Join({"example.com/gpu: ", Pick({"1", "2"})}));
  return Join({"resources: {requests: {",
               OneIn(6) ? "" : Join({"cpu: ", Pick({"0", "50m", "333m", "1", "1500m", "3"}), ", "}),
               OneIn(6) ? "" : Join({"memory: ", Pick({"0", "100M", "700Mi", "1Gi", "3Gi"}), ", "}),
               Maybe(12, "ephemeral-storage: 11Gi"), gpus, "}, limits: {", gpus, "}}"});
}

std::string RandomCluster::Container(const std::string& name, int rarity, const std::string& more) {
  const std::string port =
      Join({"ports: [{containerPort: 80, hostPort: ", name == "app" ? "8080" : "8081",
            ", protocol: ", Pick({"TCP", "TCP", "UDP"}), ", ",
            Maybe(2, Join({"hostIP: ", Pick({"127.0.0.1", "127.0.0.2"})})), "}]"});
  return Join({"{name: ", name, ", image: '", Pick({"app", "big", "big:2", "small:1"}), "', ", more,
               name == "extra" ? "" : Maybe(6 * rarity, port), Resources(), "}"});
}

std::string RandomCluster::NodeTerm(int nodes) {
  if (OneIn(8)) {
    return Join({"{matchFields: [{key: metadata.name, operator: ", Pick({"In", "NotIn"}),
                 ", values: [", NodeName(Below(nodes)), "]}]}"});
  }
  const auto expression = [&] {
    return Pick({"{key: disk, operator: In, values: [ssd, hdd]}",
                 "{key: disk, operator: NotIn, values: [ssd]}", "{key: disk, operator: Exists}",
                 "{key: disk, operator: DoesNotExist}", "{key: rack, operator: Gt, values: ['1']}",
                 "{key: rack, operator: Lt, values: ['4']}",
                 "{key: topology.kubernetes.io/zone, operator: In, values: [z1, z2]}"});
  };
  return Join({"{matchExpressions: [", Maybe(3, expression()), expression(), "]}"});
}

std::string RandomCluster::NodeAffinity(int nodes, int rarity) {
  const auto preference = [&] {
    return Join({"{weight: ", Number(1 + Below(100)), ", preference: ", NodeTerm(nodes), "}"});
  };
  return Join({"{",
               Maybe(5 * rarity,
                     Join({"requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [",
                           Maybe(3, NodeTerm(nodes)), NodeTerm(nodes), "]}"})),
               Maybe(4 * rarity, Join({"preferredDuringSchedulingIgnoredDuringExecution: [",
                                       Maybe(2, preference()), preference(), "]"})),
               "}"});
}

std::string RandomCluster::PodSelector() {
  if (OneIn(20)) return "";
  return Join(
      {"labelSelector: ",
       Pick({"{matchLabels: {app: a}}", "{matchLabels: {app: b}}", "{matchLabels: {app: c}}",
             "{matchLabels: {tier: web}}",
             "{matchExpressions: [{key: app, operator: In, values: [a, d]}]}",
             "{matchExpressions: [{key: app, operator: NotIn, values: [a, b]}]}",
             "{matchLabels: {app: b}, matchExpressions: [{key: tier, operator: Exists}]}", "{}"}),
       ", ", Maybe(8, "matchLabelKeys: [version]")});
}

std::string RandomCluster::PodTerm() {
  return Join(
      {"{", PodSelector(), Maybe(6, Pick({"namespaces: [red]", "namespaces: [red, blue]"})),
       Maybe(6, Pick({"namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: one}}"})),
       "topologyKey: ", Pick({kHost, kHost, kZone, "rack", "disk"}), "}"});
}

std::string RandomCluster::PodAffinity(int rarity) {
  const auto preference = [&] {
    return Join({"{weight: ", Number(1 + Below(100)), ", podAffinityTerm: ", PodTerm(), "}"});
  };
  return Join({"{",
               Maybe(9 * rarity, Join({"requiredDuringSchedulingIgnoredDuringExecution: [",
                                       Maybe(4, PodTerm()), PodTerm(), "]"})),
               Maybe(6 * rarity, Join({"preferredDuringSchedulingIgnoredDuringExecution: [",
                                       Maybe(3, preference()), preference(), "]"})),
               "}"});
}

std::string RandomCluster::Spread(const std::string& key, bool with_selector) {
  const bool hard = OneIn(2);
  return Join({"{topologyKey: ", key, ", ", with_selector ? PodSelector() : "",
               hard && with_selector ? Maybe(4, Join({"minDomains: ", Number(1 + Below(5))})) : "",
               Maybe(4, "nodeAffinityPolicy: Ignore"), Maybe(4, "nodeTaintsPolicy: Honor"),
               "maxSkew: ", Number(1 + Below(2)),
               ", whenUnsatisfiable: ", hard ? "DoNotSchedule" : "ScheduleAnyway", "}"});
}

std::string RandomCluster::Tolerations() {
  return Join({"[",
               Maybe(4, Pick({"{key: pool, value: batch}", "{key: pool, value: other}",
                              "{key: pool, operator: Exists, effect: NoExecute}"})),
               Maybe(5, "{key: spot, operator: Exists, effect: PreferNoSchedule}"),
               Maybe(12, Pick({"{operator: Exists}", "{operator: Exists, effect: NoSchedule}"})),
               "]"});
}

boost::json::value RandomCluster::Pod(const std::string& name, const PodOptions& options) {
  const int rarity = options.rarity;
  const std::string app = options.owned ? Pick({"a", "b", "c"}) : Pick({"a", "b", "c", "d"});
  const std::string owner = Join(
      {"ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, controller: true, name: ", app,
       ", uid: ", app, "}], "});
  return Yaml(Join({"apiVersion: v1, kind: Pod, metadata: {name: ",
                    name,
                    ", namespace: ",
                    Pick({"red", "red", "blue"}),
                    ", ",
                    options.owned || OneIn(2) ? owner : "",
                    "labels: {",
                    Maybe(2, Join({"tier: ", Pick({"web", "db"})})),
                    Maybe(3, Join({"version: ", Pick({"v1", "v2"})})),
                    "app: ",
                    app,
                    "}}, spec: {terminationGracePeriodSeconds: 0, ",
                    options.spec,
                    "containers: [",
                    Maybe(5 * rarity, Container("extra", rarity)),
                    Container("app", rarity),
                    "], initContainers: [",
                    Maybe(8 * rarity, Container("sidecar", rarity, "restartPolicy: Always, ")),
                    Maybe(8 * rarity, Container("init", rarity)),
                    "], ",
                    Maybe(15 * rarity, "resources: {requests: {cpu: 12500m}}"),
                    Maybe(10 * rarity, "nodeSelector: {disk: ssd}"),
                    "tolerations: ",
                    Tolerations(),
                    ", topologySpreadConstraints: [",
                    Maybe(5 * rarity, Spread(kZone, true)),
                    Maybe(7 * rarity, Spread(kHost, true)),
                    Maybe(12 * rarity, Spread(Pick({"rack", "disk"}), true)),
                    "], affinity: {nodeAffinity: ",
                    NodeAffinity(options.nodes, rarity),
                    ", podAffinity: ",
                    PodAffinity(rarity),
                    ", podAntiAffinity: ",
                    PodAffinity(rarity),
                    "}}"}));
}

std::vector<boost::json::value> RandomCluster::Storage(int nodes) {
  std::vector<boost::json::value> objects;
  const auto add = [&](const std::string& kind, const std::string& metadata,
                       const std::string& rest) {
    objects.push_back(
        Yaml(Join({"apiVersion: ", kind.starts_with("Persistent") ? "v1" : "storage.k8s.io/v1",
                   ", kind: ", kind, ", metadata: {", metadata, "}, ", rest})));
  };
  const std::string late = "volumeBindingMode: WaitForFirstConsumer, provisioner: ";
  add("StorageClass", "name: local", late + "kubernetes.io/no-provisioner");
  add("StorageClass", "name: sized", late + "sized.example.com");
  add("StorageClass", "name: at-once", "provisioner: disk.example.com");
  add("StorageClass", "name: zonal",
      Join({late, "disk.example.com, allowedTopologies: [{matchLabelExpressions: [{key: ", kZone,
            ", values: [z1, z3]}]}]"}));
  add("CSIDriver", "name: sized.example.com", "spec: {storageCapacity: true}");
  for (const std::string zone : {"z1", "z2"}) {
    add("CSIStorageCapacity", "namespace: red, name: " + zone,
        Join({"storageClassName: sized, capacity: ", Pick({"3Gi", "30Gi"}),
              ", nodeTopology: {matchLabels: {", kZone, ": ", zone, "}}"}));
  }
  for (int node = 0; node < nodes; ++node) {
    add("CSINode", "name: " + NodeName(node),
        Join({"spec: {drivers: [{name: disk.example.com, nodeID: id, ",
              Maybe(2, Join({"allocatable: {count: ", Number(Below(3)), "}"})), "}]}"}));
  }

  // Sizes differ, because kube-scheduler chooses among equal volumes at random.
  const auto volume = [&](int number, const std::string& fields, const std::string& phase) {
    const std::string name = "volume-" + Number(number);
    add("PersistentVolume",
        Join({"name: ", name, ", labels: {", Maybe(4, Join({kZone, ": ", Pick({"z1", "z2__z3"})})),
              Maybe(2, "fast: 'yes'"), "}"}),
        Join({"spec: {capacity: {storage: ", Number(1000 + 300 * number),
              "Mi}, csi: {driver: disk.example.com, volumeHandle: ", name, "}, ",
              Maybe(2, Join({"nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: ",
                             "[{key: rack, operator: In, values: ['", Number(Below(6)), "', '",
                             Number(Below(6)), "']}]}]}}"})),
              fields, "}, status: {phase: ", phase, "}"}));
  };
  for (int number = 0; number < kClaims; ++number) {
    const std::string name = "claim-" + Number(number);
    const std::string modes = Join(
        {"accessModes: [", Pick({"ReadWriteOnce", "ReadWriteOnce", "ReadWriteOncePod"}), "], "});
    const std::string wants =
        Join({modes, "resources: {requests: {storage: ", Number(1001 + 250 * number), "Mi}}, "});
    if (OneIn(3)) {
      if (!OneIn(8))
        volume(number, Join({modes, "claimRef: {namespace: red, name: ", name, "}"}), "Bound");
      add("PersistentVolumeClaim",
          Join({"namespace: red, name: ", name,
                ", annotations: {pv.kubernetes.io/bind-completed: 'yes'}"}),
          Join({"spec: {", wants, "storageClassName: '', volumeName: volume-", Number(number),
                "}"}));
      continue;
    }
    volume(number, Join({modes, "storageClassName: ", Pick({"local", "local", "zonal"})}),
           OneIn(8) ? "Released" : "Available");
    add("PersistentVolumeClaim", "namespace: red, name: " + name,
        Join({"spec: {", wants, Maybe(6, "selector: {matchLabels: {fast: 'yes'}}"),
              "storageClassName: ",
              Pick({"local", "local", "local", "zonal", "zonal", "sized", "sized", "at-once"}),
              "}"}));
  }
  return objects;
}

std::string RandomCluster::Volumes() {
  if (OneIn(6)) {
    return Join(
        {"volumes: [{name: disk, iscsi: {targetPortal: '127.0.0.1:3260', lun: 0, iqn: "
         "'iqn.2001-04.com.example:disk', readOnly: ",
         Pick({"true", "false"}), "}}], "});
  }
  // One number is out of range, and names a claim that does not exist.
  const int first = Below(kClaims + 1);
  const auto claim = [](int number) {
    return Join({"{name: v", Number(number), ", persistentVolumeClaim: {claimName: claim-",
                 Number(number), "}}"});
  };
  return Join({"volumes: [", Maybe(4, claim((first + 5) % kClaims)), claim(first), "], "});
}

}  // namespace stowage::test
