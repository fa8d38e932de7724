#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/object.h>

#include "api/json.h"
#include "support/results.h"

namespace stowage::test {
namespace {

enum class Shade { kLight, kDark };
BOOST_DESCRIBE_ENUM(Shade, kLight, kDark)

struct Shelf {
  std::optional<std::string> name;
  std::optional<std::int32_t> height;
};
BOOST_DESCRIBE_STRUCT(Shelf, (), (name, height))

struct RackSpec {
  std::optional<std::int32_t> replicas;
  std::optional<bool> allow_escalation;
  std::optional<std::string> class_;
  std::optional<Shade> shade;
  std::optional<std::uint8_t> slots;
  std::optional<IntOrString> port;
  std::optional<Bytes> secret;
  std::optional<MicroTime> seen;
  std::optional<Duration> patience;
  std::optional<std::string> pod_ip;
  std::map<std::string, Quantity> limits;
  std::vector<Shelf> shelves;

  void Describe(Schema& schema) const { schema.Of(pod_ip).Name("podIP"); }
};
BOOST_DESCRIBE_STRUCT(RackSpec, (),
                      (replicas, allow_escalation, class_, shade, slots, port, secret, seen,
                       patience, pod_ip, limits, shelves))

struct Rack {
  ObjectMeta metadata;
  RackSpec spec;
};
BOOST_DESCRIBE_STRUCT(Rack, (), (metadata, spec))

boost::json::value Parsed(std::string_view text) { return Must(api::ParseJson(text)); }
Result<Rack> RackWith(const std::string& spec) {
  return FromJson<Rack>(Parsed("{\"spec\": " + spec + "}"));
}

TEST(Codec, ZeroIsWrittenAndAbsenceIsNot) {
  EXPECT_EQ(ToJson(RackSpec()), Parsed("{}"));
  EXPECT_EQ(ToJson(RackSpec{.replicas = 0, .allow_escalation = false, .class_ = ""}),
            Parsed(R"({"replicas": 0, "allowEscalation": false, "class": ""})"));
  EXPECT_FALSE(Must(RackWith(R"({"replicas": null})")).spec.replicas);
}

TEST(Codec, EachTypeSurvivesARoundTrip) {
  const auto json = Parsed(
      R"({"shade": "Dark", "slots": 255, "port": "http", "secret": "AP8=", "patience": "1m30s",
      "seen": "2026-01-02T03:04:05.000100Z", "podIP": "::1", "limits": {"cpu": "500m"}, "shelves": [{}, {"height": 2}]})");
  const auto spec = Must(FromJson<RackSpec>(json));
  EXPECT_EQ(spec.secret->data, std::string("\0\xff", 2));
  EXPECT_EQ(ToJson(spec), json);
  EXPECT_EQ(Must(RackWith(R"({"limits": {"cpu": 0.5}})")).spec.limits.at("cpu").MilliValue(), 500);
}

TEST(Codec, AnErrorNamesTheField) {
  EXPECT_EQ(ErrorOf(RackWith(R"({"shelves": [{}, {"height": "tall"}]})")),
            "spec.shelves[1].height: expected an integer, not \"tall\"");
  EXPECT_EQ(ErrorOf(RackWith(R"({"slots": 256})")), "spec.slots: expected 0 to 255, not 256");
  EXPECT_EQ(ErrorOf(RackWith(R"({"replicas": 1.5})")),
            "spec.replicas: expected an integer, not 1.5");
  EXPECT_THAT(ErrorOf(RackWith(R"({"shade": "Pink"})")),
              ::testing::HasSubstr(R"(["Light","Dark"])"));
  EXPECT_EQ(ErrorOf(RackWith("[]")), "spec: expected an object");
}

TEST(Codec, UnknownFieldsSurviveAndClearedOnesDoNot) {
  Rack rack =
      Must(RackWith(R"({"replicas": 1, "limits": {"cpu": "1"}, "shelves": [], "colour": "red"})"));
  rack.spec.replicas.reset();
  rack.spec.limits.clear();
  EXPECT_EQ(ToJson(rack), Parsed(R"({"spec": {"shelves": [], "colour": "red"}})"));
  EXPECT_EQ(ToJson(Must(RackWith(R"({"colour": "red"})"))),
            Parsed(R"({"spec": {"colour": "red"}})"));
}

TEST(Codec, UnknownFieldsFollowTheirListItems) {
  Rack rack = Must(RackWith(
      R"({"shelves": [{"name": "a", "x": 1}, {"name": "b", "x": 2}, {"height": 3, "x": 3}]})"));
  rack.spec.shelves = {{.height = 3}, {.name = "new"}, {.name = "b", .height = 9}};
  EXPECT_EQ(
      ToJson(rack).at("spec").at("shelves"),
      Parsed(R"([{"height": 3, "x": 3}, {"name": "new"}, {"name": "b", "height": 9, "x": 2}])"));
}

TEST(Codec, MetadataCopiedToAnotherKindBringsNoFields) {
  const Unstructured other{.metadata = Must(RackWith(R"({"colour": "red"})")).metadata};
  EXPECT_EQ(ToJson(other), Parsed("{}"));
}

TEST(Boxed, CopiesAreDeep) {
  Boxed<Shelf> first = Shelf{.height = 1};
  Boxed<Shelf> second = first;
  second->height = 2;
  EXPECT_EQ(first->height, 1);
  first = second;
  second = std::nullopt;
  EXPECT_EQ(ToJson(first), Parsed(R"({"height": 2})"));
  EXPECT_TRUE(ToJson(second).is_null());
}

TEST(Objects, AChildHasOneControllerInItsNamespace) {
  const Resource kind{"example.com/v1", "Rack", "racks"};
  const ObjectMeta owner{.name = "r", .namespace_ = "a", .uid = "1"};
  const ObjectMeta successor{.name = "r", .namespace_ = "a", .uid = "2"};
  ObjectMeta child{.namespace_ = "a"};
  Must(SetController(child, owner, kind));
  Must(SetController(child, owner, kind));
  EXPECT_EQ(child.owner_references.size(), 1);
  EXPECT_TRUE(child.IsControlledBy(owner));
  EXPECT_FALSE(child.IsControlledBy(successor));
  EXPECT_FALSE(SetController(child, successor, kind));
  ObjectMeta elsewhere{.namespace_ = "b"};
  EXPECT_FALSE(SetController(elsewhere, owner, kind));
}

TEST(Objects, AConditionsTimeMovesOnlyWithItsStatus) {
  std::vector<Condition> conditions = {{.type = "Ready", .status = "True"}};
  EXPECT_FALSE(SetCondition(conditions, {.type = "Ready", .status = "True"}));
  EXPECT_TRUE(SetCondition(conditions, {.type = "Ready", .status = "True", .reason = "Other"}));
  EXPECT_EQ(conditions.at(0).last_transition_time, Time());
  EXPECT_TRUE(SetCondition(conditions, {.type = "Ready", .status = "False"}));
  EXPECT_GT(FindCondition(conditions, "Ready")->last_transition_time, Time());
}

}  // namespace
}  // namespace stowage::test
