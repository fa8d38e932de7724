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

/// ParentReference describes a reference to a parent object.
struct ParentReference {
  /// Group is the group of the object being referenced.
  std::optional<std::string> group;
  /// Name is the name of the object being referenced.
  std::string name;
  /// Namespace is the namespace of the object being referenced.
  std::optional<std::string> namespace_;
  /// Resource is the resource of the object being referenced.
  std::string resource;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ParentReference&) const = default;
};

/// IPAddressSpec describe the attributes in an IP Address.
struct IPAddressSpec {
  /// ParentRef references the resource that an IPAddress is attached to. An IPAddress must
  /// reference a parent object.
  ParentReference parent_ref;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IPAddressSpec&) const = default;
};

/// IPAddress represents a single IP of a single IP Family. The object is designed to be used by
/// APIs that operate on IP addresses. The object is used by the Service core API for allocation of
/// IP addresses. An IP address can be represented in different formats, to guarantee the uniqueness
/// of the IP, the name of the object is the IP address in canonical format, four decimal digits
/// separated by dots suppressing leading zeros for IPv4 and the representation defined by RFC 5952
/// for IPv6. Valid: 192.168.1.5 or 2001:db8::1 or 2001:db8:aaaa:bbbb:cccc:dddd:eeee:1 Invalid:
/// 10.01.2.3 or 2001:db8:0:0:0::1
struct IPAddress {
  stowage::ObjectMeta metadata;
  /// spec is the desired state of the IPAddress. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  IPAddressSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const IPAddress&) const = default;
};

/// ServiceBackendPort is the service port being referenced.
struct ServiceBackendPort {
  /// name is the name of the port on the Service. This is a mutually exclusive setting with
  /// "Number".
  std::optional<std::string> name;
  /// number is the numerical port number (e.g. 80) on the Service. This is a mutually exclusive
  /// setting with "Name".
  std::optional<std::int32_t> number;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceBackendPort&) const = default;
};

/// IngressServiceBackend references a Kubernetes Service as a Backend.
struct IngressServiceBackend {
  /// name is the referenced service. The service must exist in the same namespace as the Ingress
  /// object.
  std::string name;
  /// port of the referenced service. A port name or port number is required for a
  /// IngressServiceBackend.
  ServiceBackendPort port;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressServiceBackend&) const = default;
};

/// IngressBackend describes all endpoints for a given service and port.
struct IngressBackend {
  /// resource is an ObjectRef to another Kubernetes resource in the namespace of the Ingress
  /// object. If resource is specified, a service.Name and service.Port must not be specified. This
  /// is a mutually exclusive setting with "Service".
  stowage::Boxed<core::v1::TypedLocalObjectReference> resource;
  /// service references a service as a backend. This is a mutually exclusive setting with
  /// "Resource".
  stowage::Boxed<IngressServiceBackend> service;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressBackend&) const = default;
};

