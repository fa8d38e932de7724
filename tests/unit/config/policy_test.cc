#include "config/policy.h"

#include <chrono>
#include <string>

#include <gmock/gmock.h>

#include "api/yaml.h"
#include "support/results.h"

namespace stowage::config {
namespace {

using moves::Policy;
using test::ErrorOf;
using test::Must;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

constexpr const char* kNativeHead = "apiVersion: stowage.dev/v1\nkind: ConsolidationPolicy\n";

// Also checks that the printed policy reads back the same.
PolicyFile Converted(const std::string& text) {
  PolicyFile file = Must(ParsePolicy(text));
  const PolicyFile again = Must(ParsePolicy(api::ToYaml(ToDocument(file.policy))));
  EXPECT_EQ(ToDocument(again.policy), ToDocument(file.policy));
  EXPECT_THAT(again.warnings, IsEmpty());
  return file;
}

TEST(Policy, AnEmptyOneHasTheDefaults) {
  EXPECT_EQ(ToDocument(Converted(kNativeHead).policy), ToDocument(Policy{}));
}

TEST(Policy, TheTimeScaleDividesOnlyTheWaitsThatAreNotGiven) {
  const Policy policy =
      Converted(kNativeHead + std::string("spec: {timeScale: 20, soak: 10s}")).policy;
  EXPECT_EQ(policy.soak, std::chrono::seconds(10));
  EXPECT_EQ(policy.interval, std::chrono::seconds(3));
  EXPECT_EQ(policy.rest_after_move, Policy().rest_after_move / 20);
}

TEST(Policy, ACrontabsZoneBecomesTheTimeZone) {
  const PolicyFile file = Converted(kNativeHead + std::string(R"(spec:
  preset: Basic
  budgets: [{nodes: "0", schedule: "CRON_TZ=Europe/Berlin 0 9 * * mon-fri", duration: 8h}])"));
  EXPECT_EQ(file.policy.budgets[0].window.schedule, "0 9 * * mon-fri");
  EXPECT_EQ(file.policy.budgets[0].window.time_zone, "Europe/Berlin");
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("timeZone: Europe/Berlin")));
}

TEST(Policy, EveryFieldIsReadAndPrinted) {
  const std::string text = kNativeHead + std::string(R"(spec:
  preset: Recommended
  mode: Observe
  interval: 30s
  consolidateAfter: Never
  budgets: [{nodes: "3"}, {nodes: 0%, schedule: "0 9 * * 1", duration: 45s, timeZone: Asia/Tokyo, reasons: [Empty]}]
  nodeSelector: {matchExpressions: [{key: pool, operator: In, values: [a]}]}
  thresholds: {cpu: 50}
  maxFill: {memory: 87.5}
  singletons: Evict
  localStorage: Evict
  jobs: Evict
  foreignPods: Keep
  softAntiAffinity: Keep
  podsWithClaims: Keep
  podsWithResourceClaims: Keep
  podsWithoutBudget: Keep
  replacementTimeout: 20s
  soak: 0s
  restAfterMove: 2h
  podDeletionCost: Set
  timeScale: 2
  removal: DeleteNode
  removalTimeout: 10s
  onlyEmptyNodes: true
  pools: [{nodeSelector: {}, consolidateAfter: 1h, budgets: [{nodes: "1"}], onlyEmptyNodes: true}]
  scratchVolumes: [cache-*]
  systemCritical: Keep
  preferences: Evict
  spread: Evict
  platform: Evict
  hardware: Evict
  spot: Never
  steering: Namespaces
  requests: Resize
  survive: Zone
  headroom: [{percent: 5}, {percent: 37.5, schedule: "0 7 * * 1", duration: 45s, timeZone: Asia/Tokyo}]
  replacement: None
  rearrange: false
  admissionCheck: true
  minCandidateNodes: 2
  minReplicas: 3
  minPodAge: 5s
  priorityThreshold: -1
  podSelector: {matchExpressions: [{key: a, operator: Exists}]}
  namespaceSelector: {matchExpressions: [{key: b, operator: DoesNotExist}]}
  excludedNamespaces: [kube-system]
  maxEvictions: 9
  maxEvictionsPerNode: 0
  maxEvictionsPerNamespace: 4
)");
  EXPECT_EQ(boost::json::value(ToDocument(Converted(text).policy)),
            Must(api::ParseYaml(text))[0].value);
}

TEST(Policy, AFieldThatIsWrittenWinsOverAnyPreset) {
  const Policy basic =
      Must(ParsePolicy(kNativeHead + std::string("spec: {singletons: Keep}"))).policy;
  const Policy recommended = WithPreset(basic, Policy::Preset::kRecommended);
  EXPECT_EQ(recommended.singletons, Policy::Handling::kKeep);
  EXPECT_EQ(recommended.local_storage, Policy::Handling::kScratch);
  EXPECT_EQ(ToDocument(WithPreset(recommended, Policy::Preset::kBasic)), ToDocument(basic));
}

TEST(Policy, RecommendedPermitsExactlyThis) {
  const Policy spelled_out = Converted(kNativeHead + std::string(R"(spec:
  singletons: Surge
  localStorage: Scratch
  systemCritical: Evict
  preferences: Keep
  podsWithResourceClaims: Evict
  rearrange: true
  steering: Moves
)"))
                                 .policy;
  boost::json::object expected = ToDocument(spelled_out);
  expected["spec"].at("preset") = "Recommended";
  EXPECT_EQ(ToDocument(Converted(kNativeHead + std::string("spec: {preset: Recommended}")).policy),
            expected);
}

TEST(Policy, ReadsAndPrintsWhatMayBeBoughtAndWhichFieldsAreHarmless) {
  const PolicyFile file = Converted(
      kNativeHead +
      std::string("spec: {preset: Basic, replacement: Karpenter, spot: Buy, maxPurchases: 2, "
                  "harmlessFields: [spec.foo, 'spec.#44']}"));
  EXPECT_THAT(file.warnings, ElementsAre());
  const Policy& policy = file.policy;
  EXPECT_EQ(policy.replacement, Policy::Replacement::kKarpenter);
  EXPECT_EQ(policy.spot, Policy::Spot::kBuy);
  EXPECT_EQ(policy.max_purchases, 2);
  EXPECT_THAT(policy.harmless_fields, ElementsAre("spec.foo", "spec.#44"));
  EXPECT_THAT(ErrorOf(ParsePolicy(kNativeHead + std::string("spec: {maxPurchases: 0}"))),
              HasSubstr("maxPurchases"));
}

TEST(Policy, APoolInheritsWhatItLeavesUnsaid) {
  const Policy policy = Converted(kNativeHead + std::string(R"(spec:
  consolidateAfter: 3m
  pools: [{nodeSelector: pool=a}, {nodeSelector: pool=b, consolidateAfter: Never}]
)"))
                            .policy;
  ASSERT_EQ(policy.pools.size(), 2U);
  EXPECT_EQ(policy.pools[0].consolidate_after, std::chrono::minutes(3));
  EXPECT_EQ(policy.pools[1].consolidate_after, std::nullopt);
}

TEST(Policy, ASelectorHasThreeForms) {
  for (const char* form : {"{pool: a}", "{matchLabels: {pool: a}}", "pool=a"}) {
    const Policy policy =
        Converted(kNativeHead + std::string("spec:\n  nodeSelector: ") + form).policy;
    EXPECT_TRUE(policy.node_selector.Matches({{"pool", "a"}})) << form;
    EXPECT_FALSE(policy.node_selector.Matches({{"pool", "b"}})) << form;
  }
}

TEST(Policy, ReadsADeschedulersProfile) {
  const Policy policy = Converted(R"(
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
maxNoOfPodsToEvictTotal: 50
profiles:
  - name: pack
    plugins: {balance: {enabled: [HighNodeUtilization]}}
    pluginConfig:
      - name: DefaultEvictor
        args:
          minReplicas: 3
          priorityThreshold: {value: 1000}
          podProtections: {defaultDisabled: [PodsWithLocalStorage], extraEnabled: [PodsWithPVC]}
      - name: HighNodeUtilization
        args: {thresholds: {cpu: 20, pods: 30}, evictableNamespaces: {exclude: [kube-system]}}
)")
                            .policy;
  EXPECT_THAT(policy.thresholds, ElementsAre(Pair("cpu", 20), Pair("pods", 30)));
  EXPECT_EQ(policy.max_evictions, 50);
  EXPECT_EQ(policy.min_replicas, 3);
  EXPECT_EQ(policy.priority_threshold, 1000);
  EXPECT_EQ(policy.local_storage, Policy::Handling::kEvict);
  EXPECT_EQ(policy.pods_with_claims, Policy::Handling::kKeep);
  EXPECT_THAT(policy.excluded_namespaces, ElementsAre("kube-system"));
}

TEST(Policy, ConvertsADeschedulersChartValuesAsFarAsTheyGo) {
  const std::string values = R"(kind: CronJob
deschedulerPolicy:
  profiles:
  - name: main
    pluginConfig:
    - {name: DefaultEvictor, args: {ignorePvcPods: true}}
    - {name: HighNodeUtilization, args: {thresholds: {cpu: 25}}}
    plugins: {balance: {enabled: [RemoveDuplicates)";
  const PolicyFile mixed = Converted(values + ", HighNodeUtilization]}}");
  EXPECT_EQ(mixed.policy.thresholds.at("cpu"), 25);
  EXPECT_EQ(mixed.policy.mode, Policy::Mode::kEnforce);
  EXPECT_THAT(mixed.warnings,
              testing::Contains(testing::AllOf(
                  HasSubstr("line 8"), HasSubstr("RemoveDuplicates is not carried out until"))));
  EXPECT_THAT(mixed.warnings, testing::Contains(HasSubstr("emptyDir is in memory")));

  const Policy other = Converted(values + "]}}").policy;
  EXPECT_EQ(other.mode, Policy::Mode::kObserve);
  EXPECT_EQ(other.pods_with_claims, Policy::Handling::kKeep);
}

TEST(Policy, IsReadFromAListAndTakesInclusiveBounds) {
  const PolicyFile file = Must(ParsePolicy(R"(kind: List
items:
- apiVersion: stowage.dev/v1
  kind: ConsolidationPolicy
  spec: {nodeSelector: {matchExpressions: [{key: g, operator: Gte, values: ['5']},
                                           {key: g, operator: Lte, values: ['6']}]}})"));
  for (const int generation : {4, 5, 6, 7}) {
    EXPECT_EQ(file.policy.node_selector.Matches({{"g", std::to_string(generation)}}),
              generation == 5 || generation == 6);
  }
}

TEST(Policy, UnderstandsOldStrategiesUnderTheNewVersion) {
  const PolicyFile file = Converted(R"(apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
strategies:
  RemoveDuplicates: {enabled: false}
  HighNodeUtilization:
    enabled: true
    params:
      nodeResourceUtilizationThresholds:
        thresholds: {cpu: 20}
        targetThresholds: {cpu: 70}
)");
  EXPECT_THAT(file.policy.max_fill, ElementsAre(Pair("cpu", 70)));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("line 3: strategies: belongs to")));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("read as maxFill")));
}

TEST(Policy, UnderstandsAProvisionerWithBothKindsOfRemoval) {
  const PolicyFile file = Converted(R"(apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: default}
spec:
  consolidation: {enabled: true}
  ttlSecondsAfterEmpty: 90
  limits: {resources: {cpu: 1000}}
)");
  EXPECT_FALSE(file.policy.only_empty_nodes);
  EXPECT_EQ(file.policy.consolidate_after, std::chrono::seconds(90));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("read as consolidateAfter")));
  EXPECT_THAT(file.warnings, Contains(HasSubstr("left to Karpenter")));
}

