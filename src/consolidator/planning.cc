#include "consolidator/planning.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <utility>
#include <variant>

#include <boost/pending/disjoint_sets.hpp>

#include "consolidator/buying.h"
#include "consolidator/demand.h"
#include "consolidator/drain.h"
#include "consolidator/foresight.h"
#include "consolidator/move.h"
#include "consolidator/payoff.h"
#include "consolidator/providers/provider.h"
#include "consolidator/repairs.h"
#include "consolidator/setbacks.h"
#include "moves/rule.h"

namespace stowage::consolidator {
namespace {

/// Some opt-outs lapse with time alone, which no watch shows.
constexpr Duration kLongestPlanLife = std::chrono::minutes(10);
constexpr int kIntervalsBetweenPricings = 10;
/// How long a pass waits for the budgets that it has drawn on before it is planned without them.
constexpr Duration kRecoveryPatience = std::chrono::seconds(30);
constexpr Duration kRevisionRetry = std::chrono::seconds(5);
/// Every pod of a cluster may be due at once, and each step goes through all the moves that wait.
constexpr std::size_t kMostMovesForRenewals = 1000;

/// Shares of a whole search: for each time that as many pods have come or gone as there are, for a
/// backoff that has lapsed, and for any plan.
constexpr double kEffortForTurnover = 0.5;
constexpr double kEffortForALapse = 0.01;
constexpr double kLeastEffort = 0.001;

class Planning {
 public:
  explicit Planning(Turn& turn) : turn_(turn), state_(turn.state), now_(turn.seen.now) {}

  void Run(Inbox& inbox) {
    const double headroom = turn_.policy.HeadroomAt(turn_.seen.time);
    if (std::exchange(state_.headroom, headroom) != headroom) {
      state_.planned_version.reset();
      state_.planned_backoffs = std::numeric_limits<std::size_t>::max();
      state_.effort = 1;
      state_.off_plan = true;
    }
    state_.effort += kEffortForTurnover * static_cast<double>(inbox.turnover) /
                     static_cast<double>(turn_.cluster.pod_count() + 1);
    if (inbox.policy_changed) {
      inbox.plan.reset();
      state_.planning = State::Planning::kIdle;
      state_.planned_version.reset();
      state_.planned_backoffs = std::numeric_limits<std::size_t>::max();
      state_.looked = state_.priced = std::nullopt;
      state_.effort = 1;
      state_.off_plan = true;
    }
    if (inbox.plan) {
      const State::Planning kind = std::exchange(state_.planning, State::Planning::kIdle);
      if (kind == State::Planning::kSurvey) TakeSurvey(turn_, *inbox.plan);
      if (kind == State::Planning::kRevision) TakeRevision(*inbox.plan);
      if (kind == State::Planning::kWhole) TakePlan(*std::move(inbox.plan));
    }
    ExpireRepairs(turn_);
    if (state_.planning != State::Planning::kIdle || !turn_.HasClearView()) return;
    if (IsDueToSurvey(turn_)) return AskForSurvey();
    if (!turn_.state.MovesUnderWay().empty()) return;
    if (state_.off_plan) CancelRepairs();
    if (std::ranges::none_of(state_.drains, &DrainState::IsInPass)) {
      if (!HasPlannedRepairs()) LookIfDue();
      return;
    }
    const auto lacks_moves = [](const DrainState& drain) {
      return drain.IsInPass() && drain.unplanned_since;
    };
    if (now_ - state_.planned >= turn_.policy.Scaled(kRevisionRetry) &&
        std::ranges::any_of(state_.drains, lacks_moves))
      state_.off_plan = true;
    // A plan would take the Node of such a purchase for one in service.
    const auto is_half_there = [&](const PurchaseState& purchase) {
      return purchase.IsUnsettled(now_) && turn_.cluster.FindNode(purchase.node) != engine::kNoNode;
    };
    if (state_.off_plan && BudgetsHaveRecovered() && !AwaitsRoom() &&
        std::ranges::none_of(state_.purchases, is_half_there))
      AskForRevision();
  }