/// HTTPIngressPath associates a path with a backend. Incoming urls matching the path are forwarded
/// to the backend.
struct HTTPIngressPath {
  /// backend defines the referenced service endpoint to which the traffic will be forwarded to.
  IngressBackend backend;
  /// path is matched against the path of an incoming request. Currently it can contain characters
  /// disallowed from the conventional "path" part of a URL as defined by RFC 3986. Paths must begin
  /// with a '/' and must be present when using PathType with value "Exact" or "Prefix".
  std::optional<std::string> path;
  /// pathType determines the interpretation of the path matching. PathType can be one of the
  /// following values: * Exact: Matches the URL path exactly. * Prefix: Matches based on a URL path
  /// prefix split by '/'. Matching is
  /// done on a path element by element basis. A path element refers is the
  /// list of labels in the path split by the '/' separator. A request is a
  /// match for path p if every p is an element-wise prefix of p of the
  /// request path. Note that if the last element of the path is a substring
  /// of the last element in request path, it is not a match (e.g. /foo/bar
  /// matches /foo/bar/baz, but does not match /foo/barbaz).
  /// * ImplementationSpecific: Interpretation of the Path matching is up to
  /// the IngressClass. Implementations can treat this as a separate PathType
  /// or treat it identically to Prefix or Exact path types.
  /// Implementations are required to support all path types.
  ///
  /// Possible enum values:
  /// - `"Exact"` matches the URL path exactly and with case sensitivity.
  /// - `"ImplementationSpecific"` matching is up to the IngressClass. Implementations can treat
  /// this as a separate PathType or treat it identically to Prefix or Exact path types.
  /// - `"Prefix"` matches based on a URL path prefix split by '/'. Matching is case sensitive and
  /// done on a path element by element basis. A path element refers to the list of labels in the
  /// path split by the '/' separator. A request is a match for path p if every p is an element-wise
  /// prefix of p of the request path. Note that if the last element of the path is a substring of
  /// the last element in request path, it is not a match (e.g. /foo/bar matches /foo/bar/baz, but
  /// does not match /foo/barbaz). If multiple matching paths exist in an Ingress spec, the longest
  /// matching path is given priority. Examples: - /foo/bar does not match requests to /foo/barbaz -
  /// /foo/bar matches request to /foo/bar and /foo/bar/baz - /foo and /foo/ both match requests to
  /// /foo and /foo/. If both paths are present in an Ingress spec, the longest matching path
  /// (/foo/) is given priority.
  std::string path_type;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HTTPIngressPath&) const = default;
};

/// HTTPIngressRuleValue is a list of http selectors pointing to backends. In the example:
/// http://<host>/<path>?<searchpart> -> backend where where parts of the url correspond to RFC
/// 3986, this resource will be used to match against everything after the last '/' and before the
/// first '?' or '#'.
struct HTTPIngressRuleValue {
  /// paths is a collection of paths that map requests to backends.
  std::vector<HTTPIngressPath> paths;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const HTTPIngressRuleValue&) const = default;
};

/// IngressRule represents the rules mapping the paths under a specified host to the related backend
/// services. Incoming requests are first evaluated for a host match, then routed to the backend
/// associated with the matching IngressRuleValue.
struct IngressRule {
  /// host is the fully qualified domain name of a network host, as defined by RFC 3986. Note the
  /// following deviations from the "host" part of the URI as defined in RFC 3986: 1. IPs are not
  /// allowed. Currently an IngressRuleValue can only apply to
  /// the IP in the Spec of the parent Ingress.
  /// 2. The `:` delimiter is not respected because ports are not allowed.
  /// Currently the port of an Ingress is implicitly :80 for http and
  /// :443 for https.
  /// Both these may change in the future. Incoming requests are matched against the host before the
  /// IngressRuleValue. If the host is unspecified, the Ingress routes all traffic based on the
  /// specified IngressRuleValue.
  ///
  /// host can be "precise" which is a domain name without the terminating dot of a network host
  /// (e.g. "foo.bar.com") or "wildcard", which is a domain name prefixed with a single wildcard
  /// label (e.g. "*.foo.com"). The wildcard character '*' must appear by itself as the first DNS
  /// label and matches only a single label. You cannot have a wildcard label by itself (e.g. Host
  /// == "*"). Requests will be matched against the Host field in the following way: 1. If host is
  /// precise, the request matches this rule if the http host header is equal to Host. 2. If host is
  /// a wildcard, then the request matches this rule if the http host header is to equal to the
  /// suffix (removing the first label) of the wildcard rule.
  std::optional<std::string> host;
  stowage::Boxed<HTTPIngressRuleValue> http;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressRule&) const = default;
};

