#include "client/protobuf.h"

#include <array>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/results.h"

namespace stowage::client {
namespace {

using namespace std::string_literals;

constexpr auto kWanted = std::to_array<ProtobufField>(
    {{1, "name"}, {2, "tags", ProtobufField::Type::kString, ProtobufField::Count::kList}});

std::string Bytes(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string Wrapped(const std::string& message) {
  return "k8s\0"s + Bytes(1, "type") + Bytes(2, message) + Bytes(3, "");
}

const std::string kTwoItems =
    Wrapped(Bytes(1, Bytes(2, "7")) + Bytes(2, Bytes(1, "a\"") + Bytes(9, "unwanted")) +
            Bytes(2, Bytes(2, "x") + Bytes(2, "")));

TEST(ProtobufList, GivesTheSameItemsWhereverItIsCut) {
  for (std::size_t cut = 0; cut <= kTwoItems.size(); ++cut) {
    std::vector<std::string> items;
    ProtobufItemSplitter splitter(kWanted);
    for (const std::string& piece : {kTwoItems.substr(0, cut), kTwoItems.substr(cut)}) {
      test::Must(splitter.Feed(piece, [&](std::string_view json) { items.emplace_back(json); }));
    }
    EXPECT_THAT(items, testing::ElementsAre(R"({"name":"a\""})", R"({"tags":["x",""]})"));
    EXPECT_EQ(test::Must(splitter.Finish()), R"({"resourceVersion":"7"})");
  }
}

TEST(ProtobufList, ThatIsCutShortIsAnErrorAndNotAShorterList) {
  for (std::size_t size = 0; size < kTwoItems.size() - Bytes(3, "").size(); ++size) {
    ProtobufItemSplitter splitter(kWanted);
    test::Must(splitter.Feed(kTwoItems.substr(0, size), [](std::string_view) {}));
    EXPECT_FALSE(splitter.Finish()) << size;
  }
}

TEST(ProtobufWatch, GivesTheSameEventsWhereverItIsCut) {
  const std::string event = Bytes(1, "ADDED") + Bytes(2, Bytes(1, Wrapped(Bytes(1, "a"))));
  const std::string frame = "\0\0\0"s + static_cast<char>(event.size()) + event;
  const std::string stream = frame + frame;
  for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
    std::vector<std::string> events;
    ProtobufEventSplitter splitter(kWanted);
    for (const std::string& piece : {stream.substr(0, cut), stream.substr(cut)}) {
      test::Must(splitter.Feed(piece, [&](std::string_view json) {
        events.emplace_back(json);
        return Result<>();
      }));
    }
    EXPECT_EQ(events, std::vector(2, R"({"type":"ADDED","object":{"name":"a"}})"s));
  }
}

TEST(Projection, RefusesWhatItCouldOnlyMisread) {
  for (const std::string& message :
       {Bytes(2, "x") + Bytes(1, "a") + Bytes(2, "y"),  // A split list.
        "\x08\x01"s,                                    // A number for a string.
        "\x0a\x05x"s}) {                                // A string that runs past the end.
    std::string json;
    EXPECT_FALSE(Project(message, kWanted, json)) << json;
  }
}

}  // namespace
}  // namespace stowage::client
