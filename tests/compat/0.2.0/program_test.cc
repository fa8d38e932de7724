// The flags, JSON fields, metrics and chart values that this release added.

#include "support.h"

namespace compat {
namespace {

TEST(Program, TakesEveryFlag) {
  for (const std::string& line : Lines(Read(Data("command-lines.txt")))) {
    Words command = Split(line + " --never-a-flag");
    command.insert(command.begin(), kStowage);
    const auto process = Must(stowage::ChildProcess::Start(command));
    EXPECT_EQ(process->Wait(), 2) << line;
    EXPECT_THAT(process->Errors(), HasSubstr("--never-a-flag")) << line;
  }
}

/// Whether `json` has a field such as ".drains[].node string".
bool HasField(const Json& json, std::string_view field) {
  if (field.starts_with(' '))
    return field.substr(1) == (json.is_number() ? "number" : to_string(json.kind()));
  if (field.starts_with("[]")) {
    return json.is_array() && std::ranges::any_of(json.get_array(), [&](const Json& item) {
             return HasField(item, field.substr(2));
           });
  }
  const std::string_view key = field.substr(1, field.find_first_of(".[ ", 1) - 1);
  const Json* value = json.is_object() ? json.get_object().if_contains(key) : nullptr;
  return value != nullptr && HasField(*value, field.substr(1 + key.size()));
}

TEST(Program, KeepsItsJsonFields) {
  std::vector<Json> answers;
  for (const std::string& question : Lines(Read(Data("questions.txt")))) {
    const std::string command = Split(question)[0];
    answers.emplace_back().emplace_object()[command] = boost::json::parse(
        Stowage(command + " -o json -f cluster.yaml" + question.substr(command.size())));
  }
  for (const std::string& field : Lines(Read(Data("json-fields.txt")))) {
    EXPECT_TRUE(std::ranges::any_of(answers, [&](const Json& answer) {
      return HasField(answer, "." + field);
    })) << field;
  }
}

TEST(Chart, EachValueHasItsEffect) {
  std::string yaml = Must(stowage::ChildProcess::Run(
      {"helm", "template", "packer", PREFIX "/share/stowage/deploy/helm/stowage", "--namespace=ops",
       "--values", Data("chart-values.yaml")}));
  std::erase(yaml, '"');
  for (const std::string& line : Lines(Read(Data("chart-lines.txt"))))
    EXPECT_THAT(yaml, HasSubstr(line));
}

using Running = OnCluster;

TEST_F(Running, KeepsItsStatusAndMetrics) {
  Must(Plane().Apply(
      "{apiVersion: v1, kind: Node, metadata: {name: idle, labels: "
      "{node.kubernetes.io/instance-type: box.large}}, status: {capacity: {cpu: '4', pods: '10'}, "
      "conditions: [{type: Ready, status: 'True'}]}}"));
  const int port = stowage::FreePort();
  process_ = StartScheduler("--policy rearrange.yaml --prices prices.csv --secure-port=" +
                            std::to_string(port));
  const std::string command = "status -o json --kubeconfig " + Plane().kubeconfig().string();
  Json status;
  ASSERT_TRUE(stowage::Eventually([&] {
    status = boost::json::parse(Stowage(command));
    return Includes(status, boost::json::parse(Read(Data("status.json"))));
  })) << status;
  for (const char* field : {".leaders[].holder string", ".leaders[].renewed string",
                            ".summary.since string", ".summary.reported string"})
    EXPECT_PRED2(HasField, status, field);

  const std::string metrics = Fetch(port, "/metrics");
  for (const std::string name :
       {"fleet_hourly_cost", "halted", "planned_purchases", "planned_purchases_hourly_cost",
        "launching_nodes", "bought_nodes_total"})
    EXPECT_THAT(metrics, testing::ContainsRegex("\nstowage_consolidation_" + name + "[ {]"));
}

}  // namespace
}  // namespace compat
