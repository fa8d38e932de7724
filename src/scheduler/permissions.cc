#include "scheduler/permissions.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <fmt/format.h>

#include "api/json.h"
#include "api/yaml.h"
#include "snapshot/decoder.h"

namespace stowage::scheduler {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

std::string PurposeOfWatching(const snapshot::WatchedKind& kind) {
  if (kind.storage) return "place pods that have volumes";
  if (kind.kind == "Pod" || kind.kind == "Node") return "schedule at all";
  if (kind.kind == "PodDisruptionBudget") return "preempt and consolidate";
  if (kind.kind == "Namespace") return "place pods whose affinity selects namespaces";
  return "tell which pods are replicas of one another";
}

bool AnyProfileRuns(const config::SchedulerConfig& config, plugins::Point point,
                    std::string_view plugin) {
  return std::ranges::any_of(config.profiles, [&](const plugins::ProfileSpec& profile) {
    return std::ranges::count(profile.at(point), plugin, &plugins::PluginRef::name) != 0;
  });
}

Result<boost::json::value> AskAboutSelf(const Client& client, std::string path,
                                        const boost::json::object& review, std::string_view pointer,
                                        const std::stop_token& stop) {
  const boost::json::value answer = STOWAGE_TRY(client.SendForJson(
      {.method = "POST", .path = std::move(path), .body = api::ToJson(review), .stop = stop}));
  boost::json::error_code error;
  const boost::json::value* found = answer.find_pointer(pointer, error);
  return found != nullptr ? *found : boost::json::value();
}

Result<bool> IsAllowed(const Client& client, const Permission& permission, const std::string& verb,
                       const std::stop_token& stop) {
  const std::size_t slash = permission.resource.find('/');
  boost::json::object review;
  review["spec"].emplace_object()["resourceAttributes"] = boost::json::object{
      {"group", permission.group},
      {"resource", permission.resource.substr(0, slash)},
      {"subresource", slash == std::string::npos ? "" : permission.resource.substr(slash + 1)},
      {"verb", verb},
      {"namespace", permission.namespace_name},
      {"name", permission.name}};
  return STOWAGE_TRY(AskAboutSelf(client, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                                  review, "/status/allowed", stop)) == true;
}

boost::json::object SubjectFor(const Client& client, const std::stop_token& stop) {
  const Result<boost::json::value> answer =
      AskAboutSelf(client, "/apis/authentication.k8s.io/v1/selfsubjectreviews", {},
                   "/status/userInfo/username", stop);
  const std::string user(answer && answer->is_string() ? answer->get_string().c_str() : "USER");
  constexpr std::string_view kPrefix = "system:serviceaccount:";
  const std::size_t colon = user.find(':', kPrefix.size());
  if (!user.starts_with(kPrefix) || colon == std::string::npos) {
    return {{"apiGroup", kRbacGroup}, {"kind", "User"}, {"name", user}};
  }
  return {{"kind", "ServiceAccount"},
          {"namespace", user.substr(kPrefix.size(), colon - kPrefix.size())},
          {"name", user.substr(colon + 1)}};
}

boost::json::object RuleFor(const Permission& permission) {
  const auto list = [](const std::vector<std::string>& texts) {
    return boost::json::array(texts.begin(), texts.end());
  };
  boost::json::object rule = {{"apiGroups", list({permission.group})},
                              {"resources", list({permission.resource})},
                              {"verbs", list(permission.verbs)}};
  if (!permission.name.empty()) rule["resourceNames"] = list({permission.name});
  return rule;
}

// FNV-1a, which is the same in every run.
std::uint32_t Fingerprint(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

// The names differ with the rules and the subject, so that one grant never replaces another.
std::string GrantFor(const std::vector<Permission>& missing, const boost::json::object& subject) {
  std::map<std::string, boost::json::array> rules;
  for (const Permission& permission : missing) {
    rules[permission.namespace_name].emplace_back(RuleFor(permission));
  }
  std::string yaml;
  for (const auto& [namespace_name, list] : rules) {
    const std::string kind = namespace_name.empty() ? "ClusterRole" : "Role";
    const std::string name =
        fmt::format("stowage-{:08x}", Fingerprint(api::ToJson(list) + api::ToJson(subject)));
    boost::json::object metadata = {{"name", name}};
    if (!namespace_name.empty()) metadata["namespace"] = namespace_name;
    boost::json::object role = {
        {"apiVersion", fmt::format("{}/v1", kRbacGroup)}, {"kind", kind}, {"metadata", metadata}};
    boost::json::object binding = role;
    role["rules"] = list;
    binding["kind"] = kind + "Binding";
    binding["roleRef"] =
        boost::json::object{{"apiGroup", kRbacGroup}, {"kind", kind}, {"name", name}};
    binding["subjects"].emplace_array().emplace_back(subject);
    yaml += fmt::format("---\n{}---\n{}", api::ToYaml(role), api::ToYaml(binding));
  }
  return yaml;
}

}  // namespace

std::string Permission::Describe() const {
  return fmt::format("{} {}{}{}{}{}{}{}, needed to {}", fmt::join(verbs, ", "), resource,
                     group.empty() ? "" : ".", group, name.empty() ? "" : " named ", name,
                     namespace_name.empty() ? "" : " in ", namespace_name, purpose);
}

std::vector<Permission> SchedulerPermissions(const config::SchedulerConfig& config,
                                             bool serves_metrics) {
  std::vector<Permission> wanted;
  for (const snapshot::WatchedKind& kind : snapshot::WatchedKinds()) {
    if (kind.for_moves) continue;
    wanted.push_back({std::string(kind.group),
                      std::string(kind.plural),
                      {"list", "watch"},
                      PurposeOfWatching(kind)});
  }
  wanted.push_back({"", "pods/binding", {"create"}, "bind pods"});
  wanted.push_back({"", "pods/status", {"patch"}, "tell autoscalers of pods that do not fit"});
  wanted.push_back({"events.k8s.io", "events", {"create", "patch"}, "write events"});
  if (AnyProfileRuns(config, plugins::Point::kPostFilter, "DefaultPreemption")) {
    wanted.push_back({"", "pods", {"delete"}, "preempt"});
  }
  if (AnyProfileRuns(config, plugins::Point::kPreBind, "VolumeBinding")) {
    for (const char* resource : {"persistentvolumes", "persistentvolumeclaims"}) {
      wanted.push_back({"", resource, {"get", "patch"}, "bind volumes that wait for their pod"});
    }
  }
  if (const config::LeaderElection& election = config.election; election.enabled) {
    const Permission lease = {
        "coordination.k8s.io", "leases", {"create"}, "elect a leader", election.namespace_name};
    wanted.push_back(lease);
    wanted.push_back(lease);
    wanted.back().verbs = {"get", "update"};
    wanted.back().name = election.name;
  }
  if (serves_metrics) {
    const std::string purpose = "check who asks for /metrics";
    wanted.push_back({"authentication.k8s.io", "tokenreviews", {"create"}, purpose});
    wanted.push_back({"authorization.k8s.io", "subjectaccessreviews", {"create"}, purpose});
  }
  return wanted;
}

Result<AccessReport> ReviewAccess(const Client& client, const std::vector<Permission>& wanted,
                                  const std::stop_token& stop) {
  AccessReport report;
  for (const Permission& permission : wanted) {
    Permission denied = permission;
    denied.verbs.clear();
    for (const std::string& verb : permission.verbs) {
      if (!STOWAGE_TRY(IsAllowed(client, permission, verb, stop))) denied.verbs.push_back(verb);
    }
    if (!denied.verbs.empty()) report.missing.push_back(std::move(denied));
  }
  if (!report.missing.empty()) report.grant = GrantFor(report.missing, SubjectFor(client, stop));
  return report;
}

}  // namespace stowage::scheduler
