#include "crontab.h"
#include "set_up.h"

namespace crontab {
namespace {

// Plain defaults are in the CRD. This one is for a field of a struct that is not ours.
stowage::Result<> SetDefaults(stowage::Admission<Crontab>& request) {
  core::PodSpec& pod = request.object.spec.job_template.spec.template_.spec;
  if (!pod.restart_policy) pod.restart_policy = "OnFailure";
  return {};
}

stowage::Result<> Validate(stowage::Admission<Crontab>& request) {
  const CrontabSpec& spec = request.object.spec;
  if (const auto schedule = spec.ParseSchedule(); !schedule) return schedule.error().In("spec");

  const auto& restart = spec.job_template.spec.template_.spec.restart_policy;
  if (restart != "OnFailure" && restart != "Never") {
    return stowage::Invalid(
        "spec.jobTemplate.spec.template.spec.restartPolicy: use OnFailure or Never");
  }
  if (spec.starting_deadline_seconds.value_or(10) < 10) {
    request.warnings.emplace_back(
        "with startingDeadlineSeconds under 10, a brief delay skips a run");
  }
  return {};
}

}  // namespace

void SetUpWebhooks(stowage::Manager& manager) {
  manager.Mutate<Crontab>(SetDefaults);
  manager.Validate<Crontab>(Validate);
}

}  // namespace crontab
