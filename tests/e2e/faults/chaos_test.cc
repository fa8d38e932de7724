// Two replicas under churn and faults. STOWAGE_CHAOS_FAULTS sets how many faults beyond those that
// the proxy gives single requests, and STOWAGE_CHAOS_SEED which.

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <random>
#include <thread>

#include <fmt/format.h>

#include "fixture.h"

namespace stowage::test {
namespace {

constexpr int kChaosNodes = 6;
constexpr int kPodsPerChaosNode = 4;
constexpr int kChaosRoom = kChaosNodes * kPodsPerChaosNode;

int FromEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

FaultProxy::Policy RandomFaults(unsigned seed, const std::shared_ptr<std::atomic<int>>& count) {
  return [random = std::mt19937(seed), count](const ProxiedRequest& request) mutable -> Fault {
    const bool bind = request.path.ends_with("/binding");
    if (random() % 100 >= (bind ? 30U : 4U)) return {};
    ++*count;
    const std::array<Fault, 6> faults = {{{Fault::Kind::kDropRequest},
                                          {Fault::Kind::kDropReply},
                                          {Fault::Kind::kFailReply, 500},
                                          {Fault::Kind::kAnswer, 500},
                                          {Fault::Kind::kAnswer, 429, 1},
                                          {.delay = std::chrono::milliseconds(random() % 1000)}}};
    return faults[random() % faults.size()];
  };
}

class Chaos : public Faults {
 protected:
  enum class Blow { kKill, kPause, kTerminate, kDrop, kSilence, kCompact, kRestartServer };

  void Strike(Blow blow) {
    std::unique_ptr<ChildProcess>& replica = replicas_[random_() % replicas_.size()];
    switch (blow) {
      case Blow::kKill:
      case Blow::kTerminate:
        ASSERT_EQ(replica->Wait({}), std::nullopt) << replica->Errors();
        replica->Signal(blow == Blow::kKill ? SIGKILL : SIGTERM);
        Churn();
        replica->Wait();
        replica = RunThroughProxy(ElectionFlags());
        break;
      case Blow::kPause:
        replica->Signal(SIGSTOP);
        Churn();
        std::this_thread::sleep_for(std::chrono::seconds(6));  // The fault: longer than the lease.
        replica->Signal(SIGCONT);
        break;
      case Blow::kDrop:
        proxy_->DropConnections();
        break;
      case Blow::kSilence:
        proxy_->SilenceConnections();
        break;
      case Blow::kCompact:
        Must(plane->CompactEtcd());
        break;
      case Blow::kRestartServer:
        Must(plane->RestartApiServer());
        break;
    }
  }

  // More pods than room at all times, so that any room that is freed too early is taken.
  void Churn() {
    for (const boost::json::value& pod : stage_.Pods()) {
      const std::string node = TextAt(pod, "/spec/nodeName");
      const bool orphan = !node.empty() && std::ranges::count(nodes_, node) == 0;
      if (!orphan && random_() % 4 != 0) continue;
      stage_.DeletePod(TextAt(pod, "/metadata/name"));
      AddPod();
    }
    if (random_() % 4 != 0) return;
    Must(plane->client().Send({"DELETE", "/api/v1/nodes/" + nodes_.front()}));
    nodes_.pop_front();
    AddNode();
  }

  void AddPod() { stage_.AddPod(fmt::format("p{}", serial_++), "1"); }
  void AddNode() {
    nodes_.push_back(fmt::format("n{}", serial_++));
    stage_.AddNode(nodes_.back(), std::to_string(kPodsPerChaosNode));
  }

  bool AllRoomIsUsed() {
    auto pods = stage_.PodsByNode();
    return pods[""] == 0 || std::ranges::all_of(nodes_, [&](const std::string& node) {
             return pods[node] >= kPodsPerChaosNode;
           });
  }

  const unsigned seed_ = static_cast<unsigned>(FromEnvironment("STOWAGE_CHAOS_SEED", 1));
  std::mt19937 random_{seed_};
  std::array<std::unique_ptr<ChildProcess>, 2> replicas_;
  std::deque<std::string> nodes_;
  int serial_ = 0;
};

TEST_F(Chaos, EveryPodThatFitsIsBoundAndNoNodeIsEverOverfull) {
  const auto request_faults = std::make_shared<std::atomic<int>>();
  proxy_->SetPolicy(RandomFaults(seed_, request_faults));
  for (int i = 0; i < kChaosNodes; ++i) AddNode();
  for (int i = 0; i < kChaosRoom * 2; ++i) AddPod();
  for (auto& replica : replicas_) replica = RunThroughProxy(ElectionFlags());
  stage_.AwaitBound(1);

  std::array blows = {Blow::kKill,    Blow::kPause,   Blow::kTerminate,    Blow::kDrop,
                      Blow::kSilence, Blow::kCompact, Blow::kRestartServer};
  const int count = FromEnvironment("STOWAGE_CHAOS_FAULTS", blows.size());
  for (int i = 0; i < count; ++i) {
    if (i % blows.size() == 0) std::ranges::shuffle(blows, random_);
    Strike(blows[i % blows.size()]);
    ASSERT_THAT(stage_.OverfullNodes(), IsEmpty()) << "at fault " << i;
    Churn();
    // The next blow falls whether or not the replicas have recovered.
    std::ignore =
        Eventually([&] { return AllRoomIsUsed(); }, std::chrono::milliseconds(random_() % 3000));
    ASSERT_THAT(stage_.OverfullNodes(), IsEmpty()) << "after fault " << i;
  }

  proxy_->SetPolicy([](const ProxiedRequest&) { return Fault{}; });
  proxy_->DropConnections();
  EXPECT_TRUE(Eventually([&] { return AllRoomIsUsed(); }, std::chrono::minutes(4)))
      << replicas_[0]->Errors() << replicas_[1]->Errors();
  EXPECT_THAT(stage_.OverfullNodes(), IsEmpty());
  for (const auto& replica : replicas_) EXPECT_EQ(replica->Wait({}), std::nullopt);
  std::cout << fmt::format("Seed {}: {} faults, {} failed or delayed requests, {} pods and nodes\n",
                           seed_, count, request_faults->load(), serial_);
}

}  // namespace
}  // namespace stowage::test
