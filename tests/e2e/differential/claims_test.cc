// Gives the real kube-scheduler and the engine the same random pods with claims, and compares their
// feasible nodes and messages. The engine may choose other devices, so it follows upstream's.
//
// The inputs avoid what kube-scheduler 1.34.3 gets wrong: `All` as an alternative, a share or admin
// access on a partition, distinctAttribute, partitions beside taints or constraints, capacity in a
// slice of several devices, and an extended resource beside a claim, for which it refuses a node
// that advertises the resource and has just enough devices for the claim.

#include <set>

#include <gmock/gmock.h>

#include "api/json.h"
#include "e2e/differential/upstream.h"
#include "e2e/support/version.h"
#include "support/results.h"
#include "world/manifests.h"
#include "world/property.h"
#include "world/random_cluster.h"
#include "world/world.h"

namespace stowage::test {
namespace {

constexpr int kClaimingPodsPerCluster = 100;
constexpr const char* kDeviceNamespace = "devices";

class RandomDevices {
 public:
  RandomDevices(std::uint32_t seed, bool later) : random_(seed), later_(later) {}

  std::vector<std::string> Objects() {
    std::vector<std::string> objects = {
        fmt::format("{{apiVersion: v1, kind: Namespace, metadata: {{name: {}, labels: "
                    "{{resource.kubernetes.io/admin-access: 'true'}}}}}}",
                    kDeviceNamespace),
        DeviceClassOf("gpu", later_ ? "extendedResourceName: example.com/gpu" : ""),
        DeviceClassOf("net"), DeviceClassOf("share"), DeviceClassOf("part")};
    for (int zone = 0; zone < 2; ++zone) {
      objects.push_back(Slice("net", fmt::format("zone-{}", zone), 0, 1, Gpus(4 + random_.Below(8)),
                              fmt::format("nodeSelector: {{nodeSelectorTerms: [{{matchExpressions: "
                                          "[{{key: zone, operator: In, values: [z{}]}}]}}]}}",
                                          zone)));
    }
    for (int node = 10 + random_.Below(10); node > 0; --node)
      AddNode(fmt::format("node-{}", node), objects);
    return objects;
  }

  /// The pod comes last, after its new claims.
  std::vector<std::string> Pod(const std::string& name) {
    std::vector<std::string> objects;
    std::string uses;
    const bool admin = random_.OneIn(15);
    const bool extended = later_ && !admin && random_.OneIn(6);
    const int claims = extended ? 0 : !admin && random_.OneIn(4) ? 2 : 1;
    for (int i = 0; i < claims; ++i) {
      std::string claim = fmt::format("{}-{}", name, i);
      if (i == 0 && !in_use_.empty() && random_.OneIn(8)) {
        claim = in_use_[random_.Below(static_cast<int>(in_use_.size()))];
      } else {
        objects.push_back(Claim(fmt::format("{}, namespace: {}", claim, kDeviceNamespace), admin));
      }
      uses += fmt::format("{{name: c{}, resourceClaimName: {}}}, ", i, claim);
    }
    objects.push_back(fmt::format(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: {}, namespace: {}}}, spec: {{{} "
        "terminationGracePeriodSeconds: 0, resourceClaims: [{}], containers: [{{name: app, image: "
        "app, resources: {{limits: {{cpu: "
        "{}, {}}}}}}}]}}}}",
        name, kDeviceNamespace,
        random_.OneIn(5) ? fmt::format("nodeSelector: {{zone: z{}}},", random_.Below(3)) : "", uses,
        1 + random_.Below(3),
        extended ? fmt::format("example.com/gpu: {}", 1 + random_.Below(2)) : ""));
    return objects;
  }

  void NoteInUse(std::string claim) { in_use_.push_back(std::move(claim)); }

 private:
  static std::string Slice(std::string_view driver, const std::string& place, int index, int count,
                           std::string_view devices, std::string_view more) {
    return ResourceManifest(
        "ResourceSlice", fmt::format("{}-{}-{}", driver, place, index),
        fmt::format("driver: {0}.example.com, pool: {{name: {0}-{1}, generation: 1, "
                    "resourceSliceCount: {2}}}, devices: [{3}], {4}",
                    driver, place, count, devices, more));
  }

