#include "runtime/webhook_certificate.h"

#include <fmt/format.h>

#include "client/json_access.h"

namespace stowage::runtime {

Result<KeyPair> SharedCertificate(const Client& client, const ManagerOptions& options) {
  using Data = std::map<std::string, Bytes>;
  const detail::JsonApi secrets{client, options.namespace_, {"v1", "Secret", "secrets"}};
  const std::string name = CertificateSecretName(options);
  auto secret = secrets.Get(name);
  if (!secret && secret.error().code == ErrorCode::kNotFound) {
    const auto pair =
        STOWAGE_TRY(IssueCertificate({fmt::format("{}.{}.svc", options.name, options.namespace_)}));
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

Result<> PublishAuthority(const Client& client, const ManagerOptions& options,
                          const std::string& certificate) {
  const boost::json::value bundle = ToJson(Bytes{certificate});
  for (const char* plural : kWebhookConfigurations) {
    const detail::JsonApi api{
        client, {}, {"admissionregistration.k8s.io/v1", "", plural, Scope::kCluster}};
    const auto configuration = api.Get(options.name);
    STOWAGE_TRY(IgnoreNotFound(configuration));
    if (!configuration) continue;

    boost::json::array patch;
    const auto& webhooks = client::ArrayAt(*configuration, {"webhooks"});
    for (std::size_t i = 0; i < webhooks.size(); ++i) {
      if (client::At(webhooks[i], {"clientConfig", "caBundle"}) == bundle) continue;
      patch.push_back({{"op", "add"},
                       {"path", fmt::format("/webhooks/{}/clientConfig/caBundle", i)},
                       {"value", bundle}});
    }
    if (!patch.empty()) STOWAGE_TRY(api.Patch({{}, options.name}, PatchType::kJson, patch, {}));
  }
  return {};
}

}  // namespace stowage::runtime
