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

namespace stowage::k8s::batch::v1 {

struct PodFailurePolicyOnExitCodesRequirement {
  std::optional<std::string> container_name;
  std::string operator_;
  std::vector<std::int32_t> values;

  void Describe(stowage::Schema& schema) const;
};

struct PodFailurePolicyOnPodConditionsPattern {
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct PodFailurePolicyRule {
  std::string action;
  stowage::Boxed<PodFailurePolicyOnExitCodesRequirement> on_exit_codes;
  std::vector<PodFailurePolicyOnPodConditionsPattern> on_pod_conditions;

  void Describe(stowage::Schema& schema) const;
};

struct PodFailurePolicy {
  std::vector<PodFailurePolicyRule> rules;

  void Describe(stowage::Schema& schema) const;
};

struct SuccessPolicyRule {
  std::optional<std::int32_t> succeeded_count;
  std::optional<std::string> succeeded_indexes;

  void Describe(stowage::Schema& schema) const;
};

struct SuccessPolicy {
  std::vector<SuccessPolicyRule> rules;

  void Describe(stowage::Schema& schema) const;
};

struct JobSpec {
  std::optional<std::int64_t> active_deadline_seconds;
  std::optional<std::int32_t> backoff_limit;
  std::optional<std::int32_t> backoff_limit_per_index;
  std::optional<std::string> completion_mode;
  std::optional<std::int32_t> completions;
  std::optional<std::string> managed_by;
  std::optional<bool> manual_selector;
  std::optional<std::int32_t> max_failed_indexes;
  std::optional<std::int32_t> parallelism;
  stowage::Boxed<PodFailurePolicy> pod_failure_policy;
  std::optional<std::string> pod_replacement_policy;
  stowage::Boxed<meta::v1::LabelSelector> selector;
  stowage::Boxed<SuccessPolicy> success_policy;
  std::optional<bool> suspend;
  core::v1::PodTemplateSpec template_;
  std::optional<std::int32_t> ttl_seconds_after_finished;

  void Describe(stowage::Schema& schema) const;
};

struct JobTemplateSpec {
  stowage::ObjectMeta metadata;
  JobSpec spec;

  void Describe(stowage::Schema& schema) const;
};

struct CronJobSpec {
  std::optional<std::string> concurrency_policy;
  std::optional<std::int32_t> failed_jobs_history_limit;
  JobTemplateSpec job_template;
  std::string schedule;
  std::optional<std::int64_t> starting_deadline_seconds;
  std::optional<std::int32_t> successful_jobs_history_limit;
  std::optional<bool> suspend;
  std::optional<std::string> time_zone;

  void Describe(stowage::Schema& schema) const;
};

struct CronJobStatus {
  std::vector<core::v1::ObjectReference> active;
  std::optional<stowage::Time> last_schedule_time;
  std::optional<stowage::Time> last_successful_time;

  void Describe(stowage::Schema& schema) const;
};

struct CronJob {
  stowage::ObjectMeta metadata;
  CronJobSpec spec;
  CronJobStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct JobCondition {
  std::optional<stowage::Time> last_probe_time;
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct UncountedTerminatedPods {
  std::vector<std::string> failed;
  std::vector<std::string> succeeded;

  void Describe(stowage::Schema& schema) const;
};

struct JobStatus {
  std::optional<std::int32_t> active;
  std::optional<std::string> completed_indexes;
  std::optional<stowage::Time> completion_time;
  std::vector<JobCondition> conditions;
  std::optional<std::int32_t> failed;
  std::optional<std::string> failed_indexes;
  std::optional<std::int32_t> ready;
  std::optional<stowage::Time> start_time;
  std::optional<std::int32_t> succeeded;
  std::optional<std::int32_t> terminating;
  stowage::Boxed<UncountedTerminatedPods> uncounted_terminated_pods;

  void Describe(stowage::Schema& schema) const;
};

struct Job {
  stowage::ObjectMeta metadata;
  JobSpec spec;
  JobStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::batch::v1
