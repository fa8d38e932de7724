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

struct EndpointConditions {
  std::optional<bool> ready;
  std::optional<bool> serving;
  std::optional<bool> terminating;

  void Describe(stowage::Schema& schema) const;
};

struct ForNode {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct ForZone {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct EndpointHints {
  std::vector<ForNode> for_nodes;
  std::vector<ForZone> for_zones;

  void Describe(stowage::Schema& schema) const;
};

struct Endpoint {
  std::vector<std::string> addresses;
  EndpointConditions conditions;
  std::map<std::string, std::string> deprecated_topology;
  stowage::Boxed<EndpointHints> hints;
  std::optional<std::string> hostname;
  std::optional<std::string> node_name;
  stowage::Boxed<core::v1::ObjectReference> target_ref;
  std::optional<std::string> zone;

  void Describe(stowage::Schema& schema) const;
};

struct EndpointPort {
  std::optional<std::string> app_protocol;
  std::optional<std::string> name;
  std::optional<std::int32_t> port;
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
};

struct EndpointSlice {
  stowage::ObjectMeta metadata;
  std::string address_type;
  std::vector<Endpoint> endpoints;
  std::vector<EndpointPort> ports;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::discovery::v1
