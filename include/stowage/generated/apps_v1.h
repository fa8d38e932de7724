// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/core_v1.h>
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::apps::v1 {

/// ControllerRevision implements an immutable snapshot of state data. Clients are responsible for
/// serializing and deserializing the objects that contain their internal state. Once a
/// ControllerRevision has been successfully created, it can not be updated. The API Server will
/// fail validation of all requests that attempt to mutate the Data field. ControllerRevisions may,
/// however, be deleted. Note that, due to its use by both the DaemonSet and StatefulSet controllers
/// for update and rollback, this object is beta. However, it may be subject to name and
/// representation changes in future releases, and clients should not depend on its stability. It is
/// primarily for internal use by controllers.
struct ControllerRevision {
  stowage::ObjectMeta metadata;
  /// Data is the serialized representation of the state.
  boost::json::value data;
  /// Revision indicates the revision of the state represented by Data.
  std::int64_t revision = 0;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const ControllerRevision&) const = default;
};

/// Spec to control the desired behavior of daemon set rolling update.
struct RollingUpdateDaemonSet {
  /// The maximum number of nodes with an existing available DaemonSet pod that can have an updated
  /// DaemonSet pod during during an update. Value can be an absolute number (ex: 5) or a percentage
  /// of desired pods (ex: 10%). This can not be 0 if MaxUnavailable is 0. Absolute number is
  /// calculated from percentage by rounding up to a minimum of 1. Default value is 0. Example: when
  /// this is set to 30%, at most 30% of the total number of nodes that should be running the daemon
  /// pod (i.e. status.desiredNumberScheduled) can have their a new pod created before the old pod
  /// is marked as deleted. The update starts by launching new pods on 30% of nodes. Once an updated
  /// pod is available (Ready for at least minReadySeconds) the old DaemonSet pod on that node is
  /// marked deleted. If the old pod becomes unavailable for any reason (Ready transitions to false,
  /// is evicted, or is drained) an updated pod is immediately created on that node without
  /// considering surge limits. Allowing surge implies the possibility that the resources consumed
  /// by the daemonset on any given node can double if the readiness check fails, and so resource
  /// intensive daemonsets should take into account that they may cause evictions during disruption.
  std::optional<stowage::IntOrString> max_surge;
  /// The maximum number of DaemonSet pods that can be unavailable during the update. Value can be
  /// an absolute number (ex: 5) or a percentage of total number of DaemonSet pods at the start of
  /// the update (ex: 10%). Absolute number is calculated from percentage by rounding up. This
  /// cannot be 0 if MaxSurge is 0 Default value is 1. Example: when this is set to 30%, at most 30%
  /// of the total number of nodes that should be running the daemon pod (i.e.
  /// status.desiredNumberScheduled) can have their pods stopped for an update at any given time.
  /// The update starts by stopping at most 30% of those DaemonSet pods and then brings up new
  /// DaemonSet pods in their place. Once the new pods are available, it then proceeds onto other
  /// DaemonSet pods, thus ensuring that at least 70% of original number of DaemonSet pods are
  /// available at all times during the update.
  std::optional<stowage::IntOrString> max_unavailable;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const RollingUpdateDaemonSet&) const = default;
};

/// DaemonSetUpdateStrategy is a struct used to control the update strategy for a DaemonSet.
struct DaemonSetUpdateStrategy {
  /// Rolling update config params. Present only if type = "RollingUpdate".
  stowage::Boxed<RollingUpdateDaemonSet> rolling_update;
  /// Type of daemon set update. Can be "RollingUpdate" or "OnDelete". Default is RollingUpdate.
  ///
  /// Possible enum values:
  /// - `"OnDelete"` Replace the old daemons only when it's killed
  /// - `"RollingUpdate"` Replace the old daemons by new ones using rolling update i.e replace them
  /// on each node one after the other.
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DaemonSetUpdateStrategy&) const = default;
};

