#include "consolidator/service.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include <stowage/log.h>
#include <stowage/resource.h>

#include "client/json_access.h"
#include "client/waiting.h"
#include "consolidator/consolidator.h"
#include "consolidator/guard_webhook.h"
#include "consolidator/handover_watch.h"
#include "consolidator/live_world.h"
#include "consolidator/providers/provider.h"
#include "consolidator/steering.h"
#include "kube/decoder.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kPollInterval = std::chrono::seconds(1);
/// A leader that has missed this many renewals or polls may be dead.
constexpr int kMissedBeats = 3;

struct Setup {
  PolicySource source;
  moves::Policy policy;
  PolicyObserver observer;
  std::shared_ptr<Steering> steering;    ///< Null without the webhook.
  std::optional<ElectionOptions> lease;  ///< Absent without an election.
  engine::ObjectName leader;             ///< The name that its Lease has, or would have.
  std::shared_ptr<GuardWiring> guard;    ///< Null unless its webhook is served.
};

void WarnOfGaps(const moves::Policy& policy, bool has_webhook, const engine::PriceList& prices) {
  if (const Seller* seller = SellerFor(policy)) {
    if (const std::string_view flag = seller->MissingFlag(prices); !flag.empty())
      LogWarning(
          fmt::format("The policy sets `replacement`, but without {} nothing is bought", flag));
  }
  if (policy.steering != moves::Policy::Steering::kNone && !has_webhook) {
    LogWarning(
        "The policy steers, but without --webhook-service the destinations of other schedulers' "
        "pods are only forecasts");
  }
}

void WarnOfGuard(const moves::Policy& policy, bool is_served) {
  if (policy.guard_evictions && !is_served) {
    LogWarning("`guardEvictions` has no effect until Stowage starts with it and --webhook-service");
  } else if (policy.guard_evictions && policy.mode == moves::Policy::Mode::kObserve) {
    LogWarning("`guardEvictions` has no effect while the policy's mode is Observe");
  }
}

std::vector<Permission> Watching(kube::WatchedKind::Use use, const char* purpose) {
  std::vector<Permission> wanted;
  for (const kube::WatchedKind& kind : kube::WatchedKinds()) {
    if (kind.use != use || &kind != kube::FindWatchedKind(kind.kind, kind.group)) continue;
    wanted.push_back(
        {std::string(kind.group), std::string(kind.plural), {"list", "watch"}, {}, {}, purpose});
    if (!kind.only_name.empty()) wanted.back().names.emplace_back(kind.only_name);
  }
  return wanted;
}

engine::ObjectName LeaderIn(const config::SchedulerConfig& config) {
  return {config.election.namespace_name, config.election.name};
}

class LiveConsolidator final : public scheduler::Companion {
 public:
  LiveConsolidator(scheduler::Host& host, std::unique_ptr<LiveWorld> world, Setup setup)
      : host_(host),
        world_(std::move(world)),
        consolidator_(host, *world_, setup.policy, setup.steering != nullptr,
                      setup.leader.namespace_name.empty() ? host.client().default_namespace()
                                                          : setup.leader.namespace_name),
        setup_(std::move(setup)),
        post_(host.poster()),
        policy_is_valid_(host.metrics().GetGauge(
            "stowage_consolidation_policy_valid",
            "0 while the policy file is broken and an earlier version is in force.")),
        handover_watch_(host.client(), setup_.leader,
                        [this](const std::optional<Handover>& handover) {
                          post_([this, handover] { consolidator_.SetHandover(handover); });
                        }),
        poller_([this](const std::stop_token& stop) { Poll(stop); }) {
    if (!setup_.guard) return;
    setup_.guard->post = post_;
    setup_.guard->judge = [this](const EvictionRequest& request) {
      return consolidator_.Judge(request);
    };
  }

  void OnPod(const engine::PodPtr& before, const engine::PodPtr& after) override {
    consolidator_.OnPod(before, after);
  }
  void OnNode(const engine::NodePtr& before, const engine::NodePtr& after) override {
    consolidator_.OnNode(before, after);
    if (setup_.steering) setup_.steering->OnNode(before, after);
  }
  void OnLeading(bool leading) override {
    leading_ = leading;
    if (setup_.steering) RefreshSteering();
    if (setup_.steering && !leading) setup_.steering->TrustLeaderUntil({});
    consolidator_.OnLeading(leading);
  }

 private:
  void Poll(const std::stop_token& stop) {
    policy_is_valid_.Set(1);
    while (client::SleepFor(kPollInterval, stop)) {
      FollowPolicy();
      post_([this] { TellObserver(); });
      if (!setup_.steering) continue;
      post_([this] { RefreshSteering(); });
      if (!leading_ && setup_.lease && setup_.steering->enabled()) FollowLease(stop);
    }
  }

  void FollowPolicy() {
    const std::optional<Result<config::PolicyFile>> change = setup_.source.Poll();
    if (!change) return;
    const Result<config::PolicyFile>& file = *change;
    policy_is_valid_.Set(file ? 1 : 0);
    if (!file)
      return LogError("The changed policy is broken, so the earlier one stays in force",
                      {{"error", file.error().message}});
    for (const std::string& warning : file->warnings) LogWarning(warning);
    post_([this, policy = file->policy] {
      WarnOfGaps(policy, setup_.steering != nullptr, host_.cluster().prices());
      WarnOfGuard(policy, setup_.guard != nullptr);
      consolidator_.SetPolicy(policy);
      if (setup_.steering) RefreshSteering();
      LogInfo("The changed policy is in force");
    });
  }

  void TellObserver() {
    moves::Policy policy = consolidator_.policy();
    if (consolidator_.MayBePaused()) policy.mode = moves::Policy::Mode::kObserve;
    setup_.observer(policy);
  }

