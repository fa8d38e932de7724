#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loading.h"

namespace stowage::input {
namespace {

using test::ErrorOf;
using test::Must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string PodJson(std::string_view name,
                    std::string_view type = R"("apiVersion": "v1", "kind": "Pod",)") {
  return fmt::format(R"({{{} "metadata": {{"name": "{}", "annotations": {{"a": "}}]\\\"\\"}}}},)"
                     "\n"
                     R"("spec": {{"containers": [{{"name": "a"}}]}}}})",
                     type, name);
}

std::string PodWith(std::string_view spec) {
  return Manifest("v1", "Pod", "p", fmt::format("spec: {{{}}}", spec));
}

TEST(Reading, EveryWayToSaveTwoPodsGivesTheSame) {
  const std::string a = PodJson("a");
  const std::string b = PodJson("b");
  const std::string bare = PodJson("a", "") + ',' + PodJson("b", "");
  const std::string log =
      "\n==== START logs for container c of pod x/a ====\n{\"level\": [\n---\n= \xff\n"
      "no line break==== END logs for container c of pod x/a ====\n";
  const std::vector<std::string> forms = {
      a + b,
      a + "\n---\n" + b,
      "---\n---\n" + a + "\n...\n---\n" + b + "\n---\n",
      '[' + a + ',' + b + ']',
      R"({"items": [)" + a + ", null, " + b + R"(,], "kind": "List"})",
      R"({"kind": "List", "items": [{"kind": "List", "items": [)" + a + "]}," + b + "]}",
      R"({"apiVersion": "v1", "kind": "PodList", "items": [)" + bare + "]}",
      R"({"apiVersion": "v1", "items": [)" + bare + R"(], "kind": "PodList"})",
      "apiVersion: v1\nitems: [" + bare + "]\nkind: PodList\n",
      a + R"({"apiVersion": "serving.knative.dev/v1", "kind": "Pod", "spec": 1})" + b,
      a + R"({"apiVersion": "v1", "kind": "List", "items": null})" + b,
      a + R"({"apiVersion": "apps/v1", "kind": "DaemonSetList", "items": null})" + b,
      R"({"kind": "List", "items": [)" + bare + "]}",
      R"({"items": [)" + bare + "]}",
      '[' + bare + ']',
      a + log + log + b + "\nCluster info dumped to standard output\n",
      "---\n" + a + log + "---\n" + b + log,
  };
  for (const std::string& form : forms) {
    const Result<Snapshot> snapshot = LoadText(form);
    ASSERT_TRUE(snapshot) << form << ErrorOf(snapshot);
    EXPECT_THAT(PendingNames(*snapshot), ElementsAre("a", "b")) << form;
  }
}

TEST(Reading, ALongListKeepsItsOrderAndItsLineNumbers) {
  std::string text = "{\"kind\": \"List\", \"items\": [\n";
  std::vector<std::string> names;
  for (int i = 0; i < 700; ++i) {
    names.push_back(fmt::format("p{}", i));
    text +=
        PodJson(names.back(), R"("apiVersion": "v1", "kind": "Pod",)" + std::string(9973, ' ')) +
        ",\n";
  }
  EXPECT_EQ(PendingNames(Must(LoadText(text + "]}"))), names);
  EXPECT_THAT(ErrorOf(LoadText(text + "{\n\"a\" \"b\" 1}]}")),
              HasSubstr("line 1403: not valid JSON"));
  EXPECT_THAT(ErrorOf(LoadText(text + "{\"a\": ")),
              HasSubstr("line 1402: the file ends inside this object"));
}

TEST(Reading, AFolderIsReadInOrderWithoutWhatIsNoManifest) {
  const TempDir folder;
  folder.Write("b/pod.yml", PodJson("b"));
  folder.Write("a.JSON", PodJson("a"));
  folder.Write(".git/c.yaml", PodJson("c"));
  folder.Write("README.md", "# text");
  folder.Write("values.yaml", "replicas: 3");
  const Snapshot snapshot = Must(Load({.paths = {folder.path()}}));
  EXPECT_THAT(PendingNames(snapshot), ElementsAre("a", "b"));
  EXPECT_THAT(snapshot.warnings,
              Contains(HasSubstr("values.yaml: line 1: not a Kubernetes object")));
}

TEST(Reading, OnlyABrokenFileThatMayMatterStopsAFolder) {
  const TempDir folder;
  folder.Write("a.json", PodJson("a"));
  folder.Write("b.yaml", "kind: Engine\nspec:\n  owner: {kind: Pod}\n  address: ***:1\n");
  const Snapshot snapshot = Must(Load({.paths = {folder.path()}}));
  EXPECT_THAT(PendingNames(snapshot), ElementsAre("a"));
  EXPECT_THAT(snapshot.warnings, Contains(HasSubstr("b.yaml: line 4")));

  folder.Write("c.yaml", "kind: List\nitems:\n- kind: Pod\n  spec: ***\n");
  EXPECT_THAT(ErrorOf(Load({.paths = {folder.path()}})), HasSubstr("c.yaml: line 4"));
  folder.Write("shop/Chart.yaml", "apiVersion: v2\nname: shop\n");
  EXPECT_THAT(ErrorOf(Load({.paths = {folder.path()}})), HasSubstr("shop: is a Helm chart"));
}

