// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::autoscaling::v2 {

/// HPAScalingPolicy is a single policy which must hold true for a specified past interval.
struct HPAScalingPolicy {
  /// periodSeconds specifies the window of time for which the policy should hold true.
  /// PeriodSeconds must be greater than zero and less than or equal to 1800 (30 min).
  std::int32_t period_seconds = 0;
  /// type is used to specify the scaling policy.
  std::string type;
  /// value contains the amount of change which is permitted by the policy. It must be greater than
  /// zero
  std::int32_t value = 0;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HPAScalingPolicy&) const = default;
};

/// HPAScalingRules configures the scaling behavior for one direction via scaling Policy Rules and a
/// configurable metric tolerance.
///
/// Scaling Policy Rules are applied after calculating DesiredReplicas from metrics for the HPA.
/// They can limit the scaling velocity by specifying scaling policies. They can prevent flapping by
/// specifying the stabilization window, so that the number of replicas is not set instantly,
/// instead, the safest value from the stabilization window is chosen.
///
/// The tolerance is applied to the metric values and prevents scaling too eagerly for small metric
/// variations. (Note that setting a tolerance requires enabling the alpha HPAConfigurableTolerance
/// feature gate.)
struct HPAScalingRules {
  /// policies is a list of potential scaling polices which can be used during scaling. If not set,
  /// use the default values: - For scale up: allow doubling the number of pods, or an absolute
  /// change of 4 pods in a 15s window. - For scale down: allow all pods to be removed in a 15s
  /// window.
  std::vector<HPAScalingPolicy> policies;
  /// selectPolicy is used to specify which policy should be used. If not set, the default value Max
  /// is used.
  std::optional<std::string> select_policy;
  /// stabilizationWindowSeconds is the number of seconds for which past recommendations should be
  /// considered while scaling up or scaling down. StabilizationWindowSeconds must be greater than
  /// or equal to zero and less than or equal to 3600 (one hour). If not set, use the default
  /// values: - For scale up: 0 (i.e. no stabilization is done). - For scale down: 300 (i.e. the
  /// stabilization window is 300 seconds long).
  std::optional<std::int32_t> stabilization_window_seconds;
  /// tolerance is the tolerance on the ratio between the current and desired metric value under
  /// which no updates are made to the desired number of replicas (e.g. 0.01 for 1%). Must be
  /// greater than or equal to zero. If not set, the default cluster-wide tolerance is applied (by
  /// default 10%).
  ///
  /// For example, if autoscaling is configured with a memory consumption target of 100Mi, and
  /// scale-down and scale-up tolerances of 5% and 1% respectively, scaling will be triggered when
  /// the actual consumption falls below 95Mi or exceeds 101Mi.
  ///
  /// This is an alpha field and requires enabling the HPAConfigurableTolerance feature gate.
  std::optional<stowage::Quantity> tolerance;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HPAScalingRules&) const = default;
};

/// HorizontalPodAutoscalerBehavior configures the scaling behavior of the target in both Up and
/// Down directions (scaleUp and scaleDown fields respectively).
struct HorizontalPodAutoscalerBehavior {
  /// scaleDown is scaling policy for scaling Down. If not set, the default value is to allow to
  /// scale down to minReplicas pods, with a 300 second stabilization window (i.e., the highest
  /// recommendation for the last 300sec is used).
  stowage::Boxed<HPAScalingRules> scale_down;
  /// scaleUp is scaling policy for scaling Up. If not set, the default value is the higher of:
  /// * increase no more than 4 pods per 60 seconds
  /// * double the number of pods per 60 seconds
  /// No stabilization is used.
  stowage::Boxed<HPAScalingRules> scale_up;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerBehavior&) const = default;
};

/// MetricTarget defines the target value, average value, or average utilization of a specific
/// metric
struct MetricTarget {
  /// averageUtilization is the target value of the average of the resource metric across all
  /// relevant pods, represented as a percentage of the requested value of the resource for the
  /// pods. Currently only valid for Resource metric source type
  std::optional<std::int32_t> average_utilization;
  /// averageValue is the target value of the average of the metric across all relevant pods (as a
  /// quantity)
  std::optional<stowage::Quantity> average_value;
  /// type represents whether the metric type is Utilization, Value, or AverageValue
  std::string type;
  /// value is the target value of the metric (as a quantity).
  std::optional<stowage::Quantity> value;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const MetricTarget&) const = default;
};

