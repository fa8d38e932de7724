// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/networking_v1.h>

namespace stowage::k8s::networking::v1 {

void ParentReference::Describe(stowage::Schema& schema) const {
  schema.Field("group", group);
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_);
  schema.Field("resource", resource).Required();
}

void IPAddressSpec::Describe(stowage::Schema& schema) const {
  schema.Field("parentRef", parent_ref).Required();
}

stowage::Resource IPAddress::Kind() {
  return {"networking.k8s.io/v1", "IPAddress", "ipaddresses", stowage::Scope::kCluster, {}};
}

void IPAddress::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void ServiceBackendPort::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("number", number);
}

void IngressServiceBackend::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("port", port);
}

void IngressBackend::Describe(stowage::Schema& schema) const {
  schema.Field("resource", resource);
  schema.Field("service", service);
}

void HTTPIngressPath::Describe(stowage::Schema& schema) const {
  schema.Field("backend", backend).Required();
  schema.Field("path", path);
  schema.Field("pathType", path_type).Required();
}

void HTTPIngressRuleValue::Describe(stowage::Schema& schema) const {
  schema.Field("paths", paths).Required();
}

void IngressRule::Describe(stowage::Schema& schema) const {
  schema.Field("host", host);
  schema.Field("http", http);
}

void IngressTLS::Describe(stowage::Schema& schema) const {
  schema.Field("hosts", hosts);
  schema.Field("secretName", secret_name);
}

void IngressSpec::Describe(stowage::Schema& schema) const {
  schema.Field("defaultBackend", default_backend);
  schema.Field("ingressClassName", ingress_class_name);
  schema.Field("rules", rules);
  schema.Field("tls", tls);
}

void IngressPortStatus::Describe(stowage::Schema& schema) const {
  schema.Field("error", error);
  schema.Field("port", port).Required();
  schema.Field("protocol", protocol).Required();
}

void IngressLoadBalancerIngress::Describe(stowage::Schema& schema) const {
  schema.Field("hostname", hostname);
  schema.Field("ip", ip);
  schema.Field("ports", ports);
}

void IngressLoadBalancerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("ingress", ingress);
}

void IngressStatus::Describe(stowage::Schema& schema) const {
  schema.Field("loadBalancer", load_balancer);
}

stowage::Resource Ingress::Kind() {
  return {"networking.k8s.io/v1", "Ingress", "ingresses", stowage::Scope::kNamespaced, {}};
}

void Ingress::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void IngressClassParametersReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_);
  schema.Field("scope", scope);
}

void IngressClassSpec::Describe(stowage::Schema& schema) const {
  schema.Field("controller", controller);
  schema.Field("parameters", parameters);
}

stowage::Resource IngressClass::Kind() {
  return {"networking.k8s.io/v1", "IngressClass", "ingressclasses", stowage::Scope::kCluster, {}};
}

void IngressClass::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void NetworkPolicyPort::Describe(stowage::Schema& schema) const {
  schema.Field("endPort", end_port);
  schema.Field("port", port);
  schema.Field("protocol", protocol);
}

void IPBlock::Describe(stowage::Schema& schema) const {
  schema.Field("cidr", cidr).Required();
  schema.Field("except", except);
}

void NetworkPolicyPeer::Describe(stowage::Schema& schema) const {
  schema.Field("ipBlock", ip_block);
  schema.Field("namespaceSelector", namespace_selector);
  schema.Field("podSelector", pod_selector);
}

void NetworkPolicyEgressRule::Describe(stowage::Schema& schema) const {
  schema.Field("ports", ports);
  schema.Field("to", to);
}

void NetworkPolicyIngressRule::Describe(stowage::Schema& schema) const {
  schema.Field("from", from);
  schema.Field("ports", ports);
}

void NetworkPolicySpec::Describe(stowage::Schema& schema) const {
  schema.Field("egress", egress);
  schema.Field("ingress", ingress);
  schema.Field("podSelector", pod_selector);
  schema.Field("policyTypes", policy_types);
}

stowage::Resource NetworkPolicy::Kind() {
  return {"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", stowage::Scope::kNamespaced, {}};
}

void NetworkPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void ServiceCIDRSpec::Describe(stowage::Schema& schema) const {
  schema.Field("cidrs", cidrs);
}

void ServiceCIDRStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
}

stowage::Resource ServiceCIDR::Kind() {
  return {"networking.k8s.io/v1", "ServiceCIDR", "servicecidrs", stowage::Scope::kCluster, {}};
}

void ServiceCIDR::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::networking::v1
