#include "api/yaml.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/input_limits.h"
#include "api/json.h"
#include "support/results.h"

namespace stowage::api {
namespace {

using test::ErrorOf;
using test::Must;
using testing::HasSubstr;

std::string AsJson(std::string_view yaml) { return ToJson(Must(ParseYaml(yaml)).at(0).value); }

TEST(Yaml, ReadsScalarsAsKubectlDoes) {
  EXPECT_EQ(AsJson("[0555, 0x1F, 1_000, 0b11, 0o17, 089, -7, 1e3, .5, 1.0]"),
            "[365,31,1000,3,15,89,-7,1000,0.5,1]");
  EXPECT_EQ(AsJson("[y, No, on, OFF, ~, 'yes', !!str 1, !!int '2']"),
            R"([true,false,true,false,null,"yes","1",2])");
  EXPECT_EQ(AsJson("[1.2.3, 2001-01-01, '1:30', 500m, inf, 1e, -]"),
            R"(["1.2.3","2001-01-01","1:30","500m","inf","1e","-"])");
  EXPECT_EQ(AsJson("{1: a, on: b}"), R"({"1":"a","true":"b"})");
}

TEST(Yaml, MergesAsKubectlDoes) {
  EXPECT_EQ(AsJson("[&a {x: 1, z: 1}, &b {x: 2, w: 2}, {<<: [*a, *b], z: 3}, {x: 9, <<: *a}]"),
            R"([{"x":1,"z":1},{"x":2,"w":2},{"x":1,"w":2,"z":3},{"x":1,"z":1}])");
}

TEST(Yaml, SkipsEmptyDocumentsAndKeepsLines) {
  const auto documents = Must(
      ParseYaml("---\r\n# none\r\n---\r\na:\r\n- b: 1\r\n  c: 2\r\n---\r\n", {.keep_lines = true}));
  ASSERT_EQ(documents.size(), 1U);
  EXPECT_EQ(documents[0].line, 4);
  EXPECT_EQ(documents[0].LineOf("a[0].c"), 6);
  EXPECT_EQ(documents[0].LineOf("a[0].missing"), 5);
}

TEST(Yaml, ReadsJsonThatIsNotYaml) {
  EXPECT_EQ(AsJson(R"({"a": "\ud83d\ude42"})"), R"({"a":"🙂"})");
}

TEST(Yaml, ErrorsNameTheLineAndTheFix) {
  EXPECT_THAT(ErrorOf(ParseYaml("a:\n\tb: 1\n")),
              testing::AllOf(HasSubstr("line 2"), HasSubstr("not tabs")));
  EXPECT_THAT(ErrorOf(ParseYaml("a: 1\nb: \xe9\n\n")), HasSubstr("line 2: not text"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: {{ .Values.x }}")), HasSubstr("render it first"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: &a [*a]")), HasSubstr("has no anchor"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: 1\na: 2", {.refuse_duplicate_keys = true})),
              HasSubstr("line 2: the key"));
  EXPECT_EQ(AsJson("a: 1\na: 2"), R"({"a":2})");
}

TEST(Yaml, RefusesInputBeyondItsLimits) {
  std::string bomb = "a0: &a0 [x]\n";
  std::string chain = bomb;
  for (int i = 1; i < 300; ++i) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
    chain += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(ErrorOf(ParseYaml(bomb)), HasSubstr("aliases expand beyond the limit"));
  EXPECT_THAT(ErrorOf(ParseYaml(chain)), HasSubstr("nested deeper"));
  EXPECT_THAT(ErrorOf(ParseYaml(std::string(100'000, '['))), HasSubstr("nested deeper"));
  EXPECT_THAT(ErrorOf(ParseYaml("a: " + std::string(kMaxObjectBytes + kMebibyte, 'x'))),
              HasSubstr("larger than the limit"));
}

TEST(Yaml, ReadsBackWhatItWrites) {
  const boost::json::value value =
      Must(ParseJson(R"({"n": ["yes", "0555", "1e3", "", "null", " a", "a: b",
      "#", "two\nlines\n", " x\ny", "\u001b", "é", "<<", 1, 0.78, true, null, [], {}], "<<": "1:30"})"));
  EXPECT_EQ(Must(ParseYaml(ToYaml(value))).at(0).value, value);
  EXPECT_EQ(ToYaml(Must(ParseJson(R"({"a": [{"b": "on", "c": "2001-01-01"}]})"))),
            "a:\n- b: \"on\"\n  c: \"2001-01-01\"\n");
}

}  // namespace
}  // namespace stowage::api
