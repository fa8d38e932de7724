#include <stowage/discovery.h>
#include <stowage/generated/apps_v1.h>
#include <stowage/generated/autoscaling_v1.h>
#include <stowage/pods.h>
#include <stowage/tokens.h>

#include "e2e/sdk/fixture.h"

namespace stowage::test {
namespace {

using k8s::apps::v1::Deployment;
using k8s::core::v1::ConfigMap;

class TypedApi : public ::testing::Test {
 protected:
  static Deployment Web() {
    return Must(FromJson<Deployment>(Yaml(R"(
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: a, image: a, securityContext: {allowPrivilegeEscalation: false}, resources: {limits: {memory: 1.5Gi}}}
      - {name: b, image: b})")));
  }

  const std::string namespace_ = NewNamespace(plane->client());
  const Api<Deployment> deployments_{plane->client(), namespace_};
  const Api<ConfigMap> config_maps_{plane->client(), namespace_};
};

TEST_F(TypedApi, ZerosReachTheServer) {
  const Deployment made = Must(deployments_.Create(Web()));
  const auto& container = made.spec.template_.spec.containers.at(0);
  EXPECT_EQ(made.spec.replicas, 0);
  EXPECT_EQ(container.security_context->allow_privilege_escalation, false);
  EXPECT_EQ(container.resources.limits.at("memory"), Must(Quantity::Parse("1536Mi")));
}

TEST_F(TypedApi, UpdatesNeedTheCurrentVersion) {
  Deployment web = Must(deployments_.Create(Web()));
  web.status.replicas = 2;
  EXPECT_EQ(Must(deployments_.UpdateStatus(web)).status.replicas, 2);
  EXPECT_EQ(deployments_.Update(web).error().code, ErrorCode::kConflict);
  EXPECT_EQ(Must(deployments_.SetScale("web", 5)).desired, 5);
  const Scale scale = Must(deployments_.GetScale("web"));
  EXPECT_EQ(scale.current, 2);
  EXPECT_EQ(scale.selector, "app=web");
}

TEST_F(TypedApi, ADeletionFollowsItsOptionsAndWaitsForFinalizers) {
  Deployment web =
      Must(deployments_.AddFinalizer(Must(deployments_.Create(Web())), "example.com/hold"));
  EXPECT_EQ(deployments_.Delete("web", {.uid = "another"}).error().code, ErrorCode::kConflict);
  Must(deployments_.Delete("web", {.dry_run = true}));
  EXPECT_FALSE(Must(deployments_.Get("web")).metadata.deletion_timestamp);

  Must(deployments_.Delete(
      "web", {.uid = web.metadata.uid, .dependents = DeleteOptions::Dependents::kOrphan}));
  web = Must(deployments_.RemoveFinalizer(Must(deployments_.Get("web")), "example.com/hold"));
  EXPECT_THAT(web.metadata.finalizers, ::testing::ElementsAre("orphan"));
  Must(deployments_.RemoveFinalizer(web, "orphan"));
  EXPECT_EQ(deployments_.Delete("web").error().code, ErrorCode::kNotFound);
  Must(IgnoreNotFound(deployments_.Delete("web")));
}

TEST_F(TypedApi, EachKindOfPatchWorks) {
  Must(deployments_.Create(Web()));
  Must(deployments_.Patch("web", PatchType::kMerge, Yaml("spec: {paused: true}")));
  Must(deployments_.Patch("web", PatchType::kJson,
                          Yaml("[{op: replace, path: /spec/replicas, value: 3}]")));
  const auto web = Must(
      deployments_.Patch("web", PatchType::kStrategicMerge,
                         Yaml("spec: {template: {spec: {containers: [{name: b, image: c}]}}}")));
  EXPECT_EQ(web.spec.paused, true);
  EXPECT_EQ(web.spec.replicas, 3);
  EXPECT_EQ(web.spec.template_.spec.containers.at(1).image, "c");
}

TEST_F(TypedApi, AnApplyOwnsOnlyWhatItSets) {
  Must(deployments_.Apply(Web()));
  const Deployment scaled{.metadata = {.name = "web"}, .spec = {.replicas = 4}};
  EXPECT_EQ(deployments_.Apply(scaled, {.field_manager = "scaler"}).error().code,
            ErrorCode::kConflict);
  const auto web = Must(deployments_.Apply(scaled, {.field_manager = "scaler", .force = true}));
  EXPECT_EQ(web.spec.replicas, 4);
  EXPECT_EQ(web.spec.template_.spec.containers.size(), 2);
}

TEST_F(TypedApi, AnApplyLeavesOutWhatWasNeverTouched) {
  using k8s::autoscaling::v1::HorizontalPodAutoscaler;
  const Api<HorizontalPodAutoscaler> api(plane->client(), namespace_);
  Must(api.Create({.metadata = {.name = "web"},
                   .spec = {.max_replicas = 5,
                            .scale_target_ref = {
                                .api_version = "apps/v1", .kind = "Deployment", .name = "web"}}}));
  const auto noted = Must(api.Apply({.metadata = {.name = "web", .annotations = {{"a", "b"}}}},
                                    {.field_manager = "noter", .force = true}));
  EXPECT_EQ(noted.metadata.annotations.at("a"), "b");
  EXPECT_EQ(noted.spec.max_replicas, 5);
  const auto raised = Must(api.Apply({.metadata = {.name = "web"}, .spec = {.max_replicas = 6}},
                                     {.field_manager = "raiser", .force = true}));
  EXPECT_EQ(raised.spec.max_replicas, 6);
  EXPECT_EQ(raised.spec.scale_target_ref.name, "web");
}

TEST_F(TypedApi, ApplyOnlyOwnsTheFieldsThatItNames) {
  Deployment web = Must(deployments_.Create(Web()));
  web.spec.replicas = 3;
  web.spec.paused = true;
  web.metadata.annotations = {{"example.com/mine", "1"}, {"example.com/not", "1"}};
  const auto applied =
      Must(deployments_.ApplyOnly(web, {"spec.replicas", "metadata.annotations.example.com/mine"},
                                  {.field_manager = "part", .force = true}));
  EXPECT_EQ(applied.spec.replicas, 3);
  EXPECT_EQ(applied.spec.paused, std::nullopt);
  EXPECT_THAT(applied.metadata.annotations,
              ::testing::ElementsAre(::testing::Key("example.com/mine")));

  EXPECT_EQ(deployments_.ApplyOnly(web, {"spec.replicas"}).error().code, ErrorCode::kConflict);
  for (const char* field :
       {"spec.replica", "", "spec.replicas.x", "spec.template.spec.containers.image"}) {
    EXPECT_THAT(ErrorOf(deployments_.ApplyOnly(applied, {field})), ::testing::HasSubstr("no field"))
        << field;
  }
}

TEST_F(TypedApi, ApplyStatusOfACopyTakesOverNoLabel) {
  Deployment web = Web();
  web.metadata.labels = {{"team", "a"}};
  Deployment copy = Must(deployments_.Apply(web, {.field_manager = "user"}));
  copy.status.replicas = 2;
  EXPECT_EQ(Must(deployments_.ApplyStatus(copy)).status.replicas, 2);
  web.metadata.labels = {};
  EXPECT_TRUE(Must(deployments_.Apply(web, {.field_manager = "user"})).metadata.labels.empty());
}

TEST_F(TypedApi, AMissingCrdIsNamed) {
  const DynamicApi api(plane->client(), namespace_, {"gone.example.com/v1", "Thing", "things"});
  for (const std::string& error :
       {ErrorOf(api.Get("a")), ErrorOf(api.List()), ErrorOf(api.Create({{.name = "a"}})),
        ErrorOf(api.Delete("a"))}) {
    EXPECT_THAT(error, ::testing::HasSubstr(
                           "is the CustomResourceDefinition things.gone.example.com installed"));
  }
  EXPECT_EQ(ErrorOf(config_maps_.Get("a")), "configmaps \"a\" not found");
}

struct OldSpec {
  std::optional<int> replicas;
};
BOOST_DESCRIBE_STRUCT(OldSpec, (), (replicas))

struct OldDeployment {
  ObjectMeta metadata;
  OldSpec spec;
};
BOOST_DESCRIBE_STRUCT(OldDeployment, (), (metadata, spec))

TEST_F(TypedApi, FieldsUnknownToAStructSurviveAnUpdate) {
  Deployment expected = Must(deployments_.Create(Web()));
  const Api<OldDeployment> api(plane->client(), namespace_, Deployment::Kind());
  OldDeployment old = Must(api.List()).items.at(0);
  expected.spec.replicas = old.spec.replicas = 7;
  Must(api.Update(old));
  EXPECT_EQ(ToJson(Must(deployments_.Get("web")).spec), ToJson(expected.spec));
}

TEST_F(TypedApi, ListsSelectAndWatchesTakeUpFromThem) {
  Must(config_maps_.Create({.metadata = {.name = "a", .labels = {{"tier", "x"}}}}));
  Must(config_maps_.Create({.metadata = {.name = "b"}}));
  Must(config_maps_.Create({.metadata = {.name = "c"}}, {.dry_run = true}));
  EXPECT_EQ(Must(config_maps_.List({.label_selector = "tier in (x, y)"})).items.size(), 1);
  const auto list = Must(config_maps_.ListMetadata());
  ASSERT_EQ(list.items.size(), 2);

  EXPECT_EQ(config_maps_.Delete("").error().code, ErrorCode::kInvalid);
  EXPECT_EQ(config_maps_.Delete("..").error().code, ErrorCode::kInvalid);
  EXPECT_EQ(config_maps_.Delete("b", {.uid = list.items[0].uid}).error().code,
            ErrorCode::kConflict);
  Must(config_maps_.Delete("b", {.uid = list.items[1].uid}));
  std::stop_source stop;
  Must(config_maps_.Watch({}, list.resource_version, stop.get_token(),
                          [&](WatchEvent event, const ConfigMap& object) {
                            EXPECT_EQ(event, WatchEvent::kDeleted);
                            EXPECT_EQ(object.metadata.name, "b");
                            stop.request_stop();
                          }));
}

TEST_F(TypedApi, DiscoveryLeadsToADynamicClient) {
  const Discovery discovery(plane->client());
  EXPECT_EQ(Must(discovery.ForKind("v1", "Node")).scope, Scope::kCluster);
  EXPECT_EQ(discovery.ForKind("example.com/v1", "Thing").error().code, ErrorCode::kNotFound);
  EXPECT_EQ(Must(discovery.ForName("events.events.k8s.io")).api_version, "events.k8s.io/v1");
  EXPECT_EQ(Must(discovery.ForName("hpa")).api_version, "autoscaling/v2");

  const DynamicApi api(plane->client(), namespace_, Must(discovery.ForName("cm")));
  Must(api.Create({{.name = "a"}, Yaml("data: {key: value}").as_object()}));
  EXPECT_EQ(Must(api.List()).items.at(0).content.at("kind"), "ConfigMap");
  EXPECT_EQ(Must(config_maps_.Get("a")).data.at("key"), "value");
}

TEST_F(TypedApi, AWarningIsLoggedOnceAndAStrictWriteFails) {
  Must(deployments_.Create(Web()));
  const auto misspelt = Yaml("spec: {replicass: 5, pausedd: true}");
  ::testing::internal::CaptureStderr();
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(deployments_.Patch("web", PatchType::kMerge, misspelt));
  const std::string log = ::testing::internal::GetCapturedStderr();
  for (const char* warning : {R"(unknown field \"spec.replicass\")", "spec.pausedd"}) {
    EXPECT_THAT(log, ::testing::HasSubstr(warning));
    EXPECT_EQ(log.find(warning), log.rfind(warning)) << log;
  }

  const auto refused = deployments_.Patch("web", PatchType::kMerge, misspelt, {.strict = true});
  EXPECT_THAT(ErrorOf(refused), ::testing::HasSubstr("spec.replicass"));
  EXPECT_EQ(refused.error().code, ErrorCode::kInvalid);
  EXPECT_TRUE(deployments_.Update(Must(deployments_.Get("web")), {.strict = true}));
}

TEST_F(TypedApi, AnApplyOfAnUnknownOrMistypedFieldIsInvalid) {
  for (const char* spec : {"{replicass: 5}", "{replicas: five}"}) {
    const auto web = Yaml(fmt::format("{{apiVersion: apps/v1, kind: Deployment, spec: {}}}", spec));
    for (const bool strict : {false, true}) {
      const auto refused = deployments_.Patch("web", PatchType::kApply, web, {.strict = strict});
      ASSERT_THAT(ErrorOf(refused), ::testing::HasSubstr("spec.replicas"));
      EXPECT_EQ(refused.error().code, ErrorCode::kInvalid) << spec;
    }
  }
}

TEST_F(TypedApi, AnApplyOfMetadataAloneKeepsWhatTheProgramApplied) {
  Must(config_maps_.Apply({.metadata = {.name = "a"}, .data = {{"key", "value"}}}));
  const Api<MetadataOf<ConfigMap>> metadata(plane->client(), namespace_);
  auto labelled = Must(metadata.Get("a"));
  labelled.metadata.labels["seen"] = "yes";
  Must(metadata.Apply(labelled));
  const ConfigMap stored = Must(config_maps_.Get("a"));
  EXPECT_EQ(stored.metadata.labels["seen"], "yes");
  EXPECT_TRUE(stored.data.contains("key"));
}

TEST_F(TypedApi, ACollectionIsDeletedByItsSelectorAndInOneNamespace) {
  const Api<ConfigMap> elsewhere(plane->client(), NewNamespace(plane->client()));
  for (const auto& api : {config_maps_, elsewhere}) {
    for (const char* name : {"a", "b"})
      Must(api.Create({{.name = name, .labels = {{"is", name}}}}));
  }
  Must(config_maps_.DeleteCollection({}, {.dry_run = true}));
  Must(config_maps_.DeleteCollection({.label_selector = "is=a"}));
  Must(Api<ConfigMap>(plane->client()).DeleteCollection({.label_selector = "is"}));
  const auto left = Must(config_maps_.List()).items;
  ASSERT_EQ(left.size(), 1);
  EXPECT_EQ(left[0].metadata.name, "b");
  EXPECT_EQ(Must(elsewhere.List()).items.size(), 2);
}

TEST_F(TypedApi, StructsCompareAndLabelsActAsMaps) {
  Deployment web = Web();
  Labels& labels = web.spec.template_.metadata.labels;
  labels["tier"] = "front";
  labels["also"] = labels["tier"];
  EXPECT_TRUE(labels["missing"] == "");
  web.spec.selector.match_labels = labels;
  web.metadata.labels = web.spec.selector.match_labels;

  const Deployment made = Must(deployments_.Create(web));
  EXPECT_EQ(made.spec.selector.match_labels,
            (Labels::Map{{"also", "front"}, {"app", "web"}, {"tier", "front"}}));
  EXPECT_EQ(made.metadata.labels["also"], "front");
  Deployment read = Must(deployments_.Get("web"));
  EXPECT_TRUE(read == made);
  auto& context = read.spec.template_.spec.containers.at(0).security_context;
  context->allow_privilege_escalation = true;
  EXPECT_FALSE(read.spec == made.spec);
  context.reset();
  EXPECT_FALSE(read.spec == made.spec);
}

TEST_F(TypedApi, AnEvictionObeysTheBudget) {
  Must(plane->Apply(fmt::format(R"(
{{apiVersion: v1, kind: Pod, metadata: {{name: p, namespace: {0}}}, spec: {{containers: [{{name: a, image: a}}]}}}}
---
{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: all, namespace: {0}}},
  spec: {{minAvailable: 1, selector: {{}}}}}})",
                                namespace_)));
  const Api<k8s::core::v1::Pod> api(plane->client(), namespace_);
  Must(api.Patch("p", PatchType::kMerge, Yaml("status: {phase: Running}"),
                 {.subresource = "status"}));
  const Pods pods(plane->client(), namespace_);
  EXPECT_EQ(pods.Evict("p").error().code, ErrorCode::kThrottled);
  Must(plane->Kubectl({"delete", "pdb", "all", "-n", namespace_}));
  EXPECT_EQ(pods.Evict("p", {.uid = "another"}).error().code, ErrorCode::kConflict);
  Must(pods.Evict("p", {.dry_run = true}));
  EXPECT_TRUE(api.Get("p"));
  Must(pods.Evict("p"));
  EXPECT_EQ(api.Get("p").error().code, ErrorCode::kNotFound);
}

