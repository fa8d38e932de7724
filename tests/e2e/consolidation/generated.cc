#include "e2e/consolidation/generated.h"

#include <algorithm>
#include <array>
#include <random>
#include <string>

#include <fmt/format.h>

#include "api/yaml.h"
#include "support/results.h"

namespace stowage::test {
namespace {

constexpr int kMillicoresInUsePerNode = 6400;

class Generator {
 public:
  explicit Generator(int nodes) : nodes_(nodes), left_(nodes * kMillicoresInUsePerNode) {
    AddWorkload("DaemonSet", "agent", 0, 100, 128, "tolerations: [{operator: Exists}]");
    for (int i = 0; i < nodes; ++i) {
      yaml_ += fmt::format(
          "- {{kind: Node, metadata: {{name: node-{0}, labels: {{kubernetes.io/hostname: node-{0}, "
          "topology.kubernetes.io/zone: zone-{1}}}}}, "
          "status: {{allocatable: {{cpu: '16', memory: 64Gi, pods: '110'}}}}}}\n",
          i, i % 3);
    }
  }

  void AddPlatform() {
    for (int i = 0; i < 2 * nodes_; ++i) {
      const std::string name = fmt::format("controller-{}", i);
      const int cpu = Pick({100, 250, 500, 1000});
      AddWorkload("Deployment", name, 1, cpu, 2 * cpu, "volumes: [{name: tmp, emptyDir: {}}]",
                  "volumeMounts: [{name: tmp, mountPath: /tmp}]");
      if (i % 5 == 0) AddBudget(name, "minAvailable: 1");
    }
    for (int i = 0; i < nodes_ / 4; ++i) {
      AddWorkload("Deployment", fmt::format("add-on-{}", i), 2, 100, 128,
                  "priorityClassName: system-cluster-critical");
    }
    for (int i = 0; i < nodes_ / 6; ++i) {
      AddWorkload("Deployment", fmt::format("store-{}", i), 1, 500, 2048,
                  "volumes: [{name: data, emptyDir: {}}]",
                  "volumeMounts: [{name: data, mountPath: /data}]");
    }
  }

  /// Until the nodes are two-fifths full. `volumes` is a field of a pod's spec, and a comma.
  void AddApps(const std::string& volumes) {
    for (int i = 0; left_ > 0; ++i) {
      const std::string name = fmt::format("app-{}", i);
      const int cpu = Pick({250, 500, 500, 1000, 1000, 1000, 2000, 4000});
      const int replicas = std::clamp(Pick({2, 2, 3, 3, 4, 6, 8, 12}), 2, std::max(2, nodes_ / 4));
      const std::array<std::string, 4> rules = {
          "", "",
          fmt::format("topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, "
                      "topologyKey: topology.kubernetes.io/zone, labelSelector: {}}}]",
                      SelectorOf(name)),
          fmt::format(
              "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
              "[{{topologyKey: kubernetes.io/hostname, labelSelector: {}}}]}}}}",
              SelectorOf(name))};
      const int memory = cpu * Pick({1, 2, 4, 6});
      AddWorkload("Deployment", name, replicas, cpu, memory,
                  volumes + rules[random_() % rules.size()]);
      if (i % 2 == 0) AddBudget(name, "maxUnavailable: 1");
    }
  }

  boost::json::array Objects() const { return Must(api::ParseYaml(yaml_))[0].value.as_array(); }

 private:
  static std::string SelectorOf(const std::string& name) {
    return fmt::format("{{matchLabels: {{app: {}}}}}", name);
  }

  int Pick(std::initializer_list<int> from) { return from.begin()[random_() % from.size()]; }

  void AddWorkload(std::string_view kind, const std::string& name, int replicas, int millicores,
                   int mebibytes, std::string_view pod_fields,
                   std::string_view container_fields = {}) {
    yaml_ += fmt::format(
        "- {{kind: {0}, metadata: {{name: {1}}}, spec: {{{2} selector: {3}, template: {{"
        "metadata: {{labels: {{app: {1}}}}}, spec: {{containers: [{{name: app, image: app, "
        "resources: {{requests: {{cpu: {4}m, memory: {5}Mi}}}}, {6}}}], {7}}}}}}}}}\n",
        kind, name, replicas > 0 ? fmt::format("replicas: {},", replicas) : "", SelectorOf(name),
        millicores, mebibytes, container_fields, pod_fields);
    left_ -= millicores * replicas;
  }

  void AddBudget(const std::string& name, std::string_view limit) {
    yaml_ += fmt::format(
        "- {{kind: PodDisruptionBudget, metadata: {{name: {}}}, spec: {{{}, selector: {}}}}}\n",
        name, limit, SelectorOf(name));
  }

  const int nodes_;
  int left_;
  std::minstd_rand random_{7};
  std::string yaml_;
};

}  // namespace

boost::json::array GenerateSprawl(int nodes) {
  Generator generator(nodes);
  generator.AddApps("");
  return generator.Objects();
}

boost::json::array GenerateManagedCluster(int nodes) {
  Generator generator(nodes);
  generator.AddPlatform();
  generator.AddApps(
      "volumes: [{name: workload-socket, emptyDir: {}}, {name: istio-data, emptyDir: {}}],");
  return generator.Objects();
}

}  // namespace stowage::test