/// DaemonSetSpec is the specification of a daemon set.
struct DaemonSetSpec {
  /// The minimum number of seconds for which a newly created DaemonSet pod should be ready without
  /// any of its container crashing, for it to be considered available. Defaults to 0 (pod will be
  /// considered available as soon as it is ready).
  std::optional<std::int32_t> min_ready_seconds;
  /// The number of old history to retain to allow rollback. This is a pointer to distinguish
  /// between explicit zero and not specified. Defaults to 10.
  std::optional<std::int32_t> revision_history_limit;
  /// A label query over pods that are managed by the daemon set. Must match in order to be
  /// controlled. It must match the pod template's labels. More info:
  /// https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors
  meta::v1::LabelSelector selector;
  /// An object that describes the pod that will be created. The DaemonSet will create exactly one
  /// copy of this pod on every node that matches the template's node selector (or on every node if
  /// no node selector is specified). The only allowed template.spec.restartPolicy value is
  /// "Always". More info:
  /// https://kubernetes.io/docs/concepts/workloads/controllers/replicationcontroller#pod-template
  core::v1::PodTemplateSpec template_;
  /// An update strategy to replace existing DaemonSet pods with new pods.
  DaemonSetUpdateStrategy update_strategy;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DaemonSetSpec&) const = default;
};

/// DaemonSetCondition describes the state of a DaemonSet at a certain point.
struct DaemonSetCondition {
  /// Last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// A human readable message indicating details about the transition.
  std::optional<std::string> message;
  /// The reason for the condition's last transition.
  std::optional<std::string> reason;
  /// Status of the condition, one of True, False, Unknown.
  std::string status;
  /// Type of DaemonSet condition.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DaemonSetCondition&) const = default;
};

/// DaemonSetStatus represents the current status of a daemon set.
struct DaemonSetStatus {
  /// Count of hash collisions for the DaemonSet. The DaemonSet controller uses this field as a
  /// collision avoidance mechanism when it needs to create the name for the newest
  /// ControllerRevision.
  std::optional<std::int32_t> collision_count;
  /// Represents the latest available observations of a DaemonSet's current state.
  std::vector<DaemonSetCondition> conditions;
  /// The number of nodes that are running at least 1 daemon pod and are supposed to run the daemon
  /// pod. More info: https://kubernetes.io/docs/concepts/workloads/controllers/daemonset/
  std::int32_t current_number_scheduled = 0;
  /// The total number of nodes that should be running the daemon pod (including nodes correctly
  /// running the daemon pod). More info:
  /// https://kubernetes.io/docs/concepts/workloads/controllers/daemonset/
  std::int32_t desired_number_scheduled = 0;
  /// The number of nodes that should be running the daemon pod and have one or more of the daemon
  /// pod running and available (ready for at least spec.minReadySeconds)
  std::optional<std::int32_t> number_available;
  /// The number of nodes that are running the daemon pod, but are not supposed to run the daemon
  /// pod. More info: https://kubernetes.io/docs/concepts/workloads/controllers/daemonset/
  std::int32_t number_misscheduled = 0;
  /// numberReady is the number of nodes that should be running the daemon pod and have one or more
  /// of the daemon pod running with a Ready Condition.
  std::int32_t number_ready = 0;
  /// The number of nodes that should be running the daemon pod and have none of the daemon pod
  /// running and available (ready for at least spec.minReadySeconds)
  std::optional<std::int32_t> number_unavailable;
  /// The most recent generation observed by the daemon set controller.
  std::optional<std::int64_t> observed_generation;
  /// The total number of nodes that are running updated daemon pod
  std::optional<std::int32_t> updated_number_scheduled;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DaemonSetStatus&) const = default;
};

/// DaemonSet represents the configuration of a daemon set.
struct DaemonSet {
  stowage::ObjectMeta metadata;
  /// The desired behavior of this daemon set. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  DaemonSetSpec spec;
  /// The current status of this daemon set. This data may be out of date by some window of time.
  /// Populated by the system. Read-only. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  DaemonSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const DaemonSet&) const = default;
};

