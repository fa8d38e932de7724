#pragma once

// What placement reads of the objects other than pods and nodes. All are plain values. An object
// that has no namespace leaves `namespace_name` empty.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <stowage/labels.h>

#include "engine/devices/devices.h"
#include "engine/objects/fleet.h"
#include "engine/objects/node.h"
#include "engine/objects/object_name.h"
#include "engine/objects/pod.h"
#include "engine/objects/usage.h"

namespace stowage::engine {

struct Namespace {
  ObjectName id;
  Labels labels;

  bool operator==(const Namespace&) const = default;
};

struct Service {
  ObjectName id;
  Labels selector;
  bool load_balancer = false;   ///< Its type.
  bool external_local = false;  ///< externalTrafficPolicy: a node serves only from its own pods.
  Selector target_nodes;        ///< Those that its load balancer is told to use.

  bool operator==(const Service&) const = default;
};

struct NetworkPolicy {
  ObjectName id;
  std::vector<PodMatcher> selects;  ///< The pods that it governs, and then its peers.

  bool operator==(const NetworkPolicy&) const = default;
};

struct VerticalPodAutoscaler {
  struct Recommendation {
    std::string container;
    Resources requests;
    bool scales_limits = true;

    bool operator==(const Recommendation&) const = default;
  };

  ObjectName id;
  std::string target;  ///< As a Controller's name.
  /// What admission gives each new pod, within the resource policy. Empty in the mode Off.
  std::vector<Recommendation> applied;
  bool off = false;

  bool operator==(const VerticalPodAutoscaler&) const = default;
};

struct HorizontalPodAutoscaler {
  struct Metric {
    std::string resource;
    std::string container;  ///< Empty for all of the pod's.

    bool operator==(const Metric&) const = default;
  };

  ObjectName id;
  std::string target;           ///< As a Controller's name.
  std::vector<Metric> metrics;  ///< Only those of resources.

  bool operator==(const HorizontalPodAutoscaler&) const = default;
};

/// A Deployment, ReplicaSet, StatefulSet or ReplicationController.
struct Controller {
  ObjectName id;  ///< The name is "<kind>/<name>", since kinds may share names.
  Selector selector;
  std::int32_t replicas = 1;
  std::optional<Owner> controller;  ///< A ReplicaSet's Deployment.
  std::string uid;
  Duration min_ready{};

  /// Its template, before admission. Null if it wants no pods or cannot be read.
  std::shared_ptr<const PodShape> shape;
  /// What pods made from that template have as pod-template-hash or controller-revision-hash.
  std::string revision;

  bool may_surge = false;      ///< A Deployment whose rollouts start a pod before they stop one.
  bool paused = false;         ///< A Deployment whose template is not rolled out.
  bool rolling_out = false;    ///< A StatefulSet that has pods left to update.
  std::int32_t partition = 0;  ///< A StatefulSet's pods below this ordinal keep their revision.

  bool operator==(const Controller&) const = default;
};

/// With the defaults that the API server derives from its bounds.
struct LimitRange {
  struct Bounds {
    Resources min;
    Resources max;
    Resources max_ratio;  ///< Of limit to request, in thousandths.

    bool operator==(const Bounds&) const = default;
  };

  ObjectName id;
  Bounds container;
  Bounds pod;
  Resources default_requests;
  Resources default_limits;

  bool operator==(const LimitRange&) const = default;
};

/// What pods take of a quota. Their number is among the requests, as "pods".
struct QuotaAmounts {
  Resources requests;
  Resources limits;

  bool operator==(const QuotaAmounts&) const = default;
};

struct ResourceQuota {
  ObjectName id;
  QuotaAmounts hard;
  std::optional<QuotaAmounts> used;  ///< Absent in a manifest.
  Selector scopes;                   ///< With the scopes' names as keys.

  bool operator==(const ResourceQuota&) const = default;
};

struct CountOrPercent {
  std::int32_t value = 0;
  bool percent = false;

