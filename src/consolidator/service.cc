#include "consolidator/service.h"

#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include <stowage/log.h>

#include "client/waiting.h"
#include "consolidator/consolidator.h"
#include "consolidator/requests.h"
#include "scheduler/workers.h"

namespace stowage::consolidator {
namespace {

constexpr std::size_t kMostCallsAtOnce = 16;
constexpr Duration kPolicyPollInterval = std::chrono::seconds(1);

class LiveWorld final : public World {
 public:
  LiveWorld(scheduler::Host& host, scheduler::Task on_reply)
      : host_(host), on_reply_(std::move(on_reply)), workers_(host.poster(), kMostCallsAtOnce) {}

  Time Now() const override {
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
  }
  void Record(Event event) override { host_.events().Record(std::move(event)); }

  Reply<> SetMark(const engine::Node& node, const std::optional<Mark>& mark) override {
    return Call<void>([this, name = NodeName{node.name, node.uid}, mark](const auto& stop) {
      return WriteMark(host_.client(), name, mark, stop);
    });
  }
  Reply<std::vector<PodName>> ListPods(const engine::Node& node) override {
    return Call<std::vector<PodName>>([this, name = node.name](const auto& stop) {
      return ListUnfinishedPods(host_.client(), name, stop);
    });
  }
  Reply<> Evict(const engine::Pod& pod) override {
    return Call<void>(
        [this, name = PodName{pod.namespace_name(), pod.name, pod.uid}](const auto& stop) {
          return RequestEviction(host_.client(), name, stop);
        });
  }
  Reply<> DeleteNode(const engine::Node& node) override {
    return Call<void>([this, name = NodeName{node.name, node.uid}](const auto& stop) {
      return RequestNodeDeletion(host_.client(), name, stop);
    });
  }

 private:
  template <typename T>
  Reply<T> Call(std::function<Result<T>(const std::stop_token&)> call) {
    auto reply = std::make_shared<std::optional<Result<T>>>();
    // A call that nobody waits for any more, as after a change of leader, is not made.
    workers_.Submit([this, call = std::move(call), wanted = std::weak_ptr(reply)](
                        const std::stop_token& stop) -> scheduler::Task {
      if (wanted.expired()) return {};
      return [this, wanted, result = call(stop)] {
        if (const Reply<T> waiting = wanted.lock()) *waiting = result;
        on_reply_();
      };
    });
    return reply;
  }

  scheduler::Host& host_;
  const scheduler::Task on_reply_;
  scheduler::Workers workers_;
};

class LiveConsolidator final : public scheduler::Companion {
 public:
  LiveConsolidator(scheduler::Host& host, PolicySource source, planner::Policy policy)
      : world_(host, [this] { consolidator_.Wake(); }),
        consolidator_(host, world_, std::move(policy)),
        source_(std::move(source)),
        post_(host.poster()),
        policy_is_valid_(host.metrics().GetGauge(
            "stowage_consolidation_policy_valid",
            "0 while the policy file is broken and an earlier version is in force.")),
        poller_([this](const std::stop_token& stop) { FollowPolicy(stop); }) {}

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after) override {
    consolidator_.OnPod(before, after);
  }
  void OnNode(const engine::NodePtr& before, const engine::NodePtr& after) override {
    consolidator_.OnNode(before, after);
  }
  void OnLeading(bool leading) override { consolidator_.OnLeading(leading); }

 private:
  void FollowPolicy(const std::stop_token& stop) {
    policy_is_valid_.Set(1);
    while (client::SleepFor(kPolicyPollInterval, stop)) {
      const std::optional<Result<config::PolicyFile>> change = source_.Poll();
      if (!change) continue;
      const Result<config::PolicyFile>& file = *change;
      policy_is_valid_.Set(file ? 1 : 0);
      if (!file) {
        LogError("The changed policy is broken, so the earlier one stays in force",
                 {{"error", file.error().message}});
        continue;
      }
      for (const std::string& warning : file->warnings) LogWarning(warning);
      post_([this, policy = file->policy] {
        consolidator_.SetPolicy(policy);
        LogInfo("The changed policy is in force");
      });
    }
  }

  LiveWorld world_;
  Consolidator consolidator_;
  PolicySource source_;  // The poller's alone.
  const scheduler::Poster post_;
  const Gauge policy_is_valid_;
  std::jthread poller_;
};

}  // namespace

std::vector<Permission> ConsolidatorPermissions(const planner::Policy& policy) {
  if (policy.mode == planner::Policy::Mode::kObserve) return {};
  std::vector<Permission> wanted = {
      {"", "nodes", {"get", "patch"}, {}, {}, "taint the nodes that are drained"},
      {"", "pods/eviction", {"create"}, {}, {}, "move pods off those nodes"}};
  if (policy.removal == planner::Policy::Removal::kDeleteNode) {
    wanted.push_back({"", "nodes", {"delete"}, {}, {}, "remove drained nodes"});
  }
  return wanted;
}

scheduler::CompanionFactory ConsolidatorFactory(PolicySource source, planner::Policy policy) {
  return [source = std::move(source), policy = std::move(policy)](
             scheduler::Host& host) -> Result<std::unique_ptr<scheduler::Companion>> {
    return std::make_unique<LiveConsolidator>(host, source, policy);
  };
}

}  // namespace stowage::consolidator