/// IngressTLS describes the transport layer security associated with an ingress.
struct IngressTLS {
  /// hosts is a list of hosts included in the TLS certificate. The values in this list must match
  /// the name/s used in the tlsSecret. Defaults to the wildcard host setting for the loadbalancer
  /// controller fulfilling this Ingress, if left unspecified.
  std::vector<std::string> hosts;
  /// secretName is the name of the secret used to terminate TLS traffic on port 443. Field is left
  /// optional to allow TLS routing based on SNI hostname alone. If the SNI host in a listener
  /// conflicts with the "Host" header field used by an IngressRule, the SNI host is used for
  /// termination and value of the "Host" header is used for routing.
  std::optional<std::string> secret_name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressTLS&) const = default;
};

/// IngressSpec describes the Ingress the user wishes to exist.
struct IngressSpec {
  /// defaultBackend is the backend that should handle requests that don't match any rule. If Rules
  /// are not specified, DefaultBackend must be specified. If DefaultBackend is not set, the
  /// handling of requests that do not match any of the rules will be up to the Ingress controller.
  stowage::Boxed<IngressBackend> default_backend;
  /// ingressClassName is the name of an IngressClass cluster resource. Ingress controller
  /// implementations use this field to know whether they should be serving this Ingress resource,
  /// by a transitive connection (controller -> IngressClass -> Ingress resource). Although the
  /// `kubernetes.io/ingress.class` annotation (simple constant name) was never formally defined, it
  /// was widely supported by Ingress controllers to create a direct binding between Ingress
  /// controller and Ingress resources. Newly created Ingress resources should prefer using the
  /// field. However, even though the annotation is officially deprecated, for backwards
  /// compatibility reasons, ingress controllers should still honor that annotation if present.
  std::optional<std::string> ingress_class_name;
  /// rules is a list of host rules used to configure the Ingress. If unspecified, or no rule
  /// matches, all traffic is sent to the default backend.
  std::vector<IngressRule> rules;
  /// tls represents the TLS configuration. Currently the Ingress only supports a single TLS port,
  /// 443. If multiple members of this list specify different hosts, they will be multiplexed on the
  /// same port according to the hostname specified through the SNI TLS extension, if the ingress
  /// controller fulfilling the ingress supports SNI.
  std::vector<IngressTLS> tls;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressSpec&) const = default;
};

/// IngressPortStatus represents the error condition of a service port
struct IngressPortStatus {
  /// error is to record the problem with the service port The format of the error shall comply with
  /// the following rules: - built-in error values shall be specified in this file and those shall
  /// use
  /// CamelCase names
  /// - cloud provider specific error values must have names that comply with the
  /// format foo.example.com/CamelCase.
  std::optional<std::string> error;
  /// port is the port number of the ingress port.
  std::int32_t port = 0;
  /// protocol is the protocol of the ingress port. The supported values are: "TCP", "UDP", "SCTP"
  ///
  /// Possible enum values:
  /// - `"SCTP"` is the SCTP protocol.
  /// - `"TCP"` is the TCP protocol.
  /// - `"UDP"` is the UDP protocol.
  std::string protocol;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressPortStatus&) const = default;
};

/// IngressLoadBalancerIngress represents the status of a load-balancer ingress point.
struct IngressLoadBalancerIngress {
  /// hostname is set for load-balancer ingress points that are DNS based.
  std::optional<std::string> hostname;
  /// ip is set for load-balancer ingress points that are IP based.
  std::optional<std::string> ip;
  /// ports provides information about the ports exposed by this LoadBalancer.
  std::vector<IngressPortStatus> ports;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressLoadBalancerIngress&) const = default;
};

/// IngressLoadBalancerStatus represents the status of a load-balancer.
struct IngressLoadBalancerStatus {
  /// ingress is a list containing ingress points for the load-balancer.
  std::vector<IngressLoadBalancerIngress> ingress;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressLoadBalancerStatus&) const = default;
};

/// IngressStatus describe the current state of the Ingress.
struct IngressStatus {
  /// loadBalancer contains the current status of the load-balancer.
  IngressLoadBalancerStatus load_balancer;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressStatus&) const = default;
};

