#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/view.h"
#include "report/wording.h"

namespace stowage::report {
namespace {

TEST(Wording, MoneyHasTheDigitsThatMatter) {
  EXPECT_EQ(Dollars(0), "$0.00");
  EXPECT_EQ(Dollars(0.096), "$0.096");
  EXPECT_EQ(Dollars(0.78), "$0.78");
  EXPECT_EQ(Dollars(46.616), "$46.62");
  EXPECT_EQ(Dollars(5510.7), "$5,511");
  EXPECT_EQ(MonthlyDollars(1.548), "$1,130");
  EXPECT_EQ(RoundedDollars(0.1 + 0.2), 0.3);
}

TEST(Wording, ListsNeverHideJustOneName) {
  const std::vector<std::string> names = {"a", "b", "c", "d"};
  EXPECT_EQ(Listed(names, 2), "a, b and 2 more");
  EXPECT_EQ(Listed(names, 3), "a, b, c and d");
}

View ViewOfRows() {
  return {.headline = "Done.",
          .sections = {{"Nodes",
                        {{"NAME"}, {"PODS", true}, {"WHY"}},
                        {{"größe", "7", "it holds the only replica of a workload"},
                         {"b", "12", "x"},
                         {"c", "1", "y"},
                         {"d", "1", "z"}},
                        2},
                       {"Empty"}}};
}

TEST(TextLayout, AlignsWrapsAndCutsShort) {
  EXPECT_EQ(LayOutText(ViewOfRows(), {.width = 42}),
            "Done.\n"
            "\n"
            "Nodes\n"
            "  NAME   PODS  WHY\n"
            "  größe     7  it holds the only replica\n"
            "               of a workload\n"
            "  b        12  x\n"
            "  ... and 2 more; -o wide lists all\n");
}

TEST(TextLayout, WideHasEveryRowAndAPipeNoWrapping) {
  EXPECT_THAT(LayOutText(ViewOfRows(), {.format = Format::kWide}),
              testing::AllOf(testing::HasSubstr("replica of a workload\n"),
                             testing::EndsWith("  d         1  z\n")));
}

}  // namespace
}  // namespace stowage::report
