#include "config/scheduler_config.h"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/yaml.h"
#include "plugins/builtins.h"
#include "support/results.h"

namespace stowage::config {
namespace {

using plugins::Point;
using test::ErrorOf;
using test::Must;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Custom : public FilterPlugin, public ScorePlugin {
 public:
  Verdict Filter(CycleState&, PodView, NodeView) override { return Verdict::Pass(); }
  std::int64_t Score(CycleState&, PodView, NodeView) override { return 0; }
};

Result<SchedulerConfig> ParseText(const std::string& text) {
  return ParseSchedulerConfig(text, Registry().Add<Custom>("Custom"));
}

// `fields` starts on line 3.
Result<SchedulerConfig> ParseFields(const std::string& fields, const char* version = "v1") {
  return ParseText(fmt::format(
      "apiVersion: kubescheduler.config.k8s.io/{}\nkind: KubeSchedulerConfiguration\n{}", version,
      fields));
}

Result<SchedulerConfig> ParseProfile(const std::string& fields, const char* version = "v1") {
  return ParseFields("profiles: [{schedulerName: p, " + fields + "}]", version);
}

std::vector<std::string> At(const SchedulerConfig& config, Point point) {
  std::vector<std::string> names;
  for (const plugins::PluginRef& plugin : config.profiles[0].at(point)) {
    names.push_back(point == Point::kScore ? fmt::format("{}:{}", plugin.name, plugin.weight)
                                           : plugin.name);
  }
  return names;
}

// The printed v1 file means the same, and needs no conversion.
void ExpectStableAsV1(const SchedulerConfig& config) {
  const SchedulerConfig again = Must(ParseText(api::ToYaml(config.as_v1)));
  for (std::size_t point = 0; point < plugins::kPointCount; ++point) {
    EXPECT_EQ(At(again, static_cast<Point>(point)), At(config, static_cast<Point>(point)));
  }
  EXPECT_EQ(again.as_v1, config.as_v1);
  EXPECT_THAT(again.warnings, Not(Contains(HasSubstr("converted"))));
}

TEST(SchedulerConfig, AnEmptyOneIsKubeSchedulersDefault) {
  const SchedulerConfig config = Must(ParseFields(""));
  const SchedulerConfig upstream{.profiles = {plugins::UpstreamProfile("default-scheduler")}};
  EXPECT_EQ(config.profiles[0].name, "default-scheduler");
  for (std::size_t point = 0; point < plugins::kPointCount; ++point) {
    EXPECT_EQ(At(config, static_cast<Point>(point)), At(upstream, static_cast<Point>(point)));
  }
  EXPECT_THAT(config.warnings, IsEmpty());
  EXPECT_THAT(config.live_warnings, ElementsAre(HasSubstr("the cluster's own scheduler")));
}

TEST(SchedulerConfig, MergesAsKubeSchedulerDoes) {
  const SchedulerConfig config = Must(ParseProfile(R"(plugins: {
      multiPoint: {enabled: [{name: TaintToleration}], disabled: [{name: InterPodAffinity}]},
      score: {enabled: [{name: Custom, weight: 7}, {name: ImageLocality, weight: 4}],
              disabled: [{name: VolumeBinding}, {name: NodeResourcesBalancedAllocation}]},
      filter: {enabled: [{name: NodeResourcesFit}], disabled: [{name: "*"}]}})"));
  EXPECT_THAT(
      At(config, Point::kScore),
      ElementsAre("ImageLocality:4", "TaintToleration:1", "NodeAffinity:2", "NodeResourcesFit:1",
                  "PodTopologySpread:2", "DynamicResources:2", "Custom:7"));
  EXPECT_THAT(At(config, Point::kFilter), ElementsAre("NodeResourcesFit"));
  ExpectStableAsV1(config);
}

TEST(SchedulerConfig, AStarAtMultiPointClearsTheDefaults) {
  const SchedulerConfig config = Must(ParseProfile(R"(plugins: {multiPoint: {
      disabled: [{name: "*"}],
      enabled: [{name: PrioritySort}, {name: DefaultBinder}, {name: Pack, weight: 2},
                {name: DatasetLocality}, {name: DynamicResources}, {name: Custom}]}})"));
  EXPECT_THAT(At(config, Point::kScore),
              ElementsAre("Pack:2", "DatasetLocality:1", "DynamicResources:1", "Custom:1"));
  EXPECT_THAT(At(config, Point::kPostFilter), Not(Contains("DefaultPreemption")));
  EXPECT_THAT(config.warnings, Contains(HasSubstr("nodes can be overfilled")));
}

TEST(SchedulerConfig, ReadsEveryPluginsArguments) {
  const plugins::ProfileSpec spec = Must(ParseProfile(R"(pluginConfig: [
      {name: NodeResourcesFit, args: {kind: NodeResourcesFitArgs, ignoredResourceGroups: [a.com],
        scoringStrategy: {type: RequestedToCapacityRatio, resources: [{name: cpu, weight: 3}],
          requestedToCapacityRatio: {shape: [{utilization: 0}, {utilization: 100, score: 10}]}}}},
      {name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu}]}},
      {name: PodTopologySpread, args: {defaultingType: List, defaultConstraints: [
        {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}},
      {name: InterPodAffinity, args: {hardPodAffinityWeight: 0}},
      {name: VolumeBinding, args: {bindTimeoutSeconds: 30}}])"))
                                        .profiles[0];
  EXPECT_EQ(spec.fit.strategy, plugins::FitArgs::Strategy::kRequestedToCapacityRatio);
  EXPECT_EQ(spec.fit.resources.at(0).weight, 3);
  EXPECT_EQ(spec.fit.shape.at(1).score, 10);
  EXPECT_THAT(spec.fit.ignored_resource_groups, ElementsAre("a.com"));
  EXPECT_EQ(spec.balanced_allocation.resources.size(), 1U);
  EXPECT_FALSE(spec.spread.system_defaults);
  EXPECT_THAT(spec.spread.default_constraints,
              ElementsAre(engine::SpreadConstraint{"zone", 2, false}));
  EXPECT_EQ(spec.inter_pod_affinity.hard_pod_affinity_weight, 0);
  EXPECT_EQ(spec.volume_binding.bind_timeout, std::chrono::seconds(30));
}

