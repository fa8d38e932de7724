#include <cstdlib>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/yaml.h"
#include "program.h"

namespace stowage::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Arguments OnDemo(const Arguments& command) {
  return command + Arguments{"-f", Demo("cluster"), "--prices", Demo("prices.yaml")};
}

Arguments OnRelease(const Arguments& command) {
  return OnDemo(command) + Arguments{"-f", Demo("pending.yaml")};
}

std::string Node(std::string_view name, std::string_view size, std::string_view spec = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {}}}, spec: {{{}}}, status: "
      "{{capacity: {{pods: 9, {}}}}}}}\n",
      name, spec, size);
}

std::string Pod(std::string_view name, std::string_view limits, std::string_view spec = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}}}, spec: {{containers: [{{resources: "
      "{{limits: {{{}}}}}}}], {}}}}}\n",
      name, limits, spec);
}

TEST(Simulate, PlacesTheDemoRelease) {
  const boost::json::value result = StowageJson(OnRelease({"simulate"}));
  EXPECT_THAT(Each(result.at("placements"), "pod"),
              testing::UnorderedElementsAre("shop/checkout-0", "shop/checkout-1", "shop/checkout-2",
                                            "data/queue-0", "data/queue-1", "data/finetune-0"));
  EXPECT_THAT(Each(result.at("placements"), "node"), Contains("gpu-b1"));
  EXPECT_THAT(Each(result.at("unplaced"), "pod"), ElementsAre("data/forecast-0"));
  EXPECT_EQ(api::ToJson(result.at("summary")),
            R"({"nodes":13,"nodesInUse":13,"hourlyCost":8.04,"pricesEstimated":false})");
  EXPECT_EQ(Must(api::ParseYaml(Stowage(OnRelease({"simulate", "-o", "yaml"})).out)).at(0).value,
            result);
}

TEST(Simulate, ListsVictimsAndSaysWhenAProfileStandsIn) {
  const Outcome outcome =
      Stowage({"simulate", "-f", "-", "-o", "json"},
              {.input = Node("n1", "cpu: 1") + Pod("low", "cpu: 1", "nodeName: n1") +
                        Pod("high", "cpu: 1", "priorityClassName: system-cluster-critical")});
  EXPECT_EQ(api::ToJson(Must(api::ParseJson(outcome.out)).at("placements")),
            R"([{"pod":"default/high","node":"n1","preempts":["default/low"]}])");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("schedulerName default-scheduler"),
                                 HasSubstr("Prices are estimates")));
}

// In a console block, the line after a command is the first that it prints.
TEST(Simulate, AnswersEachQuestionAsTheDocsSay) {
  std::ifstream page(SourcePath("docs/simulate.md"));
  int examples = 0;
  for (std::string line; std::getline(page, line);) {
    if (!line.starts_with("$ stowage ")) continue;
    ++examples;
    const Outcome outcome =
        RunProgram({"sh", "-c", R"(cd "$0" && PATH=$1:$PATH && )" + line.substr(2),
                    SourcePath("examples/questions"), BuildPath("")});
    std::string answer;
    std::getline(page, answer);
    EXPECT_THAT(outcome.out, testing::StartsWith(answer + '\n')) << line << outcome.err;
    EXPECT_EQ(outcome.code, line.ends_with("--fail-on-unplaced") ? 3 : 0) << line;
  }
  EXPECT_GE(examples, 4);
}

TEST(Simulate, NamesEveryLostNode) {
  EXPECT_THAT(Stowage({"simulate", "-f", "-", "--lose", "a", "--lose", "b", "--lose", "c"},
                      {.input = Node("a", "cpu: 1") + Node("b", "cpu: 1") + Node("c", "cpu: 1") +
                                Node("d", "cpu: 1")})
                  .out,
              HasSubstr("Lost nodes\n  a, b and c\n"));
}

TEST(Simulate, BuysNothingInALostZone) {
  const TempDir folder;
  const Arguments lose = {
      "simulate",
      "-f",
      SourcePath("examples/questions/cluster.yaml"),
      "--lose",
      "node-a",
      "--lose",
      "node-b",
      "--node-types",
      folder.Write("types.csv", "instance_type,vcpu,memory_gib,price\nsmall,4,16,0.1\n")};
  const std::string pool = folder.Write(
      "pool.yaml",
      "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: all}, spec: {template: "
      "{spec: {requirements: "
      "[{key: topology.kubernetes.io/zone, operator: In, values: [zone-a, zone-b, zone-c]}]}}}}");
  for (const Arguments& more : {Arguments(), Arguments{"-f", pool}})
    EXPECT_THAT(Each(StowageJson(lose + more).at("purchases"), "zone"), ElementsAre("zone-c"));
}

TEST(Simulate, TheHeadlineCountsVictimsAndSaysWhoseRulesPlaced) {
  const ProcessOptions full = {
      .input = Node("n1", "cpu: 1") + Pod("low", "cpu: 1", "nodeName: n1") +
               Pod("high", "cpu: 1", "priorityClassName: system-node-critical")};
  EXPECT_THAT(Stowage({"simulate", "-f", "-"}, full).out,
              testing::StartsWith("Placed 1 pending pod, preempting 1 running pod. The default "
                                  "scheduler's pods are placed as Stowage would place them.\n"));
  EXPECT_THAT(Stowage({"explain", "high", "-f", "-"}, full).out,
              AllOf(HasSubstr("would go to n1 by preempting 1 pod"), HasSubstr("default/low"),
                    HasSubstr("Prices are estimates")));
}

TEST(Errors, NeverRepeatASecret) {
  const TempDir folder;
  const std::string nodes = folder.Write("nodes.yaml", Node("n1", "cpu: 1"));
  std::vector<Arguments> commands = {
      {"plan", "-f", "https://me:hunter2@example.invalid/?t=hunter2"}};
  for (const char* text :
       {"A=hunter2\nB=hunter2\n", "password: *hunter2\n", R"({"a": 1 "hunter2"})",
        "id,key\nAK1,hunter2\n", R"({"a": hunter2 x})"}) {
    const std::string file = folder.Write(std::to_string(commands.size()), text);
    for (const char* flag : {"-f", "--prices", "--policy", "--config"}) {
      commands.push_back({"plan", "-f", nodes, flag, file});
    }
  }
  for (const Arguments& command : commands) {
    const Outcome outcome = Stowage(command);
    EXPECT_EQ(outcome.code, 2) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("hunter2")));
  }
}

