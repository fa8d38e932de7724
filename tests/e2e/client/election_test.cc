#include <thread>

#include <stowage/election.h>
#include <stowage/events.h>

#include "client/json_access.h"
#include "client/waiting.h"
#include "e2e/client/fixture.h"

namespace stowage::test {
namespace {

using std::chrono::seconds;

/// Stands for election until it is destroyed.
class Candidate {
 public:
  Candidate(
      const Client& client, const std::string& namespace_, seconds lease,
      const std::function<void()>& on_win = [] {})
      : election(client,
                 {"lock", namespace_, "", lease, lease * 2 / 3, std::chrono::milliseconds(200)}),
        thread_([this, on_win](const std::stop_token& stop) {
          lost = !election.Run(stop, [&](const std::stop_token& term) {
            on_win();
            leading = true;
            client::SleepFor(std::chrono::hours(1), term);
            leading = false;
          });
        }) {}

  Election election;
  std::atomic<bool> leading = false;
  std::atomic<bool> lost = false;

 private:
  std::jthread thread_;
};

class Electing : public WithProxy {
 protected:
  std::string Leases() const {
    return "/apis/coordination.k8s.io/v1/namespaces/" + namespace_ + "/leases";
  }
  boost::json::value Lease() const {
    return Must(admin_.SendForJson({.path = Leases() + "/lock"})).at("spec");
  }
};

TEST_F(Electing, ALeaderThatStopsHandsOverLongBeforeItsLeaseEnds) {
  auto first = std::make_unique<Candidate>(admin_, namespace_, seconds(600));
  ASSERT_TRUE(Eventually([&] { return first->leading.load(); }));
  Inject({}, 0);
  const Candidate second(proxied_, namespace_, seconds(600));
  ASSERT_TRUE(Eventually([&] { return requests_ >= 3; }));
  EXPECT_FALSE(second.leading);
  first.reset();
  EXPECT_TRUE(Eventually([&] { return second.leading.load(); }));
  EXPECT_EQ(Lease().at("leaseTransitions"), 1);
  EXPECT_THAT(client::TextAt(Lease(), {"renewTime"}), ::testing::MatchesRegex(".*\\.[0-9]{6}Z"));
}

TEST_F(Electing, ALeaderThatCannotRenewStopsBeforeAnotherStarts) {
  const Candidate first(proxied_, namespace_, seconds(6));
  ASSERT_TRUE(Eventually([&] { return first.leading.load(); }));
  const Candidate second(admin_, namespace_, seconds(6),
                         [&] { EXPECT_FALSE(first.election.IsLeader()); });
  // Its writes still arrive; only the answers are lost.
  Inject({.kind = Fault::Kind::kSilence}, 1'000'000);
  EXPECT_TRUE(Eventually([&] { return second.leading && first.lost; }));
}

TEST_F(Electing, ALeaderOutlastsLostReplies) {
  const Candidate leader(proxied_, namespace_, seconds(60));
  ASSERT_TRUE(Eventually([&] { return leader.leading.load(); }));
  Inject({.kind = Fault::Kind::kDropReply}, 3);
  ASSERT_TRUE(Eventually([&] { return requests_ >= 8; }));
  EXPECT_TRUE(leader.election.IsLeader());
}

TEST_F(Electing, AHoldersTimeRunsByTheRecordsDurationWhateverItsClockSays) {
  for (const char* renewed : {"1999", "2999"}) {
    Must(admin_.Send(
        {"POST", Leases(),
         fmt::format(R"({{"metadata": {{"name": "lock"}}, "spec": {{"holderIdentity": "other",
        "leaseDurationSeconds": 1, "renewTime": "{}-01-01T00:00:00.000000Z"}}}})",
                     renewed)}));
    const auto start = std::chrono::steady_clock::now();
    {
      const Candidate candidate(admin_, namespace_, seconds(600));
      ASSERT_TRUE(Eventually([&] { return candidate.leading.load(); }));
      EXPECT_GE(std::chrono::steady_clock::now() - start, seconds(1));
    }
    Must(admin_.Send({"DELETE", Leases() + "/lock"}));
  }
}

using Recording = WithProxy;

TEST_F(Recording, RepeatsBecomeASeriesAndAPauseHoldsThemBack) {
  EventRecorder recorder(proxied_, {.controller = "example.com/test", .max_queued = 3});
  Event event{{"v1", "Pod", namespace_, "system:Odd_name", "1"}, EventType::kWarning, "Failed"};
  const Event other{{"v1", "Pod", namespace_, "b", "2"}, EventType::kNormal, "Fine", "note"};
  Inject({.kind = Fault::Kind::kDropReply});
  recorder.SetPaused(true);
  for (int i = 0; i < 1000; ++i) event.note += "é";
  for (int i = 0; i < 50; ++i) recorder.Record(event);
  recorder.Record(other);
  recorder.Record(other);
  EXPECT_EQ(requests_, 0);
  ASSERT_TRUE(recorder.Flush(seconds(60)));
  EXPECT_EQ(recorder.dropped(), 1);

  const auto items = Must(admin_.SendForJson({.path = "/apis/events.k8s.io/v1/namespaces/" +
                                                      namespace_ + "/events"}))
                         .at("items");
  ASSERT_EQ(items.as_array().size(), 2);
  EXPECT_EQ(client::IntAt(items.at(1), {"series", "count"}), 2);
  EXPECT_THAT(client::TextAt(items.at(1), {"note"}), ::testing::EndsWith("é..."));
}

}  // namespace
}  // namespace stowage::test
