// The public types that need no cluster.

#include <chrono>
#include <map>
#include <set>

#include <stowage/boxed.h>
#include <stowage/crd.h>
#include <stowage/cron.h>
#include <stowage/generated/admissionregistration_v1.h>
#include <stowage/generated/apiextensions_v1.h>
#include <stowage/generated/apiregistration_v1.h>
#include <stowage/generated/apps_v1.h>
#include <stowage/generated/authentication_v1.h>
#include <stowage/generated/authorization_v1.h>
#include <stowage/generated/autoscaling_v1.h>
#include <stowage/generated/autoscaling_v2.h>
#include <stowage/generated/batch_v1.h>
#include <stowage/generated/certificates_v1.h>
#include <stowage/generated/coordination_v1.h>
#include <stowage/generated/core_v1.h>
#include <stowage/generated/discovery_v1.h>
#include <stowage/generated/events_v1.h>
#include <stowage/generated/flowcontrol_v1.h>
#include <stowage/generated/meta_v1.h>
#include <stowage/generated/networking_v1.h>
#include <stowage/generated/node_v1.h>
#include <stowage/generated/policy_v1.h>
#include <stowage/generated/rbac_v1.h>
#include <stowage/generated/resource_v1.h>
#include <stowage/generated/scheduling_v1.h>
#include <stowage/generated/storage_v1.h>
#include <stowage/labels.h>
#include <stowage/log.h>
#include <stowage/metrics.h>
#include <stowage/object.h>
#include <stowage/plugin.h>
#include <stowage/quantity.h>
#include <stowage/resource.h>
#include <stowage/result.h>
#include <stowage/schema.h>
#include <stowage/time.h>
#include <stowage/values.h>
#include <stowage/work_queue.h>

#include "support.h"