  /// Rounded up.
  std::int32_t Of(std::int32_t total) const {
    return percent ? static_cast<std::int32_t>((std::int64_t{value} * total + 99) / 100) : value;
  }
  bool operator==(const CountOrPercent&) const = default;
};

struct DisruptionBudget {
  struct Status {
    std::int32_t disruptions_allowed = 0;
    std::int32_t current_healthy = 0;
    std::int32_t desired_healthy = 0;
    std::int32_t expected_pods = 0;
    std::vector<std::string> disrupted_pods;

    bool operator==(const Status&) const = default;
  };

  ObjectName id;
  std::optional<Selector> selector;  ///< Absent matches no pod; empty, the whole namespace.
  std::optional<CountOrPercent> min_available;
  std::optional<CountOrPercent> max_unavailable;
  bool always_allow_unhealthy = false;
  std::optional<Status> status;  ///< Absent until the controller has seen this generation.

  bool operator==(const DisruptionBudget&) const = default;
};

/// A set of access modes.
enum AccessMode : std::uint8_t {
  kReadWriteOnce = 1,
  kReadOnlyMany = 2,
  kReadWriteMany = 4,
  kReadWriteOncePod = 8,
};

/// A PersistentVolumeClaim.
struct Claim {
  ObjectName id;
  std::string uid;
  Labels labels;
  std::string storage_class;  ///< From the beta annotation, else the field.
  std::string attributes_class;
  std::uint8_t access_modes = 0;
  bool block = false;
  std::int64_t bytes = 0;
  std::optional<Selector> selector;
  std::string volume_name;
  bool bind_completed = false;  ///< Has the annotation pv.kubernetes.io/bind-completed.
  std::string selected_node;    ///< The annotation volume.kubernetes.io/selected-node.
  std::string controller_uid;
  bool lost = false;
  bool deleting = false;

  bool operator==(const Claim&) const = default;
};

/// A PersistentVolume.
struct Volume {
  ObjectName id;
  Labels labels;
  std::string storage_class;
  std::string attributes_class;
  std::uint8_t access_modes = 0;
  bool block = false;
  std::int64_t bytes = 0;
  std::optional<NodeSelector> node_affinity;
  std::optional<ObjectName> claim;  ///< spec.claimRef.
  std::string claim_uid;
  /// For an in-tree disk, the driver it migrated to and the disk's ID.
  std::string csi_driver;
  std::string csi_handle;
  /// For such a disk: its in-tree plugin, and its affinity on a node where that has migrated.
  std::string in_tree_plugin;
  std::optional<NodeSelector> migrated_affinity;
  bool host_path = false;
  bool available = true;  ///< Its phase is Available.
  bool bound = false;
  bool deleting = false;

  bool operator==(const Volume&) const = default;
};

struct StorageClass {
  ObjectName id;
  std::string provisioner;
  bool wait_for_consumer = false;
  std::optional<NodeSelector> allowed_topologies;

  bool operator==(const StorageClass&) const = default;
};

struct CsiNode {
  ObjectName id;
  std::map<std::string, std::int32_t> volume_limits;  ///< By driver, for those that state one.
  std::vector<std::string> drivers;
  std::vector<std::string> migrated_plugins;

  bool operator==(const CsiNode&) const = default;
};

struct CsiDriver {
  ObjectName id;
  bool reports_capacity = false;
  bool must_be_on_node = false;  ///< preventPodSchedulingIfMissing.

  bool operator==(const CsiDriver&) const = default;
};

/// A CSIStorageCapacity.
struct StorageCapacity {
  ObjectName id;
  std::string storage_class;
  std::optional<Selector> nodes;    ///< Absent matches no node.
  std::int64_t largest_volume = 0;  ///< maximumVolumeSize, else capacity.

  bool operator==(const StorageCapacity&) const = default;
};

struct VolumeAttachment {
  ObjectName id;
  std::string node_name;
  std::string attacher;
  std::string volume_name;