TEST(SchedulerConfig, ConvertsV1beta1sScorersLabelsAndWeights) {
  const SchedulerConfig config = Must(ParseProfile(R"(plugins: {
      filter: {enabled: [{name: NodeLabel}], disabled: [{name: EBSLimits}]},
      score: {disabled: [{name: NodeResourcesLeastAllocated}],
              enabled: [{name: NodeResourcesMostAllocated, weight: 5}]}},
    pluginConfig: [{name: NodeResourcesMostAllocated, args: {resources: [{name: cpu, weight: 9}]}},
                   {name: NodeLabel, args: {absentLabels: [spot]}}])",
                                                   "v1beta1"));
  const plugins::ProfileSpec& spec = config.profiles[0];
  EXPECT_EQ(spec.fit.strategy, plugins::FitArgs::Strategy::kMostAllocated);
  EXPECT_EQ(spec.fit.resources.at(0).weight, 9);
  EXPECT_THAT(At(config, Point::kScore),
              ::testing::IsSupersetOf({"NodeResourcesFit:5", "TaintToleration:1", "NodeAffinity:1",
                                       "InterPodAffinity:1", "PodTopologySpread:2"}));
  EXPECT_THAT(At(config, Point::kFilter), Contains("NodeVolumeLimits"));
  EXPECT_TRUE(spec.node_affinity.required->Matches({.labels = {{"a", "b"}}}));
  EXPECT_FALSE(spec.node_affinity.required->Matches({.labels = {{"spot", "true"}}}));
  ExpectStableAsV1(config);
}

TEST(SchedulerConfig, ConvertsV1beta3AndWarns) {
  const SchedulerConfig config = Must(ParseFields(
      "leaderElection: {resourceLock: endpointsleases}\nmetricsBindAddress: 0.0.0.0:10251\n"
      "profiles: [{schedulerName: Stork_1}]",
      "v1beta3"));
  EXPECT_THAT(config.warnings, Contains(HasSubstr("line 1: apiVersion")));
  EXPECT_THAT(At(config, Point::kScore), Contains("TaintToleration:3"));
  EXPECT_EQ(config.election.name, "stork-1");
  EXPECT_FALSE(config.as_v1.contains("metricsBindAddress"));
  ExpectStableAsV1(config);
}