/// Ingress is a collection of rules that allow inbound connections to reach the endpoints defined
/// by a backend. An Ingress can be configured to give services externally-reachable urls, load
/// balance traffic, terminate SSL, offer name based virtual hosting etc.
struct Ingress {
  stowage::ObjectMeta metadata;
  /// spec is the desired state of the Ingress. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  IngressSpec spec;
  /// status is the current state of the Ingress. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  IngressStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const Ingress&) const = default;
};

/// IngressClassParametersReference identifies an API object. This can be used to specify a cluster
/// or namespace-scoped resource.
struct IngressClassParametersReference {
  /// apiGroup is the group for the resource being referenced. If APIGroup is not specified, the
  /// specified Kind must be in the core API group. For any other third-party types, APIGroup is
  /// required.
  std::optional<std::string> api_group;
  /// kind is the type of resource being referenced.
  std::string kind;
  /// name is the name of resource being referenced.
  std::string name;
  /// namespace is the namespace of the resource being referenced. This field is required when scope
  /// is set to "Namespace" and must be unset when scope is set to "Cluster".
  std::optional<std::string> namespace_;
  /// scope represents if this refers to a cluster or namespace scoped resource. This may be set to
  /// "Cluster" (default) or "Namespace".
  std::optional<std::string> scope;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressClassParametersReference&) const = default;
};

/// IngressClassSpec provides information about the class of an Ingress.
struct IngressClassSpec {
  /// controller refers to the name of the controller that should handle this class. This allows for
  /// different "flavors" that are controlled by the same controller. For example, you may have
  /// different parameters for the same implementing controller. This should be specified as a
  /// domain-prefixed path no more than 250 characters in length, e.g. "acme.io/ingress-controller".
  /// This field is immutable.
  std::optional<std::string> controller;
  /// parameters is a link to a custom resource containing additional configuration for the
  /// controller. This is optional if the controller does not require extra parameters.
  stowage::Boxed<IngressClassParametersReference> parameters;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressClassSpec&) const = default;
};

/// IngressClass represents the class of the Ingress, referenced by the Ingress Spec. The
/// `ingressclass.kubernetes.io/is-default-class` annotation can be used to indicate that an
/// IngressClass should be considered default. When a single IngressClass resource has this
/// annotation set to true, new Ingress resources without a class specified will be assigned this
/// default class.
struct IngressClass {
  stowage::ObjectMeta metadata;
  /// spec is the desired state of the IngressClass. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  IngressClassSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const IngressClass&) const = default;
};

/// NetworkPolicyPort describes a port to allow traffic on
struct NetworkPolicyPort {
  /// endPort indicates that the range of ports from port to endPort if set, inclusive, should be
  /// allowed by the policy. This field cannot be defined if the port field is not defined or if the
  /// port field is defined as a named (string) port. The endPort must be equal or greater than
  /// port.
  std::optional<std::int32_t> end_port;
  /// port represents the port on the given protocol. This can either be a numerical or named port
  /// on a pod. If this field is not provided, this matches all port names and numbers. If present,
  /// only traffic on the specified protocol AND port will be matched.
  std::optional<stowage::IntOrString> port;
  /// protocol represents the protocol (TCP, UDP, or SCTP) which traffic must match. If not
  /// specified, this field defaults to TCP.
  ///
  /// Possible enum values:
  /// - `"SCTP"` is the SCTP protocol.
  /// - `"TCP"` is the TCP protocol.
  /// - `"UDP"` is the UDP protocol.
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicyPort&) const = default;
};