  bool operator==(const VolumeAttachment&) const = default;
};

struct DaemonSet {
  ObjectName id;
  std::shared_ptr<const PodShape> shape;  ///< Its template. Null if that cannot be read.

  bool operator==(const DaemonSet&) const = default;
};

struct PodTemplate {
  ObjectName id;
  Labels labels;
  std::shared_ptr<const PodShape> shape;  ///< Null if it cannot be read.

  bool operator==(const PodTemplate&) const = default;
};

/// Room that an autoscaler keeps for pods that do not exist.
struct CapacityBuffer {
  ObjectName id;
  std::string pod_template;  ///< What those are like. If it is empty, they are like the workload's.
  std::string workload;      ///< As a Controller's name.
  /// How many: the larger of these two, within the limits.
  std::optional<std::int32_t> replicas;
  std::optional<std::int32_t> percentage;  ///< Of the workload's replicas.
  Resources limits;

  bool operator==(const CapacityBuffer&) const = default;
};

/// Karpenter's, with what its template gives each node.
struct NodePool {
  ObjectName id;
  std::string uid;
  Selector requirements;
  /// By label: among how many values a launch must leave the cloud to choose.
  std::map<std::string, std::int32_t> min_values;
  Labels labels;
  std::vector<Taint> taints;
  std::string node_class;  ///< As a NodeClass's name.
  Resources limits;        ///< On the sum of its nodes' capacity, and on "nodes".
  std::int32_t weight = 0;
  std::optional<std::int32_t> replicas;  ///< Set if it is static: it then keeps that many nodes.
  bool ready = true;                     ///< False if it says that it is not, or is being deleted.

  bool TakesNodes() const { return ready && !replicas; }
  bool operator==(const NodePool&) const = default;
};

/// Karpenter's.
struct NodeClaim {
  ObjectName id;
  std::string uid;
  Labels labels;
  Labels annotations;  ///< As a Node's.
  Resources capacity;
  std::string node_name;
  Time created;
  bool launched = false;
  bool initialized = false;
  bool deleting = false;
  bool drifted = false;
  std::optional<Time> expires;
  bool disrupted = false;  ///< Karpenter has chosen to remove it, for consolidation or drift.

  bool operator==(const NodeClaim&) const = default;
};

/// scheduler-plugins', Volcano's or Kubernetes' own.
struct PodGroup {
  ObjectName id;  ///< The name is "<API group>/<name>", since the APIs may share names.
  std::int32_t min_members = 0;
  std::map<std::string, std::int32_t> min_by_task;
  Resources min_resources;
  std::optional<Duration> timeout;  ///< How long it waits before room is reserved for it.
  std::string topology_key;         ///< A node label of which all members need the same value.
  bool disrupted_whole = false;     ///< Even members beyond the minimum are not preempted alone.
  std::string unsupported;          ///< What it asks that Stowage lacks: "a subGroupPolicy".

  static std::string_view ApiOf(std::string_view name) { return name.substr(0, name.find('/')); }
  static std::string_view NameOf(std::string_view name) { return name.substr(name.find('/') + 1); }
  bool operator==(const PodGroup&) const = default;
};

using Object =
    std::variant<Namespace, Service, Controller, DisruptionBudget, Claim, Volume, StorageClass,
                 CsiNode, CsiDriver, StorageCapacity, VolumeAttachment, LimitRange, ResourceQuota,
                 DaemonSet, NodePool, NodeClaim, ResourceSlice, DeviceClass, DeviceTaintRule,
                 ResourceClaim, ResourceClaimTemplate, PodGroup, NetworkPolicy,
                 VerticalPodAutoscaler, HorizontalPodAutoscaler, Load, Resizing, NodeClass,
                 NodeOverlay, AutoscalerStatus, PodTemplate, CapacityBuffer>;

}  // namespace stowage::engine
