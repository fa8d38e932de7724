// The program's flags, output and chart, and a program with plugins.

#include <set>

#include "support.h"

namespace compat {
namespace {

TEST(Program, TakesEveryFlag) {
  std::istringstream commands(Read(Data("command-lines.txt")));
  for (std::string line; std::getline(commands, line, ';');) {
    // The first flag that it does not know is the one that it names.
    Words command = Split(line + " --never-a-flag");
    if (command.size() == 1) continue;
    command.insert(command.begin(), kStowage);
    const auto process = Must(stowage::ChildProcess::Start(command));
    EXPECT_EQ(process->Wait(), 2) << line;
    EXPECT_THAT(process->Errors(), HasSubstr("--never-a-flag")) << line;
  }
  EXPECT_THAT(Stowage("--version"), testing::StartsWith("stowage "));
  EXPECT_THAT(Stowage("--help"), HasSubstr("simulate"));
}

TEST(Program, KeepsItsFormatsAndExitCodes) {
  for (const std::string command : {"simulate", "explain new", "plan"}) {
    for (const char* format : {"table", "wide", "json", "yaml", "html"}) {
      EXPECT_THAT(Stowage(command + " -f cluster.yaml -o " + format), HasSubstr("n1"));
    }
  }
  for (const std::string shell : {"bash", "zsh", "fish"})
    EXPECT_THAT(Stowage("completion " + shell), HasSubstr("stowage"));
  const auto exit_code = [](const std::string& file) {
    return Must(stowage::ChildProcess::Start(
                    {kStowage, "simulate", "--fail-on-unplaced", "-f", Data(file)}))
        ->Wait();
  };
  EXPECT_EQ(exit_code("cluster.yaml"), 3);
  EXPECT_EQ(exit_code("missing.yaml"), 2);
}

/// Each field's path and type, such as ".drains[].node string".
void AddFields(const Json& json, const std::string& path, std::set<std::string>& fields) {
  fields.insert(path + " " + (json.is_number() ? "number" : std::string(to_string(json.kind()))));
  if (json.is_array()) {
    for (const Json& item : json.get_array()) AddFields(item, path + "[]", fields);
  } else if (json.is_object()) {
    for (const auto& field : json.get_object())
      AddFields(field.value(), path + "." + std::string(field.key()), fields);
  }
}

TEST(Program, KeepsItsJsonFields) {
  std::set<std::string> fields;
  for (const std::string command : {"simulate", "explain new", "plan -f blocked.yaml"}) {
    AddFields(boost::json::parse(Stowage(command + " -f cluster.yaml -o json")), Split(command)[0],
              fields);
  }
  EXPECT_THAT(fields, testing::IsSupersetOf(Lines(Read(Data("json-fields.txt")))));
}

TEST(Program, GeneratesTheSameNames) {
  const stowage::TempDir folder;
  Stowage("generate -f crate-crd.json -d " + folder.path().string());
  EXPECT_THAT(Lines(Read(folder.path() / "compat_v1.h")),
              testing::IsSupersetOf(Lines(Read(Data("crate-structs.txt")))));
}

/// The objects that a chart makes of chart-values.yaml, by kind and name.
boost::json::object Render(const std::string& chart) {
  const std::string yaml =
      Must(stowage::ChildProcess::Run({"helm", "template", "packer", chart, "--namespace=ops",
                                       "--values", Data("chart-values.yaml")}));
  const std::string json =
      Must(Plane().Kubectl({"create", "--dry-run=client", "-f", "-", "-o", "jsonpath={@},"}, yaml));
  boost::json::object objects;
  Json list = boost::json::parse("[" + json + "null]");
  list.as_array().pop_back();
  for (const Json& object : list.as_array())
    objects[serialize(object.at("kind")) + serialize(object.at("metadata").at("name"))] = object;
  return objects;
}

TEST(Chart, TheReleasesValuesGiveAllThatTheyGave) {
  boost::json::object now = Render(PREFIX "/share/stowage/deploy/helm/stowage");
  const boost::json::object then = Render(Data("chart"));
  EXPECT_EQ(then.size(), 10U);
  for (const auto& entry : then) {
    Json object = entry.value();
    // Rules may be grouped otherwise; what they must allow, `stowage check` says.
    object.as_object().erase("rules");
    EXPECT_PRED2(Includes, now[entry.key()], object) << entry.key();
  }
}

using Plugins = OnCluster;

TEST_F(Plugins, EveryPhaseRuns) {
  Must(Plane().Apply(Read(Data("racks.yaml"))));
  process_ = StartScheduler("--config plugins.yaml --secure-port=0", PLUGINS);
  for (const char* phase :
       {"PreEnqueue web", "QueueSort", "PreFilter web", "Filter web", "PostFilter lost",
        "PreScore web", "Score web", "Normalize web", "Reserve web", "Unreserve refused",
        "Permit web", "PreBind web", "Bind web", "PostBind web"}) {
    ASSERT_TRUE(stowage::Eventually([&] {
      return process_->Errors().find(std::string("ran ") + phase) != std::string::npos;
    })) << phase;
  }
  EXPECT_EQ(Kubectl("get pods -o jsonpath={.items[*].spec.nodeName}"), "b2");
}

}  // namespace
}  // namespace compat
