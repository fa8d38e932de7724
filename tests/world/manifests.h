#pragma once

// Objects of dynamic resource allocation and PodGroups, as YAML on one line. The fragments that
// these take are in flow style, without their outer braces.

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace stowage::test {

inline constexpr std::string_view kResourceApi = "/apis/resource.k8s.io/v1";

inline std::string ResourceManifest(std::string_view kind, std::string_view metadata,
                                    std::string_view spec, std::string_view status = "") {
  return fmt::format(
      "{{apiVersion: resource.k8s.io/v1, kind: {}, metadata: {{name: {}}}, spec: {{{}}}{}}}", kind,
      metadata, spec, status.empty() ? "" : fmt::format(", status: {{{}}}", status));
}

inline std::string Cel(std::string_view expression) {
  return fmt::format("selectors: [{{cel: {{expression: \"{}\"}}}}]", expression);
}

/// For the devices of the driver <name>.example.com.
inline std::string DeviceClassOf(std::string_view name, std::string_view more = "") {
  return ResourceManifest(
      "DeviceClass", name,
      fmt::format("{}, {}", Cel(fmt::format("device.driver == '{}.example.com'", name)), more));
}

/// A whole pool of the driver gpu.example.com, named after its node.
inline std::string SliceOn(std::string_view node, std::string_view devices,
                           std::string_view more = "") {
  return ResourceManifest("ResourceSlice", node,
                          fmt::format("driver: gpu.example.com, nodeName: {0}, pool: {{name: {0}, "
                                      "generation: 1, resourceSliceCount: 1}}, devices: [{1}], {2}",
                                      node, devices, more));
}

/// gpu-0 and so on, each with its index as an attribute.
inline std::string Gpus(int count, std::string_view more = "") {
  std::string devices;
  for (int i = 0; i < count; ++i)
    devices +=
        fmt::format("{{name: gpu-{0}, attributes: {{index: {{int: {0}}}}}, {1}}}, ", i, more);
  return devices;
}

/// A request named `name` for the class gpu.
inline std::string GpuRequest(std::string_view more = "", std::string_view name = "gpu") {
  return fmt::format("{{name: {}, exactly: {{deviceClassName: gpu, {}}}}}, ", name, more);
}

inline std::string ClaimFor(std::string_view metadata, std::string_view requests,
                            std::string_view more = "", std::string_view status = "") {
  return ResourceManifest("ResourceClaim", metadata,
                          fmt::format("devices: {{requests: [{}], {}}}", requests, more), status);
}

inline std::string TemplateFor(std::string_view metadata, std::string_view requests,
                               std::string_view more = "") {
  return ResourceManifest("ResourceClaimTemplate", metadata,
                          fmt::format("spec: {{devices: {{requests: [{}], {}}}}}", requests, more));
}

/// The status of a claim that has one of a node's GPUs for a pod whose UID is its name.
inline std::string Holding(std::string_view node, std::string_view device, std::string_view pod,
                           std::string_view more = "") {
  return fmt::format(
      "reservedFor: [{{resource: pods, name: {2}, uid: {2}}}], allocation: {{devices: {{results: "
      "[{{request: gpu, driver: gpu.example.com, pool: {0}, device: {1}, {3}}}]}}, nodeSelector: "
      "{{nodeSelectorTerms: [{{matchFields: [{{key: metadata.name, operator: In, values: "
      "[{0}]}}]}}]}}}}",
      node, device, pod, more);
}

// Fields of a pod's spec.

inline std::string Claiming(std::string_view claim) {
  return fmt::format("resourceClaims: [{{name: gpu, resourceClaimName: {}}}]", claim);
}
inline std::string FromTemplate(std::string_view name) {
  return fmt::format("resourceClaims: [{{name: gpu, resourceClaimTemplateName: {}}}]", name);
}

/// scheduler-plugins'.
inline std::string PodGroupOf(std::string_view metadata, int min_members,
                              std::string_view more = "") {
  return fmt::format(
      "{{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {{name: {}}}, "
      "spec: {{minMember: {}, {}}}}}",
      metadata, min_members, more);
}

/// The fields of a pod that is in such a group.
inline std::string MemberOf(std::string_view group, std::string_view spec = "") {
  return fmt::format("metadata: {{labels: {{scheduling.x-k8s.io/pod-group: {}}}}}, spec: {{{}}}",
                     group, spec);
}

/// Enough of a PodGroup's definition for a server to keep such objects.
inline std::string PodGroupDefinition(std::string_view group = "scheduling.x-k8s.io",
                                      std::string_view version = "v1alpha1") {
  return fmt::format(
      "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: "
      "podgroups.{0}, annotations: {{api-approved.kubernetes.io: unapproved}}}}, spec: {{group: "
      "{0}, scope: Namespaced, names: {{kind: PodGroup, plural: podgroups}}, versions: [{{name: "
      "{1}, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, "
      "x-kubernetes-preserve-unknown-fields: true}}}}}}]}}}}",
      group, version);
}

/// The features that are alpha in 1.34, and on by default from 1.36.
inline constexpr std::string_view kLaterDeviceGates =
    "DRAExtendedResource=true,DRAConsumableCapacity=true,DRAPartitionableDevices=true,"
    "DRADeviceTaints=true,DRADeviceBindingConditions=true";

}  // namespace stowage::test
