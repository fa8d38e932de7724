#include <string>
#include <thread>

#include <fmt/format.h>

#include "client/config.h"
#include "fixture.h"
#include "runtime/admission.h"
#include "runtime/certificates.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

struct AnyPod {
  ObjectMeta metadata;

  static Resource Kind() { return {"v1", "Pod", "pods"}; }
};
BOOST_DESCRIBE_STRUCT(AnyPod, (), (metadata))

class SchedulerWebhook : public Live {
 protected:
  ~SchedulerWebhook() override { std::ignore = plane->client().Send({"DELETE", configuration_}); }

  void Configure(const std::string& client_config) const {
    Must(plane->Apply(fmt::format(R"(
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {{name: {0}}}
webhooks:
  - name: pods.test.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    namespaceSelector: {{matchLabels: {{kubernetes.io/metadata.name: {0}}}}}
    rules: [{{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}}]
    clientConfig: {1}
)",
                                  name_, client_config)));
  }

  std::string Bundle() const {
    const std::string encoded =
        TextAt(stage_.Get(configuration_), "/webhooks/0/clientConfig/caBundle");
    return Must(FromJson<Bytes>(boost::json::value(encoded))).data;
  }

  /// Whether the port is ready, and has a certificate for the Service from this authority.
  bool Serves(int port, const std::string& authority) const {
    return Client(client::Config{.server = fmt::format("https://127.0.0.1:{}", port),
                                 .certificate_authority = {authority},
                                 .tls_server_name = fmt::format("{0}.{0}.svc", name_)})
        .Send({.path = "/readyz", .retries = 0})
        .ok();
  }

  const std::string name_ = stage_.namespace_name();  // Of the Service too.
  const std::string flag_ = fmt::format("--webhook-service={0}/{0}", name_);
  const std::string configuration_ =
      "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/" + name_;
};

TEST_F(SchedulerWebhook, AStandbyAnswersTheApiServer) {
  const int port = FreePort();
  scheduler::ServiceOptions options{.client = {.kubeconfig = plane->kubeconfig()}};
  options.scheduler.config = config::DefaultSchedulerConfig("stowage");
  options.scheduler.config.election.namespace_name = name_;
  stage_.Create(
      "/apis/coordination.k8s.io/v1/namespaces/" + name_ + "/leases",
      "{metadata: {name: stowage}, spec: {holderIdentity: other, leaseDurationSeconds: 3600}}");
  options.serving.server = {.port = port};
  options.serving.webhook_service = {name_, name_};
  options.serving.webhooks.push_back(
      detail::MakeWebhook<AnyPod>(true,
                                  [](Admission<AnyPod>& request) -> Result<> {
                                    request.object.metadata.labels.Set("seen", "yes");
                                    return {};
                                  },
                                  {}));
  Configure(fmt::format("{{url: 'https://127.0.0.1:{}{}'}}", port,
                        runtime::WebhookPath(options.serving.webhooks[0])));
  const std::jthread serving([&](const std::stop_token& stop) {
    EXPECT_EQ(ErrorOf(scheduler::Serve(options, stop)), "(no error)");
  });

  int attempt = 0;
  EXPECT_TRUE(Eventually([&] {
    const std::string pod = fmt::format("web-{}", ++attempt);
    stage_.AddPod(
        pod, "1",
        fmt::format("metadata: {{annotations: {{large: {}}}}}", std::string(50'000, 'x')));
    return TextAt(stage_.Get(stage_.PodPath(pod)), "/metadata/labels/seen") == "yes";
  }));
}

TEST_F(SchedulerWebhook, ReplicasShareACertificateWithThePermissionsThatCheckNames) {
  stage_.Create("/api/v1/namespaces/" + name_ + "/serviceaccounts", "metadata: {name: replicas}");
  const auto check =
      Must(ChildProcess::Start({BuildPath("stowage"), "check", "--kubeconfig", plane->kubeconfig(),
                                flag_, "--as=system:serviceaccount:" + name_ + ":replicas"}));
  EXPECT_EQ(check->Wait(), 1);
  EXPECT_THAT(check->Errors(), HasSubstr(fmt::format("get secrets named {0}-tls in {0}", name_)));
  EXPECT_THAT(check->Errors(), Not(HasSubstr("validating")));
  Must(plane->Apply(check->Output()));

  const auto kubeconfig = Must(plane->ServiceAccountKubeconfig(name_, "replicas"));
  ASSERT_TRUE(Eventually([&] {
    return ChildProcess::Run({BuildPath("stowage"), "check", "--kubeconfig", kubeconfig, flag_})
        .ok();
  }));
  const int first = FreePort();
  const auto one = stage_.Run({flag_, fmt::format("--secure-port={}", first)}, kubeconfig);
  const int second = FreePort();
  const auto other = stage_.Run({flag_, fmt::format("--secure-port={}", second)}, kubeconfig);
  Configure(fmt::format("{{service: {{namespace: {0}, name: {0}}}}}", name_));
  ASSERT_TRUE(Eventually([&] { return !Bundle().empty(); })) << one->Errors();
  EXPECT_TRUE(Eventually([&] { return Serves(first, Bundle()) && Serves(second, Bundle()); }));
}

TEST_F(SchedulerWebhook, AGivenCertificateIsServedAndNotPublished) {
  Configure(fmt::format("{{service: {{namespace: {0}, name: {0}}}}}", name_));
  const auto pair = Must(runtime::IssueCertificate({fmt::format("{0}.{0}.svc", name_)}));
  const int port = FreePort();
  const auto run =
      stage_.Run({flag_, fmt::format("--secure-port={}", port), "--tls-cert-file",
                  plane->folder().Write("webhook.crt", pair.certificate), "--tls-private-key-file",
                  plane->folder().Write("webhook.key", pair.key)});
  ASSERT_TRUE(Eventually([&] { return Serves(port, pair.certificate); })) << run->Errors();
  EXPECT_EQ(Bundle(), "");
  EXPECT_FALSE(
      plane->client().Send({.path = fmt::format("/api/v1/namespaces/{0}/secrets/{0}-tls", name_)}));
}

TEST_F(SchedulerWebhook, BadFlagsAreNamed) {
  EXPECT_TRUE(Logs(*stage_.Run({"--webhook-service=stowage"}), "takes NAMESPACE/NAME"));
  EXPECT_TRUE(Logs(*stage_.Run({flag_, "--secure-port=0"}), "needs a --secure-port"));
}

}  // namespace
}  // namespace stowage::test