/// ContainerResourceMetricSource indicates how to scale on a resource metric known to Kubernetes,
/// as specified in requests and limits, describing each pod in the current scale target (e.g. CPU
/// or memory). The values will be averaged together before being compared to the target. Such
/// metrics are built in to Kubernetes, and have special scaling options on top of those available
/// to normal per-pod metrics using the "pods" source. Only one "target" type should be set.
struct ContainerResourceMetricSource {
  /// container is the name of the container in the pods of the scaling target
  std::string container;
  /// name is the name of the resource in question.
  std::string name;
  /// target specifies the target value for the given metric
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ContainerResourceMetricSource&) const = default;
};

/// MetricIdentifier defines the name and optionally selector for a metric
struct MetricIdentifier {
  /// name is the name of the given metric
  std::string name;
  /// selector is the string-encoded form of a standard kubernetes label selector for the given
  /// metric When set, it is passed as an additional parameter to the metrics server for more
  /// specific metrics scoping. When unset, just the metricName will be used to gather metrics.
  stowage::Boxed<meta::v1::LabelSelector> selector;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const MetricIdentifier&) const = default;
};

/// ExternalMetricSource indicates how to scale on a metric not associated with any Kubernetes
/// object (for example length of queue in cloud messaging service, or QPS from loadbalancer running
/// outside of cluster).
struct ExternalMetricSource {
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;
  /// target specifies the target value for the given metric
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ExternalMetricSource&) const = default;
};

/// CrossVersionObjectReference contains enough information to let you identify the referred
/// resource.
struct CrossVersionObjectReference {
  /// apiVersion is the API version of the referent
  std::optional<std::string> api_version;
  /// kind is the kind of the referent; More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
  std::string kind;
  /// name is the name of the referent; More info:
  /// https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const CrossVersionObjectReference&) const = default;
};

/// ObjectMetricSource indicates how to scale on a metric describing a kubernetes object (for
/// example, hits-per-second on an Ingress object).
struct ObjectMetricSource {
  /// describedObject specifies the descriptions of a object,such as kind,name apiVersion
  CrossVersionObjectReference described_object;
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;
  /// target specifies the target value for the given metric
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ObjectMetricSource&) const = default;
};

/// PodsMetricSource indicates how to scale on a metric describing each pod in the current scale
/// target (for example, transactions-processed-per-second). The values will be averaged together
/// before being compared to the target value.
struct PodsMetricSource {
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;
  /// target specifies the target value for the given metric
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PodsMetricSource&) const = default;
};

/// ResourceMetricSource indicates how to scale on a resource metric known to Kubernetes, as
/// specified in requests and limits, describing each pod in the current scale target (e.g. CPU or
/// memory). The values will be averaged together before being compared to the target. Such metrics
/// are built in to Kubernetes, and have special scaling options on top of those available to normal
/// per-pod metrics using the "pods" source. Only one "target" type should be set.
struct ResourceMetricSource {
  /// name is the name of the resource in question.
  std::string name;
  /// target specifies the target value for the given metric
  MetricTarget target;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ResourceMetricSource&) const = default;
};

/// MetricSpec specifies how to scale based on a single metric (only `type` and one other matching
/// field should be set at once).
struct MetricSpec {
  /// containerResource refers to a resource metric (such as those specified in requests and limits)
  /// known to Kubernetes describing a single container in each pod of the current scale target
  /// (e.g. CPU or memory). Such metrics are built in to Kubernetes, and have special scaling
  /// options on top of those available to normal per-pod metrics using the "pods" source.
  stowage::Boxed<ContainerResourceMetricSource> container_resource;
  /// external refers to a global metric that is not associated with any Kubernetes object. It
  /// allows autoscaling based on information coming from components running outside of cluster (for
  /// example length of queue in cloud messaging service, or QPS from loadbalancer running outside
  /// of cluster).
  stowage::Boxed<ExternalMetricSource> external;
  /// object refers to a metric describing a single kubernetes object (for example, hits-per-second
  /// on an Ingress object).
  stowage::Boxed<ObjectMetricSource> object;
  /// pods refers to a metric describing each pod in the current scale target (for example,
  /// transactions-processed-per-second). The values will be averaged together before being compared
  /// to the target value.
  stowage::Boxed<PodsMetricSource> pods;
  /// resource refers to a resource metric (such as those specified in requests and limits) known to
  /// Kubernetes describing each pod in the current scale target (e.g. CPU or memory). Such metrics
  /// are built in to Kubernetes, and have special scaling options on top of those available to
  /// normal per-pod metrics using the "pods" source.
  stowage::Boxed<ResourceMetricSource> resource;
  /// type is the type of metric source. It should be one of "ContainerResource", "External",
  /// "Object", "Pods" or "Resource", each mapping to a matching field in the object.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const MetricSpec&) const = default;
};

