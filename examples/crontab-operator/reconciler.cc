#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "crontab.h"
#include "set_up.h"

namespace crontab {
namespace {

using stowage::Action;
using stowage::ErrorCode;
using stowage::EventType;
using stowage::Result;
using stowage::Time;
using Jobs = std::vector<std::shared_ptr<const batch::Job>>;

constexpr const char* kSlotAnnotation = "crd.my.domain/scheduled-at";

Time Now() { return std::chrono::floor<stowage::Duration>(std::chrono::system_clock::now()); }

bool HasCondition(const batch::Job& job, std::string_view type) {
  return std::ranges::any_of(job.status.conditions, [&](const batch::JobCondition& condition) {
    return condition.type == type && condition.status == "True";
  });
}

std::optional<Time> SlotOf(const batch::Job& job) {
  const auto annotation = job.metadata.annotations.find(kSlotAnnotation);
  if (annotation == job.metadata.annotations.end()) return std::nullopt;
  const auto slot = stowage::ParseTime(annotation->second);
  return slot ? std::optional(*slot) : std::nullopt;
}

/// One reconcile of one Crontab.
class Pass {
 public:
  Pass(stowage::Manager& manager, const Crontab& cached)
      : manager_(manager),
        cached_(cached),
        crontab_(cached),
        crontabs_(manager.client(), cached.metadata.namespace_),
        jobs_(manager.client(), cached.metadata.namespace_) {}

  Result<Action> Run() {
    const Jobs jobs = STOWAGE_TRY(OwnedJobs());
    crontab_.status.active.clear();
    for (const auto& job : jobs) Account(*job);
    auto action = StartDueJob();
    if (stowage::ToJson(crontab_.status) != stowage::ToJson(cached_.status))
      STOWAGE_TRY(crontabs_.UpdateStatus(crontab_));
    // Only now that the status records a Job's slot may the Job go.
    STOWAGE_TRY(Prune(jobs, "Complete", crontab_.spec.successful_jobs_history_limit));
    STOWAGE_TRY(Prune(jobs, "Failed", crontab_.spec.failed_jobs_history_limit));
    return action;
  }

 private:
  /// The cache may not have a Job yet that the status names, so the server is asked about those.
  Result<Jobs> OwnedJobs() const {
    Jobs jobs = manager_.Cache<batch::Job>().ControlledBy(cached_.metadata);
    for (const core::ObjectReference& active : cached_.status.active) {
      if (!active.name || std::ranges::any_of(jobs, [&](const auto& job) {
            return job->metadata.name == active.name;
          }))
        continue;
      auto job = jobs_.Get(*active.name);
      STOWAGE_TRY(stowage::IgnoreNotFound(job));
      if (job && job->metadata.IsControlledBy(cached_.metadata))
        jobs.push_back(std::make_shared<batch::Job>(*std::move(job)));
    }
    std::ranges::sort(jobs, {}, [](const auto& job) { return job->metadata.name; });
    return jobs;
  }

  /// The times only advance, so that deleting a Job never brings its slot back.
  void Account(const batch::Job& job) {
    CrontabStatus& status = crontab_.status;
    status.last_schedule_time = std::max(status.last_schedule_time, SlotOf(job));
    if (HasCondition(job, "Complete")) {
      status.last_successful_time =
          std::max(status.last_successful_time, job.status.completion_time);
    } else if (!HasCondition(job, "Failed")) {
      status.active.push_back({.api_version = "batch/v1",
                               .kind = "Job",
                               .name = job.metadata.name,
                               .namespace_ = job.metadata.namespace_,
                               .uid = job.metadata.uid});
    }
  }

  Result<Action> StartDueJob() {
    const CrontabSpec& spec = crontab_.spec;
    if (spec.suspend) return Action::AwaitChange();
    const auto schedule = spec.ParseSchedule();
    if (!schedule) {
      Record(EventType::kWarning, "InvalidSchedule", schedule.error().message);
      return Action::AwaitChange();
    }
    const Time now = Now();
    const Time last =
        crontab_.status.last_schedule_time.value_or(*crontab_.metadata.creation_timestamp);
    const std::optional<Time> slot = schedule->Latest(last, now);
    if (slot) STOWAGE_TRY(RunSlot(*slot, now));
    return Action::RequeueAfter(schedule->Next(slot.value_or(last)) - Now() +
                                std::chrono::milliseconds(100));
  }