/// IPBlock describes a particular CIDR (Ex. "192.168.1.0/24","2001:db8::/64") that is allowed to
/// the pods matched by a NetworkPolicySpec's podSelector. The except entry describes CIDRs that
/// should not be included within this rule.
struct IPBlock {
  /// cidr is a string representing the IPBlock Valid examples are "192.168.1.0/24" or
  /// "2001:db8::/64"
  std::string cidr;
  /// except is a slice of CIDRs that should not be included within an IPBlock Valid examples are
  /// "192.168.1.0/24" or "2001:db8::/64" Except values will be rejected if they are outside the
  /// cidr range
  std::vector<std::string> except;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const IPBlock&) const = default;
};

/// NetworkPolicyPeer describes a peer to allow traffic to/from. Only certain combinations of fields
/// are allowed
struct NetworkPolicyPeer {
  /// ipBlock defines policy on a particular IPBlock. If this field is set then neither of the other
  /// fields can be.
  stowage::Boxed<IPBlock> ip_block;
  /// namespaceSelector selects namespaces using cluster-scoped labels. This field follows standard
  /// label selector semantics; if present but empty, it selects all namespaces.
  ///
  /// If podSelector is also set, then the NetworkPolicyPeer as a whole selects the pods matching
  /// podSelector in the namespaces selected by namespaceSelector. Otherwise it selects all pods in
  /// the namespaces selected by namespaceSelector.
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  /// podSelector is a label selector which selects pods. This field follows standard label selector
  /// semantics; if present but empty, it selects all pods.
  ///
  /// If namespaceSelector is also set, then the NetworkPolicyPeer as a whole selects the pods
  /// matching podSelector in the Namespaces selected by NamespaceSelector. Otherwise it selects the
  /// pods matching podSelector in the policy's own namespace.
  stowage::Boxed<meta::v1::LabelSelector> pod_selector;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicyPeer&) const = default;
};

/// NetworkPolicyEgressRule describes a particular set of traffic that is allowed out of pods
/// matched by a NetworkPolicySpec's podSelector. The traffic must match both ports and to. This
/// type is beta-level in 1.8
struct NetworkPolicyEgressRule {
  /// ports is a list of destination ports for outgoing traffic. Each item in this list is combined
  /// using a logical OR. If this field is empty or missing, this rule matches all ports (traffic
  /// not restricted by port). If this field is present and contains at least one item, then this
  /// rule allows traffic only if the traffic matches at least one port in the list.
  std::vector<NetworkPolicyPort> ports;
  /// to is a list of destinations for outgoing traffic of pods selected for this rule. Items in
  /// this list are combined using a logical OR operation. If this field is empty or missing, this
  /// rule matches all destinations (traffic not restricted by destination). If this field is
  /// present and contains at least one item, this rule allows traffic only if the traffic matches
  /// at least one item in the to list.
  std::vector<NetworkPolicyPeer> to;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicyEgressRule&) const = default;
};

/// NetworkPolicyIngressRule describes a particular set of traffic that is allowed to the pods
/// matched by a NetworkPolicySpec's podSelector. The traffic must match both ports and from.
struct NetworkPolicyIngressRule {
  /// from is a list of sources which should be able to access the pods selected for this rule.
  /// Items in this list are combined using a logical OR operation. If this field is empty or
  /// missing, this rule matches all sources (traffic not restricted by source). If this field is
  /// present and contains at least one item, this rule allows traffic only if the traffic matches
  /// at least one item in the from list.
  std::vector<NetworkPolicyPeer> from;
  /// ports is a list of ports which should be made accessible on the pods selected for this rule.
  /// Each item in this list is combined using a logical OR. If this field is empty or missing, this
  /// rule matches all ports (traffic not restricted by port). If this field is present and contains
  /// at least one item, then this rule allows traffic only if the traffic matches at least one port
  /// in the list.
  std::vector<NetworkPolicyPort> ports;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicyIngressRule&) const = default;
};