/// Spec to control the desired behavior of rolling update.
struct RollingUpdateDeployment {
  /// The maximum number of pods that can be scheduled above the desired number of pods. Value can
  /// be an absolute number (ex: 5) or a percentage of desired pods (ex: 10%). This can not be 0 if
  /// MaxUnavailable is 0. Absolute number is calculated from percentage by rounding up. Defaults to
  /// 25%. Example: when this is set to 30%, the new ReplicaSet can be scaled up immediately when
  /// the rolling update starts, such that the total number of old and new pods do not exceed 130%
  /// of desired pods. Once old pods have been killed, new ReplicaSet can be scaled up further,
  /// ensuring that total number of pods running at any time during the update is at most 130% of
  /// desired pods.
  std::optional<stowage::IntOrString> max_surge;
  /// The maximum number of pods that can be unavailable during the update. Value can be an absolute
  /// number (ex: 5) or a percentage of desired pods (ex: 10%). Absolute number is calculated from
  /// percentage by rounding down. This can not be 0 if MaxSurge is 0. Defaults to 25%. Example:
  /// when this is set to 30%, the old ReplicaSet can be scaled down to 70% of desired pods
  /// immediately when the rolling update starts. Once new pods are ready, old ReplicaSet can be
  /// scaled down further, followed by scaling up the new ReplicaSet, ensuring that the total number
  /// of pods available at all times during the update is at least 70% of desired pods.
  std::optional<stowage::IntOrString> max_unavailable;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const RollingUpdateDeployment&) const = default;
};

/// DeploymentStrategy describes how to replace existing pods with new ones.
struct DeploymentStrategy {
  /// Rolling update config params. Present only if DeploymentStrategyType = RollingUpdate.
  stowage::Boxed<RollingUpdateDeployment> rolling_update;
  /// Type of deployment. Can be "Recreate" or "RollingUpdate". Default is RollingUpdate.
  ///
  /// Possible enum values:
  /// - `"Recreate"` Kill all existing pods before creating new ones.
  /// - `"RollingUpdate"` Replace the old ReplicaSets by new one using rolling update i.e gradually
  /// scale down the old ReplicaSets and scale up the new one.
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DeploymentStrategy&) const = default;
};

/// DeploymentSpec is the specification of the desired behavior of the Deployment.
struct DeploymentSpec {
  /// Minimum number of seconds for which a newly created pod should be ready without any of its
  /// container crashing, for it to be considered available. Defaults to 0 (pod will be considered
  /// available as soon as it is ready)
  std::optional<std::int32_t> min_ready_seconds;
  /// Indicates that the deployment is paused.
  std::optional<bool> paused;
  /// The maximum time in seconds for a deployment to make progress before it is considered to be
  /// failed. The deployment controller will continue to process failed deployments and a condition
  /// with a ProgressDeadlineExceeded reason will be surfaced in the deployment status. Note that
  /// progress will not be estimated during the time a deployment is paused. Defaults to 600s.
  std::optional<std::int32_t> progress_deadline_seconds;
  /// Number of desired pods. This is a pointer to distinguish between explicit zero and not
  /// specified. Defaults to 1.
  std::optional<std::int32_t> replicas;
  /// The number of old ReplicaSets to retain to allow rollback. This is a pointer to distinguish
  /// between explicit zero and not specified. Defaults to 10.
  std::optional<std::int32_t> revision_history_limit;
  /// Label selector for pods. Existing ReplicaSets whose pods are selected by this will be the ones
  /// affected by this deployment. It must match the pod template's labels.
  meta::v1::LabelSelector selector;
  /// The deployment strategy to use to replace existing pods with new ones.
  DeploymentStrategy strategy;
  /// Template describes the pods that will be created. The only allowed template.spec.restartPolicy
  /// value is "Always".
  core::v1::PodTemplateSpec template_;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DeploymentSpec&) const = default;
};

/// DeploymentCondition describes the state of a deployment at a certain point.
struct DeploymentCondition {
  /// Last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// The last time this condition was updated.
  std::optional<stowage::Time> last_update_time;
  /// A human readable message indicating details about the transition.
  std::optional<std::string> message;
  /// The reason for the condition's last transition.
  std::optional<std::string> reason;
  /// Status of the condition, one of True, False, Unknown.
  std::string status;
  /// Type of deployment condition.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DeploymentCondition&) const = default;
};

