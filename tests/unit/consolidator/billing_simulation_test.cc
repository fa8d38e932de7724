// What the fleet costs while the cloud and the API server misbehave. For a long run:
// STOWAGE_SEEDS=131 consolidator_test --gtest_filter='Simulation.TheFleets*'

#include <iostream>
#include <set>

#include "unit/consolidator/storm.h"
#include "world/property.h"

namespace stowage::consolidator {
namespace {

/// A storm in which demand stands still, so that every change of the fleet's cost is Stowage's.
/// The cloud delivers other types, fails, and removes nothing for minutes on end. In some storms it
/// never removes a node that it had at first, and in some one workload can never be evicted.
class BillingStorm final : public Storm {
 public:
  explicit BillingStorm(std::uint32_t seed) : Storm(seed) {
    policy_.removal = moves::Policy::Removal::kAutoscaler;
    // Only purchases are left to save anything.
    Lead();
    Autoscale();
    Pass(5min);
    process_.reset();
    Release();
    EnableBuying(seed % 2 == 1);
    policy_.max_overlap_percent = OneIn(2) ? 25 : 10;
    model_.stops_slowly = true;
    keeps_old_nodes_ = OneIn(4);
    if (OneIn(3)) stuck_ = fmt::format("evict app{}-", Below(8));
    began = FleetCost();
    cap_ = began * policy_.max_overlap_percent / 100;
    for (const engine::NodeIndex node : model_.cluster.nodes())
      cap_ = std::max(cap_, wiring_.prices.Of(model_.cluster.node(node)).hourly);
  }

  std::string Run() override {
    bool calm = false;
    wiring_.fault = [&](std::string_view call) -> Fault {
      if (!stuck_.empty() && call.starts_with(stuck_))
        return {Error{ErrorCode::kForbidden, "a webhook says no"}};
      return calm ? Fault() : FaultFor(call);
    };
    Lead();
    for (int round = 0; round < 6 && broken_.empty(); ++round) {
      for (int i = 0; i < 12; ++i) {
        Watch(std::chrono::milliseconds(300 + Below(12000)));
        Strike();
      }
      Watch(4min);
    }
    calm = true;
    model_.launch = [](auto& /*offering*/) { return Model::Launch::kWorks; };
    for (int waited = 0; waited < 240 && broken_.empty() && (waited < 3 || !Unrest().empty());
         ++waited)
      Watch(1min);
    wiring_.fault = {};
    return broken_.empty() ? Unrest() : broken_;
  }

  double began = 0;
  double peak = 0;

 private:
  std::string Check() override { return CheckCost().empty() ? Storm::Check() : CheckCost(); }

  /// What the cloud charges beyond the type that was asked for is left out while the node is empty,
  /// since Stowage can only send it back.
  std::string CheckCost() {
    double cost = 0;
    for (const engine::NodeIndex index : model_.cluster.nodes()) {
      const engine::Node& node = model_.cluster.node(index);
      const double price = wiring_.prices.Of(node).hourly;
      const auto ordered = model_.ordered.find(node.name);
      if (ordered != model_.ordered.end() && !model_.cluster.PodsOn(index).empty())
        used_.insert(node.name);
      cost += ordered == model_.ordered.end() || used_.contains(node.name)
                  ? price
                  : std::min(price, wiring_.prices.Of(*ordered->second).hourly);
    }
    // Any one node may be bought alone.
    for (const auto& [name, node] : model_.ordered)
      cap_ = std::max(cap_, wiring_.prices.Of(*node).hourly);
    peak = std::max(peak, cost);
    if (cost <= began + cap_ + 1e-6) return {};
    return fmt::format("the fleet costs {:.2f}, over the cap of {:.2f} + {:.2f}", cost, began,
                       cap_);
  }

  std::string Unrest() const override {
    if (std::string unrest = Storm::Unrest(); !unrest.empty()) return unrest;
    if (FleetCost() <= began + 1e-6) return {};
    return fmt::format("at rest the fleet costs {:.2f}, where it began at {:.2f}", FleetCost(),
                       began);
  }

  void Autoscale() override {
    if (broken_.empty() && began > 0) broken_ = CheckCost();
    RemoveEmptyNodes([&](const engine::Node& node) {
      return timeline_.now() >= removes_nothing_until_ &&
             !(keeps_old_nodes_ && node.name.starts_with("node-"));
    });
  }

  void Strike() override {
    ++faults;
    App& app = std::next(model_.apps.begin(), Below(static_cast<int>(model_.apps.size())))->second;
    const int kind = Below(12);
    if (kind < 5) Crash();
    if (kind >= 5 && kind < 8) StallWatches(kind == 5);
    if (kind == 8) Break(app, &App::pods_start);
    if (kind == 9) timeline_.origin += std::chrono::minutes(1 + Below(20));
    if (kind >= 10) removes_nothing_until_ = timeline_.now() + std::chrono::seconds(Below(300));
    model_.Nudge();
  }

  double cap_ = 0;
  bool keeps_old_nodes_ = false;
  std::string stuck_;
  Instant removes_nothing_until_;
  std::set<std::string> used_;
};

TEST(Simulation, TheFleetsCostStaysWithinTheCapAndAtRestIsNoHigherThanItBegan) {
  int faults = 0;
  double highest = 0;
  std::map<std::string, int> events;
  test::ForSeeds(Affordable(6), [&](std::uint32_t seed) {
    BillingStorm storm(seed);
    EXPECT_EQ(storm.Run(), "");
    faults += storm.faults;
    highest = std::max(highest, storm.peak / storm.began);
    for (const Event& event : storm.wiring_.events) {
      if (event.reason == "Bought" || event.reason == "PurchaseReleased") ++events[event.reason];
      if (event.reason == "PurchaseFailed") ++events[event.note.substr(0, event.note.find(':'))];
    }
  });
  std::cout << faults << " faults; the fleet cost at most " << highest
            << " times what it began at:";
  for (const auto& [reason, count] : events) std::cout << ' ' << reason << '=' << count;
  std::cout << '\n';
  EXPECT_GT(events["Bought"], 0);
}

TEST(Simulation, FindsOutAnExecutorThatKnowsNoCap) {
  bool found_out = false;
  for (std::uint32_t seed = 0; seed < 30 && !found_out; seed += 2) {
    BillingStorm storm(seed);
    storm.policy_.max_overlap_percent = 1000;
    found_out = storm.Run().find("over the cap") != std::string::npos;
  }
  EXPECT_TRUE(found_out);
}

}  // namespace
}  // namespace stowage::consolidator