 private:
  bool HasPlannedRepairs() const {
    return std::ranges::any_of(state_.repairs, [](const auto& entry) {
      return std::ranges::count(entry.second.moves, MoveStage::kPlanned, &MoveState::stage) > 0;
    });
  }

  // The next plan has those that are still called for, and does not wait for `interval`.
  void CancelRepairs() {
    if (!HasPlannedRepairs()) return;
    for (auto& [node, group] : state_.repairs) CancelMoves(turn_, group);
    state_.planned_version.reset();
    state_.looked.reset();
  }

  void LookIfDue() {
    state_.off_plan = false;
    const auto is_unsettled = [&](const PurchaseState& purchase) {
      return purchase.IsUnsettled(now_);
    };
    if (now_ < state_.paused_until || std::ranges::any_of(state_.purchases, is_unsettled) ||
        (state_.looked && now_ - *state_.looked < turn_.policy.interval))
      return;
    state_.looked = now_;
    planner::Request request = MakeRequest();
    LimitPurchases(turn_, request);
    const moves::Circumstances& present = request.circumstances;
    const std::size_t backoffs = present.backoffs.size() + present.resting.size() +
                                 present.set_aside.size() + request.unavailable.size() +
                                 (request.may_buy ? 0 : 1);
    if (state_.planned_version == turn_.seen.version && state_.planned_backoffs == backoffs &&
        now_ - state_.planned < turn_.policy.Scaled(kLongestPlanLife))
      return StartPass();

    state_.planned_version = turn_.seen.version;
    // The last plan makes no use of what a lapsed backoff or another policy allows.
    if (std::exchange(state_.planned_backoffs, backoffs) <= backoffs) {
      request.previous = state_.plan;
    } else {
      state_.effort += kEffortForALapse;
    }
    request.effort = std::clamp(std::exchange(state_.effort, 0), kLeastEffort, 1.0);
    request.outlook = LookAhead(turn_);
    request.price_blockers =
        !state_.priced ||
        now_ - *state_.priced >= turn_.policy.interval * kIntervalsBetweenPricings;
    if (request.price_blockers) state_.priced = now_;
    Ask(std::move(request), State::Planning::kWhole);
  }

  planner::Request MakeRequest() const {
    return {.circumstances = turn_.MakeCircumstances(),
            .headroom = state_.headroom,
            .expect_scatter = true,
            .may_buy = MayBuy(turn_),
            .unavailable = state_.backoffs.UnavailableAt(turn_.seen.time),
            .sizes = state_.backoffs.sizes(),
            .list_actions = true};
  }

  void Ask(planner::Request request, State::Planning kind) {
    state_.planning = kind;
    state_.short_of_room_since.reset();
    state_.planned = now_;
    turn_.effects.plan = std::move(request);
  }

  void AskForSurvey() {
    state_.planning = State::Planning::kSurvey;
    turn_.effects.plan = MakeRequest();
    turn_.effects.plan->sources.emplace();
  }

  // A rollout or a pod that is not Ready for a moment does not set a node's clock back.
  void TakePlan(advice::Plan plan) {
    std::map<std::string, std::pair<Instant, Instant>> removable;
    for (const planner::Drain& drain : plan.drains) {
      const auto known = state_.removable.find(drain.node->name);
      removable[drain.node->name] = {known == state_.removable.end() ? now_ : known->second.first,
                                     now_};
    }
    for (const planner::Kept& kept : plan.kept) {
      const auto known = state_.removable.find(kept.node->name);
      if (known != state_.removable.end() && kept.why.reason->passes &&
          now_ - known->second.second < turn_.policy.replacement_timeout)
        removable.insert(*known);
    }
    // No watch shows a pod outlast its minReadySeconds.
    const auto may_pass = [](const planner::Kept& kept) {
      return kept.why.reason == &moves::rules::kWorkloadNotReady.reason;
    };
    // Nor does one show it come of age.
    if (std::ranges::any_of(plan.kept, may_pass) ||
        std::ranges::count(turn_.policy.repairs, moves::kPodLifetime, &moves::RepairPolicy::name) >
            0)
      state_.planned_version.reset();
    state_.removable = std::move(removable);
    state_.plan = std::move(plan.actions);
    state_.plan_asked = state_.planned;
    JudgePurchases(turn_, plan.kept);
    if (plan.ahead) BuyAhead(turn_, *std::move(plan.ahead));
    if (std::ranges::none_of(state_.drains, &DrainState::IsInPass)) StartPass();
  }

