#include "flags/parse.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/results.h"

namespace stowage::flags {
namespace {

using test::ErrorOf;
using test::Must;
using testing::ElementsAre;
using testing::HasSubstr;

class ParseTest : public testing::Test {
 protected:
  Result<Invocation> Parse(const std::vector<std::string>& arguments) {
    return ParseArguments(program_, arguments);
  }

  bool elect_ = true;
  std::optional<bool> dry_;
  int verbosity_ = 0;
  std::optional<Duration> timeout_;
  std::string output_ = "table";
  std::string pod_;
  std::vector<std::string> files_;
  std::vector<std::string> rest_;
  std::function<Result<Exit>(const Context&)> done_ = [](const Context&) { return Exit::kDone; };
  Command program_ = {
      .name = "prog",
      .subcommands = {
          {.name = "go",
           .flags = {{"--elect", &elect_},
                     {"--dry", &dry_},
                     {"-v,--v", &verbosity_},
                     {"--timeout", &timeout_},
                     {"-o,--output", &output_, "Format", "", {"table", "json"}},
                     {"-f", &files_},
                     {"POD", &pod_}},
           .run = done_},
          {.name = "new",
           .subcommands = {{.name = "plugin", .flags = {{"NAMES", &rest_}}, .run = done_}}}}};
};

TEST_F(ParseTest, SwitchesTakeAValueOnlyAfterAnEqualsSign) {
  Must(Parse({"go", "--elect=false", "--dry", "web"}));
  EXPECT_FALSE(elect_);
  EXPECT_EQ(dry_, true);
  EXPECT_EQ(pod_, "web");
}

TEST_F(ParseTest, ADurationMayBeginWithDays) {
  for (const auto& [text, hours] : {std::pair("1d", 24), {"2d12h", 60}, {"36h", 36}}) {
    Must(Parse({"go", "--timeout", text}));
    EXPECT_EQ(timeout_, std::chrono::hours(hours));
  }
  for (const char* text : {"d", "1.5d", "-1d", "1d2", "1d-2h", "1days", "99999999d"})
    EXPECT_FALSE(Parse({"go", "--timeout", text}).ok()) << text;
}

TEST_F(ParseTest, FlagsNotGivenKeepTheirDefaults) {
  Must(Parse({"go"}));
  EXPECT_TRUE(elect_);
  EXPECT_EQ(dry_, std::nullopt);
  EXPECT_EQ(output_, "table");
}

TEST_F(ParseTest, ShortFlagsAreSpeltAsInGo) {
  const std::vector<std::vector<std::string>> spellings = {
      {"go", "-v", "4"}, {"go", "-v=4"}, {"go", "-v4"}, {"go", "--v=4"}, {"go", "-v2", "-v4"}};
  for (const auto& arguments : spellings) {
    verbosity_ = 0;
    Must(Parse(arguments));
    EXPECT_EQ(verbosity_, 4) << arguments[1];
  }
}

TEST_F(ParseTest, RepeatableFlagsTakeOneValueEachVerbatim) {
  Must(Parse({"go", "-f", "[a,b]", "-f", "-", "web", "--timeout", "90s"}));
  EXPECT_THAT(files_, ElementsAre("[a,b]", "-"));
  EXPECT_EQ(pod_, "web");
  EXPECT_EQ(timeout_, std::chrono::seconds(90));
}

TEST_F(ParseTest, AnEmptyValueLeavesTheNextArgumentAlone) {
  Must(Parse({"go", "-f=", "-f", "", "web"}));
  EXPECT_THAT(files_, ElementsAre("", ""));
  EXPECT_EQ(pod_, "web");
  EXPECT_THAT(ErrorOf(Parse({"go", "--output=", "json"})), HasSubstr("\"\" is not one of"));
}

TEST_F(ParseTest, FindsNestedCommands) {
  EXPECT_EQ(Must(Parse({"new", "plugin", "a", "go"})).command->name, "plugin");
  EXPECT_THAT(rest_, ElementsAre("a", "go"));
  EXPECT_EQ(ErrorOf(Parse({"new"})), "a command is missing; see `prog new --help`");
}

TEST_F(ParseTest, ErrorsNameTheFlagAndWhereToLook) {
  EXPECT_EQ(ErrorOf(Parse({"go", "-o", "xml"})),
            "--output: \"xml\" is not one of table, json; see `prog go --help`");
  EXPECT_THAT(ErrorOf(Parse({"go", "-v", "many"})), HasSubstr("not a whole number"));
  EXPECT_THAT(ErrorOf(Parse({"go", "--elect=maybe"})), HasSubstr("neither true nor false"));
  EXPECT_THAT(ErrorOf(Parse({"go", "--nope"})), HasSubstr("unknown flag \"--nope\""));
  EXPECT_THAT(ErrorOf(Parse({"stop"})), HasSubstr("unknown command \"stop\""));
  EXPECT_THAT(ErrorOf(Parse({"go", "a", "b"})), HasSubstr("unexpected argument \"b\""));
}

TEST_F(ParseTest, HelpAndVersionAreAlsoCommands) {
  EXPECT_EQ(Must(Parse({"help"})).text, Must(Parse({"--help"})).text);
  EXPECT_EQ(Must(Parse({"help", "go"})).text, Must(Parse({"go", "--help"})).text);
  EXPECT_THAT(Must(Parse({"help", "--", "go", "pod"})).text, HasSubstr("Usage"));
  EXPECT_THAT(ErrorOf(Parse({"version"})), HasSubstr("unknown command"));
  program_.version = "prog 1";
  EXPECT_EQ(Must(Parse({"version"})).text, "prog 1\n");
  Must(Parse({"go", "help"}));
  EXPECT_EQ(pod_, "help");
}

TEST_F(ParseTest, HelpShowsDefaults) {
  EXPECT_THAT(Must(Parse({"go", "--help"})).text, HasSubstr("Format (default table)"));
}

}  // namespace
}  // namespace stowage::flags