namespace compat {
namespace {

using stowage::ErrorCode;
using stowage::Quantity;
using stowage::Result;

TEST(Values, Results) {
  const auto twice = [](Result<int> number) -> Result<int> { return 2 * STOWAGE_TRY(number); };
  EXPECT_EQ(*twice(2), 4);
  const stowage::Error error =
      twice(stowage::Error{ErrorCode::kConflict, "stale", 409}).error().In("web");
  EXPECT_EQ(error.code, ErrorCode::kConflict);
  EXPECT_EQ(error.message, "web: stale");
  EXPECT_EQ(error.http_status, 409);
  EXPECT_EQ(Result<std::string>("abc")->size(), 3U);
  EXPECT_TRUE(Result<>().ok());
  EXPECT_FALSE(Result<void>(stowage::Failure("no")));
  const std::set codes = {
      stowage::Failure("").code, stowage::Invalid("").code, ErrorCode::kFailed,
      ErrorCode::kInvalid,       ErrorCode::kNotFound,      ErrorCode::kAlreadyExists,
      ErrorCode::kConflict,      ErrorCode::kUnauthorized,  ErrorCode::kForbidden,
      ErrorCode::kExpired,       ErrorCode::kThrottled,     ErrorCode::kUnavailable,
      ErrorCode::kCancelled};
  EXPECT_EQ(codes.size(), 11U);
}

TEST(Values, Quantities) {
  Quantity amount = Must(Quantity::Parse("1.5Gi"));
  EXPECT_EQ(amount.ToString(), "1536Mi");
  EXPECT_EQ(amount.format(), Quantity::Format::kBinary);
  amount += Quantity::Of(1, Quantity::Format::kExponent);
  amount -= Quantity::OfMilli(1000) + Quantity() - Quantity::Of(0, Quantity::Format::kDecimal);
  EXPECT_EQ(amount.Value(), 1536 << 20);
  EXPECT_EQ(Quantity::Of(2).MilliValue(), 2000);
  EXPECT_TRUE(Quantity::Of(1) < amount && amount == amount);
}

TEST(Values, TimesAndSchedules) {
  const stowage::Time noon = Must(stowage::ParseTime("2026-03-02T12:00:00Z"));
  const stowage::Duration span = Must(stowage::ParseDuration("90m"));
  EXPECT_EQ(stowage::FormatDuration(span), "1h30m");
  EXPECT_EQ(stowage::FormatMicroTime(noon + span), "2026-03-02T13:30:00.000000Z");
  const auto schedule = Must(stowage::CronSchedule::Parse("0 14 * * *", "Europe/Berlin"));
  EXPECT_EQ(stowage::FormatTime(schedule.Next(noon)), "2026-03-02T13:00:00Z");
  EXPECT_EQ(Must(stowage::CronSchedule::Parse("@daily")).Latest(noon, noon + span), std::nullopt);
}

TEST(Values, LabelsAndSelectors) {
  stowage::Labels labels{stowage::Labels::Entry{"app", "web"}, {"old", "1"}};
  labels.Set("tier", "2");
  labels.Erase("old");
  EXPECT_EQ(labels.Get("app"), "web");
  EXPECT_TRUE(labels.size() == 2 && !labels.empty() && labels.begin() + 2 == labels.end() &&
              labels != stowage::Labels());
  EXPECT_EQ(Must(stowage::Selector::Parse(stowage::Selector::Of(labels).ToString())),
            stowage::Selector::Of(labels));
  using Operator = stowage::Requirement::Operator;
  const stowage::Selector selector{
      .requirements = {{"app", Operator::kIn, {"web"}},
                       {"app", Operator::kNotIn, {"db"}},
                       {"app", Operator::kExists, {}},
                       {"old", Operator::kDoesNotExist, {}},
                       {"tier", Operator::kGt, {"1"}},
                       {.key = "tier", .op = Operator::kLt, .values = {"3"}}}};
  EXPECT_TRUE(selector.Matches(labels));
  EXPECT_FALSE(selector.requirements[0].Matches(std::nullopt));
}

TEST(Values, Boxes) {
  stowage::Boxed<std::string> box = std::nullopt;
  EXPECT_EQ(box.value_or("none"), "none");
  box.emplace(2, 'a');
  const stowage::Boxed<std::string> copy = box;
  box.reset();
  EXPECT_TRUE(!box && copy.has_value() && *copy == "aa" && copy->size() == 2);
  EXPECT_TRUE(stowage::Boxed<int>(1));
}

TEST(Values, Metadata) {
  const stowage::Resource kind{.api_version = "apps/v1",
                               .kind = "Deployment",
                               .plural = "deployments",
                               .scope = stowage::Scope::kNamespaced,
                               .short_names = {}};
  EXPECT_EQ(kind.group() + " " + kind.version() + " " + kind.Path("a", "b") + " " + kind.Path(),
            "apps v1 /apis/apps/v1/namespaces/a/deployments/b /apis/apps/v1/deployments");
  EXPECT_EQ(kind, stowage::k8s::apps::v1::Deployment::Kind());

  const stowage::k8s::apps::v1::Deployment owner{.metadata = {.name = "web",
                                                              .namespace_ = "shop",
                                                              .generate_name = "",
                                                              .labels = {},
                                                              .annotations = {{"a", "b"}},
                                                              .owner_references = {},
                                                              .finalizers = {"f"},
                                                              .uid = "u",
                                                              .resource_version = "1",
                                                              .generation = 1,
                                                              .creation_timestamp = stowage::Time(),
                                                              .deletion_timestamp = std::nullopt,
                                                              .deletion_grace_period_seconds = 30}};
  stowage::ObjectMeta child{"web-1", "shop"};
  Must(stowage::SetController(child, owner));
  Must(stowage::SetController(child, owner.metadata, kind));
  EXPECT_EQ(*child.Controller(), (stowage::OwnerReference{.api_version = "apps/v1",
                                                          .kind = "Deployment",
                                                          .name = "web",
                                                          .uid = "u",
                                                          .controller = true,
                                                          .block_owner_deletion = true}));
  EXPECT_TRUE(child.IsControlledBy(owner.metadata) && owner.metadata.HasFinalizer("f") &&
              child != owner.metadata);
  EXPECT_EQ(child.key().ToString(), "shop/web-1");
  EXPECT_LT(owner.metadata.key(), (stowage::ObjectKey{.namespace_ = "shop", .name = "x"}));
  static_assert(stowage::Object<stowage::Unstructured>);

  std::vector<stowage::Condition> conditions;
  EXPECT_TRUE(stowage::SetCondition(conditions, {.type = "Ready",
                                                 .status = "True",
                                                 .reason = "R",
                                                 .message = "m",
                                                 .observed_generation = 1,
                                                 .last_transition_time = {}}));
  EXPECT_EQ(*stowage::FindCondition(conditions, "Ready"), conditions[0]);
}

enum class Finish { kMatt, kGloss };
BOOST_DESCRIBE_ENUM(Finish, kMatt, kGloss)

struct CrateSpec {
  std::string owner_ip;
  std::int32_t replicas = 2;
  Finish finish = Finish::kGloss;
  bool sealed = false;
  double share = 0;
  std::vector<stowage::Condition> conditions;
  std::map<std::string, Quantity> limits;
  std::optional<stowage::Duration> warm_up;
  std::optional<stowage::MicroTime> seen;
  stowage::Boxed<stowage::Bytes> seal;
  stowage::IntOrString port = "http";
  std::string unlisted;
  boost::json::object rest;

  void Describe(stowage::Schema& schema) const {
    stowage::FieldSchema& field = schema.Of(owner_ip);
    field.Name("ownerIP")
        .Description("d")
        .Required()
        .MinLength(1)
        .MaxLength(9)
        .Pattern("^1")
        .Immutable();
    schema.Of(replicas).Minimum(0).Maximum(9).Rule("self != 7", "not seven");
    schema.Of(sealed).Default(false);
    schema.Of(share).OmitEmpty().Set("title", "t");
    schema.Of(conditions).ListKeys({"type"}).MinItems(0).MaxItems(3);
    schema.Field("extra", unlisted).OneOf({"", "a"});
    schema.Rest(rest);
    schema.Description("spec");
    schema.Rule("self.replicas < 9", "too many");
  }
};
BOOST_DESCRIBE_STRUCT(CrateSpec, (),
                      (owner_ip, replicas, finish, sealed, share, conditions, limits, warm_up, seen,
                       seal, port))

struct Crate {
  stowage::ObjectMeta metadata;
  CrateSpec spec;