/// HorizontalPodAutoscalerSpec describes the desired functionality of the HorizontalPodAutoscaler.
struct HorizontalPodAutoscalerSpec {
  /// behavior configures the scaling behavior of the target in both Up and Down directions (scaleUp
  /// and scaleDown fields respectively). If not set, the default HPAScalingRules for scale up and
  /// scale down are used.
  stowage::Boxed<HorizontalPodAutoscalerBehavior> behavior;
  /// maxReplicas is the upper limit for the number of replicas to which the autoscaler can scale
  /// up. It cannot be less that minReplicas.
  std::int32_t max_replicas = 0;
  /// metrics contains the specifications for which to use to calculate the desired replica count
  /// (the maximum replica count across all metrics will be used). The desired replica count is
  /// calculated multiplying the ratio between the target value and the current value by the current
  /// number of pods. Ergo, metrics used must decrease as the pod count is increased, and
  /// vice-versa. See the individual metric source types for more information about how each type of
  /// metric must respond. If not set, the default metric will be set to 80% average CPU
  /// utilization.
  std::vector<MetricSpec> metrics;
  /// minReplicas is the lower limit for the number of replicas to which the autoscaler can scale
  /// down. It defaults to 1 pod. minReplicas is allowed to be 0 if the alpha feature gate
  /// HPAScaleToZero is enabled and at least one Object or External metric is configured. Scaling is
  /// active as long as at least one metric value is available.
  std::optional<std::int32_t> min_replicas;
  /// scaleTargetRef points to the target resource to scale, and is used to the pods for which
  /// metrics should be collected, as well as to actually change the replica count.
  CrossVersionObjectReference scale_target_ref;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerSpec&) const = default;
};

/// HorizontalPodAutoscalerCondition describes the state of a HorizontalPodAutoscaler at a certain
/// point.
struct HorizontalPodAutoscalerCondition {
  /// lastTransitionTime is the last time the condition transitioned from one status to another
  std::optional<stowage::Time> last_transition_time;
  /// message is a human-readable explanation containing details about the transition
  std::optional<std::string> message;
  /// reason is the reason for the condition's last transition.
  std::optional<std::string> reason;
  /// status is the status of the condition (True, False, Unknown)
  std::string status;
  /// type describes the current condition
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerCondition&) const = default;
};

/// MetricValueStatus holds the current value for a metric
struct MetricValueStatus {
  /// currentAverageUtilization is the current value of the average of the resource metric across
  /// all relevant pods, represented as a percentage of the requested value of the resource for the
  /// pods.
  std::optional<std::int32_t> average_utilization;
  /// averageValue is the current value of the average of the metric across all relevant pods (as a
  /// quantity)
  std::optional<stowage::Quantity> average_value;
  /// value is the current value of the metric (as a quantity).
  std::optional<stowage::Quantity> value;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const MetricValueStatus&) const = default;
};

/// ContainerResourceMetricStatus indicates the current value of a resource metric known to
/// Kubernetes, as specified in requests and limits, describing a single container in each pod in
/// the current scale target (e.g. CPU or memory). Such metrics are built in to Kubernetes, and have
/// special scaling options on top of those available to normal per-pod metrics using the "pods"
/// source.
struct ContainerResourceMetricStatus {
  /// container is the name of the container in the pods of the scaling target
  std::string container;
  /// current contains the current value for the given metric
  MetricValueStatus current;
  /// name is the name of the resource in question.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ContainerResourceMetricStatus&) const = default;
};

/// ExternalMetricStatus indicates the current value of a global metric not associated with any
/// Kubernetes object.
struct ExternalMetricStatus {
  /// current contains the current value for the given metric
  MetricValueStatus current;
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ExternalMetricStatus&) const = default;
};

/// ObjectMetricStatus indicates the current value of a metric describing a kubernetes object (for
/// example, hits-per-second on an Ingress object).
struct ObjectMetricStatus {
  /// current contains the current value for the given metric
  MetricValueStatus current;
  /// DescribedObject specifies the descriptions of a object,such as kind,name apiVersion
  CrossVersionObjectReference described_object;
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ObjectMetricStatus&) const = default;
};

