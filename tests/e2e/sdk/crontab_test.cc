#include <stowage/generated/batch_v1.h>

#include "e2e/sdk/fixture.h"

namespace stowage::test {
namespace {

using client::ArrayAt;
using client::TextAt;
using k8s::batch::v1::Job;
using ::testing::HasSubstr;
using std::chrono_literals::operator""h;
using std::chrono_literals::operator""min;
using std::chrono_literals::operator""s;

Time Now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

/// Time passes here by moving a Crontab's `lastScheduleTime` into the past.
class Crontabs : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    process = InstalledOperator("examples/crontab-operator", "crontab-operator").Start(true);
  }
  static void TearDownTestSuite() { process.reset(); }

  void SetUp() override {
    // The server calls the webhooks once it has seen the operator's certificate.
    ASSERT_TRUE(Eventually([&] {
      return Create("", "probe", true).ok() && !Create("schedule: x", "probe", true);
    })) << process->Errors();
  }
  void TearDown() override {
    if (HasFailure()) ADD_FAILURE() << process->Errors();
  }

  Result<Unstructured> Create(const std::string& fields, const std::string& name = "tab",
                              bool dry_run = false) const {
    return crontabs_.Create({{.name = name},
                             Yaml(R"(
spec:
  jobTemplate:
    metadata: {labels: {team: a}}
    spec: {template: {spec: {containers: [{name: c, image: c}]}}}
  schedule: "@every 1h"
  )" + fields)
                                 .as_object()},
                            {.dry_run = dry_run});
  }

  void Patch(const std::string& yaml, const std::string& subresource = "") const {
    Must(crontabs_.Patch("tab", PatchType::kMerge, Yaml(yaml), {.subresource = subresource}));
  }

  void LastRan(Duration ago) const {
    Patch("status: {lastScheduleTime: '" + FormatTime(start_ - ago) + "'}", "status");
  }
  boost::json::value Status() const { return Must(crontabs_.Get("tab")).content["status"]; }
  std::vector<Job> Jobs() const { return Must(jobs_.List()).items; }

  bool Ran(Duration ago) const {
    return Eventually(
        [&] { return TextAt(Status(), {"lastScheduleTime"}) == FormatTime(start_ - ago); });
  }

  bool Reported(std::string_view reason) const {
    return Eventually([&] {
      return !Must(Api<k8s::core::v1::Event>(plane->client(), namespace_)
                       .List({.field_selector = fmt::format("reason={}", reason)}))
                  .items.empty();
    });
  }

  void Complete(const Job& job, Duration ago = {}) const {
    const std::string patch = fmt::format(
        "status: {{startTime: '{0}', completionTime: '{0}', conditions: [{{type: "
        "SuccessCriteriaMet, status: 'True'}}, {{type: Complete, status: 'True'}}]}}",
        FormatTime(start_ - ago));
    const auto done =
        jobs_.Patch(job.metadata.name, PatchType::kMerge, Yaml(patch), {.subresource = "status"});
    if (done) return;
    // Kubernetes 1.30 refuses the first condition.
    auto older = Yaml(patch);
    auto& conditions = older.at("status").at("conditions").as_array();
    conditions.erase(conditions.begin());
    Must(jobs_.Patch(job.metadata.name, PatchType::kMerge, older, {.subresource = "status"}));
  }

  static inline std::unique_ptr<ChildProcess> process;
  const Time start_ = Now();
  const std::string namespace_ = NewNamespace(plane->client());
  const DynamicApi crontabs_{
      plane->client(), namespace_, {"crd.my.domain/v1", "Crontab", "crontabs"}};
  const Api<Job> jobs_{plane->client(), namespace_};
};

TEST_F(Crontabs, TheWebhooksAndTheCrdDefaultAndValidate) {
  const auto spec = Must(Create("")).content.at("spec");
  EXPECT_EQ(TextAt(spec, {"jobTemplate", "spec", "template", "spec", "restartPolicy"}),
            "OnFailure");
  EXPECT_EQ(spec.at("concurrencyPolicy"), "Allow");
  EXPECT_EQ(spec.at("successfulJobsHistoryLimit"), 3);
  EXPECT_THAT(ErrorOf(Create("schedule: '*****/5'", "b")), HasSubstr("*/5 * * * *"));
  EXPECT_THAT(ErrorOf(Create("timeZone: Mars/Olympus", "b")), HasSubstr("Mars/Olympus"));
  EXPECT_THAT(ErrorOf(Create("", std::string(53, 'a'))), HasSubstr("at most 52"));
}

