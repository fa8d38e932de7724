#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/fwd.hpp>

#include <stowage/labels.h>
#include <stowage/time.h>

#include "engine/objects/node.h"
#include "engine/objects/resources.h"
#include "engine/objects/symptoms.h"

namespace stowage::engine {

inline constexpr std::string_view kTemplateHashLabel = "pod-template-hash";
inline constexpr std::string_view kDefaultScheduler = "default-scheduler";
inline constexpr std::string_view kSafeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict";
inline constexpr std::string_view kDeletionCost = "controller.kubernetes.io/pod-deletion-cost";
inline constexpr std::int32_t kClusterCriticalPriority = 2'000'000'000;

struct Container {
  std::string name;
  Resources requests;
  Resources limits;
  bool runs_to_completion = false;  ///< An init container that is no sidecar.
  std::int64_t heap = 0;            ///< The bytes that a flag such as -Xmx allows its runtime.
  bool sidecar = false;             ///< An init container that keeps running.
  std::vector<std::string> restarts_to_resize;  ///< The resources for which it must.

  /// The most memory that it says it may use, or 0.
  std::int64_t MemoryCeiling() const { return limits.Has(kMemory) ? limits.Get(kMemory) : heap; }
  bool operator==(const Container&) const = default;
};

/// By the containers' names.
using ContainerRequests = std::map<std::string, Resources, std::less<>>;

/// An init container runs beside the sidecars that are declared before it.
Resources SumOfRequests(const std::vector<Container>& containers);

struct HostPort {
  std::string ip = "0.0.0.0";
  std::string protocol = "TCP";
  std::int32_t port = 0;

  bool operator==(const HostPort&) const = default;
};

/// Picks pods: those that `selector` matches, in `namespaces` or in any namespace that
/// `namespace_selector` matches.
struct PodMatcher {
  std::optional<Selector> selector;  ///< Absent matches no pod.
  /// Holds the pod's own namespace when its term gave neither a list nor a selector.
  std::vector<std::string> namespaces;
  std::optional<Selector> namespace_selector;

  bool operator==(const PodMatcher&) const = default;
};

struct AffinityTerm {
  PodMatcher pods;  ///< With matchLabelKeys and mismatchLabelKeys folded in.
  std::string topology_key;
  std::int32_t weight = 0;  ///< 0 for a required term.

  bool operator==(const AffinityTerm&) const = default;
};

struct SpreadConstraint {
  std::string topology_key;
  std::int32_t max_skew = 1;
  bool hard = true;                  ///< DoNotSchedule.
  std::optional<Selector> selector;  ///< With matchLabelKeys folded in. Absent matches no pod.
  std::int32_t min_domains = 1;
  bool honor_node_affinity = true;
  bool honor_taints = false;

  bool operator==(const SpreadConstraint&) const = default;
};

/// What a pod asks of a node. Replicas share one, and the engine caches by its address.
struct PodShape {
  std::string scheduler_name = "default-scheduler";
  std::int32_t priority = 0;
  std::string priority_class;
  bool may_preempt = true;

  /// The pod's total: containers, sidecars, init containers, pod-level requests, a resize under
  /// way, and overhead.
  Resources requests;
  /// The same with 100m and 200Mi for each container that leaves the request out: what a placed
  /// pod adds to its node for scoring.
  std::int64_t scoring_cpu = 0;
  std::int64_t scoring_memory = 0;
  /// Replaces those two while the pod itself is scored. Set for a pod with pod-level requests,
  /// which kube-scheduler 1.34 overlooks at that moment.
  Resources newcomer_scoring;
  std::vector<Container> containers;  ///< Init containers first.
  std::int64_t pod_memory_limit = 0;  ///< spec.resources', or 0.
  std::int64_t pod_cpu_limit = 0;
  Resources overhead;             ///< Its RuntimeClass's, which `requests` includes.
  bool has_deadline = false;      ///< spec.activeDeadlineSeconds.
  bool sees_nodes_gpus = false;   ///< NVIDIA's runtime gives it GPUs, whatever it requests.
  bool names_namespaces = false;  ///< An affinity term does, if only the pod's own.

