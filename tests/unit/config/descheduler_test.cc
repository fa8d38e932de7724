// A DeschedulerPolicy, converted whole.

#include <gmock/gmock.h>

#include "api/json.h"
#include "api/yaml.h"
#include "config/policy.h"
#include "support/results.h"

namespace stowage::config {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

PolicyFile Whole(const std::string& text) {
  return test::Must(ParsePolicy(text, {}, Reading::kWhole));
}

/// Also that the printed policy reads back the same.
void ExpectRepairs(const moves::Policy& policy, std::string_view yaml) {
  const boost::json::object document = ToDocument(policy);
  EXPECT_EQ(api::ToYaml(document.at("spec").at("repairs")),
            api::ToYaml(test::Must(api::ParseYaml(yaml)).at(0).value));
  EXPECT_EQ(test::Must(ParsePolicy(api::ToJson(document))).policy.repairs, policy.repairs);
}

// The settings that the descheduler's chart has by default.
constexpr const char* kChartValues = R"(deschedulerPolicy:
  profiles:
  - name: default
    pluginConfig:
    - name: DefaultEvictor
      args: {podProtections: {defaultDisabled: [PodsWithLocalStorage], extraEnabled: [PodsWithPVC]}}
    - name: RemoveDuplicates
    - {name: RemovePodsHavingTooManyRestarts, args: {podRestartThreshold: 100, includingInitContainers: true}}
    - {name: RemovePodsViolatingNodeAffinity, args: {nodeAffinityType: [requiredDuringSchedulingIgnoredDuringExecution]}}
    - name: RemovePodsViolatingNodeTaints
    - name: RemovePodsViolatingInterPodAntiAffinity
    - name: RemovePodsViolatingTopologySpreadConstraint
    - name: LowNodeUtilization
      args: {thresholds: {cpu: 20, memory: 20, pods: 20}, targetThresholds: {cpu: 50, memory: 50, pods: 50}}
    plugins:
      balance:
        enabled: [RemoveDuplicates, RemovePodsViolatingTopologySpreadConstraint, LowNodeUtilization]
      deschedule:
        enabled: [RemovePodsHavingTooManyRestarts, RemovePodsViolatingNodeTaints,
                  RemovePodsViolatingNodeAffinity, RemovePodsViolatingInterPodAntiAffinity]
)";

TEST(DeschedulerPolicies, TheChartsConvertsWithNoStrategyLeftOutAndDrainsNothing) {
  const PolicyFile file = Whole(kChartValues);
  ExpectRepairs(file.policy,
                "[Duplicates, TopologySpread, Balance, {name: TooManyRestarts, "
                "includingInitContainers: true}, NodeTaints, NodeAffinity, PodAntiAffinity]");
  EXPECT_EQ(file.policy.mode, moves::Policy::Mode::kEnforce);
  EXPECT_FALSE(file.policy.consolidate_after);
  EXPECT_EQ(file.policy.local_storage, moves::Policy::Handling::kEvict);
  EXPECT_EQ(file.policy.pods_with_claims, moves::Policy::Handling::kKeep);
  EXPECT_THAT(file.warnings, Not(Contains(HasSubstr("left out"))));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("still counts only for HighNodeUtilization")));
}

TEST(DeschedulerPolicies, AStoredOneRepairsNothingAndSaysSo) {
  const PolicyFile file = test::Must(ParsePolicy(kChartValues));
  EXPECT_TRUE(file.policy.repairs.empty());
  EXPECT_EQ(file.policy.mode, moves::Policy::Mode::kObserve);
  EXPECT_THAT(file.warnings, Contains(HasSubstr("until the file is converted")).Times(7));
}

TEST(DeschedulerPolicies, TheFirstVersionConvertsWithItsNestedArguments) {
  const PolicyFile file = Whole(R"(apiVersion: descheduler/v1alpha1
kind: DeschedulerPolicy
evictFailedBarePods: true
strategies:
  HighNodeUtilization: {enabled: true, params: {nodeResourceUtilizationThresholds: {thresholds: {cpu: 9}}}}
  RemovePodsViolatingNodeTaints: {enabled: false}
  RemoveDuplicates: {enabled: true, params: {removeDuplicates: {excludeOwnerKinds: [Job]}, nodeFit: true}}
  RemovePodsViolatingTopologySpreadConstraint:
    {enabled: true, params: {includeSoftConstraints: true, thresholdPriority: 100}}
  LowNodeUtilization:
    enabled: true
    params: {nodeResourceUtilizationThresholds: {thresholds: {cpu: 10}, targetThresholds: {cpu: 70}}}
  PodLifeTime:
    enabled: true
    params: {podLifeTime: {maxPodLifeTimeSeconds: 60, podStatusPhases: [Pending]}, namespaces: {include: [ci]}}
  RemovePodsHavingTooManyRestarts: {enabled: true, params: {podsHavingTooManyRestarts: {podRestartThreshold: 5}}}
  RemoveFailedPods: {enabled: true, params: {failedPods: {reasons: [OutOfcpu]}}}
)");
  ExpectRepairs(file.policy, R"(
- {name: Duplicates, excludeOwnerKinds: [Job]}
- {name: TopologySpread, constraints: [DoNotSchedule, ScheduleAnyway], priorityThreshold: 100}
- {name: Balance, thresholds: {cpu: 10}, targetThresholds: {cpu: 70}}
- {name: PodLifetime, maxPodLifeTimeSeconds: 60, states: [Pending], includingBarePods: true, namespaces: {include: [ci]}}
- {name: TooManyRestarts, podRestartThreshold: 5}
- {name: FailedPods, minPodLifetimeSeconds: 3600, reasons: [OutOfcpu], includingBarePods: true})");
  EXPECT_TRUE(file.policy.consolidate_after);
}

