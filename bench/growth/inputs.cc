#include "inputs.h"

#include <array>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <fmt/ostream.h>

namespace stowage::bench {
namespace {

constexpr int kZones = 3;
constexpr int kNamespaces = 10;

struct Workload {
  std::string name;
  std::string namespace_name;
  int replicas = 0;
  int millicores = 0;
  int mebibytes = 0;
  int priority = 0;
};

// Writes objects as an API server has stored them, with only the fields that matter here.
class ListWriter {
 public:
  explicit ListWriter(std::ostream& out) : out_(out) {
    out_ << R"({"apiVersion":"v1","kind":"List","items":[)";
  }
  ~ListWriter() { out_ << "]}\n"; }

  void Add(std::string_view api_version, std::string_view kind, std::string_view name,
           std::string_view metadata, std::string_view body) {
    fmt::print(out_,
               R"({0}{{"apiVersion":"{1}","kind":"{2}","metadata":{{"name":"{3}","uid":"{2}-{3}",)"
               R"("resourceVersion":"1"{4}}},{5}}})",
               std::exchange(separator_, ",\n"), api_version, kind, name, metadata, body);
  }

  /// Of 8, 16 and 32 CPUs, unless `cpus` is given.
  void AddNodes(int count, int cpus = 0) {
    for (int i = 0; i < count; ++i) {
      const int size = cpus > 0 ? cpus : 8 << (i / kZones % 3);
      Add("v1", "Node", NodeName(i),
          fmt::format(
              R"(,"labels":{{"kubernetes.io/hostname":"{}","topology.kubernetes.io/zone":"zone-{}"}})",
              NodeName(i), i % kZones),
          fmt::format(R"("status":{{"allocatable":{{"cpu":"{}","memory":"{}Gi","pods":"110"}}}})",
                      size, 4 * size));
    }
  }

  /// ReplicaSets of 2 to 18 replicas and twelve sizes, which have that many pods in all.
  std::vector<Workload> AddWorkloads(std::string_view prefix, int pods, int priority = 0,
                                     int namespaces = kNamespaces) {
    std::vector<Workload> workloads;
    for (int i = 0; pods > 0; ++i) {
      const int millicores = std::array{100, 250, 500, 1000}[Below(4)];
      const Workload& workload = workloads.emplace_back(Workload{
          fmt::format("{}-{}", prefix, i), fmt::format("team-{}", i % namespaces),
          std::min(pods, 2 + Below(17)), millicores, millicores * (2 << Below(3)), priority});
      pods -= workload.replicas;
    }
    return workloads;
  }

  void AddReplicaSet(const Workload& workload) {
    Add("apps/v1", "ReplicaSet", workload.name, Namespace(workload),
        fmt::format(R"("spec":{{"replicas":{0},"selector":{{"matchLabels":{1}}},)"
                    R"("template":{{"metadata":{{"labels":{1}}},"spec":{{{2}}}}}}})",
                    workload.replicas, LabelsOf(workload), SpecOf(workload)));
  }

  /// Pending if `node` is negative. `more` is further members of its spec, each after a comma.
  void AddPod(const Workload& workload, int replica, int node = -1, std::string_view more = "") {
    Add("v1", "Pod", fmt::format("{}-{}", workload.name, replica),
        fmt::format(
            R"({0},"labels":{1},"ownerReferences":[{{"apiVersion":"apps/v1",)"
            R"("kind":"ReplicaSet","name":"{2}","uid":"ReplicaSet-{2}","controller":true}}])",
            Namespace(workload), LabelsOf(workload), workload.name),
        fmt::format(R"("spec":{{{},"priority":{},"nodeName":"{}"{}}},"status":{{"phase":"{}"}})",
                    SpecOf(workload), workload.priority, node < 0 ? "" : NodeName(node), more,
                    node < 0 ? "Pending" : "Running"));
  }

  void AddPending(const Workload& workload) {
    AddReplicaSet(workload);
    for (int replica = 0; replica < workload.replicas; ++replica) AddPod(workload, replica);
  }

  int Below(int limit) { return static_cast<int>(random_() % limit); }

  static std::string NodeName(int node) { return fmt::format("node-{:05}", node); }
  static std::string Namespace(const Workload& workload) {
    return fmt::format(R"(,"namespace":"{}")", workload.namespace_name);
  }
  static std::string LabelsOf(const Workload& workload) {
    return fmt::format(R"({{"app":"{}"}})", workload.name);
  }

 private:
  static std::string SpecOf(const Workload& workload) {
    return fmt::format(R"("schedulerName":"stowage","containers":[{{"name":"app","image":"{}:1",)"
                       R"("resources":{{"requests":{{"cpu":"{}m","memory":"{}Mi"}}}}}}])",
                       workload.name, workload.millicores, workload.mebibytes);
  }