  std::string pinned_node;  ///< spec.nodeName, for a pod that is placed as if it were pending.
  Labels node_selector;
  std::optional<NodeSelector> required_nodes;
  std::vector<PreferredNodeTerm> preferred_nodes;
  std::vector<Toleration> tolerations;
  std::vector<HostPort> ports;  ///< Of containers and sidecars.
  /// In the order of `containers`, with ":latest" where the tag is left out.
  std::vector<std::string> images;

  std::vector<SpreadConstraint> spread;
  std::vector<AffinityTerm> affinity;  ///< Required and preferred, told apart by weight.
  std::vector<AffinityTerm> anti_affinity;

  std::vector<std::string> gates;
  std::vector<std::string> node_features;  ///< Those that its node must declare.
  /// Fields from a later Kubernetes, by name or by number: "spec.foo", "spec.#44".
  std::vector<std::string> unknown_fields;
  /// What the pod needs that Stowage lacks, such as "a newer feature". Such a pod is
  /// never placed or moved.
  std::string unsupported;

  bool operator==(const PodShape&) const = default;
};

/// The shape once those containers have those requests. All others stay as they are.
PodShape WithRequests(PodShape shape, const ContainerRequests& requests);

struct Owner {
  std::string api_version;
  std::string kind;
  std::string name;
  std::string uid;

  /// "ReplicaSet/web", which is how a Controller is named.
  std::string KindAndName() const { return kind + '/' + name; }
  /// False for a custom resource, even one that shares a built-in kind's name.
  bool IsBuiltIn() const { return api_version.find('.') == std::string::npos; }
  bool operator==(const Owner&) const = default;
};

/// A container's use of a volume, as a folder or as a block device.
struct Mount {
  std::string path;
  bool read_only = false;
  bool at_start = false;  ///< The container is an init container that is no sidecar.

  bool operator==(const Mount&) const = default;
};

/// A volume whose contents do not follow the pod to another node.
struct LocalVolume {
  enum class Kind { kEmptyDir, kMemory, kEphemeral, kHostPath };

  std::string name;
  Kind kind = Kind::kEmptyDir;
  std::string host_path;
  std::int64_t size_limit = 0;  ///< An emptyDir's limit or an ephemeral claim's request; else 0.
  std::vector<Mount> mounts;

  bool operator==(const LocalVolume&) const = default;
};

/// Storage outside the node that the pod names itself, without a claim.
struct RemoteVolume {
  std::string name;
  std::string source;  ///< Its field in the volume, such as "nfs", or else its CSI driver.
  bool read_only = false;

  bool operator==(const RemoteVolume&) const = default;
};

/// Tools that shrink dumps drop mounts, so a volume that shows none is not known to be read-only.
bool AreReadOnly(const std::vector<Mount>& mounts);

/// Who a pod is to others. Replicas share one, and the engine caches by its address.
struct PodTraits {
  std::string namespace_name = "default";
  Labels labels;
  /// Only Stowage's, the autoscalers' and the descheduler's.
  Labels annotations;
  std::optional<Owner> controller;
  std::vector<LocalVolume> local_volumes;
  std::vector<RemoteVolume> remote_volumes;
  std::vector<std::int32_t> container_ports;
  /// The longest that its probes allow from the start of its first container until it is Ready.
  Duration startup_allowance{};
  Duration termination_grace = std::chrono::seconds(30);
  /// A mirror pod, or one that says that it is an agent on its node, as a DaemonSet's pod is.
  bool node_agent = false;
  bool restart_always = true;  ///< Its restartPolicy.
  std::string os;              ///< spec.os.name.
  std::string gang;            ///< The group whose members must run together, if it is in one.
  /// Its PodGroup, as "<API group>/<name>", and its task there.
  std::string pod_group;
  std::string gang_task;

