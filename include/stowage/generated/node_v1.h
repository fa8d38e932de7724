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

namespace stowage::k8s::node::v1 {

/// Overhead structure represents the resource overhead associated with running a pod.
struct Overhead {
  /// podFixed represents the fixed resource overhead associated with running a pod.
  std::map<std::string, stowage::Quantity> pod_fixed;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const Overhead&) const = default;
};

/// Scheduling specifies the scheduling constraints for nodes supporting a RuntimeClass.
struct Scheduling {
  /// nodeSelector lists labels that must be present on nodes that support this RuntimeClass. Pods
  /// using this RuntimeClass can only be scheduled to a node matched by this selector. The
  /// RuntimeClass nodeSelector is merged with a pod's existing nodeSelector. Any conflicts will
  /// cause the pod to be rejected in admission.
  std::map<std::string, std::string> node_selector;
  /// tolerations are appended (excluding duplicates) to pods running with this RuntimeClass during
  /// admission, effectively unioning the set of nodes tolerated by the pod and the RuntimeClass.
  std::vector<core::v1::Toleration> tolerations;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const Scheduling&) const = default;
};

/// RuntimeClass defines a class of container runtime supported in the cluster. The RuntimeClass is
/// used to determine which container runtime is used to run all containers in a pod. RuntimeClasses
/// are manually defined by a user or cluster provisioner, and referenced in the PodSpec. The
/// Kubelet is responsible for resolving the RuntimeClassName reference before running the pod. For
/// more details, see https://kubernetes.io/docs/concepts/containers/runtime-class/
struct RuntimeClass {
  stowage::ObjectMeta metadata;
  /// handler specifies the underlying runtime and configuration that the CRI implementation will
  /// use to handle pods of this class. The possible values are specific to the node & CRI
  /// configuration. It is assumed that all handlers are available on every node, and handlers of
  /// the same name are equivalent on every node. For example, a handler called "runc" might specify
  /// that the runc OCI runtime (using native Linux containers) will be used to run the containers
  /// in a pod. The Handler must be lowercase, conform to the DNS Label (RFC 1123) requirements, and
  /// is immutable.
  std::string handler;
  /// overhead represents the resource overhead associated with running a pod for a given
  /// RuntimeClass. For more details, see
  /// https://kubernetes.io/docs/concepts/scheduling-eviction/pod-overhead/
  stowage::Boxed<Overhead> overhead;
  /// scheduling holds the scheduling constraints to ensure that pods running with this RuntimeClass
  /// are scheduled to nodes that support it. If scheduling is nil, this RuntimeClass is assumed to
  /// be supported by all nodes.
  stowage::Boxed<Scheduling> scheduling;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const RuntimeClass&) const = default;
};

}  // namespace stowage::k8s::node::v1
