#include "api/text.h"

#include <boost/json/value.hpp>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/labels.h>
#include <stowage/time.h>

#include "api/json.h"
#include "support/results.h"

namespace stowage::api {
namespace {

using std::string_view_literals::operator""sv;
using test::ErrorOf;
using test::Must;
using testing::HasSubstr;

TEST(Printable, SpellsOutWhatATerminalWouldActOn) {
  EXPECT_EQ(Printable("a\x1b[2J\r\nb"), "a\\x1b[2J\\x0d\\nb");
  EXPECT_EQ(Printable("\u009b\u202e"), "\\u009b\\u202e");
  EXPECT_EQ(Printable("\xff\xc0\x80\xe2\x82"), "\\xff\\xc0\\x80\\xe2\\x82");
  EXPECT_EQ(Printable("größe 日本 🙂"), "größe 日本 🙂");
}

TEST(Printable, HidesTheCredentialsInUrls) {
  EXPECT_EQ(Printable("at https://me:p@ss@host:1/a@b, and http://other/ for me@example.com"),
            "at https://***@host:1/a@b, and http://other/ for me@example.com");
  EXPECT_EQ(Quoted("s3://" + std::string(99, 'k') + "@bucket"), "\"s3://***@bucket\"");
}

TEST(Counted, GroupsDigitsAndAgreesInNumber) {
  EXPECT_EQ(Counted(1, "node"), "1 node");
  EXPECT_EQ(Counted(1002003, "node"), "1,002,003 nodes");
}

TEST(Transcoder, ReadsUtf16CutAnywhere) {
  const std::string_view bytes = "\xff\xfe\x61\0\x3d\xd8\x42\xde\xe9\0"sv;
  Transcoder transcoder(bytes);
  std::string text;
  for (const char& byte : bytes.substr(transcoder.mark_size()))
    text += transcoder.Convert({&byte, 1});
  EXPECT_EQ(text, "a🙂é");
  EXPECT_EQ(ToUtf8("\0a\0b"sv), "ab");
  EXPECT_EQ(ToUtf8("\xef\xbb\xbfx"), "x");
}

TEST(Json, PrintsDoublesPlainlyAndAnyBytesValidly) {
  EXPECT_EQ(ToJson({{"a", 0.78}, {"b", 5511.0}, {"c", "\"\x1b\xff\u009b"}}),
            "{\"a\":0.78,\"b\":5511,\"c\":\"\\\"\\u001b\ufffd\\u009b\"}");
  EXPECT_EQ(ToPrettyJson(Must(ParseJson(R"({"a":[1],"b":{}})"))),
            "{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}\n");
  EXPECT_THAT(ErrorOf(ParseJson("{\n\n\"a\" 1}")), HasSubstr("line 3: not valid JSON"));
}

TEST(Time, ReadsOffsetsAndWritesUtc) {
  const Time time = Must(ParseTime("2024-02-29T23:30:00.25-01:00"));
  EXPECT_EQ(FormatTime(time), "2024-03-01T00:30:00Z");
  EXPECT_EQ(FormatMicroTime(time), "2024-03-01T00:30:00.250000Z");
  EXPECT_EQ(Must(ParseTime("2024-03-01T00:30:00Z")), Must(ParseTime("2024-03-01T00:30:00+00:00")));
  for (const char* text : {"2023-02-29T00:00:00Z", "2024-01-01", "infinite-future", ""}) {
    EXPECT_THAT(ErrorOf(ParseTime(text)), HasSubstr("is not a time")) << text;
  }
}

TEST(Duration, FollowsGo) {
  EXPECT_EQ(FormatDuration(Must(ParseDuration("1.5h"))), "1h30m");
  EXPECT_EQ(Must(ParseDuration("5µs")), Duration(5));
  EXPECT_EQ(FormatDuration(Must(ParseDuration("0"))), "0s");
  for (const char* text : {"10", "1d", "inf", "", "9999999h"})
    EXPECT_FALSE(ParseDuration(text)) << text;
}

TEST(Selector, ReadsAndWritesKubectlSyntax) {
  const Selector selector =
      Must(Selector::Parse(" app == web, tier in (a, b),!canary,x!=,in,n>4 "));
  EXPECT_EQ(selector.ToString(), "app=web,tier in (a,b),!canary,x!=,in,n>4");
  EXPECT_TRUE(selector.Matches({{"app", "web"}, {"tier", "b"}, {"in", ""}, {"n", "5"}}));
  EXPECT_FALSE(selector.Matches({{"app", "web"}, {"tier", "c"}, {"in", ""}, {"n", "5"}}));
  EXPECT_EQ(Must(Selector::Parse("")), Selector());
  for (const char* text : {"a,", "=b", "a in b", "a in (b", "a>b", "a b", "!a=b", "a=b=c"}) {
    EXPECT_THAT(ErrorOf(Selector::Parse(text)), HasSubstr("expected")) << text;
  }
}

}  // namespace
}  // namespace stowage::api
