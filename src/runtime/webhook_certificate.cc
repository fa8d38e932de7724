#include "runtime/webhook_certificate.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <stowage/api.h>
#include <stowage/log.h>

#include "client/json_access.h"
#include "client/waiting.h"
#include "runtime/access.h"

namespace stowage::runtime {
namespace {

std::string SecretNameOf(const ObjectKey& service) { return service.name + "-tls"; }

/// A kind of object that tells the API server to call a webhook, and the names that ours may have.
struct Caller {
  Resource kind;
  std::vector<std::string> names;
};

std::vector<Caller> CallersOf(const ServingOptions& options,
                              const std::vector<std::string>& names) {
  constexpr const char* kAdmission = "admissionregistration.k8s.io/v1";
  const auto any = [&](bool mutating) {
    return std::ranges::count(options.webhooks, mutating, &detail::WebhookSpec::mutating) > 0;
  };
  std::vector<Caller> callers;
  if (any(true) || (options.webhooks.empty() && options.conversions.empty())) {
    callers.push_back({{kAdmission, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations",
                        Scope::kCluster},
                       names});
  }
  if (any(false)) {
    callers.push_back({{kAdmission, "ValidatingWebhookConfiguration",
                        "validatingwebhookconfigurations", Scope::kCluster},
                       names});
  }
  std::set<std::string> crds;
  for (const auto& spec : options.conversions)
    crds.insert(spec.stored.plural + "." + spec.stored.group());
  for (const std::string& crd : crds) {
    callers.push_back({{"apiextensions.k8s.io/v1", "CustomResourceDefinition",
                        "customresourcedefinitions", Scope::kCluster},
                       {crd}});
  }
  return callers;
}

/// kustomize's namePrefix and nameSuffix rename the Service and the configurations as they do the
/// service account, and only the account's name can be asked for. The likelier name comes first.
Result<std::vector<std::string>> PossibleNames(const Client& client, const ObjectKey& service) {
  std::vector<std::string> names = {service.name};
  const Result<boost::json::object> subject = SubjectOf(client);
  if (!subject && subject.error().code == ErrorCode::kUnavailable) return subject.error();
  if (!subject || client::TextAt(*subject, {"namespace"}) != service.namespace_) return names;
  const std::string account = client::TextAt(*subject, {"name"});
  if (account != service.name && account.find(service.name) != std::string::npos)
    names.insert(names.begin(), account);
  return names;
}

Result<KeyPair> SharedKeyPair(const Client& client, const ObjectKey& service,
                              const std::vector<std::string>& names) {
  using Data = std::map<std::string, Bytes>;
  const detail::JsonApi secrets{client, service.namespace_, {"v1", "Secret", "secrets"}};
  const std::string name = SecretNameOf(service);
  auto secret = secrets.Get(name);
  if (!secret && secret.error().code == ErrorCode::kNotFound) {
    std::vector<std::string> hosts;
    hosts.reserve(names.size());
    for (const std::string& host : names)
      hosts.push_back(fmt::format("{}.{}.svc", host, service.namespace_));
    const auto pair = STOWAGE_TRY(IssueCertificate(hosts));
    const Data data{{"tls.crt", {pair.certificate}}, {"tls.key", {pair.key}}};
    secret = secrets.Create(
        boost::json::object{
            {"metadata", {{"name", name}}}, {"type", "kubernetes.io/tls"}, {"data", ToJson(data)}},
        {});
    if (!secret && secret.error().code == ErrorCode::kAlreadyExists) secret = secrets.Get(name);
  }
  if (!secret) return secret.error().In("cannot share the webhooks' certificate");
  Data data = STOWAGE_TRY(FromJson<Data>(client::At(*secret, {"data"})));
  return KeyPair{data["tls.crt"].data, data["tls.key"].data};
}

/// By their JSON pointers.
std::map<std::string, boost::json::value> ClientConfigsOf(const boost::json::value& caller) {
  std::map<std::string, boost::json::value> configs;
  const auto& webhooks = client::ArrayAt(caller, {"webhooks"});
  for (std::size_t i = 0; i < webhooks.size(); ++i)
    configs[fmt::format("/webhooks/{}/clientConfig", i)] =
        client::At(webhooks[i], {"clientConfig"});
  const auto& conversion = client::At(caller, {"spec", "conversion", "webhook", "clientConfig"});
  if (conversion.is_object()) configs["/spec/conversion/webhook/clientConfig"] = conversion;
  return configs;
}

/// Fails with `kInvalid` if the caller names only Services that the certificate is not for.
Result<> MakeTrust(const detail::JsonApi& api, const boost::json::value& caller,
                   const std::string& certificate, const ObjectKey& own) {
  const std::string name = client::TextAt(caller, {"metadata", "name"});
  const boost::json::value bundle = ToJson(Bytes{certificate});
  boost::json::array patch;
  std::string stranger;
  bool reachable = false;
  for (const auto& [pointer, config] : ClientConfigsOf(caller)) {
    const auto& service = client::At(config, {"service"});
    const std::string host = fmt::format("{}.{}.svc", client::TextAt(service, {"name"}),
                                         client::TextAt(service, {"namespace"}));
    if (service.is_object() && !CertificateNames(certificate, host)) {
      stranger = host;
      continue;
    }
    reachable = true;
    if (client::At(config, {"caBundle"}) == bundle) continue;
    patch.push_back({{"op", "add"}, {"path", pointer + "/caBundle"}, {"value", bundle}});
  }
  if (!reachable && !stranger.empty()) {
    return Invalid(
        fmt::format("the {} {} calls {}, which the certificate in the Secret {}/{} is not for. "
                    "Give that Service "
                    "and the service account one name, delete the Secret, and restart",
                    api.resource.kind, name, stranger, own.namespace_, SecretNameOf(own)));
  }
  if (!patch.empty()) STOWAGE_TRY(api.Patch({{}, name}, PatchType::kJson, patch, {}));
  return {};
}

/// A caller that does not exist yet is no error.
Result<> PublishTo(const Client& client, const Caller& caller, const std::string& certificate,
                   const ObjectKey& own) {
  const detail::JsonApi api{client, {}, caller.kind};
  Result<> outcome;
  for (const std::string& name : caller.names) {
    const auto found = api.Get(name);
    if (found) return MakeTrust(api, *found, certificate, own);
    if (name == caller.names.front()) outcome = IgnoreNotFound(found);
  }
  if (outcome || outcome.error().code != ErrorCode::kForbidden || caller.names.size() == 1)
    return outcome;
  return Invalid(fmt::format(
      "the service account's name suggests that the {0} {1} has been renamed {2}, which it may not "
      "read. Put {2} into its ClusterRole's resourceNames",
      caller.kind.kind, own.name, caller.names.front()));
}

}  // namespace

Result<std::unique_ptr<WebhookCertificate>> WebhookCertificate::Share(
    const Client& client, const ServingOptions& options) {
  std::vector<std::string> names = STOWAGE_TRY(PossibleNames(client, *options.webhook_service));
  KeyPair pair = STOWAGE_TRY(SharedKeyPair(client, *options.webhook_service, names));
  return std::unique_ptr<WebhookCertificate>(
      new WebhookCertificate(client, options, std::move(names), std::move(pair)));
}

std::vector<Permission> WebhookCertificate::Permissions(const ServingOptions& options) {
  const ObjectKey& service = *options.webhook_service;
  const std::string purpose = "share the webhooks' certificate";
  // RBAC cannot limit `create` to a name.
  std::vector<Permission> wanted = {
      {"", "secrets", {"create"}, {}, service.namespace_, purpose},
      {"", "secrets", {"get"}, {SecretNameOf(service)}, service.namespace_, purpose}};
  for (const Caller& caller : CallersOf(options, {service.name})) {
    wanted.push_back({caller.kind.group(),
                      caller.kind.plural,
                      {"get", "patch"},
                      caller.names,
                      {},
                      "have the API server trust the webhooks' certificate"});
  }
  return wanted;
}

WebhookCertificate::WebhookCertificate(Client client, const ServingOptions& options,
                                       std::vector<std::string> names, KeyPair key_pair)
    : client_(std::move(client)),
      options_(options),
      names_(std::move(names)),
      key_pair_(std::move(key_pair)) {
  Publish();
  // The callers may be applied, or replaced, after this process has started.
  publisher_ = std::jthread([this](const std::stop_token& stop) {
    while (client::SleepFor(std::chrono::seconds(5), stop)) Publish();
  });
}

Result<> WebhookCertificate::Check() const {
  const std::lock_guard lock(mutex_);
  return verdict_;
}

void WebhookCertificate::Publish() {
  Result<> verdict;
  for (const Caller& caller : CallersOf(options_, names_)) {
    const Result<> published =
        PublishTo(client_, caller, key_pair_.certificate, *options_.webhook_service);
    if (published) continue;
    LogWarning("Cannot publish the webhooks' certificate", {{"error", published.error().message}});
    // Any other failure may have left an earlier, good caBundle in place.
    if (published.error().code == ErrorCode::kInvalid) verdict = published;
  }
  const std::lock_guard lock(mutex_);
  verdict_ = verdict;
}

}  // namespace stowage::runtime