TEST(Plan, NeedsNodesAndSaysWhenPodsSeemMissing) {
  const Outcome nodeless = Stowage({"plan", "-f", "-"}, {.input = Pod("a", "cpu: 1")});
  EXPECT_EQ(nodeless.code, 2);
  EXPECT_THAT(nodeless.err, HasSubstr("a plan needs nodes; add `kubectl get nodes"));
  const std::string bare = Node("a", "cpu: 1") + Node("b", "cpu: 1") + Node("c", "cpu: 1");
  EXPECT_THAT(Stowage({"plan", "-f", "-", "-o", "html"}, {.input = bare}).out,
              HasSubstr("But the input seems to lack most pods"));
}

TEST(Explain, SuggestsThePodsOfTheNamespaceThatWasNamed) {
  const std::string input = Pod("web-1, namespace: a", "") + Pod("web-2, namespace: shop", "");
  EXPECT_THAT(Stowage({"explain", "shop/web", "-f", "-"}, {.input = input}).err,
              HasSubstr("did you mean shop/web-2?"));
}

TEST(Explain, SuggestsTheNodeOfThatName) {
  EXPECT_THAT(Stowage(OnDemo({"explain", "general-b2"})).err,
              HasSubstr("did you mean node/general-b2?"));
}

TEST(Simulate, ExitCodesTellOutcomesApart) {
  EXPECT_EQ(Stowage(OnRelease({"simulate"})).code, 0);
  EXPECT_EQ(Stowage(OnRelease({"simulate", "--fail-on-unplaced"})).code, 3);
  EXPECT_EQ(Stowage(OnDemo({"simulate", "--fail-on-unplaced"})).code, 0);
  for (const Arguments& bad : {Arguments{"simulate", "-f", "/no/such/file"}, Arguments{"simulate"},
                               OnDemo({"simulate", "-o", "xml"}), OnDemo({"explain", "nobody"}),
                               OnDemo({"plan", "--policy", Demo("prices.yaml")})}) {
    const Outcome outcome = Stowage(bad);
    EXPECT_EQ(outcome.code, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::MatchesRegex("error: [^\n]+\n"));
  }
}

TEST(Simulate, FilesAsPeopleSaveThemGiveTheSameResult) {
  const std::string clean = Node("n1", "cpu: 1, memory: 2k") + Pod("a", "cpu: 500m, memory: 1k") +
                            Pod("b", "cpu: 500m, memory: 1k") + Pod("c", "memory: 1");
  const std::string loose = "---\n" + Node("n1", "cpu: 1.0, memory: 2e3") +
                            "---\n# none\n---\n{apiVersion: v1, kind: Secret}\n" +
                            Pod("a", "cpu: 0.5, memory: 1e3") +
                            Pod("b", "cpu: '.5', memory: 1_000") + Pod("c", "memory: 1");
  std::string crlf;
  for (const char c : loose) crlf += c == '\n' ? "\r\n" : std::string(1, c);
  std::string utf16 = "\xff\xfe";
  for (const char c : crlf) utf16 += {c, '\0'};
  const std::string gzipped = RunProgram({"gzip"}, {.input = utf16}).out;

  const boost::json::value expected = StowageJson({"simulate", "-f", "-"}, {.input = clean});
  EXPECT_EQ(expected.at("placements").as_array().size(), 2U);
  for (const std::string& input : {loose, crlf, "\xef\xbb\xbf" + crlf, utf16, gzipped}) {
    EXPECT_EQ(StowageJson({"simulate", "-f", "-"}, {.input = input}), expected);
  }
  EXPECT_THAT(
      Stowage({"simulate", "-f", "-"}, {.input = gzipped.substr(0, gzipped.size() - 9)}).err,
      HasSubstr("cut short"));
}