  bool IsRipe(const engine::Node& node) const {
    if (IsBeingTakenBack(turn_, node)) return true;
    const moves::PoolPolicy* pool = turn_.policy.PoolOf(node);
    const auto since = state_.removable.find(node.name);
    return pool != nullptr && pool->consolidate_after && since != state_.removable.end() &&
           now_ - since->second.first >= *pool->consolidate_after;
  }

  /// The nodes of the plan whose time has come. Those that share a purchase pay only together, so
  /// they go together, once the nodes that make up most of their price are ripe.
  std::set<std::string_view> DueNodes() const {
    std::map<std::string_view, std::size_t> positions;  // Of the purchases and the drains.
    std::vector<std::pair<std::size_t, const planner::Taint*>> drains;
    boost::disjoint_sets_with_storage<> swaps(state_.plan.size());
    for (std::size_t i = 0; i < state_.plan.size(); ++i) {
      const auto& what = state_.plan[i].what;
      if (const auto* buy = std::get_if<planner::Buy>(&what))
        positions[buy->purchase.node->name] = i;
      if (const auto* taint = std::get_if<planner::Taint>(&what))
        positions[drains.emplace_back(i, taint).second->node->name] = i;
    }
    for (const planner::Action& action : state_.plan) {
      const auto* move = std::get_if<planner::Move>(&action.what);
      if (move != nullptr && !move->drain.empty() && positions.contains(move->to))
        swaps.union_set(positions.at(move->drain), positions.at(move->to));
    }
    std::map<std::size_t, double> majorities;
    for (const auto& [position, taint] : drains) {
      majorities[swaps.find_set(position)] +=
          (turn_.CostOf(*taint->node) + 1e-9) * (taint->drifted || IsRipe(*taint->node) ? 1 : -1);
    }
    std::set<std::string_view> due;
    for (const auto& [position, taint] : drains) {
      if (taint->drifted || majorities[swaps.find_set(position)] > 0) due.insert(taint->node->name);
    }
    return due;
  }

  void StartPass() {
    if (!turn_.Enforcing()) return;
    const std::set<std::string_view> due = DueNodes();
    std::set<std::string_view> taken;
    for (const DrainState& drain : state_.drains) taken.insert(drain.node->name);
    std::map<std::string, DrainState*> drains;
    for (const planner::Action& action : state_.plan) {
      const auto* taint = std::get_if<planner::Taint>(&action.what);
      if (taint == nullptr || taken.contains(taint->node->name) || !due.contains(taint->node->name))
        continue;
      const engine::NodeIndex node = turn_.Find(*taint->node);
      if (node == engine::kNoNode) continue;
      drains[taint->node->name] = &state_.drains.emplace_back(turn_.cluster.node_ptr(node));
      state_.drains.back().drifted = taint->drifted;
    }
    for (PurchaseState& purchase : state_.purchases) purchase.name.clear();
    for (const planner::Action& action : state_.plan) {
      if (const auto* buy = std::get_if<planner::Buy>(&action.what)) {
        const engine::Node& node = *buy->purchase.node;
        state_.purchases.push_back(
            {buy->purchase, node.name, pricing::OfferingName::Of(node), SellerFor(turn_.policy)});
      }
    }
    AddMoves(state_.plan, drains);
    state_.departing_nodes = CountDepartingNodes(turn_);
  }