TEST(Reading, SaysWhenMostPodsSeemMissing) {
  std::string nodes;
  std::string system_pods;
  for (const char* name : {"a", "b", "c", "d"}) {
    nodes += NodeManifest(name);
    system_pods += Manifest("v1", "Pod", fmt::format("{}, namespace: kube-system", name),
                            fmt::format("spec: {{containers: [{{}}], nodeName: {}}}", name));
  }
  const std::string bound = PodWith("containers: [{}], nodeName: a");
  const std::string busy = Manifest("apps/v1", "Deployment", "web, uid: u",
                                    "spec: {replicas: 0}, status: {readyReplicas: 40}");
  const auto caveat = [](const std::string& text) { return Must(LoadText(text)).caveat; };
  EXPECT_THAT(caveat(nodes + bound), HasSubstr("3 of 4 nodes hold no pod"));
  EXPECT_THAT(caveat(nodes + system_pods), HasSubstr("only kube-system"));
  EXPECT_THAT(caveat(nodes + system_pods + bound + busy), HasSubstr("count 40 ready pods"));
  EXPECT_EQ(caveat(nodes + system_pods + bound), "");
  EXPECT_EQ(caveat(nodes + PodWith("containers: [{}]")), "");
}

TEST(Reading, BadInputNamesItsCauseAndItsFix) {
  std::string many;
  for (int i = 0; i <= 10'000; ++i) many += "{},";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no objects in the input"},
      {"NAME STATUS\nn1 Ready\n", "not a Kubernetes object"},
      {"metadata: {name: a}", "line 1: kind is required"},
      {"PK\x03\x04", "zip archive"},
      {Manifest("v1", "Deployment", "a", ""), "write apps/v1"},
      {Manifest("apps/v1", "Deploymnet", "a", ""), "did you mean Deployment?"},
      {Manifest("v1", "Node", "a, labels: {gpu: true}", ""),
       "metadata.labels.gpu: must be a string in quotes"},
      {"```yaml\nkind: Pod\n```", "remove the Markdown fence"},
      {"a: 1\nb:\u00a02\nc: 3\n", "no-break spaces"},
      {PodWith("containers: [" + many + "]"),
       "spec.containers: has more than the limit of 10,000 entries"},
      {PodWith("containers: []"), "needs at least one container"},
      {PodWith("containers: [{}], nodeselector: {}"),
       "line 2: Pod p: spec.nodeselector: unknown field; did you mean nodeSelector?"},
      {"---\napiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - imag: a\n",
       "line 7: Pod p: spec.containers[0].imag: unknown field"},
      {"kind: List\nitems:\n- apiVersion: v1\n  kind: Node\n  metadata: {name: n1}\n  spec:\n    "
       "taint: []\n",
       "line 7: Node n1: spec.taint: unknown field"},
      {PodWith("containers: [{requests: {cpu: 1}}]"), "it belongs under resources"},
      {PodWith("containers: [{tolerations: []}]"), "check its indentation"},
      {PodWith("containers: [{resources: {requests: {memory: 1GB}}}]"),
       "requests.memory: \"1GB\" is not a quantity"},
      {PodWith("containers: [{resources: {requests: {cpu: -1}}}]"), "must not be negative"},
      {PodWith("containers: [{resources: {limits: {gpu: 1}}}]"), "unknown resource"},
      {PodWith("containers: [{}], tolerations: [{key: a, effect: Never}]"),
       "is not one of NoSchedule, "},
  };
  for (const auto& [text, message] : cases) {
    const Result<Snapshot> snapshot = LoadText(text);
    EXPECT_THAT(ErrorOf(snapshot), HasSubstr(message)) << text;
    EXPECT_TRUE(!snapshot && snapshot.error().code == ErrorCode::kInvalid) << text;
  }
}

TEST(Reading, NothingThatMattersIsDroppedInSilence) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {Manifest("policy/v1beta1", "PodDisruptionBudget", "a", ""), "read as policy/v1"},
      {Manifest("batch/v1", "CronJob", "a", ""), "not expanded"},
      {Manifest("example.com/v1", "Broker", "a", "spec: {kafka: {replicas: 3}}"), "not expanded"},
      {PodWith("containers: [{}], fromTheFuture: {}"),
       "spec.fromTheFuture: unknown field; ignored"},
      {Manifest("v1", "Pod", "a, uid: u, resourceVersion: '1'",
                "spec: {containers: [{later: 1}], priority: 0}, status: {phase: Pending}"),
       "spec.containers.later: unknown field; such pods are moved only if"},
      {PodWith("containers: [{}], nodeName: gone"), "its node gone is not in the input"},
      {PodWith("containers: [{resources: {requests: {memory: 512m}}}]"), "one byte of memory"},
      {PodJson("a") + PodJson("a") + PodJson("a"), "(and 1 more)"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Must(LoadText(text)).warnings, Contains(HasSubstr(message))) << text;
  }
}

TEST(Reading, AnEmptyFileAmongOthersIsPointedOut) {
  const TempDir folder;
  EXPECT_THAT(
      Must(Load({.paths = {folder.Write("a", PodJson("a")), folder.Write("b", "")}})).warnings,
      Contains(HasSubstr("b: holds no objects")));
}

}  // namespace
}  // namespace stowage::input