TEST(Simulate, LimitsHoldUnderAMemoryCap) {
  std::string aliases = "a0: &a0 [x]\n";
  for (int i = 1; i < 40; ++i)
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cat", aliases},
      {"cat; yes '[' | tr -d '\\n'", "a: "},
      {"cat; yes '[' | tr -d '\\n'", R"({"a": )"},
      {"cat; yes 'x' | tr -d '\\n'", "a: "},
      {"cat; yes 'x' | tr -d '\\n'", R"({"items": [{"a": ")"},
      {"cat; yes '\"a\": 1,'", R"({"a": 1,)"},
      {"cat; yes '[],'", "a: ["},
      {"cat",
       "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {parallelism: 2000000000, "
       "template: {spec: {containers: [{}]}}}}"},
  };
  // A sanitizer cannot start under a cap on its address space.
  const std::string capped =
      fmt::format("ulimit -v 524288; '{}' --version", BuildPath("stowage").string());
  const bool can_cap = RunProgram({"sh", "-c", capped}).code == 0;
  for (const auto& [producer, start] : cases) {
    const Outcome outcome = RunProgram({"sh", "-c",
                                        fmt::format("({}) | ({} exec \"$0\" simulate -f -)",
                                                    producer, can_cap ? "ulimit -v 524288;" : ""),
                                        BuildPath("stowage")},
                                       {.input = start});
    EXPECT_EQ(outcome.code, 2) << producer << start;
    EXPECT_THAT(outcome.err, HasSubstr("the limit")) << producer << start;
  }
}

TEST(Simulate, BuildsKustomizations) {
  const TempDir folder;
  folder.Write("pod.yaml", Pod("a", "cpu: 1"));
  folder.Write("kustomization.yaml", "namespace: shop\nnamePrefix: x-\nresources: [pod.yaml]\n");
  const char* assets = std::getenv("KUBEBUILDER_ASSETS");
  const ProcessOptions with_kubectl = {
      .env = {
          {"PATH", fmt::format("{}:{}", assets == nullptr ? "" : assets, std::getenv("PATH"))}}};
  EXPECT_THAT(
      Each(StowageJson(OnDemo({"simulate", "-k", folder.path()}), with_kubectl).at("placements"),
           "pod"),
      ElementsAre("shop/x-a"));

  folder.Write("kustomization.yaml", "resources: [absent.yaml]\n");
  EXPECT_THAT(Stowage({"simulate", "-k", folder.path()}, with_kubectl).err,
              AllOf(HasSubstr("kustomize failed"), HasSubstr("absent.yaml")));
  EXPECT_THAT(Stowage({"simulate", "-k", folder.path()}, {.env = {{"PATH", "/none"}}}).err,
              HasSubstr("needs kustomize or kubectl"));
}

TEST(Simulate, WarnsThatExtendersAreNotCalled) {
  const TempDir folder;
  const std::string config =
      folder.Write("config.yaml",
                   "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
                   "extenders: [{urlPrefix: 'http://extender.invalid', filterVerb: filter}]}");
  EXPECT_THAT(Stowage(OnDemo({"simulate", "--config", config})).err,
              HasSubstr("extenders are called only by `run`"));
}

TEST(Explain, LeadsWithTheNearestMissAndFoldsOtherPools) {
  std::string input = Pod("p", "cpu: 4, a.io/gpu: 2") + Node("far", "cpu: 1, a.io/gpu: 1") +
                      Node("near", "cpu: 3750m, a.io/gpu: 2");
  for (int i = 0; i < 198; ++i)
    input += Node(fmt::format("pool-{}", i), "cpu: 9", "taints: [{key: team, effect: NoSchedule}]");
  const std::string table = Stowage({"explain", "p", "-f", "-"}, {.input = input}).out;
  EXPECT_THAT(table, AllOf(HasSubstr("Nearest misses\n  near lacks 250m CPU\n  far lacks"),
                           HasSubstr("198  pool-0"), Not(HasSubstr("pool-1"))));
  EXPECT_THAT(table, HasSubstr("No profile serves the schedulerName default-scheduler"));
}