TEST(SchedulerConfig, ReadsExtendersAndClientSettings) {
  const SchedulerConfig config = Must(ParseFields(R"(
clientConnection: {kubeconfig: /k, qps: 200}
leaderElection: {leaseDuration: 1m, resourceName: kube-scheduler}
extenders:
  - {urlPrefix: "http://a", filterVerb: f, ignorable: true}
  - urlPrefix: https://b
    bindVerb: bind
    httpTimeout: 1s
    tlsConfig: {caData: UEVN}
    managedResources: [{name: a.com/x, ignoredByScheduler: true}]
)"));
  EXPECT_EQ(config.client.qps, 200);
  EXPECT_EQ(config.election.lease_duration, std::chrono::minutes(1));
  EXPECT_EQ(config.extenders.at(0).tls.ca_pem, "PEM");
  EXPECT_TRUE(config.extenders.at(1).ignorable);
  EXPECT_THAT(config.profiles[0].fit.ignored_resources, ElementsAre("a.com/x"));
  EXPECT_THAT(config.live_warnings, Contains(HasSubstr("line 5: leaderElection.resourceName")));
}

TEST(SchedulerConfig, WarnsOfWhatIsLegalButWrong) {
  const std::string most =
      "{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}";
  const auto warnings = [](const std::string& fields) {
    return Must(ParseProfile(fields)).warnings;
  };
  EXPECT_THAT(warnings("pluginConfig: [" + most + "]"),
              ElementsAre(HasSubstr("implicit spreading")));
  EXPECT_THAT(warnings("pluginConfig: [" + most +
                       ", {name: PodTopologySpread, args: {defaultingType: List}}]"),
              IsEmpty());
  EXPECT_THAT(warnings("plugins: {preScore: {disabled: [{name: '*'}]}}"),
              ElementsAre(HasSubstr("still run at score")));
  EXPECT_THAT(warnings("percentageOfNodesToScore: 30"), ElementsAre(HasSubstr("every node")));
  EXPECT_THAT(warnings("plugins: {score: {disabled: [{name: ImageLocalty}]}}"),
              ElementsAre(HasSubstr("did you mean ImageLocality?")));
}

TEST(SchedulerConfig, ErrorsGiveTheLineAndTheFix) {
  EXPECT_EQ(ErrorOf(ParseFields("profiles:\n  - name: mine\n")),
            "line 4: profiles[0].name: unknown field; write schedulerName in place of name");
  EXPECT_EQ(ErrorOf(ParseFields("profiles:\n- plugins:\n    score:\n      enabled:\n"
                                "      - name: NodeResourceFit\n")),
            "line 7: profiles[0].plugins.score.enabled[0].name: unknown plugin "
            "\"NodeResourceFit\"; did you mean NodeResourcesFit?");
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"plugins: {prescore: {}}", "did you mean preScore?"},
      {"plugins: {bind: {enabled: [{name: Custom}]}}", "enable it at filter, score or multiPoint"},
      {"plugins: {bind: {disabled: [{name: '*'}]}}", "enable DefaultBinder"},
      {"plugins: {queueSort: {disabled: [{name: '*'}]}}", "enable PrioritySort"},
      {"plugins: {score: {enabled: [Custom]}}", "- name: 'Custom'"},
      {"plugins: {score: {enabled: [{name: Pack}, {name: Pack}]}}", "enabled twice"},
      {"plugins: {score: {enabled: [{name: Pack, weight: 1.5}]}}", "whole number"},
      {"plugins: {filter: {enabled: [{name: ServiceAffinity}]}}", "podAffinity"},
      {"plugins: []", "must be a mapping"},
      {"pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: mostallocated}}}]",
       "did you mean MostAllocated?"},
      {"pluginConfig: [{name: NodePorts, args: {a: 1}}]", "takes no arguments"},
      {"plugins: {filter: {enabled: [{name: Custom}]}}, pluginConfig: [{name: Custom, args: {a: "
       "1}}]",
       "Custom: takes no arguments"},
  };
  for (const auto& [fields, fix] : mistakes) {
    EXPECT_THAT(ErrorOf(ParseProfile(fields)), HasSubstr(fix));
  }
  EXPECT_THAT(ErrorOf(ParseFields("profiles: [{schedulerName: a}, {schedulerName: a}]")),
              HasSubstr("two profiles"));
  EXPECT_THAT(ErrorOf(ParseFields("", "v2")), HasSubstr("line 1: apiVersion"));
  EXPECT_THAT(ErrorOf(ParseText("kind: Pod")), HasSubstr("line 1 has kind Pod"));
  EXPECT_THAT(ErrorOf(LoadSchedulerConfig("/no/such.yaml", {})), HasSubstr("/no/such.yaml"));
}

TEST(SchedulerConfig, LooksIntoAConfigMapAndCountsItsLines) {
  EXPECT_THAT(ErrorOf(ParseText(R"(kind: ConfigMap
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profile: []
)")),
              "line 6: profile: unknown field; did you mean profiles?");
}

}  // namespace
}  // namespace stowage::config
