// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/batch_v1.h>

namespace stowage::k8s::batch::v1 {

void PodFailurePolicyOnExitCodesRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("containerName", container_name);
  schema.Field("operator", operator_).Required();
  schema.Field("values", values).Required();
}

void PodFailurePolicyOnPodConditionsPattern::Describe(stowage::Schema& schema) const {
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void PodFailurePolicyRule::Describe(stowage::Schema& schema) const {
  schema.Field("action", action).Required();
  schema.Field("onExitCodes", on_exit_codes);
  schema.Field("onPodConditions", on_pod_conditions);
}

void PodFailurePolicy::Describe(stowage::Schema& schema) const {
  schema.Field("rules", rules).Required();
}

void SuccessPolicyRule::Describe(stowage::Schema& schema) const {
  schema.Field("succeededCount", succeeded_count);
  schema.Field("succeededIndexes", succeeded_indexes);
}

void SuccessPolicy::Describe(stowage::Schema& schema) const {
  schema.Field("rules", rules).Required();
}

void JobSpec::Describe(stowage::Schema& schema) const {
  schema.Field("activeDeadlineSeconds", active_deadline_seconds);
  schema.Field("backoffLimit", backoff_limit);
  schema.Field("backoffLimitPerIndex", backoff_limit_per_index);
  schema.Field("completionMode", completion_mode);
  schema.Field("completions", completions);
  schema.Field("managedBy", managed_by);
  schema.Field("manualSelector", manual_selector);
  schema.Field("maxFailedIndexes", max_failed_indexes);
  schema.Field("parallelism", parallelism);
  schema.Field("podFailurePolicy", pod_failure_policy);
  schema.Field("podReplacementPolicy", pod_replacement_policy);
  schema.Field("selector", selector);
  schema.Field("successPolicy", success_policy);
  schema.Field("suspend", suspend);
  schema.Field("template", template_).Required();
  schema.Field("ttlSecondsAfterFinished", ttl_seconds_after_finished);
}

void JobTemplateSpec::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void CronJobSpec::Describe(stowage::Schema& schema) const {
  schema.Field("concurrencyPolicy", concurrency_policy);
  schema.Field("failedJobsHistoryLimit", failed_jobs_history_limit);
  schema.Field("jobTemplate", job_template).Required();
  schema.Field("schedule", schedule).Required();
  schema.Field("startingDeadlineSeconds", starting_deadline_seconds);
  schema.Field("successfulJobsHistoryLimit", successful_jobs_history_limit);
  schema.Field("suspend", suspend);
  schema.Field("timeZone", time_zone);
}

void CronJobStatus::Describe(stowage::Schema& schema) const {
  schema.Field("active", active);
  schema.Field("lastScheduleTime", last_schedule_time);
  schema.Field("lastSuccessfulTime", last_successful_time);
}

stowage::Resource CronJob::Kind() {
  return {"batch/v1", "CronJob", "cronjobs", stowage::Scope::kNamespaced, {}};
}

void CronJob::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void JobCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastProbeTime", last_probe_time);
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void UncountedTerminatedPods::Describe(stowage::Schema& schema) const {
  schema.Field("failed", failed);
  schema.Field("succeeded", succeeded);
}

void JobStatus::Describe(stowage::Schema& schema) const {
  schema.Field("active", active);
  schema.Field("completedIndexes", completed_indexes);
  schema.Field("completionTime", completion_time);
  schema.Field("conditions", conditions);
  schema.Field("failed", failed);
  schema.Field("failedIndexes", failed_indexes);
  schema.Field("ready", ready);
  schema.Field("startTime", start_time);
  schema.Field("succeeded", succeeded);
  schema.Field("terminating", terminating);
  schema.Field("uncountedTerminatedPods", uncounted_terminated_pods);
}

stowage::Resource Job::Kind() {
  return {"batch/v1", "Job", "jobs", stowage::Scope::kNamespaced, {}};
}

void Job::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

}  // namespace stowage::k8s::batch::v1