TEST_F(Crontabs, ItWakesByItselfWhenASlotComes) {
  Must(Create(""));
  LastRan(1h - 2s);
  EXPECT_TRUE(Ran(-2s));
  EXPECT_GE(Now(), start_ + 2s);
}

TEST_F(Crontabs, OfAThousandMissedSlotsOnlyTheLatestRuns) {
  const auto crontab = Must(Create(""));
  LastRan(1000h + 10min);
  ASSERT_TRUE(Ran(10min));
  const auto jobs = Jobs();
  ASSERT_EQ(jobs.size(), 1);
  EXPECT_EQ(jobs[0].metadata.name,
            fmt::format("tab-{}", (start_ - 10min).time_since_epoch() / 1min));
  EXPECT_EQ(jobs[0].metadata.labels.Get("team"), "a");
  EXPECT_TRUE(jobs[0].metadata.IsControlledBy(crontab.metadata));
  EXPECT_EQ(ArrayAt(Status(), {"active"}).size(), 1);
}

TEST_F(Crontabs, ASlotDoesNotRunAgainWhenItsJobIsGone) {
  Must(Create("successfulJobsHistoryLimit: 0"));
  LastRan(70min);
  ASSERT_TRUE(Ran(10min));
  Complete(Jobs().at(0));
  ASSERT_TRUE(Eventually([&] { return Jobs().empty(); }));
  EXPECT_EQ(TextAt(Status(), {"lastSuccessfulTime"}), FormatTime(start_));
  // It repairs the status, which shows that it has looked again.
  Patch("status: {active: [{name: gone}]}", "status");
  ASSERT_TRUE(Eventually([&] { return ArrayAt(Status(), {"active"}).empty(); }));
  EXPECT_TRUE(Jobs().empty());
}

TEST_F(Crontabs, AStatusThatWasNotWrittenIsRecoveredFromTheJob) {
  Must(Create("concurrencyPolicy: Replace"));
  LastRan(70min);
  ASSERT_TRUE(Ran(10min));
  const std::string uid = Jobs().at(0).metadata.uid;
  Patch("status: {active: null, lastScheduleTime: '" + FormatTime(start_ - 70min) + "'}", "status");
  ASSERT_TRUE(Ran(10min));
  EXPECT_EQ(Jobs().at(0).metadata.uid, uid);
}

TEST_F(Crontabs, ForbidPostponesAndHistoryDropsTheOldest) {
  Must(Create("concurrencyPolicy: Forbid\n  successfulJobsHistoryLimit: 1"));
  LastRan(110min);
  ASSERT_TRUE(Ran(50min));
  Patch("spec: {schedule: '@every 30m'}");
  ASSERT_TRUE(Reported("JobAlreadyActive"));
  ASSERT_EQ(Jobs().size(), 1);
  Complete(Jobs().at(0), 50min);
  ASSERT_TRUE(Ran(20min));
  const Job second = Jobs().at(1);
  Complete(second, 20min);
  ASSERT_TRUE(Eventually([&] { return Jobs().size() == 1; }));
  EXPECT_EQ(Jobs().at(0).metadata.uid, second.metadata.uid);
}

TEST_F(Crontabs, ReplaceDeletesTheActiveJob) {
  Must(Create("concurrencyPolicy: Replace"));
  LastRan(110min);
  ASSERT_TRUE(Ran(50min));
  Patch("spec: {schedule: '@every 30m'}");
  ASSERT_TRUE(Ran(20min));
  EXPECT_EQ(Jobs().size(), 1);
}

TEST_F(Crontabs, ALateSlotIsSkippedAndASuspendedOneWaits) {
  Must(Create("startingDeadlineSeconds: 60"));
  LastRan(70min);
  ASSERT_TRUE(Reported("MissSchedule"));
  Patch("spec: {startingDeadlineSeconds: null, suspend: true}");
  Patch("status: {active: [{name: gone}]}", "status");
  ASSERT_TRUE(Eventually([&] { return ArrayAt(Status(), {"active"}).empty(); }));
  EXPECT_TRUE(Jobs().empty());
  Patch("spec: {suspend: false}");
  EXPECT_TRUE(Ran(10min));
}

TEST_F(Crontabs, ASuccessorDoesNotCountItsPredecessorsJobs) {
  Must(Create(""));
  LastRan(110min);
  ASSERT_TRUE(Ran(50min));
  Must(crontabs_.Delete("tab"));
  Must(Create("concurrencyPolicy: Forbid"));
  LastRan(70min);
  ASSERT_TRUE(Ran(10min));
  EXPECT_EQ(Jobs().size(), 2);
  EXPECT_EQ(ArrayAt(Status(), {"active"}).size(), 1);
}

}  // namespace
}  // namespace stowage::test
