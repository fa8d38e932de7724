// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::policy::v1 {

struct PodDisruptionBudgetSpec {
  std::optional<stowage::IntOrString> max_unavailable;
  std::optional<stowage::IntOrString> min_available;
  stowage::Boxed<meta::v1::LabelSelector> selector;
  std::optional<std::string> unhealthy_pod_eviction_policy;

  void Describe(stowage::Schema& schema) const;
};

struct PodDisruptionBudgetStatus {
  std::vector<stowage::Condition> conditions;
  std::int32_t current_healthy = 0;
  std::int32_t desired_healthy = 0;
  std::map<std::string, stowage::Time> disrupted_pods;
  std::int32_t disruptions_allowed = 0;
  std::int32_t expected_pods = 0;
  std::optional<std::int64_t> observed_generation;

  void Describe(stowage::Schema& schema) const;
};

struct PodDisruptionBudget {
  stowage::ObjectMeta metadata;
  PodDisruptionBudgetSpec spec;
  PodDisruptionBudgetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::policy::v1
