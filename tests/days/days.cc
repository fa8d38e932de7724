#include "days/days.h"

#include <algorithm>
#include <set>
#include <utility>

#include "days/provisioner.h"
#include "engine/objects/steering.h"
#include "moves/steerable.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kSetup = 15min;
constexpr Duration kBetweenReadings = 10s;

class Meter {
 public:
  Meter(const Model& model, Wiring& wiring) : model_(model), wiring_(wiring) {}

  /// Returns the present cost, floor and nodes, with the counts so far.
  Figures Read(Duration time) {
    for (const std::string& call : std::exchange(wiring_.calls, {})) {
      counts_.purchases += call.starts_with("buy ") ? 1 : 0;
      counts_.cost_writes += call.starts_with("cost ") ? 1 : 0;
    }
    for (const Event& event : std::exchange(wiring_.events, {})) {
      ++counts_.events[event.reason];
      if (event.reason != "Evicted") continue;
      ++counts_.evictions;
      counts_.steady_evictions += event.regarding.name.starts_with("steady") ? 1 : 0;
      counts_.job_evictions += event.regarding.name.starts_with("job") ? 1 : 0;
      counts_.last_eviction = time;
    }
    if (std::exchange(version_, model_.version()) != model_.version()) ReadPods();
    counts_.pending += pending_ * Seconds(kBetweenReadings);
    counts_.cost = 0;
    for (const engine::NodeIndex node : model_.cluster.nodes())
      counts_.cost += wiring_.prices.Of(model_.cluster.node(node)).hourly;
    counts_.nodes = static_cast<double>(model_.cluster.nodes().size());
    return counts_;
  }

 private:
  void ReadPods() {
    engine::Resources requests;
    pending_ = counts_.steady_pods = 0;
    for (const auto& [name, app] : model_.apps) {
      bool serves = app.kind == App::Kind::kWorkflow;
      for (const engine::PodPtr& pod : model_.PodsOf(name)) {
        requests.Add(pod->shape->requests);
        pending_ += pod->node_name.empty() ? 1 : 0;
        serves |= pod->ready;
      }
      counts_.steady_pods += name.starts_with("steady") ? app.replicas : 0;
      if (serves) {
        down_.erase(name);
      } else if (down_.insert(name).second) {
        ++counts_.outages;
      }
    }
    counts_.floor = FloorOf(wiring_.prices, requests);
    counts_.pinned_floor = PinnedFloorOf(requests);
  }

  double PinnedFloorOf(engine::Resources requests) const {
    const engine::Cluster& cluster = model_.cluster;
    const auto opts_out = [&](engine::PodId id) {
      return !cluster.pod(id).OptOutAt(cluster.pod(id).created).empty();
    };
    double price = 0;
    for (const engine::NodeIndex node : cluster.nodes()) {
      if (std::ranges::none_of(cluster.PodsOn(node), opts_out)) continue;
      price += wiring_.prices.Of(cluster.node(node)).hourly;
      for (const char* name : {"cpu", "memory"})
        requests.Set(
            name, std::max<std::int64_t>(requests.Get(name) - cluster.Allocatable(node, name), 1));
    }
    return price + FloorOf(wiring_.prices, requests);
  }

  const Model& model_;
  Wiring& wiring_;
  Figures counts_;
  int version_ = -1;
  int pending_ = 0;
  std::set<std::string> down_;
};

}  // namespace

moves::Policy PolicyBesideKarpenter() {
  moves::Policy policy = WithPreset({}, moves::Policy::Preset::kRecommended);
  policy.replacement = moves::Policy::Replacement::kKarpenter;
  policy.steering = moves::Policy::Steering::kNamespaces;
  policy.buy_ahead = true;
  policy.deletion_cost = moves::Policy::DeletionCost::kSet;
  policy.consolidate_after = 0s;
  policy.budgets = {{.nodes = {30, true}}};
  return policy;
}

Figures RunDays(const Load& load, const moves::Policy& policy, Duration empty_after,
                const std::function<void(const Figures&)>& trace) {
  Timeline timeline;
  Model model(timeline);
  model.boot_time = 1min;
  model.start_time = 20s;
  model.stop_time = 10s;
  model.SetObject(engine::Namespace{.id = {"", "default"},
                                    .labels = {{std::string(kSteeringLabel), "enabled"}}});
  Wiring wiring = {.policy = policy, .prices = Catalogue(), .has_webhook = true};
  wiring.prices_blockers = false;
  const Provisioner provisioner(timeline, model, wiring.prices, empty_after);
  Play(load, kSetup, timeline, model);
  timeline.Pass(kSetup);

  const Process process(timeline, model, wiring);
  Meter meter(model, wiring);
  Figures figures;
  Figures sum;
  const std::int64_t readings = load.length / kBetweenReadings;
  for (std::int64_t i = 1; i <= readings; ++i) {
    timeline.Pass(kBetweenReadings);
    figures = meter.Read(kBetweenReadings * i);
    sum.cost += figures.cost;
    sum.floor += figures.floor;
    sum.pinned_floor += figures.pinned_floor;
    sum.nodes += figures.nodes;
    if (trace && i % (1min / kBetweenReadings) == 0) trace(figures);
  }
  for (double Figures::* mean :
       {&Figures::cost, &Figures::floor, &Figures::pinned_floor, &Figures::nodes})
    figures.*mean = sum.*mean / static_cast<double>(readings);
  return figures;
}

}  // namespace stowage::consolidator
