// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>

namespace stowage::k8s::apiregistration::v1 {

/// ServiceReference holds a reference to Service.legacy.k8s.io
struct ServiceReference {
  /// Name is the name of the service
  std::optional<std::string> name;
  /// Namespace is the namespace of the service
  std::optional<std::string> namespace_;
  /// If specified, the port on the service that hosting webhook. Default to 443 for backward
  /// compatibility. `port` should be a valid port number (1-65535, inclusive).
  std::optional<std::int32_t> port;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceReference&) const = default;
};

/// APIServiceSpec contains information for locating and communicating with a server. Only https is
/// supported, though you are able to disable certificate verification.
struct APIServiceSpec {
  /// CABundle is a PEM encoded CA bundle which will be used to validate an API server's serving
  /// certificate. If unspecified, system trust roots on the apiserver are used.
  std::optional<stowage::Bytes> ca_bundle;
  /// Group is the API group name this server hosts
  std::optional<std::string> group;
  /// GroupPriorityMinimum is the priority this group should have at least. Higher priority means
  /// that the group is preferred by clients over lower priority ones. Note that other versions of
  /// this group might specify even higher GroupPriorityMinimum values such that the whole group
  /// gets a higher priority. The primary sort is based on GroupPriorityMinimum, ordered highest
  /// number to lowest (20 before 10). The secondary sort is based on the alphabetical comparison of
  /// the name of the object. (v1.bar before v1.foo) We'd recommend something like: *.k8s.io (except
  /// extensions) at 18000 and PaaSes (OpenShift, Deis) are recommended to be in the 2000s
  std::int32_t group_priority_minimum = 0;
  /// InsecureSkipTLSVerify disables TLS certificate verification when communicating with this
  /// server. This is strongly discouraged. You should use the CABundle instead.
  std::optional<bool> insecure_skip_tls_verify;
  /// Service is a reference to the service for this API server. It must communicate on port 443. If
  /// the Service is nil, that means the handling for the API groupversion is handled locally on
  /// this server. The call will simply delegate to the normal handler chain to be fulfilled.
  stowage::Boxed<ServiceReference> service;
  /// Version is the API version this server hosts. For example, "v1"
  std::optional<std::string> version;
  /// VersionPriority controls the ordering of this API version inside of its group. Must be greater
  /// than zero. The primary sort is based on VersionPriority, ordered highest to lowest (20 before
  /// 10). Since it's inside of a group, the number can be small, probably in the 10s. In case of
  /// equal version priorities, the version string will be used to compute the order inside a group.
  /// If the version string is "kube-like", it will sort above non "kube-like" version strings,
  /// which are ordered lexicographically. "Kube-like" versions start with a "v", then are followed
  /// by a number (the major version), then optionally the string "alpha" or "beta" and another
  /// number (the minor version). These are sorted first by GA > beta > alpha (where GA is a version
  /// with no suffix such as beta or alpha), and then by comparing major version, then minor
  /// version. An example sorted list of versions: v10, v2, v1, v11beta2, v10beta3, v3beta1,
  /// v12alpha1, v11alpha2, foo1, foo10.
  std::int32_t version_priority = 0;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const APIServiceSpec&) const = default;
};

/// APIServiceCondition describes the state of an APIService at a particular point
struct APIServiceCondition {
  /// Last time the condition transitioned from one status to another.
  std::optional<stowage::Time> last_transition_time;
  /// Human-readable message indicating details about last transition.
  std::optional<std::string> message;
  /// Unique, one-word, CamelCase reason for the condition's last transition.
  std::optional<std::string> reason;
  /// Status is the status of the condition. Can be True, False, Unknown.
  std::string status;
  /// Type is the type of the condition.
  std::string type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const APIServiceCondition&) const = default;
};

/// APIServiceStatus contains derived information about an API server
struct APIServiceStatus {
  /// Current service state of apiService.
  std::vector<APIServiceCondition> conditions;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const APIServiceStatus&) const = default;
};

/// APIService represents a server for a particular GroupVersion. Name must be "version.group".
struct APIService {
  stowage::ObjectMeta metadata;
  /// Spec contains information for locating and communicating with a server
  APIServiceSpec spec;
  /// Status contains derived information about an API server
  APIServiceStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const APIService&) const = default;
};

}  // namespace stowage::k8s::apiregistration::v1