/// DeploymentStatus is the most recently observed status of the Deployment.
struct DeploymentStatus {
  /// Total number of available non-terminating pods (ready for at least minReadySeconds) targeted
  /// by this deployment.
  std::optional<std::int32_t> available_replicas;
  /// Count of hash collisions for the Deployment. The Deployment controller uses this field as a
  /// collision avoidance mechanism when it needs to create the name for the newest ReplicaSet.
  std::optional<std::int32_t> collision_count;
  /// Represents the latest available observations of a deployment's current state.
  std::vector<DeploymentCondition> conditions;
  /// The generation observed by the deployment controller.
  std::optional<std::int64_t> observed_generation;
  /// Total number of non-terminating pods targeted by this Deployment with a Ready Condition.
  std::optional<std::int32_t> ready_replicas;
  /// Total number of non-terminating pods targeted by this deployment (their labels match the
  /// selector).
  std::optional<std::int32_t> replicas;
  /// Total number of terminating pods targeted by this deployment. Terminating pods have a non-null
  /// .metadata.deletionTimestamp and have not yet reached the Failed or Succeeded .status.phase.
  ///
  /// This is an alpha field. Enable DeploymentReplicaSetTerminatingReplicas to be able to use this
  /// field.
  std::optional<std::int32_t> terminating_replicas;
  /// Total number of unavailable pods targeted by this deployment. This is the total number of pods
  /// that are still required for the deployment to have 100% available capacity. They may either be
  /// pods that are running but not yet available or pods that still have not been created.
  std::optional<std::int32_t> unavailable_replicas;
  /// Total number of non-terminating pods targeted by this deployment that have the desired
  /// template spec.
  std::optional<std::int32_t> updated_replicas;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const DeploymentStatus&) const = default;
};

/// Deployment enables declarative updates for Pods and ReplicaSets.
struct Deployment {
  stowage::ObjectMeta metadata;
  /// Specification of the desired behavior of the Deployment.
  DeploymentSpec spec;
  /// Most recently observed status of the Deployment.
  DeploymentStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const Deployment&) const = default;
};

/// ReplicaSetSpec is the specification of a ReplicaSet.
struct ReplicaSetSpec {
  /// Minimum number of seconds for which a newly created pod should be ready without any of its
  /// container crashing, for it to be considered available. Defaults to 0 (pod will be considered
  /// available as soon as it is ready)
  std::optional<std::int32_t> min_ready_seconds;
  /// Replicas is the number of desired pods. This is a pointer to distinguish between explicit zero
  /// and unspecified. Defaults to 1. More info:
  /// https://kubernetes.io/docs/concepts/workloads/controllers/replicaset
  std::optional<std::int32_t> replicas;
  /// Selector is a label query over pods that should match the replica count. Label keys and values
  /// that must match in order to be controlled by this replica set. It must match the pod
  /// template's labels. More info:
  /// https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors
  meta::v1::LabelSelector selector;
  /// Template is the object that describes the pod that will be created if insufficient replicas
  /// are detected. More info:
  /// https://kubernetes.io/docs/concepts/workloads/controllers/replicaset/#pod-template
  core::v1::PodTemplateSpec template_;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ReplicaSetSpec&) const = default;
};

/// ReplicaSetCondition describes the state of a replica set at a certain point.
struct ReplicaSetCondition {
  /// The last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// A human readable message indicating details about the transition.
  std::optional<std::string> message;
  /// The reason for the condition's last transition.
  std::optional<std::string> reason;
  /// Status of the condition, one of True, False, Unknown.
  std::string status;
  /// Type of replica set condition.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ReplicaSetCondition&) const = default;
};

