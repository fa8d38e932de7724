#pragma once

// The scheduler's parts on one thread, with a clock and an API server that the test plays.

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "scheduler/decider.h"
#include "world/world.h"

namespace stowage::scheduler {

using std::chrono::minutes;
using std::chrono::seconds;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class FakeApi final : public Api, public EventSink {
 public:
  struct Call {
    Request request;
    Client::Callback done;
  };
  struct Stream {
    runtime::WatchHandlers handlers;
    Duration silence{};
  };

  Result<std::string> Send(Request request) override {
    sent.push_back(request.method + " " + request.path);
    return answer(request);
  }
  void SendAsync(Request request, Client::Callback done) override {
    unanswered.push_back({std::move(request), std::move(done)});
  }
  std::unique_ptr<Watch> StartWatch(client::ListQuery query,
                                    runtime::WatchHandlers handlers) override {
    const std::string plural = query.path.substr(query.path.rfind('/') + 1);
    Stream& stream = streams[plural == "podgroups" ? query.path : plural];
    stream = {std::move(handlers)};
    return std::make_unique<FakeWatch>(stream);
  }
  void Record(const engine::Profile& /*source*/, Event event) override {
    events.push_back(event.regarding.name + " " + event.reason + ": " + event.note);
  }
  void SetPaused(bool /*paused*/) override {}

  std::function<Result<std::string>(const Request&)> answer = [](const Request&) {
    return std::string("{}");
  };
  std::vector<std::string> sent;  ///< "METHOD path" of each `Send`.
  std::deque<Call> unanswered;
  std::map<std::string, Stream> streams;  ///< By plural, but PodGroups by path.
  std::vector<std::string> events;        ///< "pod Reason: note".

 private:
  class FakeWatch final : public Watch {
   public:
    explicit FakeWatch(const Stream& stream) : stream_(stream) {}
    Duration SinceContact() const override { return stream_.silence; }

   private:
    const Stream& stream_;
  };
};

class Rig : private Feed::Listener {
 public:
  explicit Rig(const plugins::ProfileSpec& spec = plugins::UpstreamProfile("stowage"),
               const Registry& registry = {}, config::ClientConnection connection = {})
      : world(spec, registry), config{.profiles = {spec}, .client = std::move(connection)} {}

  /// Queues a new pod, and decides all that can be.
  engine::PodId Add(const std::string& name, std::string_view requests,
                    std::string_view more = "") {
    const engine::PodId id = world.Pod(name, requests, more);
    decider.Offer(id, world.profile());
    Work();
    return id;
  }

  void Work() {
    for (bool busy = true; busy;) {
      loop.RunUntilIdle();
      decider.AbsorbChanges();
      binder.Pump();
      busy = !jobs.empty() || (binder.CanSend(now) && decider.DecideNext(now));
      for (const Workers::Job& job : std::exchange(jobs, {})) {
        if (Task then = job({})) loop.Post(std::move(then));
      }
    }
  }

  /// A second at a time, so that timers fire when they are due.
  void Wait(seconds span) {
    for (; span > seconds(0); --span) {
      now += seconds(1);
      Work();
    }
  }

  /// Answers the oldest bind in flight.
  void AnswerBind(Result<std::string> answer) {
    ASSERT_FALSE(binds.unanswered.empty());
    const FakeApi::Call call = std::move(binds.unanswered.front());
    binds.unanswered.pop_front();
    call.done(std::move(answer));
    Work();
  }

  std::string NodeOf(engine::PodId id) const {
    const engine::NodeIndex node = cluster.NodeOf(id);
    return node == engine::kNoNode ? "" : cluster.node(node).name;
  }

  test::World world;
  engine::Cluster& cluster = world.cluster;
  config::SchedulerConfig config;
  Instant now = Instant() + std::chrono::hours(1);
  Loop loop{[this] { return now; }};
  std::vector<Workers::Job> jobs;
  FakeApi api;
  FakeApi binds;
  Metrics metrics;
  Extenders extenders{{}};
  PodQueue queue{[this](const auto& a, const auto& b) { return world.profile().Before(a, b); },
                 config.initial_backoff, config.max_backoff};
  Holds holds{cluster};
  Reporter reporter{api, api, loop, cluster, world.profiles};
  Instruments instruments{metrics, world.profiles};
  Core core{config,
            loop,
            [this](Workers::Job job) { jobs.push_back(std::move(job)); },
            api,
            extenders,
            cluster,
            world.profiles,
            queue,
            holds,
            reporter,
            instruments};
  Binder binder{core, binds, [] { return true; }};
  Feed feed{api, loop, cluster, *this, {}};
  Decider decider{core, feed, binder};
  int accesses_gained = 0;

 private:
  void SetPod(engine::PodPtr pod) override { cluster.SetPod(std::move(pod)); }
  void ErasePod(engine::PodId id) override { cluster.ErasePod(id); }
  void SetNode(engine::NodePtr node) override { cluster.SetNode(std::move(node)); }
  void EraseNode(engine::NodeIndex index) override {
    cluster.EraseNode(std::string(cluster.node(index).name));
  }
  void OnAccessGained() override { ++accesses_gained; }
};

}  // namespace stowage::scheduler
