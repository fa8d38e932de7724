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

namespace stowage::k8s::networking::v1 {

struct ParentReference {
  std::optional<std::string> group;
  std::string name;
  std::optional<std::string> namespace_;
  std::string resource;

  void Describe(stowage::Schema& schema) const;
};

struct IPAddressSpec {
  ParentReference parent_ref;

  void Describe(stowage::Schema& schema) const;
};

struct IPAddress {
  stowage::ObjectMeta metadata;
  IPAddressSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ServiceBackendPort {
  std::optional<std::string> name;
  std::optional<std::int32_t> number;

  void Describe(stowage::Schema& schema) const;
};

struct IngressServiceBackend {
  std::string name;
  ServiceBackendPort port;

  void Describe(stowage::Schema& schema) const;
};

struct IngressBackend {
  stowage::Boxed<core::v1::TypedLocalObjectReference> resource;
  stowage::Boxed<IngressServiceBackend> service;

  void Describe(stowage::Schema& schema) const;
};

struct HTTPIngressPath {
  IngressBackend backend;
  std::optional<std::string> path;
  std::string path_type;

  void Describe(stowage::Schema& schema) const;
};

struct HTTPIngressRuleValue {
  std::vector<HTTPIngressPath> paths;

  void Describe(stowage::Schema& schema) const;
};

struct IngressRule {
  std::optional<std::string> host;
  stowage::Boxed<HTTPIngressRuleValue> http;

  void Describe(stowage::Schema& schema) const;
};

struct IngressTLS {
  std::vector<std::string> hosts;
  std::optional<std::string> secret_name;

  void Describe(stowage::Schema& schema) const;
};

struct IngressSpec {
  stowage::Boxed<IngressBackend> default_backend;
  std::optional<std::string> ingress_class_name;
  std::vector<IngressRule> rules;
  std::vector<IngressTLS> tls;

  void Describe(stowage::Schema& schema) const;
};

struct IngressPortStatus {
  std::optional<std::string> error;
  std::int32_t port = 0;
  std::string protocol;

  void Describe(stowage::Schema& schema) const;
};

struct IngressLoadBalancerIngress {
  std::optional<std::string> hostname;
  std::optional<std::string> ip;
  std::vector<IngressPortStatus> ports;

  void Describe(stowage::Schema& schema) const;
};

struct IngressLoadBalancerStatus {
  std::vector<IngressLoadBalancerIngress> ingress;

  void Describe(stowage::Schema& schema) const;
};

struct IngressStatus {
  IngressLoadBalancerStatus load_balancer;

  void Describe(stowage::Schema& schema) const;
};

struct Ingress {
  stowage::ObjectMeta metadata;
  IngressSpec spec;
  IngressStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct IngressClassParametersReference {
  std::optional<std::string> api_group;
  std::string kind;
  std::string name;
  std::optional<std::string> namespace_;
  std::optional<std::string> scope;

  void Describe(stowage::Schema& schema) const;
};

struct IngressClassSpec {
  std::optional<std::string> controller;
  stowage::Boxed<IngressClassParametersReference> parameters;

  void Describe(stowage::Schema& schema) const;
};

struct IngressClass {
  stowage::ObjectMeta metadata;
  IngressClassSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicyPort {
  std::optional<std::int32_t> end_port;
  std::optional<stowage::IntOrString> port;
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
};

struct IPBlock {
  std::string cidr;
  std::vector<std::string> except;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicyPeer {
  stowage::Boxed<IPBlock> ip_block;
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  stowage::Boxed<meta::v1::LabelSelector> pod_selector;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicyEgressRule {
  std::vector<NetworkPolicyPort> ports;
  std::vector<NetworkPolicyPeer> to;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicyIngressRule {
  std::vector<NetworkPolicyPeer> from;
  std::vector<NetworkPolicyPort> ports;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicySpec {
  std::vector<NetworkPolicyEgressRule> egress;
  std::vector<NetworkPolicyIngressRule> ingress;
  meta::v1::LabelSelector pod_selector;
  std::vector<std::string> policy_types;

  void Describe(stowage::Schema& schema) const;
};

struct NetworkPolicy {
  stowage::ObjectMeta metadata;
  NetworkPolicySpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ServiceCIDRSpec {
  std::vector<std::string> cidrs;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceCIDRStatus {
  std::vector<stowage::Condition> conditions;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceCIDR {
  stowage::ObjectMeta metadata;
  ServiceCIDRSpec spec;
  ServiceCIDRStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::networking::v1