TEST(Policy, ReadsANodePoolAmongOtherObjects) {
  const Policy policy = Converted(R"(kind: EC2NodeClass
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template: {spec: {requirements: [{key: generation, operator: Gt, values: ["2"]}]}}
  disruption:
    consolidationPolicy: WhenEmpty
    budgets: [{nodes: "1", reasons: [Drifted]}, {nodes: 20%, reasons: [Underutilized, Drifted]}]
)")
                            .policy;
  EXPECT_TRUE(policy.only_empty_nodes);
  EXPECT_EQ(policy.consolidate_after, std::chrono::minutes(1));
  EXPECT_TRUE(policy.node_selector.Matches({{"karpenter.sh/nodepool", "general"}}));
  EXPECT_FALSE(
      policy.node_selector.Matches({{"generation", "3"}, {"karpenter.sh/nodepool", "other"}}));
  ASSERT_EQ(policy.budgets.size(), 1U);
  EXPECT_EQ(policy.budgets[0].nodes, (engine::CountOrPercent{20, true}));
  EXPECT_FALSE(policy.budgets[0].covers_empty);
}

TEST(Policy, SeveralNodePoolsEachGovernTheirOwnNodes) {
  const PolicyFile file = Converted(R"(kind: List
items:
- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general}, spec: {}}
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: databases}
  spec: {disruption: {consolidateAfter: Never}}
)");
  const auto pool_of = [&](const char* name) {
    return file.policy.PoolOf({.labels = {{"karpenter.sh/nodepool", name}}});
  };
  EXPECT_EQ(pool_of("general")->consolidate_after, std::chrono::minutes(1));
  EXPECT_EQ(pool_of("databases")->consolidate_after, std::nullopt);
  EXPECT_EQ(pool_of("other"), nullptr);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("is converted"), HasSubstr("unlike Karpenter")));
}

