#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <stowage/cron.h>
#include <stowage/generated/batch_v1.h>
#include <stowage/object.h>

namespace crontab {

namespace batch = stowage::k8s::batch::v1;
namespace core = stowage::k8s::core::v1;

enum class ConcurrencyPolicy { kAllow, kForbid, kReplace };
BOOST_DESCRIBE_ENUM(ConcurrencyPolicy, kAllow, kForbid, kReplace)

struct CrontabSpec {
  std::string schedule;
  std::optional<std::string> time_zone;
  std::optional<std::int64_t> starting_deadline_seconds;
  ConcurrencyPolicy concurrency_policy = ConcurrencyPolicy::kAllow;
  bool suspend = false;
  batch::JobTemplateSpec job_template;
  std::int32_t successful_jobs_history_limit = 3;
  std::int32_t failed_jobs_history_limit = 1;

  stowage::Result<stowage::CronSchedule> ParseSchedule() const {
    return stowage::CronSchedule::Parse(schedule, time_zone.value_or(""));
  }

  void Describe(stowage::Schema& schema) const {
    schema.Of(schedule).MinLength(1).Description("When to run, such as \"*/5 * * * *\".");
    schema.Of(time_zone).Description("An IANA name, such as Europe/Berlin. UTC if absent.");
    schema.Of(starting_deadline_seconds).Minimum(0).Description("How late a run may still start.");
    schema.Of(concurrency_policy)
        .Default("Allow")
        .Description("What to do if a Job is still active.");
    schema.Of(suspend).Description("Start no more Jobs.");
    schema.Of(successful_jobs_history_limit).Minimum(0);
    schema.Of(failed_jobs_history_limit).Minimum(0);
  }
};
BOOST_DESCRIBE_STRUCT(CrontabSpec, (),
                      (schedule, time_zone, starting_deadline_seconds, concurrency_policy, suspend,
                       job_template, successful_jobs_history_limit, failed_jobs_history_limit))

struct CrontabStatus {
  std::vector<core::ObjectReference> active;
  std::optional<stowage::Time> last_schedule_time;
  std::optional<stowage::Time> last_successful_time;
};
BOOST_DESCRIBE_STRUCT(CrontabStatus, (), (active, last_schedule_time, last_successful_time))

struct Crontab {
  stowage::ObjectMeta metadata;
  CrontabSpec spec;
  CrontabStatus status;

  static stowage::Resource Kind() {
    return {"crd.my.domain/v1", "Crontab", "crontabs", stowage::Scope::kNamespaced, {"ct"}};
  }

  void Describe(stowage::Schema& schema) const {
    schema.Description("Runs a Job on a schedule.");
    schema.Rule("size(self.metadata.name) <= 52",
                "the name must have at most 52 characters, to leave room in its Jobs' names");
    schema.Column("Schedule", "string", ".spec.schedule");
    schema.Column("Timezone", "string", ".spec.timeZone");
    schema.Column("Suspend", "boolean", ".spec.suspend");
    schema.Column("Last Schedule", "date", ".status.lastScheduleTime");
  }
};
BOOST_DESCRIBE_STRUCT(Crontab, (), (metadata, spec, status))

}  // namespace crontab
