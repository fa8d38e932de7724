#include "runtime/manifests.h"

#include <array>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "runtime/admission.h"
#include "runtime/webhook_certificate.h"

namespace stowage::runtime {
namespace {

boost::json::array ListOf(const std::vector<std::string>& texts) {
  return boost::json::array(texts.begin(), texts.end());
}

boost::json::object NewManifest(std::string_view api_version, std::string_view kind,
                                const ManagerOptions& options, Scope scope) {
  boost::json::object metadata{{"name", options.name}};
  if (scope == Scope::kNamespaced) metadata["namespace"] = options.namespace_;
  return {{"apiVersion", api_version}, {"kind", kind}, {"metadata", metadata}};
}

void AppendRole(std::vector<boost::json::value>& manifests, const ManagerOptions& options,
                Scope scope, const std::vector<Permission>& permissions) {
  constexpr const char* kVersion = "rbac.authorization.k8s.io/v1";
  const std::string kind = scope == Scope::kCluster ? "ClusterRole" : "Role";
  boost::json::object role = NewManifest(kVersion, kind, options, scope);
  boost::json::array& rules = role["rules"].emplace_array();
  for (const Permission& permission : MergePermissions(permissions)) {
    boost::json::object rule{{"apiGroups", ListOf({permission.group})},
                             {"resources", ListOf({permission.resource})},
                             {"verbs", ListOf(permission.verbs)}};
    if (!permission.names.empty()) rule["resourceNames"] = ListOf(permission.names);
    rules.push_back(std::move(rule));
  }
  manifests.emplace_back(std::move(role));

  boost::json::object binding = NewManifest(kVersion, kind + "Binding", options, scope);
  binding["roleRef"] = {
      {"apiGroup", "rbac.authorization.k8s.io"}, {"kind", kind}, {"name", options.name}};
  binding["subjects"].emplace_array().push_back(
      {{"kind", "ServiceAccount"}, {"name", options.name}, {"namespace", options.namespace_}});
  manifests.emplace_back(std::move(binding));
}

boost::json::object WebhookEntry(const ManagerOptions& options, const detail::WebhookSpec& webhook,
                                 const std::string& url) {
  constexpr std::array kOperations = {"CREATE", "UPDATE", "DELETE"};
  const Resource& resource = webhook.resource;
  boost::json::array operations;
  for (const Operation operation : webhook.options.operations)
    operations.emplace_back(kOperations.at(static_cast<std::size_t>(operation)));
  const boost::json::object rule{{"apiGroups", ListOf({resource.group()})},
                                 {"apiVersions", ListOf({resource.version()})},
                                 {"resources", ListOf({resource.plural})},
                                 {"operations", operations}};
  boost::json::object target;
  if (url.empty()) {
    target["service"] = {
        {"name", options.name}, {"namespace", options.namespace_}, {"path", WebhookPath(webhook)}};
  } else {
    target["url"] = url.substr(0, url.find_last_not_of('/') + 1) + WebhookPath(webhook);
  }
  boost::json::object entry{
      {"name", fmt::format("{}.{}.{}", resource.plural, resource.version(),
                           resource.group().empty() ? "core" : resource.group())},
      {"admissionReviewVersions", ListOf({"v1"})},
      {"sideEffects", "NoneOnDryRun"},
      {"failurePolicy", webhook.options.fail_open ? "Ignore" : "Fail"},
      {"clientConfig", target},
      {"rules", boost::json::array(1, rule)}};
  // A webhook on pods and their like would otherwise keep its own pod from being replaced.
  if (url.empty() && resource.group().find('.') == std::string::npos) {
    const boost::json::object elsewhere{{"key", "kubernetes.io/metadata.name"},
                                        {"operator", "NotIn"},
                                        {"values", ListOf({options.namespace_, "kube-system"})}};
    entry["namespaceSelector"].emplace_object()["matchExpressions"] =
        boost::json::array(1, elsewhere);
  }
  return entry;
}

boost::json::object WebhookService(const ManagerOptions& options) {
  boost::json::object service = NewManifest("v1", "Service", options, Scope::kNamespaced);
  const boost::json::object port{{"name", "https"}, {"port", 443}, {"targetPort", "https"}};
  service["spec"] = boost::json::object{{"selector", {{"app.kubernetes.io/name", options.name}}},
                                        {"ports", boost::json::array(1, port)}};
  return service;
}

}  // namespace

std::vector<Permission> MergePermissions(const std::vector<Permission>& permissions) {
  std::map<std::tuple<std::string, std::string, std::vector<std::string>>, std::set<std::string>>
      verbs;
  for (const Permission& permission : permissions) {
    verbs[{permission.group, permission.resource, permission.names}].insert(
        permission.verbs.begin(), permission.verbs.end());
  }
  std::vector<Permission> merged;
  for (const auto& [target, allowed] : verbs) {
    const auto& [group, resource, names] = target;
    merged.push_back({group, resource, {allowed.begin(), allowed.end()}, names});
  }
  return merged;
}

std::vector<boost::json::value> RbacFor(const ManagerOptions& options,
                                        std::vector<Permission> permissions, bool has_webhooks) {
  permissions.push_back({"authentication.k8s.io", "tokenreviews", {"create"}});
  permissions.push_back({"authorization.k8s.io", "subjectaccessreviews", {"create"}});
  // RBAC cannot limit `create` to a name.
  std::vector<Permission> local = {
      {"coordination.k8s.io", "leases", {"create"}},
      {"coordination.k8s.io", "leases", {"get", "update"}, {options.election.name}}};
  if (has_webhooks && options.certificate_file.empty()) {
    local.push_back({"", "secrets", {"create"}});
    local.push_back({"", "secrets", {"get"}, {CertificateSecretName(options)}});
    for (const char* plural : kWebhookConfigurations) {
      permissions.push_back(
          {"admissionregistration.k8s.io", plural, {"get", "patch"}, {options.name}});
    }
  }
  std::vector<boost::json::value> manifests;
  manifests.emplace_back(NewManifest("v1", "ServiceAccount", options, Scope::kNamespaced));
  AppendRole(manifests, options, Scope::kCluster, permissions);
  AppendRole(manifests, options, Scope::kNamespaced, local);
  return manifests;
}

std::vector<boost::json::value> WebhookConfigurationsFor(
    const ManagerOptions& options, const std::vector<detail::WebhookSpec>& webhooks,
    const std::string& url) {
  std::vector<boost::json::value> manifests;
  if (!webhooks.empty() && url.empty()) manifests.emplace_back(WebhookService(options));
  for (const bool mutating : {true, false}) {
    boost::json::array entries;
    for (const auto& webhook : webhooks) {
      if (webhook.mutating == mutating) entries.push_back(WebhookEntry(options, webhook, url));
    }
    if (entries.empty()) continue;
    auto configuration =
        NewManifest("admissionregistration.k8s.io/v1",
                    mutating ? "MutatingWebhookConfiguration" : "ValidatingWebhookConfiguration",
                    options, Scope::kCluster);
    configuration["webhooks"] = std::move(entries);
    manifests.emplace_back(std::move(configuration));
  }
  return manifests;
}

}  // namespace stowage::runtime
