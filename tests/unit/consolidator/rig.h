#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "consolidator/consolidator.h"
#include "scheduler/holds.h"

namespace stowage::consolidator {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

/// The real consolidator, engine, planner and holds, with a clock that tests advance and a world
/// whose faults they choose. Every pod belongs to a ReplicaSet, which replaces it when evicted.
class Rig : public ::testing::Test, protected scheduler::Host, protected World {
 protected:
  Rig();

  void AddNode(const std::string& name, int cpus = 8);
  /// A node that opts out.
  void AddLastingNode(const std::string& name, int cpus = 8);
  void EditNode(const std::string& name, const std::function<void(engine::Node&)>& edit);
  void RemoveNode(const std::string& name);
  /// Ready pods named "<app>-0" and so on, one on each of `nodes`.
  void AddApp(const std::string& app, const std::vector<std::string>& nodes, int cpus = 1,
              engine::PodShape shape = {.scheduler_name = "stowage"});
  void EditPod(const std::string& name, const std::function<void(engine::Pod&)>& edit);
  void SetBudget(const std::string& app, int allowed);

  /// Begins a term as leader, after which the consolidator knows only what the cluster shows.
  void Lead();
  void Pass(Duration duration);

  /// The calls so far that start with `prefix`, such as "evict web-0" or "mark a Draining".
  std::vector<std::string> Calls(std::string_view prefix = {}) const;
  /// The node's phase, "Returned: <reason>", or nothing.
  std::string StateOf(const std::string& node) const;
  Mark MarkOn(const std::string& node) const;
  std::vector<std::string> NodesIn(std::string_view state) const;
  int Placeholders() const;
  const engine::Node& NodeNamed(const std::string& name) const;

  planner::Policy policy_ = {.consolidate_after = 0s, .budgets = {{.nodes = {100, true}}}};
  /// Decides whether a call fails. With `kUnavailable` it takes effect all the same.
  std::function<std::optional<Error>(std::string_view call)> fault_;
  /// Where another scheduler puts a replacement; nowhere if empty. By default, on the forecast.
  std::function<std::string(const engine::Pod&)> lands_on_;
  std::optional<Duration> start_time_ = 5s;
  Duration stop_time_ = 1s;
  std::vector<PodName> unwatched_pods_;  ///< The server lists these on every node.
  bool fresh_ = true;
  bool binds_in_flight_ = false;

  Time now_ = std::chrono::sys_days(std::chrono::year(2026) / 3 / 2) + 12h;
  engine::Cluster cluster_;
  Metrics metrics_;
  std::vector<Event> events_;
  std::unique_ptr<Consolidator> consolidator_;

 private:
  scheduler::Poster poster() const override { return {}; }
  const Client& client() const override { throw std::logic_error("the world makes the calls"); }
  EventRecorder& events() override { throw std::logic_error("the world records events"); }
  Metrics& metrics() override { return metrics_; }
  void After(Duration delay, scheduler::Task task) override;
  engine::Cluster& cluster() override { return cluster_; }
  const engine::Profiles& profiles() const override { return profiles_; }
  bool leading() const override { return true; }
  bool fresh() const override { return fresh_; }
  std::string MissingFor(const engine::Pod& /*pod*/) const override { return {}; }
  bool HasBindsInFlight(engine::NodeIndex /*node*/) const override { return binds_in_flight_; }
  std::vector<engine::PodId> UnschedulablePods() const override { return {}; }
  scheduler::HoldId Hold(engine::PodId pod, engine::NodeIndex node) override {
    return holds_.Add(pod, node);
  }
  void Release(scheduler::HoldId hold) override { holds_.Release(hold); }

  Time Now() const override { return now_; }
  void Record(Event event) override { events_.push_back(std::move(event)); }
  Reply<> SetMark(const engine::Node& node, const std::optional<Mark>& mark) override;
  Reply<std::vector<PodName>> ListPods(const engine::Node& node) override;
  Reply<> Evict(const engine::Pod& pod) override;
  Reply<> DeleteNode(const engine::Node& node) override;

  Reply<> Call(const std::string& call, scheduler::Task effect);
  engine::PodId SetPod(const engine::Pod& pod);
  void Replace(const engine::Pod& original);

  engine::Profiles profiles_;
  scheduler::Holds holds_{cluster_, [](scheduler::HoldId /*hold*/, bool /*kept*/) {}};
  std::multimap<Time, scheduler::Task> timers_;
  std::vector<std::string> calls_;
};

}  // namespace stowage::consolidator