TEST(Explain, ScoresABoundPodAsIfItWerePending) {
  const boost::json::value result = StowageJson(OnDemo({"explain", "postgres-0"}));
  EXPECT_EQ(result.at("pod"), "data/postgres-0");
  ASSERT_EQ(result.at("nodes").as_array().size(), 13U);
  std::vector<std::string> fitting;
  for (const auto& node : result.at("nodes").as_array()) {
    std::int64_t sum = 0;
    for (const auto& score : node.at("scores").as_object()) sum += score.value().as_int64();
    EXPECT_EQ(node.at("total"), sum);
    EXPECT_EQ(node.at("reasons").as_array().empty(), node.at("fits").as_bool());
    if (node.at("fits").as_bool()) fitting.emplace_back(node.at("node").as_string());
  }
  EXPECT_THAT(fitting, ElementsAre("large-a1", "memory-a1"));
}

TEST(Explain, SimulatedCountsTheOtherPendingPods) {
  const ProcessOptions two = {.input =
                                  Node("n1", "cpu: 1") + Pod("a", "cpu: 1") + Pod("b", "cpu: 1")};
  EXPECT_THAT(Stowage({"explain", "b", "-f", "-"}, two).out,
              AllOf(HasSubstr("would go to n1"), HasSubstr("1 other pending pod")));
  EXPECT_THAT(Stowage({"explain", "b", "-f", "-", "--simulated"}, two).out,
              HasSubstr("cannot be placed"));
}

TEST(Plan, AccountsForEveryNodeAndDollarOfTheDemo) {
  const Arguments basic = OnDemo({"plan", "--preset", "Basic"});
  const boost::json::value plan = StowageJson(basic);
  const auto number = [](const boost::json::value& object, const char* key) {
    return object.at(key).to_number<double>();
  };
  const boost::json::value& summary = plan.at("summary");
  const std::vector<std::string> drained = Each(plan.at("drains"), "node");
  const std::vector<std::string> nodes = drained + Each(plan.at("kept"), "node");
  EXPECT_EQ(std::set(nodes.begin(), nodes.end()).size(), 13U);
  EXPECT_THAT(drained, Contains("gpu-b1"));
  double saving = 0;
  std::size_t moves = 0;
  for (const auto& drain : plan.at("drains").as_array()) {
    saving += number(drain, "hourlyCost");
    moves += drain.at("moves").as_array().size();
  }
  EXPECT_EQ(summary.at("evictions"), moves);
  EXPECT_EQ(summary.at("nodesAfter"), 13 - drained.size());
  EXPECT_NEAR(number(summary, "hourlyCost") - saving, number(summary, "hourlyCostAfter"), 1e-6);
  EXPECT_LE(number(summary, "hourlyCostBound"), number(summary, "hourlyCostAfter"));
  EXPECT_THAT(Stowage(basic).out,
              AllOf(HasSubstr("$5,869 a month"), HasSubstr("singletons: Surge")));
  EXPECT_LT(number(StowageJson(OnDemo({"plan", "--policy", Demo("policy.yaml")})).at("summary"),
                   "hourlyCostAfter"),
            number(summary, "hourlyCostAfter"));
}

TEST(Output, NamesStayTextInTerminals) {
  const std::string hostile = R"("a\e[2J\r\u202e")";
  const std::string input =
      Node(hostile, "cpu: 1") + Pod(hostile, "cpu: 1") + Pod("b", "cpu: 1", "nodeName: \"\\e]0;\"");
  for (const char* format : {"table", "wide", "json", "yaml", "html"}) {
    for (const Arguments& command :
         {Arguments{"simulate"}, Arguments{"plan"}, Arguments{"explain", "b"}}) {
      const Outcome outcome =
          Stowage(command + Arguments{"-f", "-", "-o", format}, {.input = input});
      EXPECT_EQ(outcome.code, 0) << outcome.err;
      EXPECT_THAT(outcome.out + outcome.err, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\r")),
                                                   Not(HasSubstr("\xe2\x80\xae"))))
          << format;
    }
  }
}

TEST(Completion, BashOffersCommandsFlagsAndChoices) {
  const auto offered = [](const std::string& words, int current) {
    const std::string script = fmt::format(
        R"(PATH=$0:$PATH; source <(stowage completion bash); COMP_WORDS=(stowage {}); COMP_CWORD={}; _stowage_complete; echo "${{COMPREPLY[*]}}")",
        words, current);
    return RunProgram({"bash", "-c", script, BuildPath("")}).out;
  };
  EXPECT_EQ(offered("sim", 1), "simulate\n");
  EXPECT_EQ(offered("plan --po", 2), "--policy\n");
  EXPECT_EQ(offered("plan -o j", 3), "json\n");
  EXPECT_EQ(offered("plan -f ''", 3), "\n");
}

}  // namespace
}  // namespace stowage::test
