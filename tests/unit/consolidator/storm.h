#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>

#include "unit/consolidator/random_bench.h"

namespace stowage::consolidator {

// Sanitizers make it fifty times as slow. Three seeds still cover each kind of pod.
inline int Affordable([[maybe_unused]] int seeds) {
#ifdef STOWAGE_SANITIZED
  return 3;
#else
  return seeds;
#endif
}

/// A random cluster in which much goes wrong, and what Stowage promises all the same.
class Storm : public RandomBench {
 public:
  explicit Storm(std::uint32_t seed) : RandomBench(seed, static_cast<Pods>(seed % 3)) {
    policy_.interval = 20s;
    policy_.replacement_timeout = 40s;
    policy_.removal_timeout = 3min;
    policy_.soak = 10s;
    if (OneIn(3)) policy_.removal = moves::Policy::Removal::kDeleteNode;
  }

  virtual ~Storm() = default;

  void EnableBuying(bool from_groups) {
    Sell({{2, 0.8}, {4, 1.5}, {6, 2.1}, {8, 4}, {12, 4.2}, {16, 8}});
    if (from_groups) {
      // A group needs a node, which only a pod keeps there.
      for (const int cpus : {4, 6, 12}) {
        const std::string name = fmt::format("model-{}", cpus);
        model_.AddNode(name, cpus, InPool(cpus));
        model_.AddApp({.name = name,
                       .shape = {.requests = {{"cpu", cpus * 1000}}},
                       .annotations = {{"karpenter.sh/do-not-disrupt", "true"}}},
                      {name});
      }
      SellFromGroups();
    }
    policy_.max_purchases = 1 + Below(3);
    model_.launch = [this](const pricing::OfferingName& /*offering*/) {
      if (!wiring_.fault || !OneIn(3)) return Model::Launch::kWorks;
      ++faults;
      model_.other_cpus = std::array{4, 6, 8, 12, 16}[Below(5)];
      return static_cast<Model::Launch>(std::min(1 + Below(7), 5));
    };
  }

  /// Returns the first promise that was broken, or nothing.
  virtual std::string Run() {
    wiring_.fault = [this](std::string_view call) { return FaultFor(call); };
    wiring_.repairs = [this](engine::Cluster& cluster, moves::Mobility& mobility) {
      return RandomRepairs(cluster, mobility);
    };
    if (OneIn(2)) {
      policy_.repairs = {{.name = std::string(moves::kPodLifetime), .min_age = 20min},
                         {.name = std::string(moves::kTooManyRestarts), .min_restarts = 1}};
    }
    Lead();
    Autoscale();
    for (int round = 0; round < 4 && broken_.empty(); ++round) {
      for (int i = 0; i < 10; ++i) {
        Watch(std::chrono::milliseconds(300 + Below(6000)));
        Strike();
      }
      Watch(6min);
    }
    wiring_.fault = {};
    wiring_.repairs = {};
    policy_.repairs.clear();
    if (process_) process_->SetPolicy();
    for (int waited = 0; waited < 90 && broken_.empty() && (waited < 3 || !Unrest().empty());
         ++waited)
      Watch(1min);
    return broken_.empty() ? Unrest() : broken_;
  }

  int faults = 0;
  bool has_late_failures = true;

 protected:
  void Watch(Duration span) {
    timeline_.Pass(span, [this] {
      if (broken_.empty() && std::exchange(checked_, model_.version()) != model_.version())
        broken_ = Check();
    });
  }

  // Their destinations are drawn blindly, so many no longer fit when their turn comes.
  std::vector<planner::Move> RandomRepairs(const engine::Cluster& cluster,
                                           moves::Mobility& mobility) {
    std::vector<planner::Move> repairs;
    const std::vector<engine::NodeIndex> nodes = cluster.NodesByName();
    for (const engine::PodId pod : cluster.Pods()) {
      if (nodes.empty() || !OneIn(25)) continue;
      const std::string& to = cluster.node(nodes[Below(static_cast<int>(nodes.size()))]).name;
      if (auto move = RepairOf(cluster, mobility, pod, to)) repairs.push_back(*std::move(move));
    }
    return repairs;
  }

