#include "kube/inventory/left_out.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "kube/decode_common.h"

namespace stowage::kube {
namespace {

constexpr auto kInjectionKeys = std::to_array<std::string_view>(
    {"sidecar.istio.io/inject", "istio-injection", "istio.io/rev", "linkerd.io/inject",
     "kuma.io/sidecar-injection", "consul.hashicorp.com/connect-inject",
     "vault.hashicorp.com/agent-inject", "dapr.io/enabled", "sidecar.opentelemetry.io/inject"});

constexpr auto kFieldsOfPodMakers = std::to_array<std::string_view>(
    {"containers", "container", "replicas", "instances", "requests", "podTemplate", "nodeSets",
     "image", "minReplicaCount", "maxReplicaCount"});

bool DescribesPods(Field field, int depth) {
  if (depth == 0) return false;
  if (field.IsArray()) {
    for (const Field item : field.Items(SIZE_MAX)) {
      if (DescribesPods(item, depth - 1)) return true;
    }
  } else if (field.IsObject()) {
    for (const auto [key, value] : field.Entries()) {
      if (std::ranges::count(kFieldsOfPodMakers, key) > 0) return true;
      if (DescribesPods(value, depth - 1)) return true;
    }
  }
  return false;
}

}  // namespace

std::string_view WhyIgnoringMatters(std::string_view api_version, std::string_view kind,
                                    Field object) {
  constexpr int kDeepestTemplate = 6;
  if (kind == "KubeSchedulerConfiguration") return "ignored here; pass it with --config";
  if (kind == "ConsolidationPolicy" || kind == "DeschedulerPolicy") {
    return "ignored here; pass it with --policy";
  }
  if (kind == "Kustomization") return "ignored here; pass its folder with -k";
  if (kind == "Table") return "is a view for people; save the objects with -o json or -o yaml";
  // An object from a cluster has made its pods already.
  if (Peek(Peek(object, "metadata"), "uid")) return {};
  if (kind == "HelmRelease" || (kind == "Application" && api_version.starts_with("argoproj.io/"))) {
    return "is not rendered, so its pods are not placed";
  }
  // These speak of pods, and make none.
  if (kind == "CustomResourceDefinition" || kind.ends_with("Policy")) return {};
  if (kind == "CronJob" || kind == "Prometheus" || kind == "Alertmanager" ||
      DescribesPods(Peek(object, "spec"), kDeepestTemplate)) {
    return "this kind is not expanded, so its pods are not placed";
  }
  return {};
}

std::string_view SidecarRequestOf(Field metadata) {
  std::string_view request;
  for (const std::string_view key : kInjectionKeys) {
    for (const char* map : {"labels", "annotations"}) {
      const Field value = Peek(Peek(metadata, map), key);
      if (!value.IsString()) continue;
      if (value.View() != "false" && value.View() != "disabled") return key;
      request = "false";
    }
  }
  return request;
}

}  // namespace stowage::kube
