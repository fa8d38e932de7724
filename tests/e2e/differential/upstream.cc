#include "e2e/differential/upstream.h"

#include <stdexcept>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "api/json.h"
#include "support/results.h"

namespace stowage::test {
namespace {

std::string Text(const boost::json::value& value) { return std::string(value.as_string()); }

std::string CollectionOf(const boost::json::value& object) {
  const std::string version = Text(object.at("apiVersion"));
  std::string plural = absl::AsciiStrToLower(Text(object.at("kind")));
  if (plural.ends_with("ty")) plural.back() = 'i';
  plural += plural.ends_with('s') || plural.ends_with('i') ? "es" : "s";
  const auto* space = object.at("metadata").as_object().if_contains("namespace");
  return fmt::format("{}/{}{}/{}", version == "v1" ? "/api" : "/apis", version,
                     space != nullptr ? "/namespaces/" + Text(*space) : "", plural);
}

std::string PathOf(const std::string& kind, const std::string& space, const std::string& name) {
  return fmt::format("/api/v1{}/{}/{}", space.empty() ? "" : "/namespaces/" + space, kind, name);
}

/// The value of key="value" or key=value in a line of klog's.
std::string FieldOf(std::string_view line, const std::string& key) {
  const std::size_t at = line.find(' ' + key + '=');
  if (at == std::string_view::npos) return "";
  line.remove_prefix(at + key.size() + 2);
  if (!line.starts_with('"')) return std::string(line.substr(0, line.find(' ')));
  std::string value;
  for (std::size_t i = 1; i < line.size() && line[i] != '"'; ++i)
    value += line[i] == '\\' ? line[++i] : line[i];
  return value;
}

}  // namespace

Upstream::Upstream(std::string_view feature_gates)
    : gates_flag_(fmt::format("--feature-gates={}", feature_gates)),
      plane_(Must(ControlPlane::Start(
          {.api_server_flags = {"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,"
                                "StorageObjectInUseProtection",
                                gates_flag_,
                                // With DRADeviceTaints, kube-scheduler waits for this API.
                                feature_gates.empty()
                                    ? "--runtime-config="
                                    : "--runtime-config=resource.k8s.io/v1alpha3=true"}}))) {}

boost::json::value Upstream::Create(const boost::json::value& object) {
  const Client& client = plane_->client();
  const std::string collection = CollectionOf(object);
  const std::string path = collection + "/" + Text(object.at("metadata").at("name"));
  const auto patch = [&](const std::string& target, const boost::json::value& body) {
    return Must(client.SendForJson({"PATCH", target, api::ToJson(body), kMergePatch}));
  };
  Result<boost::json::value> stored = client.SendForJson({"POST", collection, api::ToJson(object)});
  // Namespaces outlive a reset, since no controller runs to finish their deletion.
  if (!stored && stored.error().code == ErrorCode::kAlreadyExists) return patch(path, object);
  if (!stored) throw std::runtime_error(stored.error().message + " in " + api::ToJson(object));
  if (object.at("kind") != "Namespace") collections_.insert(collection);
  const auto* status = object.as_object().if_contains("status");
  if (status == nullptr || object.at("kind") == "Node") return *stored;
  return patch(path + "/status", boost::json::object{{"status", *status}});
}

boost::json::value Upstream::Get(const std::string& kind, const std::string& space,
                                 const std::string& name) const {
  Result<boost::json::value> object =
      plane_->client().SendForJson({.path = PathOf(kind, space, name)});
  if (!object && object.error().code == ErrorCode::kNotFound) return nullptr;
  return Must(std::move(object));
}

void Upstream::DeletePod(const std::string& space, const std::string& name) const {
  Must(plane_->client().Send({"DELETE", PathOf("pods", space, name)}));
}

boost::json::value Upstream::MarkStarted(const std::string& space, const std::string& name) {
  // Multiplying scatters the times, so that the order of starting is not that of creation.
  const Time time = Time() + std::chrono::seconds(1'000'000'000 + ++started_ * 7919 % 100'003);
  return Must(plane_->client().SendForJson(
      {"PATCH", PathOf("pods", space, name) + "/status",
       fmt::format(R"({{"status":{{"startTime":"{}"}}}})", FormatTime(time)), kMergePatch}));
}

void Upstream::StartScheduler(const std::string& config, int verbosity) {
  const auto file = plane_->folder().Write(
      "scheduler.yaml",
      fmt::format("{}leaderElection: {{leaderElect: false}}\n"
                  "clientConnection: {{kubeconfig: '{}', qps: 1000, burst: 1000}}\n",
                  config, plane_->kubeconfig().string()));
  // Victims here vanish at once. Preempting in the background, kube-scheduler can miss that and
  // leave the preemptor waiting. The choice of victims is the same either way.
  scheduler_ =
      Must(ChildProcess::Start({"kube-scheduler", "--config=" + file.string(), "--secure-port=0",
                                fmt::format("-v={}", verbosity), "--vmodule=schedule_one=10",
                                gates_flag_, "--feature-gates=SchedulerAsyncPreemption=false"}));
}

void Upstream::ReadLog() {
  if (scheduler_->Wait(Duration()))
    throw std::runtime_error("kube-scheduler ended: " + scheduler_->Errors());
  const std::string log = scheduler_->Errors();
  const std::size_t end = log.rfind('\n') + 1;
  for (const absl::string_view piece :
       absl::StrSplit(absl::string_view(log).substr(log_read_, end - log_read_), '\n')) {
    const std::string_view line(piece.data(), piece.size());
    const auto says = [&](std::string_view text) {
      return line.substr(0, 120).find(text) != std::string_view::npos;
    };
    const auto verdict = [&]() -> UpstreamVerdict& {
      const std::string key = FieldOf(line, "pod");
      return verdicts_[key.substr(key.find('/') + 1)];
    };
    if (says(R"("Plugin scored node for pod")") && verdict().message.empty()) {
      verdict().scores[FieldOf(line, "node")][FieldOf(line, "plugin")] =
          std::stoll(FieldOf(line, "score"));
    } else if (says(R"("Unable to schedule pod; no fit; waiting")") && verdict().message.empty()) {
      verdict().message = FieldOf(line, "err");
    } else if (says(R"("AssumePodVolumes")") || says(R"("Attempting to bind pod to node")")) {
      verdict().node = FieldOf(line, "node");
    }
  }
  log_read_ = end;
}

UpstreamVerdict Upstream::VerdictOn(const std::string& pod) {
  ReadLog();
  return verdicts_[pod];
}

void Upstream::RemoveFinalizers(const std::string& collection) const {
  const boost::json::value list = Must(client().SendForJson({.path = collection}));
  for (const boost::json::value& item : list.at("items").as_array()) {
    if (!item.at("metadata").as_object().contains("finalizers")) continue;
    Must(client().Send({"PATCH", collection + "/" + Text(item.at("metadata").at("name")),
                        R"({"metadata":{"finalizers":null}})", kMergePatch}));
  }
}

void Upstream::Reset() {
  scheduler_.reset();
  verdicts_.clear();
  log_read_ = 0;
  for (const std::string& collection : std::exchange(collections_, {})) {
    if (collection.ends_with("/resourceclaims")) RemoveFinalizers(collection);
    Must(plane_->client().Send({"DELETE", collection}));
  }
}

}  // namespace stowage::test