  static stowage::Resource Kind() {
    return {"compat.example.com/v1", "Crate", "crates", stowage::Scope::kCluster, {"cr"}};
  }
  void Describe(stowage::Schema& schema) const {
    schema.Column("Finish", "string", ".spec.finish");
    schema.WideColumn("Sealed", "boolean", ".spec.sealed");
    schema.Scale(".spec.replicas", ".status.replicas", ".status.selector");
    schema.Category("all");
    schema.Ignore("noise");
    schema.DropUnknown();
  }
};
BOOST_DESCRIBE_STRUCT(Crate, (), (metadata, spec))

TEST(Values, StructsKeepTheirJsonAndTheirCrd) {
  const Json stored = boost::json::parse(Read(Data("crate.json")));
  const Crate crate = Must(stowage::FromJson<Crate>(stored));
  EXPECT_EQ(crate.spec.seal->data, "wax");
  EXPECT_EQ(crate.spec.seen->time, Must(stowage::ParseTime("2026-03-02T12:00:00.5Z")));
  EXPECT_EQ(stowage::ToJson(crate), stored);
  EXPECT_PRED2(Includes, Must(stowage::CrdOf<Crate>()),
               boost::json::parse(Read(Data("crate-crd.json"))));
}

TEST(Values, GeneratedStructsKeepTheirMembers) {
  std::string header;
  for (const std::string& line : Lines(Read(Data("generated-structs.txt")))) {
    if (line.ends_with(".h")) {
      header = Read(PREFIX "/include/stowage/generated/" + line);
      continue;
    }
    std::istringstream parts(line);
    std::string name;
    std::getline(parts, name, ':');
    const std::size_t start = header.find("struct " + name + " {");
    ASSERT_NE(start, std::string::npos) << name;
    const std::string body = header.substr(start, header.find("\n};", start) - start);
    for (std::string member; std::getline(parts, member, ';');)
      EXPECT_THAT(body, HasSubstr(member + ";"));
  }
}

TEST(Values, Queues) {
  stowage::WorkQueue queue({.first_delay = std::chrono::milliseconds(1),
                            .max_delay = std::chrono::seconds(1),
                            .per_second = 0,
                            .burst = 1});
  queue.Add({"a", "b"});
  queue.AddAfter({"a", "later"}, std::chrono::hours(1));
  EXPECT_EQ(queue.size(), 1U);
  queue.Retry(queue.Take({}).value());
  queue.Done(queue.Take({}).value());
  EXPECT_EQ(stowage::WorkQueue().size(), 0U);
}

TEST(Values, MetricsAndLogs) {
  stowage::Metrics metrics;
  const stowage::Counter counter =
      metrics.GetCounter("a_total", "A.", stowage::Metrics::LabelValues{{"k", "v"}});
  const stowage::Gauge gauge = metrics.GetGauge("b", "B.");
  const stowage::Histogram histogram =
      metrics.GetHistogram("c", "C.", stowage::ExponentialBuckets(1, 2, 3));
  counter.Add();
  counter.Add(2);
  gauge.Set(4);
  gauge.Add(1);
  histogram.Observe(3);
  for (const char* line : {"a_total{k=\"v\"} 3\n", "\nb 5\n", "c_bucket{le=\"4\"} 1\n"})
    EXPECT_THAT(metrics.Render(), HasSubstr(line));

  stowage::ConfigureLogging(stowage::LogFormat::kJson, 1);
  testing::internal::CaptureStderr();
  const stowage::LogField field("pod", "web");
  const stowage::LogFields fields = {field, {"attempts", 3}};
  stowage::LogInfo("one", fields);
  stowage::LogWarning("two");
  stowage::LogError("three", {{field.key, field.value}});
  stowage::LogVerbose(1, "four");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::ContainsRegex("one.*\"attempts\":3.*two.*three.*four"));
  EXPECT_FALSE(stowage::IsLogged(2));
  stowage::ConfigureLogging(stowage::LogFormat::kText, 0);
}

TEST(Values, Verdicts) {
  using stowage::Verdict;
  using Kind = Verdict::Kind;
  EXPECT_EQ(Verdict::Pass().kind(), Kind::kPass);
  EXPECT_EQ(Verdict::Skip().kind(), Kind::kSkip);
  EXPECT_EQ(Verdict::Reject("a").kind(), Kind::kReject);
  EXPECT_EQ(Verdict::Unresolvable("a").kind(), Kind::kUnresolvable);
  EXPECT_EQ(Verdict::Fail("a").kind(), Kind::kFail);
  const Verdict wait = Verdict::Wait(std::chrono::seconds(1));
  EXPECT_TRUE(wait.kind() == Kind::kWait && wait.timeout() == std::chrono::seconds(1));
  stowage::CycleState state;
  stowage::Waiter([&](const Verdict& verdict) {
    state.Get<std::string>() = verdict.message();
  }).Reject("no");
  EXPECT_EQ(state.Get<std::string>(), "no");
}

}  // namespace
}  // namespace compat
