#include "client/framing.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/status.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using ::testing::ElementsAre;

TEST(Framing, ItemsAreFoundWhereverThePiecesEnd) {
  const std::string_view first = R"({"a": "}\"\\", "items": [{"b": "]"}]})";
  const std::string list = R"({"kind": "items", "other": [{"x": 1}], "items": [ )" +
                           std::string(first) + R"(, {} ], "metadata": {"items": [{}]}})";
  for (std::size_t size = 1; size <= list.size(); ++size) {
    client::ItemSplitter splitter;
    std::vector<std::string> items;
    for (std::size_t at = 0; at < list.size(); at += size) {
      Must(splitter.Feed(list.substr(at, size),
                         [&](std::string_view item) { items.emplace_back(item); }));
    }
    ASSERT_THAT(items, ElementsAre(first, "{}")) << size;
    ASSERT_EQ(
        splitter.envelope(),
        R"({"kind": "items", "other": [{"x": 1}], "items": [], "metadata": {"items": [{}]}})");
  }
}

TEST(Framing, AnUnfinishedLineIsHeldBack) {
  client::LineSplitter splitter;
  std::vector<std::string> lines;
  for (const char* piece : {"a", "b\nc\n\n", "d"}) {
    Must(splitter.Feed(piece, [&](std::string_view line) {
      lines.emplace_back(line);
      return Result<>();
    }));
  }
  EXPECT_THAT(lines, ElementsAre("ab", "c"));
  EXPECT_FALSE(splitter.Feed(std::string(client::kMaxObjectBytes, ' '), nullptr));
}

TEST(Framing, OnlyAnObjectsOwnMembersAreFound) {
  const std::string_view object =
      R"({"spec": {"uid": "inner"}, "note": "\"uid\": \"fake\"", "n": 12, "uid" : "own"})";
  EXPECT_EQ(client::RawString(object, "uid"), "own");
  EXPECT_EQ(client::RawMember(object, "n"), "12");
  EXPECT_EQ(client::RawString(object, "n"), "");
  for (std::size_t size = 0; size + 1 < object.size(); ++size)
    EXPECT_EQ(client::RawString(object.substr(0, size), "uid"), "");
}

TEST(Status, AVersionFromTheFutureCountsAsExpired) {
  const char* status =
      R"({"message": "Too large", "details": {"causes": [{"reason": "ResourceVersionTooLarge"}]}})";
  EXPECT_EQ(client::ErrorFromStatus(504, status).code, ErrorCode::kExpired);
  EXPECT_EQ(client::ErrorFromStatus(504, "<html>").code, ErrorCode::kUnavailable);
}

}  // namespace
}  // namespace stowage::test