TEST_F(TypedApi, ATokenIsForItsAccountItsAudienceAndItsObject) {
  Must(Api<k8s::core::v1::ServiceAccount>(plane->client(), namespace_).Create({{.name = "robot"}}));
  Must(Api<k8s::core::v1::Secret>(plane->client(), namespace_).Create({{.name = "lease"}}));
  const Token token = Must(RequestToken(plane->client(), {namespace_, "robot"},
                                        {.audiences = {"vault"},
                                         .lifetime = std::chrono::minutes(20),
                                         .bound_to = OwnerReference{"v1", "Secret", "lease"}}));
  EXPECT_LE(token.expiry, std::chrono::system_clock::now() + std::chrono::minutes(20));
  EXPECT_GT(token.expiry, std::chrono::system_clock::now() + std::chrono::minutes(10));
  const auto user_for = [&](const char* audience) {
    const auto review = Must(plane->client().SendForJson(
        {"POST", "/apis/authentication.k8s.io/v1/tokenreviews",
         fmt::format(R"({{"spec": {{"token": "{}", "audiences": ["{}"]}}}})", token.token,
                     audience)}));
    return client::TextAt(review, {"status", "user", "username"});
  };
  EXPECT_EQ(user_for("vault"), "system:serviceaccount:" + namespace_ + ":robot");
  EXPECT_EQ(user_for("other"), "");
  EXPECT_EQ(RequestToken(plane->client(), {namespace_, "robot"},
                         {.bound_to = OwnerReference{"v1", "Secret", "lease", "another"}})
                .error()
                .code,
            ErrorCode::kConflict);
}

}  // namespace
}  // namespace stowage::test
