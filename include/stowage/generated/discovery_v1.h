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

namespace stowage::k8s::discovery::v1 {

/// EndpointConditions represents the current condition of an endpoint.
struct EndpointConditions {
  /// ready indicates that this endpoint is ready to receive traffic, according to whatever system
  /// is managing the endpoint. A nil value should be interpreted as "true". In general, an endpoint
  /// should be marked ready if it is serving and not terminating, though this can be overridden in
  /// some cases, such as when the associated Service has set the publishNotReadyAddresses flag.
  std::optional<bool> ready;
  /// serving indicates that this endpoint is able to receive traffic, according to whatever system
  /// is managing the endpoint. For endpoints backed by pods, the EndpointSlice controller will mark
  /// the endpoint as serving if the pod's Ready condition is True. A nil value should be
  /// interpreted as "true".
  std::optional<bool> serving;
  /// terminating indicates that this endpoint is terminating. A nil value should be interpreted as
  /// "false".
  std::optional<bool> terminating;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const EndpointConditions&) const = default;
};

/// ForNode provides information about which nodes should consume this endpoint.
struct ForNode {
  /// name represents the name of the node.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ForNode&) const = default;
};

/// ForZone provides information about which zones should consume this endpoint.
struct ForZone {
  /// name represents the name of the zone.
  std::string name;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const ForZone&) const = default;
};

/// EndpointHints provides hints describing how an endpoint should be consumed.
struct EndpointHints {
  /// forNodes indicates the node(s) this endpoint should be consumed by when using topology aware
  /// routing. May contain a maximum of 8 entries. This is an Alpha feature and is only used when
  /// the PreferSameTrafficDistribution feature gate is enabled.
  std::vector<ForNode> for_nodes;
  /// forZones indicates the zone(s) this endpoint should be consumed by when using topology aware
  /// routing. May contain a maximum of 8 entries.
  std::vector<ForZone> for_zones;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const EndpointHints&) const = default;
};

/// Endpoint represents a single logical "backend" implementing a service.
struct Endpoint {
  /// addresses of this endpoint. For EndpointSlices of addressType "IPv4" or "IPv6", the values are
  /// IP addresses in canonical form. The syntax and semantics of other addressType values are not
  /// defined. This must contain at least one address but no more than 100. EndpointSlices generated
  /// by the EndpointSlice controller will always have exactly 1 address. No semantics are defined
  /// for additional addresses beyond the first, and kube-proxy does not look at them.
  std::vector<std::string> addresses;
  /// conditions contains information about the current status of the endpoint.
  EndpointConditions conditions;
  /// deprecatedTopology contains topology information part of the v1beta1 API. This field is
  /// deprecated, and will be removed when the v1beta1 API is removed (no sooner than kubernetes
  /// v1.24). While this field can hold values, it is not writable through the v1 API, and any
  /// attempts to write to it will be silently ignored. Topology information can be found in the
  /// zone and nodeName fields instead.
  std::map<std::string, std::string> deprecated_topology;
  /// hints contains information associated with how an endpoint should be consumed.
  stowage::Boxed<EndpointHints> hints;
  /// hostname of this endpoint. This field may be used by consumers of endpoints to distinguish
  /// endpoints from each other (e.g. in DNS names). Multiple endpoints which use the same hostname
  /// should be considered fungible (e.g. multiple A values in DNS). Must be lowercase and pass DNS
  /// Label (RFC 1123) validation.
  std::optional<std::string> hostname;
  /// nodeName represents the name of the Node hosting this endpoint. This can be used to determine
  /// endpoints local to a Node.
  std::optional<std::string> node_name;
  /// targetRef is a reference to a Kubernetes object that represents this endpoint.
  stowage::Boxed<core::v1::ObjectReference> target_ref;
  /// zone is the name of the Zone this endpoint exists in.
  std::optional<std::string> zone;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const Endpoint&) const = default;
};

