#include <cstdint>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stowage/quantity.h>

#include "support/results.h"

namespace stowage {
namespace {

Quantity Q(std::string_view text) { return test::Must(Quantity::Parse(text)); }

TEST(Quantity, PrintsWhatTheApiServerStores) {
  const std::vector<std::pair<const char*, const char*>> cases = {{"0.5", "500m"},
                                                                  {".5", "500m"},
                                                                  {"5.", "5"},
                                                                  {"+1000m", "1"},
                                                                  {"1.5Gi", "1536Mi"},
                                                                  {"1024Mi", "1Gi"},
                                                                  {"0.5Ki", "512"},
                                                                  {"0.1Ki", "102400m"},
                                                                  {"1e3", "1e3"},
                                                                  {"12E5", "1200e3"},
                                                                  {"1e-3", "1e-3"},
                                                                  {"1E", "1E"},
                                                                  {"1000", "1k"},
                                                                  {"100u", "100u"},
                                                                  {"0.1n", "1n"},
                                                                  {"-2Ki", "-2Ki"},
                                                                  {"0Gi", "0"},
                                                                  {" 2 ", "2"},
                                                                  {"1e-999999999999", "1e-9"}};
  for (const auto& [text, canonical] : cases) EXPECT_EQ(Q(text).ToString(), canonical) << text;
}

TEST(Quantity, IsExact) {
  EXPECT_EQ(Q("0.1") + Q("0.2"), Q("300m"));
  EXPECT_EQ(Q("9007199254740993").Value(), 9007199254740993);
  EXPECT_EQ(Q("0.000000000931322574615478515625Gi"), Q("1"));
  EXPECT_EQ((Q("1Gi") - Q("512Mi")).ToString(), "512Mi");
  EXPECT_LT(Q("1G"), Q("1Gi"));
}

TEST(Quantity, RoundsAwayFromZeroAndSaturates) {
  EXPECT_EQ(Q("100u").MilliValue(), 1);
  EXPECT_EQ(Q("1001m").Value(), 2);
  EXPECT_EQ(Q("-1001m").Value(), -2);
  EXPECT_EQ(Q("1e999999999999").Value(), INT64_MAX);
  EXPECT_EQ(Q("8Ei").MilliValue(), INT64_MAX);
  EXPECT_EQ((Q("8Ei") + Q("8Ei")).Value(), INT64_MAX);
}

TEST(Quantity, RefusesWhatIsNotOne) {
  for (const char* text :
       {"", "Gi", "1GB", "1K", "1 Gi", "1,5", "1e", "1e1.5", "--1", "0x10", "."}) {
    EXPECT_THAT(test::ErrorOf(Quantity::Parse(text)), testing::HasSubstr("is not a quantity"))
        << text;
  }
}

TEST(Quantity, ReadsBackWhatItPrints) {
  std::mt19937_64 random(1);
  const std::vector<std::string> suffixes = {"n", "m", "", "k", "G", "Ki", "Gi", "Ei", "e7", "e-4"};
  for (int i = 0; i < 2000; ++i) {
    const std::uint64_t shift = random() % 64;
    const std::string text = std::to_string(random() >> shift) + '.' +
                             std::to_string(random() % 100) + suffixes[random() % suffixes.size()];
    EXPECT_EQ(Q(Q(text).ToString()), Q(text)) << text;
  }
}

}  // namespace
}  // namespace stowage