/// ReplicaSetStatus represents the current status of a ReplicaSet.
struct ReplicaSetStatus {
  /// The number of available non-terminating pods (ready for at least minReadySeconds) for this
  /// replica set.
  std::optional<std::int32_t> available_replicas;
  /// Represents the latest available observations of a replica set's current state.
  std::vector<ReplicaSetCondition> conditions;
  /// The number of non-terminating pods that have labels matching the labels of the pod template of
  /// the replicaset.
  std::optional<std::int32_t> fully_labeled_replicas;
  /// ObservedGeneration reflects the generation of the most recently observed ReplicaSet.
  std::optional<std::int64_t> observed_generation;
  /// The number of non-terminating pods targeted by this ReplicaSet with a Ready Condition.
  std::optional<std::int32_t> ready_replicas;
  /// Replicas is the most recently observed number of non-terminating pods. More info:
  /// https://kubernetes.io/docs/concepts/workloads/controllers/replicaset
  std::int32_t replicas = 0;
  /// The number of terminating pods for this replica set. Terminating pods have a non-null
  /// .metadata.deletionTimestamp and have not yet reached the Failed or Succeeded .status.phase.
  ///
  /// This is an alpha field. Enable DeploymentReplicaSetTerminatingReplicas to be able to use this
  /// field.
  std::optional<std::int32_t> terminating_replicas;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ReplicaSetStatus&) const = default;
};

/// ReplicaSet ensures that a specified number of pod replicas are running at any given time.
struct ReplicaSet {
  stowage::ObjectMeta metadata;
  /// Spec defines the specification of the desired behavior of the ReplicaSet. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  ReplicaSetSpec spec;
  /// Status is the most recently observed status of the ReplicaSet. This data may be out of date by
  /// some window of time. Populated by the system. Read-only. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  ReplicaSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const ReplicaSet&) const = default;
};

/// StatefulSetOrdinals describes the policy used for replica ordinal assignment in this
/// StatefulSet.
struct StatefulSetOrdinals {
  /// start is the number representing the first replica's index. It may be used to number replicas
  /// from an alternate index (eg: 1-indexed) over the default 0-indexed names, or to orchestrate
  /// progressive movement of replicas from one StatefulSet to another. If set, replica indices will
  /// be in the range:
  /// [.spec.ordinals.start, .spec.ordinals.start + .spec.replicas).
  /// If unset, defaults to 0. Replica indices will be in the range:
  /// [0, .spec.replicas).
  std::optional<std::int32_t> start;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetOrdinals&) const = default;
};

/// StatefulSetPersistentVolumeClaimRetentionPolicy describes the policy used for PVCs created from
/// the StatefulSet VolumeClaimTemplates.
struct StatefulSetPersistentVolumeClaimRetentionPolicy {
  /// WhenDeleted specifies what happens to PVCs created from StatefulSet VolumeClaimTemplates when
  /// the StatefulSet is deleted. The default policy of `Retain` causes PVCs to not be affected by
  /// StatefulSet deletion. The `Delete` policy causes those PVCs to be deleted.
  std::optional<std::string> when_deleted;
  /// WhenScaled specifies what happens to PVCs created from StatefulSet VolumeClaimTemplates when
  /// the StatefulSet is scaled down. The default policy of `Retain` causes PVCs to not be affected
  /// by a scaledown. The `Delete` policy causes the associated PVCs for any excess pods above the
  /// replica count to be deleted.
  std::optional<std::string> when_scaled;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetPersistentVolumeClaimRetentionPolicy&) const = default;
};

/// RollingUpdateStatefulSetStrategy is used to communicate parameter for
/// RollingUpdateStatefulSetStrategyType.
struct RollingUpdateStatefulSetStrategy {
  /// The maximum number of pods that can be unavailable during the update. Value can be an absolute
  /// number (ex: 5) or a percentage of desired pods (ex: 10%). Absolute number is calculated from
  /// percentage by rounding up. This can not be 0. Defaults to 1. This field is alpha-level and is
  /// only honored by servers that enable the MaxUnavailableStatefulSet feature. The field applies
  /// to all pods in the range 0 to Replicas-1. That means if there is any unavailable pod in the
  /// range 0 to Replicas-1, it will be counted towards MaxUnavailable.
  std::optional<stowage::IntOrString> max_unavailable;
  /// Partition indicates the ordinal at which the StatefulSet should be partitioned for updates.
  /// During a rolling update, all pods from ordinal Replicas-1 to Partition are updated. All pods
  /// from ordinal Partition-1 to 0 remain untouched. This is helpful in being able to do a canary
  /// based deployment. The default value is 0.
  std::optional<std::int32_t> partition;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const RollingUpdateStatefulSetStrategy&) const = default;
};