/// NetworkPolicySpec provides the specification of a NetworkPolicy
struct NetworkPolicySpec {
  /// egress is a list of egress rules to be applied to the selected pods. Outgoing traffic is
  /// allowed if there are no NetworkPolicies selecting the pod (and cluster policy otherwise allows
  /// the traffic), OR if the traffic matches at least one egress rule across all of the
  /// NetworkPolicy objects whose podSelector matches the pod. If this field is empty then this
  /// NetworkPolicy limits all outgoing traffic (and serves solely to ensure that the pods it
  /// selects are isolated by default). This field is beta-level in 1.8
  std::vector<NetworkPolicyEgressRule> egress;
  /// ingress is a list of ingress rules to be applied to the selected pods. Traffic is allowed to a
  /// pod if there are no NetworkPolicies selecting the pod (and cluster policy otherwise allows the
  /// traffic), OR if the traffic source is the pod's local node, OR if the traffic matches at least
  /// one ingress rule across all of the NetworkPolicy objects whose podSelector matches the pod. If
  /// this field is empty then this NetworkPolicy does not allow any traffic (and serves solely to
  /// ensure that the pods it selects are isolated by default)
  std::vector<NetworkPolicyIngressRule> ingress;
  /// podSelector selects the pods to which this NetworkPolicy object applies. The array of rules is
  /// applied to any pods selected by this field. An empty selector matches all pods in the policy's
  /// namespace. Multiple network policies can select the same set of pods. In this case, the
  /// ingress rules for each are combined additively. This field is optional. If it is not
  /// specified, it defaults to an empty selector.
  meta::v1::LabelSelector pod_selector;
  /// policyTypes is a list of rule types that the NetworkPolicy relates to. Valid options are
  /// ["Ingress"], ["Egress"], or ["Ingress", "Egress"]. If this field is not specified, it will
  /// default based on the existence of ingress or egress rules; policies that contain an egress
  /// section are assumed to affect egress, and all policies (whether or not they contain an ingress
  /// section) are assumed to affect ingress. If you want to write an egress-only policy, you must
  /// explicitly specify policyTypes [ "Egress" ]. Likewise, if you want to write a policy that
  /// specifies that no egress is allowed, you must specify a policyTypes value that include
  /// "Egress" (since such a policy would not include an egress section and would otherwise default
  /// to just [ "Ingress" ]). This field is beta-level in 1.8
  std::vector<std::string> policy_types;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicySpec&) const = default;
};

/// NetworkPolicy describes what network traffic is allowed for a set of Pods
struct NetworkPolicy {
  stowage::ObjectMeta metadata;
  /// spec represents the specification of the desired behavior for this NetworkPolicy.
  NetworkPolicySpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const NetworkPolicy&) const = default;
};

/// ServiceCIDRSpec define the CIDRs the user wants to use for allocating ClusterIPs for Services.
struct ServiceCIDRSpec {
  /// CIDRs defines the IP blocks in CIDR notation (e.g. "192.168.0.0/24" or "2001:db8::/64") from
  /// which to assign service cluster IPs. Max of two CIDRs is allowed, one of each IP family. This
  /// field is immutable.
  std::vector<std::string> cidrs;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceCIDRSpec&) const = default;
};

/// ServiceCIDRStatus describes the current state of the ServiceCIDR.
struct ServiceCIDRStatus {
  /// conditions holds an array of metav1.Condition that describe the state of the ServiceCIDR.
  /// Current service state
  std::vector<stowage::Condition> conditions;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceCIDRStatus&) const = default;
};

/// ServiceCIDR defines a range of IP addresses using CIDR format (e.g. 192.168.0.0/24 or
/// 2001:db2::/64). This range is used to allocate ClusterIPs to Service objects.
struct ServiceCIDR {
  stowage::ObjectMeta metadata;
  /// spec is the desired state of the ServiceCIDR. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  ServiceCIDRSpec spec;
  /// status represents the current state of the ServiceCIDR. More info:
  /// https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#spec-and-status
  ServiceCIDRStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const ServiceCIDR&) const = default;
};

}  // namespace stowage::k8s::networking::v1
