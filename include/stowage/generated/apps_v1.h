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

namespace stowage::k8s::apps::v1 {

struct ControllerRevision {
  stowage::ObjectMeta metadata;
  boost::json::value data;
  std::int64_t revision = 0;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct RollingUpdateDaemonSet {
  std::optional<stowage::IntOrString> max_surge;
  std::optional<stowage::IntOrString> max_unavailable;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonSetUpdateStrategy {
  stowage::Boxed<RollingUpdateDaemonSet> rolling_update;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonSetSpec {
  std::optional<std::int32_t> min_ready_seconds;
  std::optional<std::int32_t> revision_history_limit;
  meta::v1::LabelSelector selector;
  core::v1::PodTemplateSpec template_;
  DaemonSetUpdateStrategy update_strategy;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonSetCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonSetStatus {
  std::optional<std::int32_t> collision_count;
  std::vector<DaemonSetCondition> conditions;
  std::int32_t current_number_scheduled = 0;
  std::int32_t desired_number_scheduled = 0;
  std::optional<std::int32_t> number_available;
  std::int32_t number_misscheduled = 0;
  std::int32_t number_ready = 0;
  std::optional<std::int32_t> number_unavailable;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::int32_t> updated_number_scheduled;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonSet {
  stowage::ObjectMeta metadata;
  DaemonSetSpec spec;
  DaemonSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct RollingUpdateDeployment {
  std::optional<stowage::IntOrString> max_surge;
  std::optional<stowage::IntOrString> max_unavailable;

  void Describe(stowage::Schema& schema) const;
};

struct DeploymentStrategy {
  stowage::Boxed<RollingUpdateDeployment> rolling_update;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct DeploymentSpec {
  std::optional<std::int32_t> min_ready_seconds;
  std::optional<bool> paused;
  std::optional<std::int32_t> progress_deadline_seconds;
  std::optional<std::int32_t> replicas;
  std::optional<std::int32_t> revision_history_limit;
  meta::v1::LabelSelector selector;
  DeploymentStrategy strategy;
  core::v1::PodTemplateSpec template_;

  void Describe(stowage::Schema& schema) const;
};

struct DeploymentCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<stowage::Time> last_update_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct DeploymentStatus {
  std::optional<std::int32_t> available_replicas;
  std::optional<std::int32_t> collision_count;
  std::vector<DeploymentCondition> conditions;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::int32_t> ready_replicas;
  std::optional<std::int32_t> replicas;
  std::optional<std::int32_t> terminating_replicas;
  std::optional<std::int32_t> unavailable_replicas;
  std::optional<std::int32_t> updated_replicas;

  void Describe(stowage::Schema& schema) const;
};

struct Deployment {
  stowage::ObjectMeta metadata;
  DeploymentSpec spec;
  DeploymentStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ReplicaSetSpec {
  std::optional<std::int32_t> min_ready_seconds;
  std::optional<std::int32_t> replicas;
  meta::v1::LabelSelector selector;
  core::v1::PodTemplateSpec template_;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicaSetCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicaSetStatus {
  std::optional<std::int32_t> available_replicas;
  std::vector<ReplicaSetCondition> conditions;
  std::optional<std::int32_t> fully_labeled_replicas;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::int32_t> ready_replicas;
  std::int32_t replicas = 0;
  std::optional<std::int32_t> terminating_replicas;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicaSet {
  stowage::ObjectMeta metadata;
  ReplicaSetSpec spec;
  ReplicaSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetOrdinals {
  std::optional<std::int32_t> start;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetPersistentVolumeClaimRetentionPolicy {
  std::optional<std::string> when_deleted;
  std::optional<std::string> when_scaled;

  void Describe(stowage::Schema& schema) const;
};

struct RollingUpdateStatefulSetStrategy {
  std::optional<stowage::IntOrString> max_unavailable;
  std::optional<std::int32_t> partition;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetUpdateStrategy {
  stowage::Boxed<RollingUpdateStatefulSetStrategy> rolling_update;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetSpec {
  std::optional<std::int32_t> min_ready_seconds;
  stowage::Boxed<StatefulSetOrdinals> ordinals;
  stowage::Boxed<StatefulSetPersistentVolumeClaimRetentionPolicy> persistent_volume_claim_retention_policy;
  std::optional<std::string> pod_management_policy;
  std::optional<std::int32_t> replicas;
  std::optional<std::int32_t> revision_history_limit;
  meta::v1::LabelSelector selector;
  std::optional<std::string> service_name;
  core::v1::PodTemplateSpec template_;
  StatefulSetUpdateStrategy update_strategy;
  std::vector<core::v1::PersistentVolumeClaim> volume_claim_templates;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSetStatus {
  std::optional<std::int32_t> available_replicas;
  std::optional<std::int32_t> collision_count;
  std::vector<StatefulSetCondition> conditions;
  std::optional<std::int32_t> current_replicas;
  std::optional<std::string> current_revision;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::int32_t> ready_replicas;
  std::int32_t replicas = 0;
  std::optional<std::string> update_revision;
  std::optional<std::int32_t> updated_replicas;

  void Describe(stowage::Schema& schema) const;
};

struct StatefulSet {
  stowage::ObjectMeta metadata;
  StatefulSetSpec spec;
  StatefulSetStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::apps::v1
