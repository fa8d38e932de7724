// Two replicas under churn and faults. STOWAGE_CHAOS_FAULTS sets how many faults beyond those that
// the proxy gives single requests, and STOWAGE_CHAOS_SEED which.

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "e2e/support/device_stage.h"
#include "e2e/support/version.h"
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
    const bool decisive =
        request.path.ends_with("/binding") ||
        (request.method == "PATCH" && request.path.find("/resourceclaims/") != std::string::npos);
    if (random() % 100 >= (decisive ? 30U : 4U)) return {};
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

class Blows : public Faults {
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

  virtual void Churn() = 0;
  /// What must be empty at every moment.
  virtual std::vector<std::string> Breaches() = 0;
  /// What must come to hold once the faults end.
  virtual bool IsSettled() = 0;

  void Endure() {
    const auto request_faults = std::make_shared<std::atomic<int>>();
    proxy_->SetPolicy(RandomFaults(seed_, request_faults));
    for (auto& replica : replicas_) replica = RunThroughProxy(ElectionFlags());
    stage_.AwaitBound(1);

    std::array blows = {Blow::kKill,    Blow::kPause,   Blow::kTerminate,    Blow::kDrop,
                        Blow::kSilence, Blow::kCompact, Blow::kRestartServer};
    const int count = FromEnvironment("STOWAGE_CHAOS_FAULTS", blows.size());
    for (int i = 0; i < count; ++i) {
      if (i % blows.size() == 0) std::ranges::shuffle(blows, random_);
      Strike(blows[i % blows.size()]);
      ASSERT_THAT(Breaches(), IsEmpty()) << "at fault " << i;
      Churn();
      // The next blow falls whether or not the replicas have recovered.
      std::ignore =
          Eventually([&] { return IsSettled(); }, std::chrono::milliseconds(random_() % 3000));
      ASSERT_THAT(Breaches(), IsEmpty()) << "after fault " << i;
    }

    proxy_->SetPolicy([](const ProxiedRequest&) { return Fault{}; });
    proxy_->DropConnections();
    EXPECT_TRUE(Eventually([&] { return IsSettled(); }, std::chrono::minutes(4)))
        << replicas_[0]->Errors() << replicas_[1]->Errors();
    EXPECT_THAT(Breaches(), IsEmpty());
    for (const auto& replica : replicas_) EXPECT_EQ(replica->Wait({}), std::nullopt);
    std::cout << fmt::format("Seed {}: {} faults, {} failed or delayed requests, {} objects\n",
                             seed_, count, request_faults->load(), serial_);
  }

  const unsigned seed_ = static_cast<unsigned>(FromEnvironment("STOWAGE_CHAOS_SEED", 1));
  std::mt19937 random_{seed_};
  std::array<std::unique_ptr<ChildProcess>, 2> replicas_;
  int serial_ = 0;
};

class Chaos : public Blows {
 protected:
  // More pods than room at all times, so that any room that is freed too early is taken.
  void Churn() override {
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

  std::vector<std::string> Breaches() override { return stage_.OverfullNodes(); }

  bool IsSettled() override {
    auto pods = stage_.PodsByNode();
    return pods[""] == 0 || std::ranges::all_of(nodes_, [&](const std::string& node) {
             return pods[node] >= kPodsPerChaosNode;
           });
  }

  std::deque<std::string> nodes_;
};

TEST_F(Chaos, EveryPodThatFitsIsBoundAndNoNodeIsEverOverfull) {
  for (int i = 0; i < kChaosNodes; ++i) AddNode();
  for (int i = 0; i < kChaosRoom * 2; ++i) AddPod();
  Endure();
}

/// Jobs of one pod or of a gang of three, each pod with a claim for one GPU. The test clears up the
/// claims of a job that ends, since a controller would take long to follow the server's restarts.
class ChaosWithDevices : public Blows {
 protected:
  static constexpr int kGangSize = 3;

  void AddJob() {
    const std::string job = fmt::format("j{}", serial_);
    const int size = random_() % 2 == 0 ? 1 : kGangSize;
    if (size > 1) devices_.Add("podgroups", PodGroupOf(job, size));
    for (int i = 0; i < size; ++i) {
      const std::string& pod = jobs_[job].emplace_back(fmt::format("p{}", serial_++));
      devices_.Add("resourceclaims", ClaimFor(pod, GpuRequest()));
      stage_.AddPod(
          pod, "1",
          size > 1 ? '{' + MemberOf(job, Claiming(pod)) + '}' : "spec: {" + Claiming(pod) + '}');
    }
  }

  void Churn() override {
    EXPECT_THAT(Breaches(), IsEmpty());
    for (const auto& [job, pods] : std::map(jobs_)) {
      if (random_() % 4 != 0) continue;
      for (const std::string& pod : pods) stage_.DeletePod(pod);
      for (const std::string& pod : pods) {
        const std::string claim = devices_.Path("resourceclaims") + '/' + pod;
        Must(plane->client().Send({"DELETE", claim}));
        std::ignore = plane->client().Send(
            {"PATCH", claim, R"({"metadata":{"finalizers":null}})", kMergePatch});
      }
      jobs_.erase(job);
      AddJob();
    }
  }

  std::vector<std::string> Breaches() override {
    std::vector<std::string> breaches = devices_.PodsWithoutDevices();
    for (const auto& [device, claims] : devices_.Allocations()) {
      if (claims > 1) breaches.push_back(device + " was given twice");
    }
    return breaches;
  }

  /// No gang is partly bound, and no job waits that would fit.
  bool IsSettled() override {
    std::set<std::string> bound;
    for (const boost::json::value& pod : stage_.Pods()) {
      if (!TextAt(pod, "/spec/nodeName").empty()) bound.insert(TextAt(pod, "/metadata/name"));
    }
    return std::ranges::all_of(jobs_, [&](const auto& job) {
      const auto running =
          std::ranges::count_if(job.second, [&](auto& pod) { return bound.contains(pod); });
      return running == std::ssize(job.second) ||
             (running == 0 && std::ssize(bound) + std::ssize(job.second) > kChaosRoom);
    });
  }

  DeviceStage devices_{*plane, stage_};
  std::map<std::string, std::vector<std::string>> jobs_;
};

TEST_F(ChaosWithDevices, NoDeviceIsEverGivenTwiceAndNoGangIsLeftPartlyBound) {
  if (!HasReferenceRelease()) GTEST_SKIP() << "resource.k8s.io/v1 came with Kubernetes 1.34";
  Must(plane->Apply(PodGroupDefinition()));
  devices_.Add("deviceclasses", DeviceClassOf("gpu"));
  for (int i = 0; i < kChaosNodes; ++i)
    devices_.AddNode(fmt::format("g{}", i), Gpus(kPodsPerChaosNode));
  for (int i = 0; i < kChaosRoom; ++i) AddJob();
  Endure();
}

}  // namespace
}  // namespace stowage::test
