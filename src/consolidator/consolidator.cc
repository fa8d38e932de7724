#include "consolidator/consolidator.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include <stowage/log.h>

#include "moves/exclusions.h"
#include "moves/nodes.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kWakeDelay = std::chrono::milliseconds(20);
constexpr Duration kBusyStep = std::chrono::milliseconds(100);
constexpr Duration kIdleStep = std::chrono::seconds(1);
/// A summary is stored when it changes, and so often to show that it still holds.
constexpr Duration kSummaryInterval = std::chrono::minutes(1);

bool SaysUnschedulable(const engine::PodPtr& pod) {
  return pod && pod->node_name.empty() && !pod->terminating && !pod->BelongsToNode() &&
         pod->not_scheduled && pod->not_scheduled->reason == "Unschedulable";
}

template <typename... Kinds>
std::uint64_t CatalogVersion(const engine::Cluster& cluster,
                             const std::variant<Kinds...>* /*kinds*/) {
  return (cluster.table<Kinds>().version() + ...);
}

}  // namespace

Consolidator::Consolidator(scheduler::Host& host, World& world, moves::Policy policy,
                           bool has_webhook, std::string own_namespace)
    : host_(host),
      world_(world),
      policy_(std::move(policy)),
      has_webhook_(has_webhook),
      own_namespace_(std::move(own_namespace)),
      reporter_(world, host.metrics(), host.cluster()) {}

void Consolidator::SetPolicy(moves::Policy policy) {
  policy_ = std::move(policy);
  if (term_) term_->inbox.policy_changed = true;
  Wake();
}

void Consolidator::SetHandover(std::optional<Handover> handover) {
  const bool news = !handover || !handover_ || handover->pause != handover_->pause;
  handover_ = std::move(handover);
  if (news) Wake();
}

std::optional<Pause> Consolidator::pause() const {
  const bool holds = handover_ && handover_->pause && handover_->pause->HoldsAt(world_.WallTime());
  return holds ? handover_->pause : std::nullopt;
}

void Consolidator::Serve(DrainOrder& order, std::function<void(const Notice&)> tell) {
  order_ = &order;
  tell_ = std::move(tell);
  handover_.emplace();
}

std::optional<HeldEviction> Consolidator::Judge(const EvictionRequest& request) {
  if (!policy_.guard_evictions || policy_.mode != moves::Policy::Mode::kEnforce || !host_.fresh() ||
      !handover_ || pause())
    return std::nullopt;
  const moves::Circumstances circumstances = {world_.WallTime()};
  moves::Facts facts(host_.cluster(), host_.profiles(), policy_, circumstances);
  return guard_.Judge(facts, request);
}

void Consolidator::OnPod(const engine::PodPtr& before, const engine::PodPtr& after) {
  ++changes_;
  if (term_ && (!before || !after)) ++term_->inbox.turnover;
  const engine::Pod& pod = after ? *after : *before;
  if (term_ && !before && term_->state.has_read_marks && moves::NeedsMoving(pod) &&
      !pod.RunsToCompletion())
    ++term_->inbox.arrivals;
  if (pod.namespace_name() == own_namespace_ && pod.traits->annotations.Get(kPurchaseAnnotation)) {
    placeholders_.erase(pod.name);
    if (after && !after->terminating) placeholders_.insert(pod.name);
    return;
  }
  const auto keep = [&](std::set<engine::ObjectName>& pods, bool belongs) {
    if (belongs) return pods.insert({pod.namespace_name(), pod.name}).second;
    if (!pods.empty()) pods.erase({pod.namespace_name(), pod.name});
    return false;
  };
  keep(detached_, after && !after->terminating && DetachmentOf(*after));
  if (keep(guarded_, after && !after->terminating && pod.traits->annotations.Get(kGuardAnnotation)))
    Wake();
  if (keep(unschedulable_, SaysUnschedulable(after)) && term_ && !term_->state.drains.empty()) {
    term_->inbox.demand_rose = true;
    Wake();
  }
}

void Consolidator::OnNode(const engine::NodePtr& before, const engine::NodePtr& after) {
  ++changes_;
  if (term_ && (!before || !after)) {
    term_->bookkeeper.NoteNodesChanged();
    ++term_->inbox.turnover;
  }
  if (!before || !after || moves::IsDraining(*after)) Wake();
}

// The first step comes before the scheduler's first decision, so that replacements that the last
// leader awaited find their places held again.
void Consolidator::OnLeading(bool leading) {
  term_ = leading ? std::make_shared<Term>(world_) : nullptr;
  if (!leading) return reporter_.StepDown();
  TakeStep();
}