  // On the engine's thread, so a leader whose engine is stuck stops steering.
  void RefreshSteering() {
    moves::Policy policy = consolidator_.policy();
    if (consolidator_.pause()) policy.mode = moves::Policy::Mode::kObserve;
    setup_.steering->SetPolicy(policy);
    if (!setup_.steering->enabled()) return;
    if (host_.fresh()) setup_.steering->SetCluster(host_.cluster());
    if (leading_) setup_.steering->TrustLeaderUntil(world_->Now() + kPollInterval * kMissedBeats);
  }

  // Clocks differ, so only a renewal that this process sees happen shows that the holder lives.
  void FollowLease(const std::stop_token& stop) {
    const ElectionOptions& options = *setup_.lease;
    const std::string& namespace_name =
        options.namespace_.empty() ? host_.client().default_namespace() : options.namespace_;
    const Result<boost::json::value> lease = host_.client().SendForJson(
        {.path = Resource{"coordination.k8s.io/v1", "Lease", "leases"}.Path(namespace_name,
                                                                            options.name),
         .timeout = options.retry_period,
         .retries = 0,
         .stop = stop});
    if (!lease || leading_) return;
    const std::string renewed = client::TextAt(*lease, {"spec", "renewTime"});
    const std::string before = std::exchange(lease_renewed_, renewed);
    if (client::TextAt(*lease, {"spec", "holderIdentity"}).empty()) {
      setup_.steering->TrustLeaderUntil({});
    } else if (!before.empty() && before != renewed) {
      setup_.steering->TrustLeaderUntil(
          world_->Now() + std::max(options.retry_period, kPollInterval) * kMissedBeats);
    }
  }

  scheduler::Host& host_;
  const std::unique_ptr<LiveWorld> world_;
  Consolidator consolidator_;
  Setup setup_;                // Its `source` is the poller's alone,
  std::string lease_renewed_;  // as is this.
  std::atomic<bool> leading_ = false;
  const scheduler::Poster post_;
  const Gauge policy_is_valid_;
  HandoverWatch handover_watch_;
  std::jthread poller_;
};

}  // namespace

std::vector<Permission> ConsolidatorPermissions(const moves::Policy& policy,
                                                const config::SchedulerConfig& config) {
  std::vector<Permission> wanted =
      Watching(kube::WatchedKind::Use::kMoves, "foresee what becomes of a replacement");
  const engine::ObjectName leader = LeaderIn(config);
  const auto add_lease = [&](std::vector<std::string> verbs, std::vector<std::string> names,
                             const char* purpose) {
    wanted.push_back({"coordination.k8s.io", "leases", std::move(verbs), std::move(names),
                      leader.namespace_name, purpose});
  };
  add_lease({"create"}, {}, "store the status and the ledger");
  add_lease({"list", "watch", "patch"}, {kStatusDocument.LeaseName(leader.name)},
            "store the status, and see a pause");
  add_lease({"get", "patch"}, {kLedgerDocument.LeaseName(leader.name)}, "keep the ledger");
  const Seller* seller = SellerFor(policy);
  if (seller != nullptr)
    std::ranges::move(Watching(kube::WatchedKind::Use::kPurchases, "choose the nodes to buy"),
                      std::back_inserter(wanted));
  if (policy.mode == moves::Policy::Mode::kObserve) return wanted;
  wanted.push_back({"", "nodes", {"get", "patch"}, {}, {}, "taint the nodes that are drained"});
  wanted.push_back(
      {"", "pods", {"patch"}, {}, {}, "have their pods tolerate that taint, and surge"});
  wanted.push_back({"", "pods/eviction", {"create"}, {}, {}, "move pods off those nodes"});
  if (seller != nullptr) wanted.push_back(seller->PermissionIn(leader.namespace_name));
  if (RemoverFor(policy).WantsNodesDeleted())
    wanted.push_back({"", "nodes", {"delete"}, {}, {}, "remove drained nodes"});
  if (policy.admission_check)
    wanted.push_back({"", "pods", {"create"}, {}, {}, "try replacements as dry runs"});
  return wanted;
}

void AddConsolidator(PolicySource source, moves::Policy policy, PolicyObserver observer,
                     scheduler::ServiceOptions& options) {
  const config::SchedulerConfig& config = options.scheduler.config;
  Setup setup = {std::move(source), std::move(policy),          std::move(observer),
                 nullptr,           scheduler::LeaseOf(config), LeaderIn(config)};
  if (options.serving.webhook_service) {
    setup.steering = std::make_shared<Steering>(config.profiles.front().name);
    setup.steering->SetPolicy(setup.policy);
    options.serving.webhooks.push_back(SteeringWebhook(setup.steering));
  }
  if (options.serving.webhook_service && setup.policy.guard_evictions) {
    setup.guard = std::make_shared<GuardWiring>();
    options.serving.webhooks.push_back(GuardWebhook(setup.guard));
  }
  WarnOfGuard(setup.policy, setup.guard != nullptr);
  WarnOfGaps(setup.policy, setup.steering != nullptr, options.scheduler.prices);
  std::ranges::move(ConsolidatorPermissions(setup.policy, config),
                    std::back_inserter(options.companion_permissions));
  options.scheduler.watches_for_moves = true;
  options.scheduler.companions.emplace_back([setup, client = options.client](scheduler::Host& host)
                                                -> Result<std::unique_ptr<scheduler::Companion>> {
    if (setup.guard) setup.guard->client = STOWAGE_TRY(Client::Connect(client));
    return std::make_unique<LiveConsolidator>(
        host, STOWAGE_TRY(LiveWorld::Make(host, setup.leader)), setup);
  });
}

}  // namespace stowage::consolidator