  // An app that something else has hit is excused until it has been whole for as long as the watch
  // may have lagged.
  virtual std::string Check() {
    if (!wiring_.overfilled.empty()) return wiring_.overfilled[0] + " was overfilled";
    for (const engine::NodeClaim& claim : MarkedClaims()) {
      if (!claim.launched &&
          timeline_.now() - first_seen_.try_emplace(claim.uid, timeline_.now()).first->second >
              5min)
        return claim.id.name + " has held Karpenter up";
    }
    for (const auto& [name, app] : model_.apps) {
      if (excused_.contains(name)) {
        if (model_.IsWhole(app) && !model_.IsDoomed(app) && timeline_.now() > excused_[name])
          excused_.erase(name);
        continue;
      }
      const int may_be_down = app.replicas == 1 || app.kind == App::Kind::kWorkflow
                                  ? 0
                                  : std::min(app.max_unavailable.value_or(1), 1);
      if (const int ready = model_.ReadyPodsOf(name); ready < app.replicas - may_be_down)
        return fmt::format("{} has {} of {} pods Ready", name, ready, app.replicas);
    }
    return {};
  }

  virtual std::string Unrest() const {
    for (const engine::NodeIndex node : model_.cluster.nodes()) {
      if (moves::IsDraining(model_.cluster.node(node)))
        return model_.cluster.node(node).name + " is left tainted";
      if (!MovesStoredOn(model_.cluster.node(node)).empty())
        return model_.cluster.node(node).name + " is left with a stored move";
    }
    for (const engine::PodId id : model_.cluster.Pods()) {
      const engine::Pod& pod = model_.cluster.pod(id);
      if (DetachmentOf(pod)) return pod.name + " is left detached";
      if (pod.node_name.empty() && (!pod.not_scheduled || IsStranded(pod)))
        return pod.name + " is left pending";
    }
    for (const engine::NodeClaim& claim : MarkedClaims()) {
      if (!IsUnpaid(claim.node_name)) return claim.id.name + " is left protected";
    }
    for (const std::string& node : MarkedNodes()) {
      if (!IsUnpaid(node)) return node + " is left marked as bought";
    }
    return process_->Placeholders() > 0 ? "a place is left held" : "";
  }

  /// Whether the bought node has pods while one that it replaces stays, so that it keeps its mark.
  bool IsUnpaid(const std::string& name) const {
    const engine::Node* node = model_.FindNode(name);
    if (node == nullptr || model_.cluster.PodsOn(model_.cluster.FindNode(name)).empty())
      return false;
    return std::ranges::any_of(
        ParsePurchaseMark(node->annotations.Get(kPurchaseAnnotation).value_or("")).replaces,
        [&](const auto& old) { return model_.FindNode(old.first) != nullptr; });
  }

  /// Whether a pending pod has all that it needs, as the autoscaler buys nodes in every zone.
  bool IsStranded(const engine::Pod& pod) const {
    return pod.shape->affinity.empty() || model_.ReadyPodsOf("app0") > 0;
  }

  virtual void Autoscale() {
    bool demand = false;
    for (const engine::PodId id : model_.cluster.Pods()) {
      const engine::Pod& pod = model_.cluster.pod(id);
      demand |= pod.not_scheduled && IsStranded(pod);
    }
    if (demand) AddRandomNode();
    RemoveEmptyNodes([](const engine::Node& /*node*/) { return true; });
  }

  /// And has `Autoscale` look again soon.
  void RemoveEmptyNodes(const std::function<bool(const engine::Node&)>& may_go) {
    for (const engine::NodeIndex index : model_.cluster.NodesByName()) {
      const engine::Node& node = model_.cluster.node(index);
      const bool is_protected =
          node.annotations.Get("karpenter.sh/do-not-disrupt") ||
          node.annotations.Get("cluster-autoscaler.kubernetes.io/scale-down-disabled");
      // Cluster Autoscaler gives up on a node that does not start.
      const bool unwanted =
          moves::IsDraining(node) || (node.annotations.Get(kPurchaseAnnotation) && !is_protected) ||
          (node.HasTaint("node.cloudprovider.kubernetes.io/uninitialized") && OneIn(20));
      if ((node.deleting || (unwanted && !is_protected)) && model_.cluster.PodsOn(index).empty() &&
          may_go(node) && OneIn(3))
        model_.RemoveNode(std::string(node.name));
    }
    timeline_.After(std::chrono::milliseconds(2000 + Below(8000)), [this] { Autoscale(); });
  }