/// EndpointPort represents a Port used by an EndpointSlice
struct EndpointPort {
  /// The application protocol for this port. This is used as a hint for implementations to offer
  /// richer behavior for protocols that they understand. This field follows standard Kubernetes
  /// label syntax. Valid values are either:
  ///
  /// * Un-prefixed protocol names - reserved for IANA standard service names (as per RFC-6335 and
  /// https://www.iana.org/assignments/service-names).
  ///
  /// * Kubernetes-defined prefixed names:
  /// * 'kubernetes.io/h2c' - HTTP/2 prior knowledge over cleartext as described in
  /// https://www.rfc-editor.org/rfc/rfc9113.html#name-starting-http-2-with-prior-
  /// * 'kubernetes.io/ws' - WebSocket over cleartext as described in
  /// https://www.rfc-editor.org/rfc/rfc6455
  /// * 'kubernetes.io/wss' - WebSocket over TLS as described in
  /// https://www.rfc-editor.org/rfc/rfc6455
  ///
  /// * Other protocols should use implementation-defined prefixed names such as
  /// mycompany.com/my-custom-protocol.
  std::optional<std::string> app_protocol;
  /// name represents the name of this port. All ports in an EndpointSlice must have a unique name.
  /// If the EndpointSlice is derived from a Kubernetes service, this corresponds to the
  /// Service.ports[].name. Name must either be an empty string or pass DNS_LABEL validation: * must
  /// be no more than 63 characters long. * must consist of lower case alphanumeric characters or
  /// '-'. * must start and end with an alphanumeric character. Default is empty string.
  std::optional<std::string> name;
  /// port represents the port number of the endpoint. If the EndpointSlice is derived from a
  /// Kubernetes service, this must be set to the service's target port. EndpointSlices used for
  /// other purposes may have a nil port.
  std::optional<std::int32_t> port;
  /// protocol represents the IP protocol for this port. Must be UDP, TCP, or SCTP. Default is TCP.
  ///
  /// Possible enum values:
  /// - `"SCTP"` is the SCTP protocol.
  /// - `"TCP"` is the TCP protocol.
  /// - `"UDP"` is the UDP protocol.
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
  bool operator==(const EndpointPort&) const = default;
};

/// EndpointSlice represents a set of service endpoints. Most EndpointSlices are created by the
/// EndpointSlice controller to represent the Pods selected by Service objects. For a given service
/// there may be multiple EndpointSlice objects which must be joined to produce the full set of
/// endpoints; you can find all of the slices for a given service by listing EndpointSlices in the
/// service's namespace whose `kubernetes.io/service-name` label contains the service's name.
struct EndpointSlice {
  stowage::ObjectMeta metadata;
  /// addressType specifies the type of address carried by this EndpointSlice. All addresses in this
  /// slice must be the same type. This field is immutable after creation. The following address
  /// types are currently supported: * IPv4: Represents an IPv4 Address. * IPv6: Represents an IPv6
  /// Address. * FQDN: Represents a Fully Qualified Domain Name. (Deprecated) The EndpointSlice
  /// controller only generates, and kube-proxy only processes, slices of addressType "IPv4" and
  /// "IPv6". No semantics are defined for the "FQDN" type.
  ///
  /// Possible enum values:
  /// - `"FQDN"` represents a FQDN.
  /// - `"IPv4"` represents an IPv4 Address.
  /// - `"IPv6"` represents an IPv6 Address.
  std::string address_type;
  /// endpoints is a list of unique endpoints in this slice. Each slice may include a maximum of
  /// 1000 endpoints.
  std::vector<Endpoint> endpoints;
  /// ports specifies the list of network ports exposed by each endpoint in this slice. Each port
  /// must have a unique name. Each slice may include a maximum of 100 ports. Services always have
  /// at least 1 port, so EndpointSlices generated by the EndpointSlice controller will likewise
  /// always have at least 1 port. EndpointSlices used for other purposes may have an empty ports
  /// list.
  std::vector<EndpointPort> ports;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
  bool operator==(const EndpointSlice&) const = default;
};

}  // namespace stowage::k8s::discovery::v1
