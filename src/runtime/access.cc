#include "runtime/access.h"

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/json.h"
#include "api/yaml.h"
#include "client/json_access.h"

namespace stowage::runtime {
namespace {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

Result<boost::json::value> AskAboutSelf(const Client& client, std::string path,
                                        const boost::json::object& review,
                                        const std::stop_token& stop) {
  return client.SendForJson(
      {.method = "POST", .path = std::move(path), .body = api::ToJson(review), .stop = stop});
}

Result<bool> IsAllowed(const Client& client, const Permission& permission, const std::string& verb,
                       const std::stop_token& stop) {
  const std::size_t slash = permission.resource.find('/');
  for (const std::string& name :
       permission.names.empty() ? std::vector<std::string>(1) : permission.names) {
    boost::json::object review;
    review["spec"].emplace_object()["resourceAttributes"] = boost::json::object{
        {"group", permission.group},
        {"resource", permission.resource.substr(0, slash)},
        {"subresource", slash == std::string::npos ? "" : permission.resource.substr(slash + 1)},
        {"verb", verb},
        {"namespace", permission.namespace_},
        {"name", name}};
    const boost::json::value answer = STOWAGE_TRY(AskAboutSelf(
        client, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review, stop));
    if (client::At(answer, {"status", "allowed"}) != true) return false;
  }
  return true;
}

boost::json::object UserSubject(const std::string& user) {
  return {{"apiGroup", kRbacGroup}, {"kind", "User"}, {"name", user}};
}

boost::json::object RuleFor(const Permission& permission) {
  const auto list = [](const std::vector<std::string>& texts) {
    return boost::json::array(texts.begin(), texts.end());
  };
  boost::json::object rule = {{"apiGroups", list({permission.group})},
                              {"resources", list({permission.resource})},
                              {"verbs", list(permission.verbs)}};
  if (!permission.names.empty()) rule["resourceNames"] = list(permission.names);
  return rule;
}

// FNV-1a, which is the same in every run.
std::uint32_t Fingerprint(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

// The name differs with the rules and the subject, so that one grant never replaces another.
std::string GrantFor(const std::vector<Permission>& missing, const boost::json::object& subject) {
  std::string content = api::ToJson(subject);
  for (const Permission& permission : missing) content += Describe(permission);
  std::string yaml;
  for (const auto& manifest :
       RolesFor(missing, fmt::format("stowage-{:08x}", Fingerprint(content)), subject)) {
    yaml += "---\n" + api::ToYaml(manifest);
  }
  return yaml;
}

}  // namespace

std::string Describe(const Permission& permission) {
  std::string text = fmt::format("{} {}", fmt::join(permission.verbs, ", "), permission.resource);
  if (!permission.group.empty()) text += "." + permission.group;
  if (!permission.names.empty())
    text += fmt::format(" named {}", fmt::join(permission.names, ", "));
  if (!permission.namespace_.empty()) text += " in " + permission.namespace_;
  if (!permission.purpose.empty()) text += ", needed to " + permission.purpose;
  return text;
}

std::vector<Permission> MergePermissions(const std::vector<Permission>& permissions) {
  using Target = std::tuple<std::string, std::string, std::vector<std::string>, std::string>;
  struct Wanted {
    std::set<std::string> verbs;
    std::set<std::string> purposes;
  };
  std::map<Target, Wanted> all;
  for (const Permission& permission : permissions) {
    Wanted& wanted =
        all[{permission.group, permission.resource, permission.names, permission.namespace_}];
    wanted.verbs.insert(permission.verbs.begin(), permission.verbs.end());
    if (!permission.purpose.empty()) wanted.purposes.insert(permission.purpose);
  }
  std::vector<Permission> merged;
  for (const auto& [target, wanted] : all) {
    const auto& [group, resource, names, namespace_] = target;
    merged.push_back({group,
                      resource,
                      {wanted.verbs.begin(), wanted.verbs.end()},
                      names,
                      namespace_,
                      fmt::to_string(fmt::join(wanted.purposes, " and "))});
  }
  return merged;
}

std::vector<boost::json::value> RolesFor(const std::vector<Permission>& permissions,
                                         const std::string& name,
                                         const boost::json::object& subject) {
  std::map<std::string, boost::json::array> rules;
  for (const Permission& permission : MergePermissions(permissions)) {
    rules[permission.namespace_].emplace_back(RuleFor(permission));
  }
  std::vector<boost::json::value> manifests;
  for (const auto& [namespace_, list] : rules) {
    const std::string kind = namespace_.empty() ? "ClusterRole" : "Role";
    boost::json::object metadata = {{"name", name}};
    if (!namespace_.empty()) metadata["namespace"] = namespace_;
    boost::json::object role = {
        {"apiVersion", fmt::format("{}/v1", kRbacGroup)}, {"kind", kind}, {"metadata", metadata}};
    boost::json::object binding = role;
    role["rules"] = list;
    binding["kind"] = kind + "Binding";
    binding["roleRef"] =
        boost::json::object{{"apiGroup", kRbacGroup}, {"kind", kind}, {"name", name}};
    binding["subjects"].emplace_array().emplace_back(subject);
    manifests.emplace_back(std::move(role));
    manifests.emplace_back(std::move(binding));
  }
  return manifests;
}

Result<boost::json::object> SubjectOf(const Client& client, const std::stop_token& stop) {
  const std::string user =
      client::TextAt(STOWAGE_TRY(AskAboutSelf(
                         client, "/apis/authentication.k8s.io/v1/selfsubjectreviews", {}, stop)),
                     {"status", "userInfo", "username"});
  constexpr std::string_view kPrefix = "system:serviceaccount:";
  const std::size_t colon = user.find(':', kPrefix.size());
  if (!user.starts_with(kPrefix) || colon == std::string::npos) return UserSubject(user);
  return boost::json::object{{"kind", "ServiceAccount"},
                             {"namespace", user.substr(kPrefix.size(), colon - kPrefix.size())},
                             {"name", user.substr(colon + 1)}};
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
  if (report.missing.empty()) return report;
  const Result<boost::json::object> subject = SubjectOf(client, stop);
  report.grant = GrantFor(report.missing, subject ? *subject : UserSubject("USER"));
  return report;
}

}  // namespace stowage::runtime