/// StatefulSetUpdateStrategy indicates the strategy that the StatefulSet controller will use to
/// perform updates. It includes any additional parameters necessary to perform the update for the
/// indicated strategy.
struct StatefulSetUpdateStrategy {
  /// RollingUpdate is used to communicate parameters when Type is
  /// RollingUpdateStatefulSetStrategyType.
  stowage::Boxed<RollingUpdateStatefulSetStrategy> rolling_update;
  /// Type indicates the type of the StatefulSetUpdateStrategy. Default is RollingUpdate.
  ///
  /// Possible enum values:
  /// - `"OnDelete"` triggers the legacy behavior. Version tracking and ordered rolling restarts are
  /// disabled. Pods are recreated from the StatefulSetSpec when they are manually deleted. When a
  /// scale operation is performed with this strategy,specification version indicated by the
  /// StatefulSet's currentRevision.
  /// - `"RollingUpdate"` indicates that update will be applied to all Pods in the StatefulSet with
  /// respect to the StatefulSet ordering constraints. When a scale operation is performed with this
  /// strategy, new Pods will be created from the specification version indicated by the
  /// StatefulSet's updateRevision.
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetUpdateStrategy&) const = default;
};

/// A StatefulSetSpec is the specification of a StatefulSet.
struct StatefulSetSpec {
  /// Minimum number of seconds for which a newly created pod should be ready without any of its
  /// container crashing for it to be considered available. Defaults to 0 (pod will be considered
  /// available as soon as it is ready)
  std::optional<std::int32_t> min_ready_seconds;
  /// ordinals controls the numbering of replica indices in a StatefulSet. The default ordinals
  /// behavior assigns a "0" index to the first replica and increments the index by one for each
  /// additional replica requested.
  stowage::Boxed<StatefulSetOrdinals> ordinals;
  /// persistentVolumeClaimRetentionPolicy describes the lifecycle of persistent volume claims
  /// created from volumeClaimTemplates. By default, all persistent volume claims are created as
  /// needed and retained until manually deleted. This policy allows the lifecycle to be altered,
  /// for example by deleting persistent volume claims when their stateful set is deleted, or when
  /// their pod is scaled down.
  stowage::Boxed<StatefulSetPersistentVolumeClaimRetentionPolicy> persistent_volume_claim_retention_policy;
  /// podManagementPolicy controls how pods are created during initial scale up, when replacing pods
  /// on nodes, or when scaling down. The default policy is `OrderedReady`, where pods are created
  /// in increasing order (pod-0, then pod-1, etc) and the controller will wait until each pod is
  /// ready before continuing. When scaling down, the pods are removed in the opposite order. The
  /// alternative policy is `Parallel` which will create pods in parallel to match the desired scale
  /// without waiting, and on scale down will delete all pods at once.
  ///
  /// Possible enum values:
  /// - `"OrderedReady"` will create pods in strictly increasing order on scale up and strictly
  /// decreasing order on scale down, progressing only when the previous pod is ready or terminated.
  /// At most one pod will be changed at any time.
  /// - `"Parallel"` will create and delete pods as soon as the stateful set replica count is
  /// changed, and will not wait for pods to be ready or complete termination.
  std::optional<std::string> pod_management_policy;
  /// replicas is the desired number of replicas of the given Template. These are replicas in the
  /// sense that they are instantiations of the same Template, but individual replicas also have a
  /// consistent identity. If unspecified, defaults to 1.
  std::optional<std::int32_t> replicas;
  /// revisionHistoryLimit is the maximum number of revisions that will be maintained in the
  /// StatefulSet's revision history. The revision history consists of all revisions not represented
  /// by a currently applied StatefulSetSpec version. The default value is 10.
  std::optional<std::int32_t> revision_history_limit;
  /// selector is a label query over pods that should match the replica count. It must match the pod
  /// template's labels. More info:
  /// https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors
  meta::v1::LabelSelector selector;
  /// serviceName is the name of the service that governs this StatefulSet. This service must exist
  /// before the StatefulSet, and is responsible for the network identity of the set. Pods get
  /// DNS/hostnames that follow the pattern:
  /// pod-specific-string.serviceName.default.svc.cluster.local where "pod-specific-string" is
  /// managed by the StatefulSet controller.
  std::optional<std::string> service_name;
  /// template is the object that describes the pod that will be created if insufficient replicas
  /// are detected. Each pod stamped out by the StatefulSet will fulfill this Template, but have a
  /// unique identity from the rest of the StatefulSet. Each pod will be named with the format
  /// <statefulsetname>-<podindex>. For example, a pod in a StatefulSet named "web" with index
  /// number "3" would be named "web-3". The only allowed template.spec.restartPolicy value is
  /// "Always".
  core::v1::PodTemplateSpec template_;
  /// updateStrategy indicates the StatefulSetUpdateStrategy that will be employed to update Pods in
  /// the StatefulSet when a revision is made to Template.
  StatefulSetUpdateStrategy update_strategy;
  /// volumeClaimTemplates is a list of claims that pods are allowed to reference. The StatefulSet
  /// controller is responsible for mapping network identities to claims in a way that maintains the
  /// identity of a pod. Every claim in this list must have at least one matching (by name)
  /// volumeMount in one container in the template. A claim in this list takes precedence over any
  /// volumes in the template, with the same name.
  std::vector<core::v1::PersistentVolumeClaim> volume_claim_templates;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetSpec&) const = default;
};