  Fault FaultFor(std::string_view call) {
    if (!OneIn(12)) return {};
    ++faults;
    const Error lost = {ErrorCode::kUnavailable, "no answer"};
    switch (Below(5)) {
      case 0:
        return {lost};
      case 1:
        return {lost, 10ms};
      case 2:
        return {lost, std::chrono::seconds(1 + Below(50))};
      case 3:
        return {Error{ErrorCode::kThrottled, "try later"}};
      default:
        return {call.starts_with("evict") ? Error{ErrorCode::kForbidden, "a webhook says no"}
                                          : lost};
    }
  }

  void Excuse(const std::string& app) {
    excused_[app] = std::max(timeline_.now(), wiring_.watches_stall_until) + 1s;
  }

  /// Sets a fault of the app's for a while.
  void Break(App& app, bool App::* works) {
    app.*works = false;
    timeline_.After(std::chrono::seconds(10 + Below(100)), [this, &app, works] {
      app.*works = true;
      model_.Nudge();
    });
  }

  void KillNode() {
    if (model_.cluster.nodes().size() < 2) return;
    const engine::NodeIndex node =
        model_.cluster.NodesByName()[Below(static_cast<int>(model_.cluster.nodes().size()))];
    for (const engine::PodId id : model_.cluster.PodsOn(node))
      Excuse(std::string(*model_.cluster.pod(id).traits->labels.Get("app")));
    model_.RemoveNode(std::string(model_.cluster.node(node).name));
  }

  void Crash() {
    process_.reset();
    timeline_.After(std::chrono::seconds(Below(16)), [this] {
      if (!process_) Lead();
    });
  }

  void StallWatches(bool noticed) {
    if (timeline_.now() < wiring_.watches_stall_until) return;
    const Duration span = std::chrono::seconds(noticed ? 5 + Below(25) : 1 + Below(4));
    wiring_.watches_stall_until = timeline_.now() + span;
    wiring_.fresh = !noticed;
    timeline_.After(span + 100ms, [this] { wiring_.fresh = true; });
  }

  void Release() {
    for (const engine::NodeIndex node : model_.cluster.NodesByName()) {
      const NodeName name = NodeName::Of(model_.cluster.node(node));
      std::ignore = model_.Perform(call::SetMark{name});
      std::ignore = model_.Perform(call::SetMovesMark{name});
    }
    for (const engine::PodId id : model_.cluster.Pods()) {
      const engine::PodPtr pod = model_.cluster.pod_ptr(id);
      if (const std::optional<Detachment> detachment = DetachmentOf(*pod)) {
        Excuse(std::string(*pod->traits->labels.Get("app")));
        std::ignore = model_.Perform(call::Reattach{PodName::Of(*pod), *detachment});
      }
    }
  }

  virtual void Strike() {
    ++faults;
    App& app = std::next(model_.apps.begin(), Below(static_cast<int>(model_.apps.size())))->second;
    const bool deployment = app.kind == App::Kind::kDeployment;
    const int kind = Below(30);
    if (kind < 6) Crash();
    if (kind == 6 || kind == 7) StallWatches(kind == 6);
    if (kind == 8 || kind == 9) Break(app, &App::pods_start);
    if (kind == 10) Break(app, &App::pods_are_admitted);
    if (kind == 11) KillNode();
    if (kind == 12 && OneIn(3)) Release();
    if (kind == 13) timeline_.origin += std::chrono::minutes(Below(20));
    if (kind == 14 || kind == 15) {
      // A rollout by the model's rules takes no pod away early, unless its new pods crash.
      if (deployment && app.pods_last && !model_.IsDoomed(app)) ++app.revision;
    } else if (kind == 16 && deployment) {
      Excuse(app.name);
      app.replicas = 1 + Below(4);
    } else if (kind == 17 && app.kind != App::Kind::kWorkflow && !model_.PodsOf(app.name).empty()) {
      Excuse(app.name);
      model_.DeletePod(model_.PodsOf(app.name)[0]->name);
    } else if (kind > 23) {
      if (has_late_failures && model_.IsWhole(app)) Break(app, &App::pods_last);
    } else if (kind > 17) {
      // An empty node, which the default scheduler fills, and which calls for a drain in any case.
      AddRandomNode();
    }
    model_.Nudge();
  }

  std::map<std::string, Instant> excused_;
  std::map<std::string, Instant> first_seen_;
  std::string broken_;
  int checked_ = 0;
};

}  // namespace stowage::consolidator