  void AddNode(const std::string& name, std::vector<std::string>& objects) {
    const std::string here = "nodeName: " + name;
    objects.push_back(fmt::format(
        "{{apiVersion: v1, kind: Node, metadata: {{name: {}, labels: {{zone: z{}}}}}, status: "
        "{{capacity: {{cpu: {}, memory: 64Gi, pods: 110, {}}}}}}}",
        name, random_.Below(3), 6 + random_.Below(20),
        random_.OneIn(6) ? "example.com/gpu: 2" : ""));
    std::string gpus;
    for (int i = random_.Below(9); i > 0; --i) {
      gpus += fmt::format(
          "{{name: gpu-{0}, attributes: {{index: {{int: {0}}}, model: {{string: {1}}}, driver: "
          "{{version: {2}}}, {3}}}, capacity: {{memory: {{value: {4}}}}}, {5}}}, ",
          i, random_.Pick({"a100", "h100"}), random_.Pick({"1.2.0", "1.10.0"}),
          random_.OneIn(6) ? "" : fmt::format("numa: {{int: {}}}", random_.Below(2)),
          random_.Pick({"40Gi", "80Gi"}),
          later_ && random_.OneIn(6) ? "taints: [{key: hot, effect: NoSchedule}]" : "");
    }
    if (!gpus.empty()) objects.push_back(Slice("gpu", name, 0, 1, gpus, here));
    if (!later_) return;

    const int shared = random_.Below(3);
    for (int i = 0; i < shared; ++i) {
      objects.push_back(
          Slice("share", name, i, shared,
                fmt::format(
                    "{{name: card-{}, allowMultipleAllocations: true, capacity: {{memory: {{value: "
                    "16Gi, {}}}}}}}",
                    i,
                    random_.Pick({"", "requestPolicy: {default: 4Gi, validValues: [4Gi, 8Gi]}",
                                  "requestPolicy: {default: 2Gi, validRange: {min: 2Gi, max: "
                                  "12Gi, step: 2Gi}}"})),
                here));
    }
    if (random_.OneIn(2)) return;
    std::string parts;
    for (const int cores : {4, 2, 2, 1, 1, 1}) {
      parts += fmt::format(
          "{{name: part-{0}, attributes: {{cores: {{int: {1}}}}}, consumesCounters: "
          "[{{counterSet: card, counters: {{cores: {{value: {1}}}}}}}]}}, ",
          parts.size(), cores);
    }
    objects.push_back(
        Slice("part", name, 0, 1, parts,
              here + ", sharedCounters: [{name: card, counters: {cores: {value: 4}}}]"));
  }

  std::string ForGpus() {
    const std::string selector = random_.Pick(
        {"true", "true", "device.attributes['gpu.example.com'].model == 'h100'",
         "device.attributes['gpu.example.com'].index > 2",
         "device.capacity['gpu.example.com'].memory.compareTo(quantity('50Gi')) >= 0",
         "device.attributes['gpu.example.com'].driver.isGreaterThan(semver('1.9.0'))",
         "has(device.attributes['gpu.example.com'].numa) && device.driver.startsWith('gpu')"});
    return fmt::format(
        "deviceClassName: gpu, {}, {}", Cel(selector),
        later_ && random_.OneIn(3) ? "tolerations: [{key: hot, operator: Exists}], " : "");
  }

  std::string Exactly(bool gpus_only) {
    const int kind = gpus_only ? 0 : random_.Below(later_ ? 8 : 4);
    if (random_.OneIn(60)) return "deviceClassName: missing";
    if (kind < 3) return ForGpus() + "count: " + random_.Pick({"1", "1", "1", "1", "2", "2", "3"});
    if (kind == 3) return "deviceClassName: net";
    if (kind < 6) {
      return "deviceClassName: share, " + random_.Pick({"", "capacity: {requests: {memory: 3Gi}}",
                                                        "capacity: {requests: {memory: 7Gi}}",
                                                        "capacity: {requests: {memory: 13Gi}}"});
    }
    return fmt::format(
        "deviceClassName: part, count: {}, {}", 1 + random_.Below(2),
        Cel("device.attributes['part.example.com'].cores >= " + random_.Pick({"1", "2", "4"})));
  }

  std::string Claim(const std::string& metadata, bool admin) {
    if (admin || random_.OneIn(12)) {
      return ClaimFor(metadata,
                      fmt::format("{{name: r, exactly: {{{} {}, {}}}}}", ForGpus(),
                                  admin && random_.OneIn(2) ? "count: 2" : "allocationMode: All",
                                  admin ? "adminAccess: true" : ""));
    }
    const bool constrained = random_.OneIn(5);
    std::string requests;
    for (int i = random_.OneIn(3) ? 2 : 1; i > 0; --i) {
      requests +=
          random_.OneIn(4)
              ? fmt::format("{{name: r{}, firstAvailable: [{{name: a, {}}}, {{name: b, {}}}]}}, ",
                            i, Exactly(constrained), Exactly(constrained))
              : fmt::format("{{name: r{}, exactly: {{{}}}}}, ", i, Exactly(constrained));
    }
    return ClaimFor(
        metadata, requests,
        constrained
            ? fmt::format("constraints: [{{matchAttribute: gpu.example.com/{}, {}}}]",
                          random_.Pick({"numa", "model"}), random_.Pick({"", "requests: [r1]"}))
            : "");
  }

  RandomCluster random_;
  const bool later_;
  std::vector<std::string> in_use_;
};

class ClaimComparison {
 public:
  ClaimComparison(Upstream& upstream, std::uint32_t seed, bool later,
                  std::map<std::string, int>& coverage)
      : upstream_(upstream), coverage_(coverage), random_(seed, later) {}