/// StatefulSetCondition describes the state of a statefulset at a certain point.
struct StatefulSetCondition {
  /// Last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// A human readable message indicating details about the transition.
  std::optional<std::string> message;
  /// The reason for the condition's last transition.
  std::optional<std::string> reason;
  /// Status of the condition, one of True, False, Unknown.
  std::string status;
  /// Type of statefulset condition.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetCondition&) const = default;
};

/// StatefulSetStatus represents the current state of a StatefulSet.
struct StatefulSetStatus {
  /// Total number of available pods (ready for at least minReadySeconds) targeted by this
  /// statefulset.
  std::optional<std::int32_t> available_replicas;
  /// collisionCount is the count of hash collisions for the StatefulSet. The StatefulSet controller
  /// uses this field as a collision avoidance mechanism when it needs to create the name for the
  /// newest ControllerRevision.
  std::optional<std::int32_t> collision_count;
  /// Represents the latest available observations of a statefulset's current state.
  std::vector<StatefulSetCondition> conditions;
  /// currentReplicas is the number of Pods created by the StatefulSet controller from the
  /// StatefulSet version indicated by currentRevision.
  std::optional<std::int32_t> current_replicas;
  /// currentRevision, if not empty, indicates the version of the StatefulSet used to generate Pods
  /// in the sequence [0,currentReplicas).
  std::optional<std::string> current_revision;
  /// observedGeneration is the most recent generation observed for this StatefulSet. It corresponds
  /// to the StatefulSet's generation, which is updated on mutation by the API Server.
  std::optional<std::int64_t> observed_generation;
  /// readyReplicas is the number of pods created for this StatefulSet with a Ready Condition.
  std::optional<std::int32_t> ready_replicas;
  /// replicas is the number of Pods created by the StatefulSet controller.
  std::int32_t replicas = 0;
  /// updateRevision, if not empty, indicates the version of the StatefulSet used to generate Pods
  /// in the sequence [replicas-updatedReplicas,replicas)
  std::optional<std::string> update_revision;
  /// updatedReplicas is the number of Pods created by the StatefulSet controller from the
  /// StatefulSet version indicated by updateRevision.
  std::optional<std::int32_t> updated_replicas;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSetStatus&) const = default;
};

/// StatefulSet represents a set of pods with consistent identities. Identities are defined as:
/// - Network: A single stable DNS and hostname.
/// - Storage: As many VolumeClaims as requested.
///
/// The StatefulSet guarantees that a given network identity will always map to the same storage
/// identity.
struct StatefulSet {
  stowage::ObjectMeta metadata;
  /// Spec defines the desired identities of pods in this set.
  StatefulSetSpec spec;
  /// Status is the current status of Pods in this StatefulSet. This data may be out of date by some
  /// window of time.
  StatefulSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const StatefulSet&) const = default;
};

}  // namespace stowage::k8s::apps::v1
