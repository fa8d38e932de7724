#include "workload.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include <fmt/format.h>

namespace stowage::bench {
namespace {

constexpr const char* kPodsPath = "/api/v1/namespaces/default/pods";
constexpr const char* kBudgetsPath = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";
constexpr const char* kClaimsPath = "/apis/resource.k8s.io/v1/namespaces/default/resourceclaims";
constexpr int kReplicas = 50;

constexpr const char* kRequests =
    R"("resources": {"requests": {"cpu": "100m", "memory": "128Mi"}})";

std::string Constraints(int app) {
  const std::string selector =
      fmt::format(R"("labelSelector": {{"matchLabels": {{"app": "app-{}"}}}})", app);
  return fmt::format(R"(
    "topologySpreadConstraints": [{{"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone",
                                    "whenUnsatisfiable": "DoNotSchedule", {0}}}],
    "affinity": {{"podAntiAffinity": {{"requiredDuringSchedulingIgnoredDuringExecution":
                  [{{"topologyKey": "kubernetes.io/hostname", {0}}}]}}}},)",
                     selector);
}

}  // namespace

Request CreateNode(int index) {
  return {"POST", "/api/v1/nodes",
          fmt::format(R"({{
    "metadata": {{"name": "node-{0:05}", "labels": {{"kubernetes.io/hostname": "node-{0:05}",
                  "topology.kubernetes.io/zone": "zone-{1}"}}}},
    "status": {{"capacity": {{"cpu": "16", "memory": "64Gi", "pods": "110"}},
                "conditions": [{{"type": "Ready", "status": "True"}}]}}}})",
                      index, index % 3)};
}

Request CreatePod(int index, bool constrained) {
  const int app = index / kReplicas;
  return {"POST", kPodsPath,
          fmt::format(R"({{
    "metadata": {{"name": "pod-{:06}", "labels": {{"app": "app-{}"}}}},
    "spec": {{"schedulerName": "{}", {} "containers": [{{"name": "app", "image": "app:1", {}}}]}}}})",
                      index, app, kSchedulerName, constrained ? Constraints(app) : "", kRequests)};
}

Request CreateBulkyPod(int index) {
  return {"POST", kPodsPath,
          fmt::format(R"({{
    "metadata": {{"name": "pod-{0:06}"}},
    "spec": {{"schedulerName": "{1}", "containers": [{{"name": "app", "image": "app:1", {2},
              "env": [{{"name": "DATA", "value": "{0:x>100000}"}}]}}]}}}})",
                      index, kSchedulerName, kRequests)};
}

Request CreateHugePod(int index) {
  return {"POST", kPodsPath,
          fmt::format(R"({{
    "metadata": {{"name": "huge-{:06}"}},
    "spec": {{"schedulerName": "{}", "containers": [{{"name": "app", "image": "app:1",
              "resources": {{"requests": {{"cpu": "{}"}}}}}}]}}}})",
                      index, kSchedulerName, 100 + index)};
}

Request CreateBoundPod(int index, int node) {
  std::string environment;
  for (int i = 0; i < 12; ++i) {
    environment += fmt::format(
        R"({}{{"name": "SERVICE_{}_URL", "value": "http://service-{}.default.svc:8080/api"}})",
        i == 0 ? "" : ",", i, i);
  }
  return {"POST", kPodsPath,
          fmt::format(R"({{
    "metadata": {{"name": "service-{0:06}",
      "labels": {{"app": "service-{1}", "pod-template-hash": "6d5f7c9b8", "team": "payments"}},
      "annotations": {{"prometheus.io/scrape": "true", "prometheus.io/port": "9090"}}}},
    "spec": {{"nodeName": "node-{2:05}",
      "volumes": [{{"name": "config", "configMap": {{"name": "service-{1}"}}}},
                  {{"name": "scratch", "emptyDir": {{}}}}],
      "containers": [{{"name": "app", "image": "registry.example.com/service-{1}:1.24.3", {3},
        "args": ["--config=/etc/service/config.yaml", "--listen=:8080"], "env": [{4}],
        "ports": [{{"name": "http", "containerPort": 8080}}],
        "readinessProbe": {{"httpGet": {{"path": "/ready", "port": "http"}}}},
        "livenessProbe": {{"httpGet": {{"path": "/live", "port": "http"}}}},
        "volumeMounts": [{{"name": "config", "mountPath": "/etc/service"}},
                         {{"name": "scratch", "mountPath": "/tmp"}}]}}]}}}})",
                      index, index / kReplicas, node, kRequests, environment)};
}

Request CreateReplica(int index, int node) {
  const int app = index / kReplicasUnderBudget;
  return {"POST", kPodsPath,
          fmt::format(R"({{
    "metadata": {{"name": "replica-{0:06}", "labels": {{"app": "shop-{1}"}},
      "ownerReferences": [{{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "shop-{1}",
                            "uid": "shop-{1}", "controller": true}}]}},
    "spec": {{"schedulerName": "{2}", "nodeName": "node-{3:05}", "containers": [{{"name": "app",
      "image": "app:1", "resources": {{"requests": {{"cpu": "{4}m", "memory": "{5}Mi"}}}}}}]}}}})",
                      index, app, kSchedulerName, node, 100 + app % 7 * 100, 256 << app % 4)};
}

Request MarkReplicaReady(int index) {
  return {
      "PATCH", fmt::format("{}/replica-{:06}/status", kPodsPath, index),
      R"({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})",
      kMergePatch};
}