/// PodsMetricStatus indicates the current value of a metric describing each pod in the current
/// scale target (for example, transactions-processed-per-second).
struct PodsMetricStatus {
  /// current contains the current value for the given metric
  MetricValueStatus current;
  /// metric identifies the target metric by name and selector
  MetricIdentifier metric;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const PodsMetricStatus&) const = default;
};

/// ResourceMetricStatus indicates the current value of a resource metric known to Kubernetes, as
/// specified in requests and limits, describing each pod in the current scale target (e.g. CPU or
/// memory). Such metrics are built in to Kubernetes, and have special scaling options on top of
/// those available to normal per-pod metrics using the "pods" source.
struct ResourceMetricStatus {
  /// current contains the current value for the given metric
  MetricValueStatus current;
  /// name is the name of the resource in question.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ResourceMetricStatus&) const = default;
};

/// MetricStatus describes the last-read state of a single metric.
struct MetricStatus {
  /// container resource refers to a resource metric (such as those specified in requests and
  /// limits) known to Kubernetes describing a single container in each pod in the current scale
  /// target (e.g. CPU or memory). Such metrics are built in to Kubernetes, and have special scaling
  /// options on top of those available to normal per-pod metrics using the "pods" source.
  stowage::Boxed<ContainerResourceMetricStatus> container_resource;
  /// external refers to a global metric that is not associated with any Kubernetes object. It
  /// allows autoscaling based on information coming from components running outside of cluster (for
  /// example length of queue in cloud messaging service, or QPS from loadbalancer running outside
  /// of cluster).
  stowage::Boxed<ExternalMetricStatus> external;
  /// object refers to a metric describing a single kubernetes object (for example, hits-per-second
  /// on an Ingress object).
  stowage::Boxed<ObjectMetricStatus> object;
  /// pods refers to a metric describing each pod in the current scale target (for example,
  /// transactions-processed-per-second). The values will be averaged together before being compared
  /// to the target value.
  stowage::Boxed<PodsMetricStatus> pods;
  /// resource refers to a resource metric (such as those specified in requests and limits) known to
  /// Kubernetes describing each pod in the current scale target (e.g. CPU or memory). Such metrics
  /// are built in to Kubernetes, and have special scaling options on top of those available to
  /// normal per-pod metrics using the "pods" source.
  stowage::Boxed<ResourceMetricStatus> resource;
  /// type is the type of metric source. It will be one of "ContainerResource", "External",
  /// "Object", "Pods" or "Resource", each corresponds to a matching field in the object.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const MetricStatus&) const = default;
};

/// HorizontalPodAutoscalerStatus describes the current status of a horizontal pod autoscaler.
struct HorizontalPodAutoscalerStatus {
  /// conditions is the set of conditions required for this autoscaler to scale its target, and
  /// indicates whether or not those conditions are met.
  std::vector<HorizontalPodAutoscalerCondition> conditions;
  /// currentMetrics is the last read state of the metrics used by this autoscaler.
  std::vector<MetricStatus> current_metrics;
  /// currentReplicas is current number of replicas of pods managed by this autoscaler, as last seen
  /// by the autoscaler.
  std::optional<std::int32_t> current_replicas;
  /// desiredReplicas is the desired number of replicas of pods managed by this autoscaler, as last
  /// calculated by the autoscaler.
  std::int32_t desired_replicas = 0;
  /// lastScaleTime is the last time the HorizontalPodAutoscaler scaled the number of pods, used by
  /// the autoscaler to control how often the number of pods is changed.
  std::optional<stowage::Time> last_scale_time;
  /// observedGeneration is the most recent generation observed by this autoscaler.
  std::optional<std::int64_t> observed_generation;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscalerStatus&) const = default;
};

/// HorizontalPodAutoscaler is the configuration for a horizontal pod autoscaler, which
/// automatically manages the replica count of any resource implementing the scale subresource based
/// on the metrics specified.
struct HorizontalPodAutoscaler {
  stowage::ObjectMeta metadata;
  /// spec is the specification for the behaviour of the autoscaler. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status.
  HorizontalPodAutoscalerSpec spec;
  /// status is the current information about the autoscaler.
  HorizontalPodAutoscalerStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const HorizontalPodAutoscaler&) const = default;
};

}  // namespace stowage::k8s::autoscaling::v2
