#include "e2e/support/stage.h"

#include <algorithm>
#include <future>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <stowage/quantity.h>

#include "api/json.h"
#include "api/yaml.h"
#include "e2e/support/shared_plane.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

boost::json::value FromYaml(std::string_view yaml) {
  const auto documents = Must(api::ParseYaml(yaml));
  return documents.empty() ? boost::json::object{} : documents[0].value;
}

void MergeInto(boost::json::value& target, const boost::json::value& extra) {
  if (!target.is_object() || !extra.is_object()) {
    target = extra;
    return;
  }
  for (const auto& entry : extra.get_object()) {
    MergeInto(target.get_object()[entry.key()], entry.value());
  }
}

std::int64_t MillisAt(const boost::json::value& object, std::string_view pointer) {
  const std::string text = TextAt(object, pointer);
  return text.empty() ? 0 : Must(Quantity::Parse(text)).MilliValue();
}

template <typename Read>
std::string AwaitText(const Read& read, std::string_view wanted) {
  std::string seen;
  std::ignore = Eventually([&] {
    seen = read();
    return !seen.empty() && seen.find(wanted) != std::string::npos;
  });
  return seen;
}

}  // namespace

std::string TextAt(const boost::json::value& object, std::string_view pointer) {
  boost::json::error_code error;
  const boost::json::value* found = object.find_pointer(pointer, error);
  return found != nullptr && found->is_string() ? std::string(found->get_string()) : "";
}

bool Logs(const ChildProcess& process, std::string_view text) {
  return Eventually([&] { return process.Errors().find(text) != std::string::npos; });
}

Stage::Stage(ControlPlane& plane)
    : plane_(plane), client_(plane.client()), namespace_(NewNamespace(client_)) {}

Stage::~Stage() {
  for (const std::string& path : {PodPath(), std::string("/api/v1/nodes")}) {
    std::ignore = client_.Send({"DELETE", path + "?gracePeriodSeconds=0"});
  }
}

std::string Stage::PodPath(std::string_view name) const {
  return fmt::format("/api/v1/namespaces/{}/pods{}{}", namespace_, name.empty() ? "" : "/", name);
}

void Stage::AddNode(const std::string& name, const std::string& cpu, std::string_view extra) const {
  boost::json::value node =
      FromYaml(fmt::format("{{metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}}}}}, "
                           "status: {{capacity: {{cpu: '{1}', memory: 64Gi, pods: '110'}}}}}}",
                           name, cpu));
  MergeInto(node, FromYaml(extra));
  Must(client_.Send({"POST", "/api/v1/nodes", api::ToJson(node)}));
}

boost::json::value Stage::PodNamed(const std::string& name, const std::string& cpu,
                                   std::string_view extra) const {
  boost::json::value pod = FromYaml(
      fmt::format("{{metadata: {{name: {}}}, spec: {{schedulerName: stowage, containers: "
                  "[{{name: app, image: app, resources: {{requests: {{cpu: '{}'}}}}}}]}}}}",
                  name, cpu));
  MergeInto(pod, FromYaml(extra));
  return pod;
}

void Stage::AddPod(const std::string& name, const std::string& cpu, std::string_view extra) const {
  const Request request = {"POST", PodPath(), api::ToJson(PodNamed(name, cpu, extra))};
  Result<std::string> created = client_.Send(request);
  // Admission reads priority classes from a cache, which trails their creation.
  const auto is_settled = [&] {
    if (created || created.error().message.find("no PriorityClass") == std::string::npos)
      return true;
    created = client_.Send(request);
    return false;
  };
  std::ignore = Eventually(is_settled);
  Must(std::move(created));
}

void Stage::AddPods(const std::string& prefix, int count, const std::string& cpu,
                    std::string_view extra) const {
  constexpr std::size_t kAtOnce = 16;
  boost::json::value pod = PodNamed(prefix, cpu, extra);
  std::vector<std::future<Result<std::string>>> answers;
  for (int i = 0; i < count; ++i) {
    pod.at("metadata").at("name") = fmt::format("{}-{}", prefix, i);
    const auto answer = std::make_shared<std::promise<Result<std::string>>>();
    answers.push_back(answer->get_future());
    client_.SendAsync({"POST", PodPath(), api::ToJson(pod)}, [answer](Result<std::string> result) {
      answer->set_value(std::move(result));
    });
    if (answers.size() < kAtOnce && i + 1 < count) continue;
    for (auto& awaited : std::exchange(answers, {})) Must(awaited.get());
  }
}

void Stage::Create(const std::string& collection, std::string_view yaml) const {
  Must(client_.Send({"POST", collection, api::ToJson(FromYaml(yaml))}));
}