Request CreateBudget(int app) {
  return {"POST", kBudgetsPath,
          fmt::format(R"({{"metadata": {{"name": "shop-{0}"}},
    "spec": {{"maxUnavailable": 1, "selector": {{"matchLabels": {{"app": "shop-{0}"}}}}}}}})",
                      app)};
}

Request ReportBudget(int app) {
  return {"PATCH", fmt::format("{}/shop-{}/status", kBudgetsPath, app),
          fmt::format(R"({{"status": {{"observedGeneration": 1, "disruptionsAllowed": 1,
    "currentHealthy": {0}, "desiredHealthy": {1}, "expectedPods": {0}}}}})",
                      kReplicasUnderBudget, kReplicasUnderBudget - 1),
          kMergePatch};
}

Request CreateGpuSlice(int node) {
  std::string devices;
  for (int i = 0; i < kGpusPerNode; ++i) {
    devices += fmt::format(R"({0}{{"name": "gpu-{1}", "capacity": {{"memory": {{"value": "80Gi"}}}},
      "attributes": {{"type": {{"string": "gpu"}}, "uuid": {{"string": "GPU-{2}-{1}"}}}}}})",
                           i == 0 ? "" : ",", i, node);
  }
  return {"POST", "/apis/resource.k8s.io/v1/resourceslices",
          fmt::format(R"({{"metadata": {{"name": "node-{0:05}"}},
    "spec": {{"driver": "gpu.example.com", "nodeName": "node-{0:05}", "devices": [{1}],
              "pool": {{"name": "node-{0:05}", "generation": 1, "resourceSliceCount": 1}}}}}})",
                      node, devices)};
}

Request CreateGpuClass() {
  return {"POST", "/apis/resource.k8s.io/v1/deviceclasses",
          R"({"metadata": {"name": "gpu"}, "spec": {"selectors": [{"cel": {"expression":
    "device.driver == 'gpu.example.com' && device.attributes['gpu.example.com'].type == 'gpu'"}}]}})"};
}

Request CreateGpuClaim(int index) {
  return {"POST", kClaimsPath,
          fmt::format(R"({{"metadata": {{"name": "claim-{:06}"}},
    "spec": {{"devices": {{"requests": [{{"name": "gpu", "exactly": {{"deviceClassName": "gpu"}}}}]}}}}}})",
                      index)};
}

Request ProtectGpuClaim(int index) {
  return {"PATCH", fmt::format("{}/claim-{:06}", kClaimsPath, index),
          R"({"metadata": {"finalizers": ["resource.kubernetes.io/delete-protection"]}})",
          kMergePatch};
}

Request AllocateGpuClaim(int index) {
  return {"PATCH", fmt::format("{}/claim-{:06}/status", kClaimsPath, index),
          fmt::format(R"({{"status": {{
    "reservedFor": [{{"resource": "pods", "name": "pod-{0:06}", "uid": "{0}"}}],
    "allocation": {{"devices": {{"results": [{{"request": "gpu", "driver": "gpu.example.com",
                                             "pool": "node-{1:05}", "device": "gpu-{2}"}}]}},
      "nodeSelector": {{"nodeSelectorTerms": [{{"matchFields": [
        {{"key": "metadata.name", "operator": "In", "values": ["node-{1:05}"]}}]}}]}}}}}}}})",
                      index, index / kGpusPerNode, index % kGpusPerNode),
          kMergePatch};
}

Request CreateGpuPod(int index) {
  return {"POST", kPodsPath,
          fmt::format(R"({{"metadata": {{"name": "pod-{0:06}"}},
    "spec": {{"schedulerName": "{1}", "containers": [{{"name": "app", "image": "app:1", {2}}}],
              "resourceClaims": [{{"name": "gpu", "resourceClaimName": "claim-{0:06}"}}]}}}})",
                      index, kSchedulerName, kRequests)};
}

Request BindPod(int index, int node) {
  return {"POST", fmt::format("{}/pod-{:06}/binding", kPodsPath, index),
          fmt::format(R"({{"metadata":{{"name":"pod-{:06}"}},"target":{{"name":"node-{:05}"}}}})",
                      index, node)};
}

Request CreateUniquePod(int index) { return CreatePod(index * kReplicas, true); }

Request DeleteNode(int index) { return {"DELETE", fmt::format("/api/v1/nodes/node-{:05}", index)}; }

Request DeleteAllPods() { return {"DELETE", fmt::format("{}?gracePeriodSeconds=0", kPodsPath)}; }

Result<> SendAll(const Client& client, int count, const std::function<Request(int)>& request,
                 double per_second) {
  constexpr int kWindow = 64;
  std::mutex mutex;
  std::condition_variable answered;
  int in_flight = 0;
  std::optional<Error> error;

  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) {
    if (per_second > 0) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(i / per_second));
    }
    {
      std::unique_lock lock(mutex);
      answered.wait(lock, [&] { return in_flight < kWindow; });
      if (error) break;
      ++in_flight;
    }
    client.SendAsync(request(i), [&](const Result<std::string>& answer) {
      const std::scoped_lock lock(mutex);
      if (!answer) error = answer.error();
      --in_flight;
      answered.notify_one();
    });
  }
  std::unique_lock lock(mutex);
  answered.wait(lock, [&] { return in_flight == 0; });
  if (error) return *error;
  return {};
}

}  // namespace stowage::bench