TEST(Policy, AStaticNodePoolIsNeverDrained) {
  const PolicyFile file =
      Converted("apiVersion: karpenter.sh/v1\nkind: NodePool\nspec: {replicas: 3}");
  EXPECT_EQ(file.policy.consolidate_after, std::nullopt);
  EXPECT_THAT(file.warnings, Contains(HasSubstr("static pool")));
}

TEST(Policy, ErrorsGiveTheLineAndTheFix) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"singleton: Evict", "line 3: spec.singleton: unknown field; did you mean singletons?"},
      {"jobs: evict", "did you mean Evict?"},
      {"interval: 60", "with a unit"},
      {"interval: 0s", "longer than 0s"},
      {"thresholds: {cpu: 150}", "from 0 to 100"},
      {"maxFill: {memroy: 50}", "did you mean memory?"},
      {"budgets: [{nodes: lots}]", "a percentage"},
      {"budgets: [{schedule: '@daily'}]", "give both or neither"},
      {"buyAhead: true", "needs `replacement: Karpenter`"},
      {"timeScale: 0", "must be from 1"},
      {"timeScale: 61", "from 1 to 60"},
      {"headroom: [{}]", "needs a percent"},
      {"headroom: [{percent: -5}]", "from 0 to 1000"},
      {"headroom: [{percent: 5, schedule: '@daily'}]", "give both or neither"},
      {"budgets: [{timeZone: UTC}]", "needs a schedule"},
      {"budgets: [{schedule: '@daily', duration: 1h, timeZone: Berlin}]", "timeZone: unknown time"},
      {"budgets: [{schedule: 'TZ=UTC @daily', duration: 1h, timeZone: UTC}]", "give it apart"},
      {"budgets: [{schedule: '*****/5', duration: 1h}]", "*/5 * * * *"},
  };
  for (const auto& [field, fix] : mistakes) {
    EXPECT_THAT(ErrorOf(ParsePolicy(kNativeHead + std::string("spec: {") + field + "}")),
                HasSubstr(fix));
  }
  const std::string descheduler = "apiVersion: descheduler/v1alpha1\nkind: DeschedulerPolicy\n";
  EXPECT_THAT(ErrorOf(ParsePolicy(descheduler + "---\n" + kNativeHead)), HasSubstr("keep one"));
}

}  // namespace
}  // namespace stowage::config