TEST(DeschedulerPolicies, EachProfileKeepsItsPodsAndAllKeepEveryProtection) {
  const PolicyFile file = Whole(R"(apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: a
  pluginConfig: [{name: DefaultEvictor, args: {evictLocalStoragePods: true, labelSelector: {matchLabels: {team: a}}}}]
  plugins: {deschedule: {enabled: [RemovePodsViolatingNodeTaints, HouseRules]}}
- name: b
  pluginConfig: [{name: DefaultEvictor, args: {minReplicas: 3, namespaceLabelSelector: {matchLabels: {team: b}}}}]
  plugins: {balance: {enabled: [RemoveDuplicates]}}
)");
  ExpectRepairs(file.policy, R"(
- {name: NodeTaints, labelSelector: {matchExpressions: [{key: team, operator: In, values: [a]}]}}
- {name: Duplicates, namespaceLabelSelector: {matchExpressions: [{key: team, operator: In, values: [b]}]}})");
  EXPECT_EQ(file.policy.pod_selector, Selector());
  EXPECT_EQ(file.policy.local_storage, moves::Policy::Handling::kKeep);
  EXPECT_EQ(file.policy.min_replicas, 3);
  EXPECT_THAT(file.warnings, Contains(HasSubstr("HouseRules is left out")));
}

TEST(DeschedulerPolicies, BalanceByUsageBecomesHotNodesAndNamesWhatItLeavesOut) {
  const auto convert = [](const std::string& args) {
    return Whole(R"(apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- plugins: {balance: {enabled: [LowNodeUtilization]}}
  pluginConfig:
  - name: LowNodeUtilization
    args: {)" + args +
                 "}");
  };
  const std::string by_metrics =
      "thresholds: {cpu: 30, pods: 30}, targetThresholds: {cpu: 70, pods: 70}, numberOfNodes: 1, "
      "evictionLimits: {node: 2}, metricsUtilization: {source: KubernetesMetrics}";
  PolicyFile file = convert(by_metrics);
  ExpectRepairs(file.policy,
                "[{name: HotNodes, thresholds: {cpu: 30}, targetThresholds: {cpu: 70}, "
                "numberOfNodes: 1, evictionLimits: {node: 2}}]");
  EXPECT_THAT(file.warnings, Contains(HasSubstr("targetThresholds.pods: has no effect")));

  file = convert(by_metrics + ", useDeviationThresholds: true");
  ExpectRepairs(file.policy, "[{name: HotNodes, numberOfNodes: 1, evictionLimits: {node: 2}}]");
  EXPECT_THAT(file.warnings, Contains(HasSubstr("both thresholds are left out")));

  file = convert(
      "thresholds: {MetricResource: 30}, targetThresholds: {MetricResource: 70}, "
      "metricsUtilization: {prometheus: {query: up}}, evictableNamespaces: {exclude: [db]}");
  ExpectRepairs(file.policy, "[{name: HotNodes, namespaces: {exclude: [db]}}]");
  EXPECT_THAT(file.warnings, Contains(HasSubstr("MetricResource: has no effect")).Times(2));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("prometheus: has no effect")));
}

TEST(DeschedulerPolicies, AMisspeltArgumentStopsAConversionButNotAStoredFile) {
  const std::string text = R"(apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- pluginConfig: [{name: RemoveFailedPods, args: {reason: [OutOfcpu]}}]
  plugins: {deschedule: {enabled: [RemoveFailedPods]}}
)";
  EXPECT_TRUE(ParsePolicy(text));
  const Result<PolicyFile> file = ParsePolicy(text, {}, Reading::kWhole);
  ASSERT_FALSE(file);
  EXPECT_THAT(file.error().message, HasSubstr("did you mean reasons"));
}

}  // namespace
}  // namespace stowage::config