void Stage::Patch(const std::string& path, std::string_view yaml) const {
  Must(client_.Send({"PATCH", path, api::ToJson(FromYaml(yaml)), kMergePatch}));
}

void Stage::DeletePod(const std::string& name) const {
  Must(client_.Send({"DELETE", PodPath(name) + "?gracePeriodSeconds=0"}));
}

boost::json::value Stage::Get(const std::string& path) const {
  return Must(client_.SendForJson({.path = path}));
}

boost::json::array Stage::Pods() const { return Get(PodPath()).at("items").as_array(); }

std::string Stage::NodeOf(const std::string& pod) const {
  return TextAt(Get(PodPath(pod)), "/spec/nodeName");
}

std::string Stage::ConditionOf(const std::string& pod, std::string_view type) const {
  const boost::json::value object = Get(PodPath(pod));
  const boost::json::value* conditions = object.at("status").as_object().if_contains("conditions");
  if (conditions == nullptr) return "";
  for (const boost::json::value& condition : conditions->as_array()) {
    if (TextAt(condition, "/type") != type || TextAt(condition, "/reason").empty()) continue;
    return TextAt(condition, "/reason") + ": " + TextAt(condition, "/message");
  }
  return "";
}

std::string Stage::EventsOf(const std::string& pod) const {
  const boost::json::value list = Get(fmt::format(
      "/api/v1/namespaces/{}/events?fieldSelector=involvedObject.name={}", namespace_, pod));
  std::string lines;
  for (const boost::json::value& event : list.at("items").as_array()) {
    lines += fmt::format("{}: {}\n", TextAt(event, "/reason"), TextAt(event, "/message"));
  }
  return lines;
}

std::size_t Stage::CountEvents(std::string_view reason) const {
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/events?fieldSelector=reason={}", namespace_, reason);
  return Get(path).at("items").as_array().size();
}

std::map<std::string, int> Stage::PodsByNode() const {
  std::map<std::string, int> counts;
  for (const boost::json::value& pod : Pods()) ++counts[TextAt(pod, "/spec/nodeName")];
  return counts;
}

std::vector<std::string> Stage::OverfullNodes() const {
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> used;
  for (const boost::json::value& pod : Pods()) {
    auto& [cpu, pods] = used[TextAt(pod, "/spec/nodeName")];
    cpu += MillisAt(pod, "/spec/containers/0/resources/requests/cpu");
    pods += 1000;
  }
  std::vector<std::string> overfull;
  const boost::json::value nodes = Get("/api/v1/nodes");
  for (const boost::json::value& node : nodes.at("items").as_array()) {
    const std::string name = TextAt(node, "/metadata/name");
    if (used[name].first > MillisAt(node, "/status/allocatable/cpu") ||
        used[name].second > MillisAt(node, "/status/allocatable/pods")) {
      overfull.push_back(name);
    }
  }
  return overfull;
}

std::string Stage::AwaitNode(const std::string& pod) const {
  return AwaitText([&] { return NodeOf(pod); }, "");
}

std::string Stage::AwaitCondition(const std::string& pod, std::string_view text) const {
  return AwaitText([&] { return ConditionOf(pod); }, text);
}

std::string Stage::AwaitEvent(const std::string& pod, std::string_view text) const {
  return AwaitText([&] { return EventsOf(pod); }, text);
}

int Stage::AwaitBound(int count) const {
  int bound = 0;
  std::ignore = Eventually(
      [&] {
        const boost::json::value list = Must(client_.SendForJson(
            {.path = PodPath() + "?fieldSelector=spec.nodeName!=",
             .accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}));
        const boost::json::array* items = list.at("items").if_array();
        bound = items != nullptr ? static_cast<int>(items->size()) : 0;
        return bound >= count;
      },
      std::chrono::minutes(3));
  return bound;
}

std::unique_ptr<ChildProcess> Stage::Run(std::vector<std::string> flags,
                                         const std::filesystem::path& kubeconfig,
                                         std::string_view program) const {
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(flags, [&](const auto& flag) { return flag.starts_with(start); });
  };
  if (!has("--leader-elect")) flags.emplace_back("--leader-elect=false");
  if (!has("--secure-port")) flags.emplace_back("--secure-port=0");
  flags.insert(flags.begin(),
               {BuildPath(program), "run", "--bind-address=127.0.0.1", "--kubeconfig",
                kubeconfig.empty() ? plane_.kubeconfig() : kubeconfig});
  return Must(ChildProcess::Start(flags));
}

std::string Stage::ConfigFlag(std::string_view fields) const {
  const std::string text = fmt::format(
      "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n{}", fields);
  return "--config=" + plane_.folder().Write(namespace_ + ".yaml", text).string();
}

}  // namespace stowage::test