  Result<> RunSlot(Time slot, Time now) {
    const CrontabSpec& spec = crontab_.spec;
    const auto late = std::chrono::floor<std::chrono::seconds>(now - slot).count();
    if (spec.starting_deadline_seconds && late > *spec.starting_deadline_seconds) {
      Record(EventType::kWarning, "MissSchedule",
             "Too late to start the run of " + stowage::FormatTime(slot));
      return {};
    }
    if (spec.concurrency_policy == ConcurrencyPolicy::kForbid && !crontab_.status.active.empty()) {
      Record(EventType::kNormal, "JobAlreadyActive", "Waiting for the active Job to finish");
      return {};
    }
    // A stale Crontab could show a slot as due whose Job has run and been deleted.
    if (STOWAGE_TRY(crontabs_.Get(cached_.metadata.name)).metadata.resource_version !=
        cached_.metadata.resource_version) {
      return stowage::Error{ErrorCode::kConflict, "the cached Crontab is stale"};
    }
    if (spec.concurrency_policy == ConcurrencyPolicy::kReplace) {
      for (const auto& active : crontab_.status.active)
        STOWAGE_TRY(Delete(*active.name, *active.uid));
      crontab_.status.active.clear();
    }
    const auto job = CreateJob(slot);
    if (!job) {
      Record(EventType::kWarning, "FailedCreate", job.error().message);
      return job.error();
    }
    std::erase_if(crontab_.status.active,
                  [&](const auto& active) { return active.uid == job->metadata.uid; });
    Account(*job);
    crontab_.status.last_schedule_time = slot;
    return {};
  }

  /// The name is the slot's, so a second attempt finds the first one's Job.
  Result<batch::Job> CreateJob(Time slot) {
    const batch::JobTemplateSpec& from = crontab_.spec.job_template;
    const auto minute = std::chrono::floor<std::chrono::minutes>(slot).time_since_epoch().count();
    batch::Job job{.metadata = {.name = crontab_.metadata.name + "-" + std::to_string(minute),
                                .namespace_ = crontab_.metadata.namespace_,
                                .labels = from.metadata.labels,
                                .annotations = from.metadata.annotations},
                   .spec = from.spec};
    job.metadata.annotations[kSlotAnnotation] = stowage::FormatTime(slot);
    STOWAGE_TRY(stowage::SetController(job.metadata, crontab_));

    auto created = jobs_.Create(job);
    if (created) Record(EventType::kNormal, "SuccessfulCreate", "Created Job " + job.metadata.name);
    if (created || created.error().code != ErrorCode::kAlreadyExists) return created;
    batch::Job existing = STOWAGE_TRY(jobs_.Get(job.metadata.name));
    if (existing.metadata.IsControlledBy(crontab_.metadata)) return existing;
    return stowage::Failure("Job " + job.metadata.name + " exists, and is not this Crontab's");
  }

  Result<> Prune(Jobs jobs, std::string_view outcome, std::int32_t keep) {
    std::erase_if(jobs, [&](const auto& job) {
      return !HasCondition(*job, outcome) || job->metadata.deletion_timestamp;
    });
    std::ranges::sort(jobs, {}, [](const auto& job) {
      return std::tie(job->status.start_time, job->metadata.name);
    });
    for (std::size_t i = 0; i + keep < jobs.size(); ++i)
      STOWAGE_TRY(Delete(jobs[i]->metadata.name, jobs[i]->metadata.uid));
    return {};
  }

  Result<> Delete(const std::string& name, const std::string& uid) {
    const Result<> deleted = jobs_.Delete(name, {.uid = uid});
    if (deleted) Record(EventType::kNormal, "SuccessfulDelete", "Deleted Job " + name);
    return stowage::IgnoreNotFound(deleted);
  }

  void Record(EventType type, std::string reason, std::string note) {
    manager_.Record(cached_, type, std::move(reason), std::move(note));
  }

  stowage::Manager& manager_;
  const Crontab& cached_;
  Crontab crontab_;
  const stowage::Api<Crontab> crontabs_;
  const stowage::Api<batch::Job> jobs_;
};

}  // namespace

void SetUpReconciler(stowage::Manager& manager) {
  manager.Define<Crontab>();
  manager.For<Crontab>()
      .Owns<batch::Job>()
      .Workers(4)
      // Backoff must not outlast the next slot.
      .Retries({.max_delay = std::chrono::seconds(30)})
      .Reconcile([&manager](const Crontab& crontab) -> Result<Action> {
        if (crontab.metadata.deletion_timestamp) return Action::AwaitChange();
        return Pass(manager, crontab).Run();
      });
}

}  // namespace crontab