void Consolidator::FollowPause() {
  const std::optional<Pause> now = pause();
  if (std::exchange(term_->paused, now.has_value()) == now.has_value()) return;
  term_->inbox.policy_changed = true;
  LogInfo(now ? "Paused " + now->DescribeEnd() : "The pause has ended");
}

void Consolidator::FollowOptOuts() {
  const std::uint64_t version = policy_.namespace_selector.requirements.empty()
                                    ? 0
                                    : host_.cluster().table<engine::Namespace>().version();
  if (std::exchange(term_->namespaces, version) != version || term_->inbox.policy_changed)
    moves::MarkOptOuts(policy_, host_.cluster());
}

void Consolidator::Publish(const Observed& observed) {
  if (!term_->upload.MayStart() || term_->bookkeeper.IsLoading()) return;
  Summary summary = reporter_.Summarize(term_->bookkeeper, term_->state, observed);
  if (!term_->state.has_read_marks && handover_) summary.soaks = handover_->soaks;
  if (std::exchange(term_->published, summary) == summary &&
      !term_->upload.IsOverdue(kSummaryInterval))
    return;
  summary.reported = observed.time;
  term_->upload.Start(FormatSummary(summary));
}

void Consolidator::Wake() {
  if (term_ && !std::exchange(term_->woken, true)) StepIn(kWakeDelay);
}

void Consolidator::StepIn(Duration delay) {
  host_.After(delay, [this, term = std::weak_ptr(term_), timer = ++term_->timer] {
    if (!term.expired() && timer == term_->timer) TakeStep();
  });
}

void Consolidator::TakeStep() {
  term_->woken = false;
  FollowPause();
  FollowOptOuts();
  if (!term_->state.has_read_marks && handover_) term_->inbox.soaks = handover_->soaks;
  engine::Cluster& cluster = host_.cluster();
  const Observed observed = {
      .cluster = cluster,
      .profiles = host_.profiles(),
      .holds = host_.holds(),
      .policy = policy_,
      .time = world_.WallTime(),
      .now = world_.Now(),
      .fresh = host_.fresh() && handover_,
      .has_webhook = has_webhook_,
      .version = changes_ + CatalogVersion(cluster, static_cast<engine::Object*>(nullptr)),
      .has_binds_in_flight =
          [this](engine::NodeIndex node) { return host_.HasBindsInFlight(node); },
      .unschedulable = unschedulable_,
      .detached = detached_,
      .own_namespace = own_namespace_,
      .placeholders = placeholders_,
      .guarded = guarded_,
      .order = order_,
      .pause = pause()};
  term_->inbox.past_demand = term_->bookkeeper.TakePastDemand(observed);
  Effects effects = Step(term_->state, observed, std::exchange(term_->inbox, {}));

  for (auto& [id, call] : effects.calls) {
    world_.Send(std::move(call), term_,
                [this, id = id, term = std::weak_ptr(term_)](Answer answer) {
                  if (term.expired()) return;
                  term_->inbox.answers.emplace(id, std::move(answer));
                  Wake();
                });
  }
  if (effects.plan) AskForPlan(*std::move(effects.plan));
  if (order_ != nullptr) {
    std::ranges::for_each(effects.notices, tell_);
    return StepIn(kBusyStep);
  }
  for (const Notice& notice : effects.notices) reporter_.Tell(notice);
  reporter_.Count(term_->state, observed.time);
  term_->bookkeeper.Follow(term_->state, observed, effects.notices);
  Publish(observed);

  StepIn(term_->state.IsBusy()
             ? kBusyStep
             : std::max(std::min(policy_.interval, policy_.Scaled(kIdleStep)), kBusyStep));
}

void Consolidator::AskForPlan(planner::Request request) {
  const bool whole = !request.sources;
  const bool priced = request.price_blockers;
  world_.Plan(policy_, std::move(request),
              [this, whole, priced, asked = world_.Now(), term = std::weak_ptr(term_),
               number = ++term_->plan_requests](advice::Plan plan) {
                if (term.expired() || number != term_->plan_requests) return;
                reporter_.TimedPlan(world_.Now() - asked);
                if (whole) {
                  reporter_.Planned(plan, policy_, priced);
                  term_->bookkeeper.NotePlanned(plan.hourly_cost - plan.hourly_cost_after);
                }
                term_->inbox.plan = std::move(plan);
                Wake();
              });
}

}  // namespace stowage::consolidator