  void Run() {
    upstream_.Reset();
    for (const std::string& object : random_.Objects())
      world_.Apply(upstream_.Create(Yaml(object)));
    // Its search tries every order of devices, which takes long if it logs each step.
    upstream_.StartScheduler(
        "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
        "profiles: [{pluginConfig: [{name: DynamicResources, args: {filterTimeout: 0s}}]}]\n",
        3);
    for (int i = 0; i < kClaimingPodsPerCluster && !::testing::Test::HasFailure(); ++i)
      ComparePod(fmt::format("pod-{}", i));
  }

 private:
  void ComparePod(const std::string& name) {
    const std::vector<std::string> objects = random_.Pod(name);
    SCOPED_TRACE(fmt::format("{}", fmt::join(objects, "\n")));
    for (const std::string& object : objects) world_.Apply(upstream_.Create(Yaml(object)));
    const engine::PodId id = *world_.cluster.FindPod(kDeviceNamespace, name);
    const engine::Explanation ours = world_.Explain(id);
    UpstreamVerdict theirs;
    ASSERT_TRUE(Eventually([&] {
      theirs = upstream_.VerdictOn(name);
      return !theirs.node.empty() || !theirs.message.empty();
    })) << ours.message;
    ++coverage_["pods"];

    if (!theirs.message.empty()) {
      ASSERT_THAT(theirs.message, ::testing::StartsWith(ours.message));
      for (const engine::NodeExplanation& node : ours.nodes) ++coverage_[node.reasons.at(0)];
      upstream_.DeletePod(kDeviceNamespace, name);
      world_.cluster.ErasePod(id);
      return;
    }
    // kube-scheduler scores every feasible node, unless there is only one.
    std::set<std::string> feasible;
    std::set<std::string> scored = {theirs.node};
    for (const engine::NodeExplanation& node : ours.nodes) {
      if (node.fits) feasible.insert(world_.cluster.node(node.node).name);
    }
    for (const auto& [node, scores] : theirs.scores) scored.insert(node);
    ASSERT_EQ(feasible, scored) << ours.message;
    Follow(name);
  }

  void Follow(const std::string& name) {
    boost::json::value pod;
    ASSERT_TRUE(Eventually([&] {
      pod = upstream_.Get("pods", kDeviceNamespace, name);
      return pod.at("spec").as_object().contains("nodeName");
    }));
    const auto bound = std::get<engine::PodPtr>(world_.Apply(pod));
    for (const engine::ResourceClaimUse& use : bound->resource_claims) {
      ReadBack(use.claim_name);
      random_.NoteInUse(use.claim_name);
    }
    if (const auto* made =
            pod.at("status").as_object().if_contains("extendedResourceClaimStatus")) {
      ReadBack(made->at("resourceClaimName").as_string());
      ++coverage_["extended resources"];
    }
  }

  void ReadBack(std::string_view name) {
    const auto object = std::get<engine::Object>(world_.Apply(Must(upstream_.client().SendForJson(
        {.path = fmt::format("{}/namespaces/{}/resourceclaims/{}", kResourceApi, kDeviceNamespace,
                             name)}))));
    const auto& claim = std::get<engine::ResourceClaim>(object);
    coverage_["shared claims"] += claim.reserved_for.size() > 1 ? 1 : 0;
    for (const engine::AllocatedDevice& device : claim.allocation->devices) {
      ++coverage_[device.admin_access ? "admin access" : device.driver];
      coverage_["second alternatives"] += device.request.ends_with("/b") ? 1 : 0;
    }
  }

  Upstream& upstream_;
  std::map<std::string, int>& coverage_;
  RandomDevices random_;
  World world_;
};

class ClaimsAgainstKubeScheduler : public ::testing::TestWithParam<bool> {};

TEST_P(ClaimsAgainstKubeScheduler, FeasibleNodesAndMessagesAgree) {
  if (!HasReferenceRelease()) GTEST_SKIP() << "the feature gates are those of Kubernetes 1.34";
  const bool later = GetParam();
  Upstream upstream(later ? kLaterDeviceGates : "");
  std::map<std::string, int> coverage;
  ForSeeds(1, [&](std::uint32_t seed) { ClaimComparison(upstream, seed, later, coverage).Run(); });
  for (const auto& [outcome, count] : coverage) fmt::print("{:6} {}\n", count, outcome);
  std::vector<const char*> outcomes = {"gpu.example.com", "net.example.com", "admin access",
                                       "shared claims", "cannot allocate all claims"};
  if (later)
    outcomes.insert(outcomes.end(),
                    {"share.example.com", "part.example.com", "extended resources"});
  for (const char* outcome : outcomes)
    EXPECT_GT(coverage[outcome], 0) << "the random pods never exercised " << outcome;
}

INSTANTIATE_TEST_SUITE_P(LaterGates, ClaimsAgainstKubeScheduler, ::testing::Bool());

}  // namespace
}  // namespace stowage::test