  std::ostream& out_;
  std::string_view separator_;
  std::mt19937 random_{1};
};

// Twenty running pods on each node, about half filling it. Every other workload has a budget.
void WriteBudgets(int nodes, std::ostream& out, int namespaces) {
  ListWriter list(out);
  list.AddNodes(nodes, 24);
  int next = 0;
  bool budgeted = false;
  for (const Workload& workload : list.AddWorkloads("web", 20 * nodes, 0, namespaces)) {
    list.AddReplicaSet(workload);
    for (int replica = 0; replica < workload.replicas; ++replica)
      list.AddPod(workload, replica, next++ % nodes);
    if ((budgeted = !budgeted)) {
      list.Add("policy/v1", "PodDisruptionBudget", workload.name, list.Namespace(workload),
               fmt::format(R"("spec":{{"maxUnavailable":1,"selector":{{"matchLabels":{}}}}})",
                           list.LabelsOf(workload)));
    }
  }
}

// Ten volumes for each node, and eight pending pods with a claim each.
void WriteVolumes(int nodes, std::ostream& out, bool zonal) {
  ListWriter list(out);
  list.AddNodes(nodes);
  list.Add(
      "storage.k8s.io/v1", "StorageClass", "disks", "",
      R"("provisioner":"kubernetes.io/no-provisioner","volumeBindingMode":"WaitForFirstConsumer")");
  constexpr std::string_view kSort =
      R"("storageClassName":"disks","accessModes":["ReadWriteOnce"])";
  for (int i = 0; i < 10 * nodes; ++i) {
    list.Add(
        "v1", "PersistentVolume", fmt::format("disk-{}", i), "",
        fmt::format(R"("spec":{{{},"capacity":{{"storage":"{}Gi"}},"nodeAffinity":{{"required":)"
                    R"({{"nodeSelectorTerms":[{{"matchExpressions":[{{"key":"{}","operator":"In",)"
                    R"("values":["{}"]}}]}}]}}}}}})",
                    kSort, 100 << list.Below(3),
                    zonal ? "topology.kubernetes.io/zone" : "kubernetes.io/hostname",
                    zonal ? fmt::format("zone-{}", i % kZones) : list.NodeName(i % nodes)));
  }
  for (const Workload& workload : list.AddWorkloads("store", 8 * nodes)) {
    list.AddReplicaSet(workload);
    const int gibibytes = 50 << list.Below(3);
    for (int replica = 0; replica < workload.replicas; ++replica) {
      const std::string claim = fmt::format("data-{}-{}", workload.name, replica);
      list.Add("v1", "PersistentVolumeClaim", claim, list.Namespace(workload),
               fmt::format(R"("spec":{{{},"resources":{{"requests":{{"storage":"{}Gi"}}}}}})",
                           kSort, gibibytes));
      list.AddPod(
          workload, replica, -1,
          fmt::format(
              R"(,"volumes":[{{"name":"data","persistentVolumeClaim":{{"claimName":"{}"}}}}])",
              claim));
    }
  }
}

// Every node is full of pods of three low priorities, and four important pods wait for each.
void WritePreemptors(int nodes, std::ostream& out) {
  constexpr int kCpus = 16;
  ListWriter list(out);
  list.AddNodes(nodes, kCpus);
  for (int i = 0; i < nodes; ++i) {
    const Workload batch = {fmt::format("batch-{}", i), "batch", kCpus, 1000, 1024, list.Below(3)};
    list.AddReplicaSet(batch);
    for (int replica = 0; replica < kCpus; ++replica)
      list.AddPod(batch, replica, (i + replica) % nodes);
  }
  for (Workload& workload : list.AddWorkloads("urgent", 4 * nodes, 1000)) {
    workload.millicores = 2 * workload.millicores + 1000;
    list.AddPending(workload);
  }
}

// Twenty pending pods for each node.
void WriteBacklog(int nodes, std::ostream& out, bool services) {
  ListWriter list(out);
  list.AddNodes(nodes);
  for (const Workload& workload : list.AddWorkloads("web", 20 * nodes)) {
    list.AddPending(workload);
    if (!services) continue;
    list.Add("v1", "Service", workload.name, list.Namespace(workload),
             fmt::format(R"("spec":{{"selector":{}}})", list.LabelsOf(workload)));
  }
}

}  // namespace

std::span<const GrowthRow> GrowthRows() {
  static constexpr GrowthRow kRows[] = {
      {"budgets", "plan", 500, [](int nodes, std::ostream& out) { WriteBudgets(nodes, out, 1); }},
      {"budgets-in-ten-namespaces", "plan", 500,
       [](int nodes, std::ostream& out) { WriteBudgets(nodes, out, kNamespaces); }},
      {"local-volumes", "simulate", 100,
       [](int nodes, std::ostream& out) { WriteVolumes(nodes, out, false); }},
      {"zonal-volumes", "simulate", 100,
       [](int nodes, std::ostream& out) { WriteVolumes(nodes, out, true); }},
      {"preemption", "simulate", 100, WritePreemptors},
      {"services", "simulate", 500,
       [](int nodes, std::ostream& out) { WriteBacklog(nodes, out, true); }, true},
      {"pack", "simulate", 5000,
       [](int nodes, std::ostream& out) { WriteBacklog(nodes, out, false); }},
  };
  return kRows;
}

}  // namespace stowage::bench
