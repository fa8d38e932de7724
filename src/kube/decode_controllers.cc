// The objects that make pods, and those that decide whether a new pod is admitted.

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "engine/objects/quota.h"
#include "kube/decode_common.h"
#include "kube/decode_objects.h"

namespace stowage::kube {
namespace {

// A template's mistakes are reported where pods are made from it.
std::shared_ptr<const engine::PodShape> DecodeTemplate(Field pod_template,
                                                       std::string_view namespace_name,
                                                       const DecodeContext& context) {
  if (context.document.HasComplaint()) return nullptr;
  const DecodeContext unadmitted{context.document, context.parts};
  const Field spec = pod_template["spec"];
  engine::PodShape shape = DecodeShape(
      spec, {}, DecodeTraits(pod_template["metadata"], spec, namespace_name), unadmitted);
  shape.pinned_node = spec["nodeName"].View();
  if (!context.document.TakeComplaint() || !spec) return nullptr;
  return context.parts.Share(std::move(shape));
}

void DecodeDeploymentStrategy(Field spec, engine::Controller& controller) {
  const Field surge = spec["strategy"]["rollingUpdate"]["maxSurge"];
  const bool none = surge.IsString() ? surge.View() == "0%" : surge.Int(1) == 0;
  controller.may_surge = spec["strategy"]["type"].View() != "Recreate" && !none;
  controller.paused = spec["paused"].Bool();
}

void DecodeStatefulSetStrategy(Field spec, Field status, engine::Controller& controller) {
  const Field strategy = spec["updateStrategy"];
  controller.revision = status["updateRevision"].View();
  controller.partition = strategy["rollingUpdate"]["partition"].Int();
  controller.rolling_out =
      strategy["type"].View() != "OnDelete" &&
      status["currentRevision"].View(controller.revision) != controller.revision &&
      status["updatedReplicas"].Int() < controller.replicas - controller.partition;
}

engine::QuotaAmounts DecodeQuotaAmounts(Field map) {
  engine::QuotaAmounts amounts;
  for (auto [name, amount] : map.Entries()) {
    engine::Resources* side = &amounts.requests;
    if (name.starts_with("limits.")) side = &amounts.limits;
    if (name.starts_with("limits.") || name.starts_with("requests.")) {
      name.remove_prefix(name.find('.') + 1);
    } else if (name != engine::kCpu && name != engine::kPods && name != engine::kPodObjects &&
               !engine::CountsBytes(name)) {
      continue;
    }
    if (name == "storage") continue;
    // `cpu` and `requests.cpu` are two limits on one sum.
    const std::int64_t stated = EngineAmount(name, amount.Millis());
    side->Set(name, side->Has(name) ? std::min(stated, side->Get(name)) : stated);
  }
  return amounts;
}

Field ContainerPolicyOf(Field spec, std::string_view container) {
  Field general;
  for (const Field policy : spec["resourcePolicy"]["containerPolicies"].Items()) {
    if (policy["containerName"].View() == container) return policy;
    if (policy["containerName"].View() == "*") general = policy;
  }
  return general;
}

engine::Resources ControlledRequests(Field target, Field policy) {
  const std::vector<std::string> controlled = DecodeStrings(policy["controlledResources"]);
  const engine::Resources least = DecodeResources(policy["minAllowed"]);
  const engine::Resources most = DecodeResources(policy["maxAllowed"]);
  engine::Resources requests;
  for (const auto& [name, amount] : DecodeResources(target)) {
    if (policy["controlledResources"] && std::ranges::count(controlled, name) == 0) continue;
    const std::int64_t raised = std::max(amount, least.Get(name));
    requests.Set(name, most.Has(name) ? std::min(raised, most.Get(name)) : raised);
  }
  return requests;
}

}  // namespace

engine::Controller DecodePodController(std::string_view kind, Field object,
                                       const DecodeContext& context) {
  const Field spec = object["spec"];
  const Field labels = spec["template"]["metadata"]["labels"];
  engine::Controller controller{.id = DecodeName(object, context.default_namespace),
                                .replicas = spec["replicas"].Int(1),
                                .controller = DecodeController(object["metadata"]),
                                .uid = object["metadata"]["uid"].String(),
                                .min_ready = std::chrono::seconds(spec["minReadySeconds"].Int())};
  controller.id.name = fmt::format("{}/{}", kind, controller.id.name);
  controller.selector = kind == "ReplicationController"
                            ? Selector::Of(DecodeLabels(spec["selector"]))
                            : DecodeLabelSelector(spec["selector"]).value_or(Selector());
  // The default for ReplicationControllers, and for the other kinds before apps/v1.
  if (controller.selector.requirements.empty())
    controller.selector = Selector::Of(DecodeLabels(labels));

  if (kind == "Deployment") DecodeDeploymentStrategy(spec, controller);
  if (kind == "ReplicaSet") controller.revision = labels[engine::kTemplateHashLabel].View();
  if (kind == "StatefulSet") DecodeStatefulSetStrategy(spec, object["status"], controller);
  // Old ReplicaSets are much of a cluster.
  if (controller.replicas > 0 && kind != "Job")
    controller.shape = DecodeTemplate(spec["template"], controller.id.namespace_name, context);
  return controller;
}

engine::PodTemplate DecodePodTemplate(Field object, const DecodeContext& context) {
  engine::PodTemplate pod = {DecodeName(object, context.default_namespace),
                             DecodeLabels(object["template"]["metadata"]["labels"])};
  pod.shape = DecodeTemplate(object["template"], pod.id.namespace_name, context);
  return pod;
}

engine::CapacityBuffer DecodeCapacityBuffer(Field object, const DecodeContext& context) {
  const Field spec = object["spec"];
  const Field status = object["status"];
  engine::CapacityBuffer buffer = {
      DecodeName(object, context.default_namespace),
      status["podTemplateRef"]["name"].String(spec["podTemplateRef"]["name"].View())};
  if (const Field scalable = spec["scalableRef"])
    buffer.workload = fmt::format("{}/{}", scalable["kind"].View(), scalable["name"].View());
  // The autoscaler acts on its own count, which also heeds quotas.
  if (status["replicas"]) {
    buffer.replicas = status["replicas"].Int();
    return buffer;
  }
  if (spec["replicas"]) buffer.replicas = spec["replicas"].Int();
  if (spec["percentage"]) buffer.percentage = spec["percentage"].Int();
  buffer.limits = DecodeResources(spec["limits"]);
  return buffer;
}

engine::LimitRange DecodeLimitRange(Field object, const DecodeContext& context) {
  engine::LimitRange range{.id = DecodeName(object, context.default_namespace)};
  const auto fill = [](engine::Resources& gaps, const engine::Resources& from) {
    for (const auto& [name, amount] : from) {
      if (!gaps.Has(name)) gaps.Set(name, amount);
    }
  };
  for (const Field item : object["spec"]["limits"].Items()) {
    engine::LimitRange::Bounds bounds = {DecodeResources(item["min"]),
                                         DecodeResources(item["max"])};
    for (const auto [name, ratio] : item["maxLimitRequestRatio"].Entries())
      bounds.max_ratio.Set(name, ratio.Millis());
    if (item["type"].View() == "Pod") range.pod = bounds;
    if (item["type"].View() != "Container") continue;
    range.container = bounds;
    range.default_limits = DecodeResources(item["default"]);
    range.default_requests = DecodeResources(item["defaultRequest"]);
    fill(range.default_limits, bounds.max);
    fill(range.default_requests, range.default_limits);
    fill(range.default_requests, bounds.min);
  }
  return range;
}

engine::VerticalPodAutoscaler DecodeVerticalPodAutoscaler(Field object,
                                                          const DecodeContext& context) {
  const Field spec = object["spec"];
  engine::VerticalPodAutoscaler autoscaler{
      DecodeName(object, context.default_namespace),
      fmt::format("{}/{}", spec["targetRef"]["kind"].View(), spec["targetRef"]["name"].View())};
  // Without quotes, YAML reads Off as false.
  const auto is_off = [](Field mode) { return mode && (!mode.IsString() || mode.View() == "Off"); };
  autoscaler.off = is_off(spec["updatePolicy"]["updateMode"]);
  if (autoscaler.off) return autoscaler;
  for (const Field advice :
       object["status"]["recommendation"]["containerRecommendations"].Items()) {
    const Field policy = ContainerPolicyOf(spec, advice["containerName"].View());
    if (is_off(policy["mode"])) continue;
    autoscaler.applied.push_back({advice["containerName"].String(),
                                  ControlledRequests(advice["target"], policy),
                                  policy["controlledValues"].View() != "RequestsOnly"});
  }
  return autoscaler;
}

engine::HorizontalPodAutoscaler DecodeHorizontalPodAutoscaler(Field object,
                                                              const DecodeContext& context) {
  const Field spec = object["spec"];
  const Field target = spec["scaleTargetRef"];
  engine::HorizontalPodAutoscaler autoscaler{
      DecodeName(object, context.default_namespace),
      fmt::format("{}/{}", target["kind"].View(), target["name"].View())};
  for (const Field metric : spec["metrics"].Items()) {
    for (const Field source : {metric["resource"], metric["containerResource"]}) {
      if (source)
        autoscaler.metrics.push_back({source["name"].String(), source["container"].String()});
    }
  }
  // CPU is the default. autoscaling/v1 keeps any other metric in an annotation.
  if (spec["metrics"].Items().empty()) autoscaler.metrics.push_back({std::string(engine::kCpu)});
  if (object["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"])
    autoscaler.metrics.push_back({std::string(engine::kMemory)});
  return autoscaler;
}

engine::HorizontalPodAutoscaler DecodeScaledObject(Field object, const DecodeContext& context) {
  const Field spec = object["spec"];
  const Field target = spec["scaleTargetRef"];
  engine::HorizontalPodAutoscaler autoscaler{
      DecodeName(object, context.default_namespace),
      fmt::format("{}/{}", target["kind"].View("Deployment"), target["name"].View())};
  autoscaler.id.name = spec["advanced"]["horizontalPodAutoscalerConfig"]["name"].String(
      "keda-hpa-" + autoscaler.id.name);
  for (const Field trigger : spec["triggers"].Items()) {
    if (const std::string type = trigger["type"].String();
        type == engine::kCpu || type == engine::kMemory)
      autoscaler.metrics.push_back({type, trigger["metadata"]["containerName"].String()});
  }
  return autoscaler;
}

engine::ResourceQuota DecodeResourceQuota(Field object, const DecodeContext& context) {
  const Field spec = object["spec"];
  engine::ResourceQuota quota{.id = DecodeName(object, context.default_namespace),
                              .hard = DecodeQuotaAmounts(spec["hard"])};
  if (const Field used = object["status"]["used"]) quota.used = DecodeQuotaAmounts(used);
  for (const Field scope : spec["scopes"].Items())
    quota.scopes.requirements.push_back({scope.String(), Requirement::Operator::kExists});
  for (const Field scope : spec["scopeSelector"]["matchExpressions"].Items()) {
    const auto op = static_cast<Requirement::Operator>(
        scope["operator"].OneOf({"In", "NotIn", "Exists", "DoesNotExist"}));
    quota.scopes.requirements.push_back(
        {scope["scopeName"].String(), op, DecodeStrings(scope["values"])});
  }
  return quota;
}

}  // namespace stowage::kube