  /// Takes on the repairs, and the moves of these drains. A move that is left out hands its
  /// dependencies on.
  void AddMoves(const std::vector<planner::Action>& actions,
                const std::map<std::string, DrainState*>& drains) {
    std::vector<std::vector<std::int64_t>> stands_for(actions.size());
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const auto* move = std::get_if<planner::Move>(&actions[i].what);
      if (move == nullptr) continue;
      std::set<std::int64_t> after;
      for (const std::size_t earlier : actions[i].after)
        after.insert(stands_for[earlier].begin(), stands_for[earlier].end());
      stands_for[i].assign(after.begin(), after.end());
      const auto drain = drains.find(move->drain);
      if (move->drain.empty() ? !MayRepair(*move) : drain == drains.end()) continue;
      MoveState added = ToState(*move);
      added.after = std::move(stands_for[i]);
      stands_for[i] = {
          state_.Add(std::move(added), move->drain.empty() ? nullptr : drain->second).order};
    }
  }

  bool MayRepair(const planner::Move& move) const {
    const auto group = state_.repairs.find(move.pod->node_name);
    const auto is_same = [&](const MoveState& other) {
      return other.pod.uid == move.pod->uid && other.stage != MoveStage::kOver;
    };
    return !state_.backoffs.HaltAt(turn_.seen.time) &&
           (!moves::IsRenewal(move.reason) || state_.open_moves.size() < kMostMovesForRenewals) &&
           (group == state_.repairs.end() || std::ranges::none_of(group->second.moves, is_same));
  }

  MoveState ToState(const planner::Move& move) const {
    MoveState state = {{0, PodName::Of(*move.pod), move.pod->traits->controller->uid,
                        move.workload->name, move.to, move.method, move.steered, move.spread}};
    // It was initialized while the revision was being made.
    for (const PurchaseState& purchase : state_.purchases) {
      if (purchase.stage == PurchaseStage::kReady && purchase.name == move.to)
        state.to = purchase.node;
    }
    if (move.drain.empty()) state.reason = move.reason;
    state.from = move.pod->node_name;
    state.size = turn_.cluster.prices().Of(move.pod->shape->requests);
    return state;
  }

  // A budget's status trails the replacement that restores it, and a plan made in between would
  // keep every node under that budget.
  bool BudgetsHaveRecovered() const {
    return std::ranges::all_of(state_.recent, [&](const RecentMove& move) {
      if (!move.budget || now_ - move.ended >= turn_.policy.Scaled(kRecoveryPatience)) return true;
      const auto* budget = turn_.cluster.table<engine::DisruptionBudget>().Find(
          move.budget->namespace_name, move.budget->name);
      return budget == nullptr || !budget->status || budget->status->disruptions_allowed > 0 ||
             budget->status->current_healthy == budget->status->expected_pods;
    });
  }

  // To a plan, a pod that has left to make room takes that room until it has terminated.
  bool AwaitsRoom() {
    Duration grace{};
    const auto is_short = [&](const MoveState& move) {
      const engine::Cluster& cluster = turn_.cluster;
      const engine::NodeIndex to = cluster.FindNode(move.to);
      const std::optional<engine::PodId> pod = turn_.FindLive(move.pod);
      if (move.stage != MoveStage::kPlanned || move.hold || !pod || to == engine::kNoNode)
        return false;
      grace = LongestGraceOn(cluster, to);
      return std::ranges::any_of(cluster.PodsOn(to),
                                 [&](engine::PodId id) { return cluster.pod(id).terminating; }) &&
             std::ranges::any_of(cluster.pod(*pod).shape->requests, [&](const auto& request) {
               return cluster.Requested(to, request.first) + request.second >
                      cluster.Allocatable(to, request.first);
             });
    };
    const auto has_such = [&](const DrainState& drain) {
      return std::ranges::any_of(drain.moves, is_short);
    };
    return turn_.policy.rearrange && std::ranges::any_of(state_.drains, has_such) &&
           !turn_.HasLasted(state_.short_of_room_since, turn_.policy.replacement_timeout + grace);
  }