  bool operator==(const PodTraits&) const = default;
};

struct ClaimUse {
  std::string name;        ///< For an ephemeral volume, "<pod>-<volume>".
  bool ephemeral = false;  ///< The claim must be controlled by this pod.
  bool read_only = false;
};

/// An entry of spec.resourceClaims.
struct ResourceClaimUse {
  std::string name;
  std::string claim_name;     ///< Empty until the claim is made from its template.
  std::string template_name;  ///< Empty for a claim that the pod names itself.

  bool operator==(const ResourceClaimUse&) const = default;
};

/// A disk named in the pod itself, which two pods on one node may be unable to share.
struct InlineDisk {
  enum class Kind { kGcePersistentDisk, kAwsElasticBlockStore, kIscsi, kRbd };

  Kind kind = Kind::kGcePersistentDisk;
  std::string id;  ///< The disk's name, volume ID, IQN, or "pool/image".
  bool read_only = false;
  std::vector<std::string> monitors;  ///< Of an RBD disk.
};

/// The PodScheduled condition, where it is False.
struct NotScheduled {
  std::string reason;
  std::string message;
};

enum class PodPhase { kPending, kRunning, kSucceeded, kFailed };

/// What placement and consolidation read of a Pod. Immutable once shared.
struct Pod {
  std::string name;
  std::string uid;
  std::string resource_version;
  std::shared_ptr<const PodTraits> traits;
  std::shared_ptr<const PodShape> shape;
  std::vector<ClaimUse> claims;
  std::vector<InlineDisk> disks;
  std::vector<ResourceClaimUse> resource_claims;

  std::string node_name;
  std::string nominated_node;
  Time created;
  std::optional<Time> started;
  PodPhase phase = PodPhase::kPending;
  bool ready = false;
  Time ready_since;
  std::int32_t restarts = 0;  ///< The sum of its containers' restart counts.
  /// The containers whose present or previous run ended for lack of memory, each as its `BitOf`.
  std::uint32_t oom_killed = 0;
  std::int32_t deletion_cost = 0;  ///< Its ReplicaSet deletes the pods with the lowest first.
  bool resize_pending = false;     ///< Its kubelet has put a resize off, or refused it.
  /// It only stands in for a replacement that is still to come.
  bool placeholder = false;
  bool terminating = false;
  bool preempted = false;  ///< Has the condition DisruptionTarget, reason PreemptionByScheduler.
  bool rejected = false;   ///< Its kubelet refused to start it.
  std::shared_ptr<const NotScheduled> not_scheduled;
  std::string failure_reason;                        ///< status.reason, such as "OutOfcpu".
  std::shared_ptr<const boost::json::object> whole;  ///< Kept only if a plugin or extender asks.
  std::shared_ptr<const Symptoms> symptoms;          ///< Null if it has none.
  /// For each of the usual conditions that is met, since when, in seconds of the epoch, or 1 if it
  /// does not say. 0 for the others.
  std::array<std::uint32_t, kUsualConditions.size()> met_since{};

  const std::string& namespace_name() const { return traits->namespace_name; }
  /// "namespace/name".
  std::string Key() const;
  /// The last bit stands for all further containers.
  std::uint32_t BitOf(std::string_view container) const;
  bool Finished() const { return phase == PodPhase::kSucceeded || phase == PodPhase::kFailed; }
  /// A DaemonSet's pod or a node agent: it comes and goes with its node, and keeps none in use.
  bool BelongsToNode() const;
  /// Whether it belongs to a Job, or like a Job's pod is not restarted.
  bool RunsToCompletion() const;
  /// The annotation by which it opts out of eviction at that time, or nothing.
  std::string_view OptOutAt(Time now) const;
  bool IsSafeToEvict() const { return traits->annotations.Get(kSafeToEvict) == "true"; }
};

using PodPtr = std::shared_ptr<const Pod>;

/// A pending placeholder for the pod's replacement, named after the pod and `tag`. It has the pod's
/// UID, and so may use its ephemeral claims.
PodPtr PlaceholderFor(const Pod& pod, std::shared_ptr<const PodShape> shape, std::string_view tag);

}  // namespace stowage::engine
