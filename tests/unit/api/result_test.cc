#include <stdexcept>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include <stowage/result.h>

namespace stowage::test {
namespace {

TEST(Result, ReadingTheWrongSideThrowsWithTheError) {
  const auto throws = [](const char* text) {
    return ::testing::ThrowsMessage<std::logic_error>(::testing::HasSubstr(text));
  };
  Result<std::string> failed = Failure("no such pod");
  EXPECT_THAT([&] { return failed->size(); }, throws("no such pod"));
  EXPECT_THAT([&] { return *std::as_const(failed); }, throws("no such pod"));
  EXPECT_THAT([&] { return *std::move(failed); }, throws("no such pod"));
  EXPECT_THAT([] { return Result<int>(1).error(); }, throws("succeeded"));
  EXPECT_THAT([] { return Result<>().error(); }, throws("succeeded"));
}

}  // namespace
}  // namespace stowage::test