  std::vector<planner::Action> RestOfPass() const {
    std::vector<planner::Drain> drains;
    std::set<const PurchaseState*> listed;
    for (const DrainState& drain : state_.drains) {
      if (!drain.IsInPass()) continue;
      planner::Drain& rest =
          drains.emplace_back(planner::Drain{drain.node, turn_.CostOf(*drain.node)});
      for (const MoveState& move : drain.moves) {
        const std::optional<engine::PodId> pod = turn_.FindLive(move.pod);
        if (!pod || move.stage != MoveStage::kPlanned) continue;
        rest.moves.push_back({turn_.cluster.pod_ptr(*pod),
                              std::make_shared<const engine::ObjectName>(move.WorkloadId()),
                              move.to, drain.node->name, move.method, move.steered, move.spread});
      }
      for (const PurchaseState& purchase : state_.purchases) {
        if (purchase.plan && purchase.IsAwaited() && drain.Needs(purchase) &&
            listed.insert(&purchase).second)
          rest.purchases.push_back(*purchase.plan);
      }
    }
    return planner::ToActions(turn_.cluster, turn_.policy, drains);
  }

  // Only the pass's own nodes may go, and those that took its pods rest, so no pod moves twice.
  void AskForRevision() {
    planner::Request request = MakeRequest();
    request.sources.emplace();
    request.previous = RestOfPass();
    request.effort =
        std::min(kEffortForTurnover / 4 * static_cast<double>(request.previous.size()) /
                     static_cast<double>(turn_.cluster.pod_count() + 1),
                 1.0);
    for (DrainState& drain : state_.drains) {
      if (!drain.IsInPass()) continue;
      request.sources->insert(drain.node->name);
      if (drain.stage == DrainStage::kQueued) request.queued.insert(drain.node->name);
      for (MoveState& move : drain.moves) ReleaseHold(turn_, move);
    }
    for (const RecentMove& move : state_.recent)
      request.circumstances.resting.try_emplace(move.to, turn_.seen.time);
    Ask(std::move(request), State::Planning::kRevision);
  }

  void TakeRevision(const advice::Plan& plan) {
    state_.off_plan = false;
    std::map<std::string, std::list<DrainState>::iterator> in_pass;
    for (auto drain = state_.drains.begin(); drain != state_.drains.end(); ++drain) {
      if (drain->IsInPass()) in_pass[drain->node->name] = drain;
      std::erase_if(drain->moves, [&](MoveState& move) {
        if (move.stage != MoveStage::kPlanned && move.stage != MoveStage::kOver) return false;
        ReleaseHold(turn_, move);
        state_.open_moves.erase(move.order);
        return true;
      });
    }

    std::map<std::string, DrainState*> going;
    for (const planner::Drain& planned : plan.drains) {
      for (const planner::Purchase& revised : planned.purchases) {
        const auto known =
            std::ranges::find(state_.purchases, revised.node->name, &PurchaseState::name);
        if (known != state_.purchases.end()) known->plan->requests = revised.requests;
      }
      const auto found = in_pass.find(planned.node->name);
      if (found == in_pass.end()) continue;
      DrainState& drain = *(going[found->first] = &*found->second);
      state_.drains.splice(state_.drains.end(), state_.drains, found->second);
      drain.unplanned_since.reset();
      if (drain.IsActive()) ++drain.revision;
    }
    AddMoves(plan.actions, going);
    for (const auto& [name, drain] : going) {
      if (!drain->IsActive() || turn_.policy.steering == moves::Policy::Steering::kNone) continue;
      for (MoveState& move : drain->moves) move.not_before = now_ + kWebhookLag;
    }

    for (const planner::Kept& kept : plan.kept) {
      const auto found = in_pass.find(kept.node->name);
      if (found == in_pass.end()) continue;
      DrainState& drain = *found->second;
      if (drain.IsWaiting()) {
        Return(turn_, drain, {"Replanned", kept.why.message});
      } else if (!kept.why.reason->passes) {
        Return(turn_, drain, Setback::Of(kept.why, kFailureBackoff));
      } else if (!drain.unplanned_since) {
        drain.unplanned_since = now_;
      }
    }
  }

  Turn& turn_;
  State& state_;
  const Instant now_;
};

}  // namespace

void FollowPlans(Turn& turn, Inbox& inbox) { Planning(turn).Run(inbox); }

}  // namespace stowage::consolidator
