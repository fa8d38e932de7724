#include "runtime/store.h"

#include <stdexcept>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace stowage::test {
namespace {

using detail::AnyObject;
using runtime::Change;
using ::testing::ElementsAre;

struct Counted {
  ObjectMeta metadata;
  int count = 0;
};
BOOST_DESCRIBE_STRUCT(Counted, (), (metadata, count))

class StoreTest : public ::testing::Test {
 protected:
  StoreTest() {
    store_.AddHandler([this](const AnyObject& before, const AnyObject& after) {
      heard_.push_back(fmt::format("{}>{}", Label(before), Label(after)));
    });
  }

  static std::string Label(const AnyObject& any) {
    return any.object ? any.metadata->uid + any.metadata->resource_version : "";
  }

  void Feed(Change change, char name, char uid, int version, std::string_view count = "0") {
    store_.Apply(
        change,
        fmt::format(
            R"({{"count": {}, "metadata": {{"name": "{}", "uid": "{}", "resourceVersion": "{}"}}}})",
            count, name, uid, version));
  }

  runtime::Store store_{{"example.com/v1", "Counted", "counteds"}, &detail::DecodeObject<Counted>};
  std::vector<std::string> heard_;
};

TEST_F(StoreTest, AListEmitsWhatWasMissedAndOnlyWhenItIsWhole) {
  for (const char name : {'a', 'b', 'c', 'd'}) Feed(Change::kAdded, name, name, 1);
  heard_.clear();
  store_.BeginList();
  Feed(Change::kListed, 'z', 'z', 2);
  store_.BeginList();
  Feed(Change::kListed, 'a', 'a', 1);
  Feed(Change::kListed, 'b', 'b', 2);
  Feed(Change::kListed, 'c', 'C', 3);
  EXPECT_THAT(heard_, ElementsAre());
  EXPECT_EQ(store_.List({}, {}).size(), 4);
  store_.EndList();
  EXPECT_THAT(heard_, ElementsAre("d1>", "b1>b2", "c1>", ">C3"));
}

TEST_F(StoreTest, AnUnreadableObjectStallsNothingAndIsNotTakenForDeleted) {
  Feed(Change::kAdded, 'a', 'a', 1);
  Feed(Change::kModified, 'a', 'a', 2, "\"many\"");
  Feed(Change::kAdded, 'b', 'b', 3, "[]");
  Feed(Change::kAdded, 'c', 'c', 4);
  EXPECT_EQ(Label(store_.Get({"", "a"})), "a1");
  Feed(Change::kDeleted, 'a', 'a', 5, "\"many\"");
  Feed(Change::kDeleted, 'b', 'b', 6, "[]");
  EXPECT_THAT(heard_, ElementsAre(">a1", ">c4", "a1>"));
}

TEST_F(StoreTest, IndexesFollowChanges) {
  Feed(Change::kAdded, 'a', 'a', 1, "7");
  store_.AddIndex("count", [](const AnyObject& any) {
    return std::vector{std::to_string(any.As<Counted>()->count)};
  });
  Feed(Change::kAdded, 'b', 'b', 2, "7");
  EXPECT_EQ(store_.ByIndex("count", "7").size(), 2);
  Feed(Change::kModified, 'a', 'a', 3, "8");
  Feed(Change::kDeleted, 'b', 'b', 4, "9");
  EXPECT_TRUE(store_.ByIndex("count", "7").empty());
  EXPECT_EQ(Label(store_.ByIndex("count", "8").at(0)), "a3");
}

TEST_F(StoreTest, ALateHandlerHearsOfWhatIsThereAndMayThrow) {
  Feed(Change::kAdded, 'a', 'a', 1);
  int calls = 0;
  store_.AddHandler(
      [&](const auto&, const auto&) { throw std::runtime_error(std::to_string(++calls)); });
  Feed(Change::kAdded, 'b', 'b', 2);
  EXPECT_EQ(calls, 2);
}

TEST_F(StoreTest, TheListsOfSeveralNamespacesLeaveEachOtherAlone) {
  const auto list = [&](const char* namespace_, char uid) {
    store_.BeginList(namespace_);
    store_.Apply(
        Change::kListed,
        fmt::format(R"({{"metadata": {{"namespace": "{0}", "name": "{1}", "uid": "{1}"}}}})",
                    namespace_, uid));
  };
  list("n", 'a');
  list("n-2", 'b');
  store_.EndList("n-2");
  EXPECT_THAT(heard_, ElementsAre(">b"));
  store_.EndList("n");
  list("n", 'c');
  store_.EndList("n");
  EXPECT_THAT(heard_, ElementsAre(">b", ">a", "a>", ">c"));
}

}  // namespace
}  // namespace stowage::test
