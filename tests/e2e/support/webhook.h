#pragma once

#include <string>
#include <tuple>

#include <fmt/format.h>

#include <stowage/testing.h>

#include "support/results.h"

namespace stowage::test {

struct WebhookSpec {
  bool mutates = false;
  std::string_view resource;
  std::string_view operations;
  std::string_view client_config;
  std::string_view failure_policy = "Ignore";
  std::string_view side_effects = "None";
  int timeout_seconds = 5;
};

/// Has the API server call a webhook for one namespace, whose name its configuration takes. Returns
/// the path of that.
inline std::string AddWebhook(ControlPlane& plane, const std::string& name,
                              const WebhookSpec& spec) {
  Must(plane.Apply(fmt::format(R"(
apiVersion: admissionregistration.k8s.io/v1
kind: {1}WebhookConfiguration
metadata: {{name: {0}}}
webhooks:
  - name: {0}.stowage.dev
    admissionReviewVersions: [v1]
    sideEffects: {2}
    failurePolicy: {3}
    timeoutSeconds: {4}
    namespaceSelector: {{matchLabels: {{kubernetes.io/metadata.name: {0}}}}}
    rules: [{{apiGroups: [""], apiVersions: [v1], resources: [{5}], operations: [{6}]}}]
    clientConfig: {{{7}}}
)",
                               name, spec.mutates ? "Mutating" : "Validating", spec.side_effects,
                               spec.failure_policy, spec.timeout_seconds, spec.resource,
                               spec.operations, spec.client_config)));
  return fmt::format("/apis/admissionregistration.k8s.io/v1/{}webhookconfigurations/{}",
                     spec.mutates ? "mutating" : "validating", name);
}

inline std::string AddPodWebhook(ControlPlane& plane, const std::string& name,
                                 std::string_view operations, std::string_view client_config,
                                 std::string_view failure_policy = "Ignore") {
  return AddWebhook(plane, name, {true, "pods", operations, client_config, failure_policy});
}

/// For the eviction guard, which is served on this port of loopback.
inline std::string AddGuardWebhook(ControlPlane& plane, const std::string& name, int port) {
  return AddWebhook(
      plane, name,
      {.resource = "pods/eviction",
       .operations = "CREATE",
       .client_config = fmt::format("url: 'https://127.0.0.1:{}/guard-eviction'", port),
       .side_effects = "NoneOnDryRun",
       .timeout_seconds = 10});
}

/// Waits until the API server has had an answer from that guard, about a pod that does not exist.
[[nodiscard]] inline bool GuardAnswers(ControlPlane& plane, const std::string& name) {
  const auto count = [&](const std::string& start) {
    const std::string metrics = Must(plane.client().Send({.path = "/metrics"}));
    const std::size_t at = metrics.find(fmt::format(R"({}name="{}.stowage.dev")", start, name));
    return at == std::string::npos ? "" : metrics.substr(at, metrics.find('\n', at) - at);
  };
  return Eventually([&] {
    const std::string answered = R"(apiserver_admission_webhook_request_total{code="200",)";
    const std::string before = count(answered);
    std::ignore = plane.client().Send(
        {"POST", fmt::format("/api/v1/namespaces/{}/pods/probe/eviction", name),
         R"({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "probe"}})"});
    return count(answered) != before;
  });
}

}  // namespace stowage::test
