#include "runtime/manifests.h"

#include <array>

#include <fmt/format.h>

#include "runtime/access.h"
#include "runtime/admission.h"
#include "runtime/conversion.h"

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

boost::json::object ClientConfigFor(const ManagerOptions& options, const std::string& url,
                                    const std::string& path) {
  boost::json::object target;
  if (url.empty()) {
    target["service"] = {{"name", options.name}, {"namespace", options.namespace_}, {"path", path}};
  } else {
    target["url"] = url.substr(0, url.find_last_not_of('/') + 1) + path;
  }
  return target;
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
  boost::json::object entry{
      {"name", fmt::format("{}.{}.{}", resource.plural, resource.version(),
                           resource.group().empty() ? "core" : resource.group())},
      {"admissionReviewVersions", ListOf({"v1"})},
      {"sideEffects", "NoneOnDryRun"},
      {"failurePolicy", webhook.options.fail_open ? "Ignore" : "Fail"},
      {"clientConfig", ClientConfigFor(options, url, WebhookPath(webhook))},
      {"rules", boost::json::array(1, rule)}};
  std::string namespaces = webhook.options.namespace_selector;
  // A webhook on pods and their like would otherwise keep its own pod from being replaced.
  if (url.empty() && resource.group().find('.') == std::string::npos) {
    namespaces += fmt::format("{}kubernetes.io/metadata.name notin ({},kube-system)",
                              namespaces.empty() ? "" : ",", options.namespace_);
  }
  if (!namespaces.empty()) entry["namespaceSelector"] = *LabelSelectorOf(namespaces);
  if (const std::string& objects = webhook.options.object_selector; !objects.empty())
    entry["objectSelector"] = *LabelSelectorOf(objects);
  boost::json::array conditions;
  for (const std::string& expression : webhook.options.match_conditions) {
    conditions.push_back(boost::json::object{
        {"name", fmt::format("condition-{}", conditions.size() + 1)}, {"expression", expression}});
  }
  if (!conditions.empty()) entry["matchConditions"] = std::move(conditions);
  return entry;
}

boost::json::object WebhookService(const ManagerOptions& options, bool converts) {
  boost::json::object service = NewManifest("v1", "Service", options, Scope::kNamespaced);
  const boost::json::object port{{"name", "https"}, {"port", 443}, {"targetPort", "https"}};
  service["spec"] = boost::json::object{{"selector", {{"app.kubernetes.io/name", options.name}}},
                                        {"ports", boost::json::array(1, port)}};
  // The operator is ready once its caches are filled, and filling them may take conversions.
  if (converts) service["spec"].get_object()["publishNotReadyAddresses"] = true;
  return service;
}

}  // namespace

Result<boost::json::object> LabelSelectorOf(std::string_view text) {
  constexpr std::array kOperators = {"In", "NotIn", "Exists", "DoesNotExist"};
  const Selector selector = STOWAGE_TRY(Selector::Parse(text));
  boost::json::array expressions;
  for (const Requirement& requirement : selector.requirements) {
    const auto op = static_cast<std::size_t>(requirement.op);
    if (op >= kOperators.size()) return Invalid("the server takes no < or > here");
    boost::json::object expression{{"key", requirement.key}, {"operator", kOperators.at(op)}};
    if (!requirement.values.empty()) expression["values"] = ListOf(requirement.values);
    expressions.push_back(std::move(expression));
  }
  return boost::json::object{{"matchExpressions", std::move(expressions)}};
}

std::vector<boost::json::value> RbacFor(const ManagerOptions& options,
                                        const std::vector<Permission>& permissions) {
  std::vector<boost::json::value> manifests = RolesFor(
      permissions, options.name,
      {{"kind", "ServiceAccount"}, {"name", options.name}, {"namespace", options.namespace_}});
  manifests.emplace(manifests.begin(),
                    NewManifest("v1", "ServiceAccount", options, Scope::kNamespaced));
  return manifests;
}

void AddConversionWebhook(boost::json::value& crd, const ManagerOptions& options,
                          const std::string& url) {
  boost::json::object& spec = crd.at("spec").get_object();
  if (spec.at("versions").get_array().size() == 1) return;
  const boost::json::object webhook{
      {"conversionReviewVersions", ListOf({"v1"})},
      {"clientConfig", ClientConfigFor(options, url, kConversionPath)}};
  spec["conversion"] = boost::json::object{{"strategy", "Webhook"}, {"webhook", webhook}};
}

std::vector<boost::json::value> WebhookManifestsFor(const ManagerOptions& options,
                                                    const ServingOptions& serving,
                                                    const std::string& url) {
  std::vector<boost::json::value> manifests;
  if (serving.webhook_service && url.empty())
    manifests.emplace_back(WebhookService(options, !serving.conversions.empty()));
  for (const bool mutating : {true, false}) {
    boost::json::array entries;
    for (const auto& webhook : serving.webhooks) {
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
