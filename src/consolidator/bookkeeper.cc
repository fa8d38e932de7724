#include "consolidator/bookkeeper.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <stowage/log.h>

#include "engine/state/workload.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

using Role = pricing::Reading::Role;

constexpr Duration kReadingInterval = std::chrono::seconds(1);
constexpr Duration kLongestLedgerLag = std::chrono::minutes(1);
constexpr Duration kLongestEvictionLag = std::chrono::seconds(10);
constexpr Duration kLedgerRetry = std::chrono::seconds(10);

std::map<std::string, Role> RolesIn(const State& state) {
  std::map<std::string, Role> roles;
  for (const PurchaseState& purchase : state.purchases) {
    // The autoscaler would have bought for the same pods.
    if (!purchase.node.empty() && !purchase.ahead) roles[purchase.node] = Role::kBought;
  }
  for (const DrainState& drain : state.drains) {
    if (drain.stage < DrainStage::kSettling || drain.stage > DrainStage::kDeleting) continue;
    // An autoscaler would have removed an empty node without Stowage.
    if (drain.IsVacated() && (!drain.mark->was_empty || drain.stage == DrainStage::kDeleting))
      roles[drain.node->name] = Role::kEmptied;
  }
  return roles;
}

pricing::Reading TakeReading(const Observed& observed, const std::map<std::string, Role>& roles) {
  const engine::Cluster& cluster = observed.cluster;
  pricing::Reading reading = {.time = observed.time,
                              .observing = observed.policy.mode == moves::Policy::Mode::kObserve};
  for (const engine::NodeIndex index : cluster.nodes()) {
    const engine::Node& node = cluster.node(index);
    const auto role = roles.find(node.name);
    reading.nodes.push_back({node.uid.empty() ? node.name : node.uid, node.created,
                             ChargeOf(cluster.prices(), node, cluster.PriceOf(index).hourly),
                             role == roles.end() ? Role::kNone : role->second,
                             moves::IsBeingRemoved(node)});
    reading.cpus += static_cast<double>(cluster.Requested(index, engine::kCpu)) / 1000;
    reading.gib += static_cast<double>(cluster.Requested(index, engine::kMemory)) / (1 << 30);
  }
  return reading;
}

}  // namespace

void Bookkeeper::Load() {
  if (!loaded_->next_try || world_.Now() < *loaded_->next_try) return;
  loaded_->next_try.reset();
  world_.Load(kLedgerDocument, [loaded = loaded_, next_try = world_.Now() + kLedgerRetry](
                                   const Result<std::string>& text) {
    Result<pricing::Ledger> ledger = text ? pricing::Ledger::Parse(*text) : text.error();
    if (ledger) {
      *loaded = {*std::move(ledger)};
      return;
    }
    const std::string failure =
        "The ledger cannot be read, so nothing is added to it: " + ledger.error().message;
    if (std::exchange(loaded->failure, failure) != failure) LogWarning(failure);
    loaded->next_try = next_try;
  });
}

void Bookkeeper::Follow(const State& state, const Observed& observed,
                        const std::vector<Notice>& notices) {
  if (!loaded_->ledger) return Load();
  pricing::Ledger& ledger = *loaded_->ledger;
  for (const Notice& notice : notices) {
    if (notice.kind == Notice::Kind::kEvicted) {
      ledger.Enter({observed.time, notice.pod.Key(), engine::DescribeWorkload(notice.workload),
                    notice.note});
      has_evictions_ = true;
    }
  }
  if (!observed.fresh) return;

  std::map<std::string, Role> roles = RolesIn(state);
  if (std::exchange(nodes_changed_, false) || roles != roles_ || observed.now >= next_reading_) {
    roles_ = std::move(roles);
    next_reading_ = observed.now + kReadingInterval;
    pricing::Reading reading = TakeReading(observed, roles_);
    reading.would_save = observed.Enforcing() ? 0 : planned_saving_;
    urgent_ |= ledger.Enter(reading, observed.cluster.prices());
  }
  const Duration lag =
      std::min(observed.policy.interval, has_evictions_ ? kLongestEvictionLag : kLongestLedgerLag);
  if (!upload_.MayStart() || (!urgent_ && !upload_.IsOverdue(lag))) return;
  urgent_ = has_evictions_ = false;
  upload_.Start(ledger.Format());
}

std::vector<double> Bookkeeper::TakePastDemand(const Observed& observed) {
  if (!loaded_->ledger || !observed.fresh || std::exchange(has_given_past_, true)) return {};
  const auto demand_of = [&](const pricing::Period& period) {
    return observed.cluster.prices().Of(engine::Resources{
        {std::string(engine::kCpu), std::llround(period.cpu_hours * 1000)},
        {std::string(engine::kMemory), std::llround(period.gib_hours * (1 << 30))}});
  };
  const double last = demand_of(loaded_->ledger->rates());
  std::vector<double> past;
  // As far back as no hour is missing. The hour that has begun counts once it is half over.
  Time start = std::chrono::round<std::chrono::hours>(observed.time) - std::chrono::hours(1);
  const std::deque<pricing::Period>& hours = loaded_->ledger->hours();
  for (auto hour = hours.rbegin(); hour != hours.rend() && hour->start >= start; ++hour) {
    if (hour->start > start || hour->hours <= 0) continue;
    past.insert(past.begin(), demand_of(*hour) / hour->hours - last);
    start -= std::chrono::hours(1);
  }
  return past;
}

void Bookkeeper::Describe(Summary& summary) const {
  for (const std::string& failure : {loaded_->failure, upload_.failure()}) {
    if (!failure.empty()) summary.warnings.push_back(failure);
  }
  if (!loaded_->ledger || loaded_->ledger->empty()) return;
  const pricing::Ledger& ledger = *loaded_->ledger;
  summary.since = ledger.total().start;
  summary.nodes_at_start = static_cast<std::int64_t>(ledger.first_rates().node_hours);
  summary.hourly_cost_at_start = ledger.first_rates().cost;
  summary.removed_nodes = ledger.total().removed_nodes;
  summary.bought_nodes = ledger.total().bought_nodes;
  summary.evictions = ledger.total().evictions;
  summary.nodes = static_cast<std::int64_t>(ledger.rates().node_hours);
  summary.hourly_cost = ledger.rates().cost;
  summary.hourly_saving = ledger.rates().saved;
}

}  // namespace stowage::consolidator
