#include "model/process.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "advice/advise.h"
#include "api/json.h"
#include "plugins/builtins.h"
#include "support/results.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kLatency = 10ms;

std::string Describe(const Call& call) {
  return std::visit(
      [&](const auto& typed) {
        constexpr std::array kVerbs = {"mark",     "list",     "try",   "evict",   "detach",
                                       "reattach", "delete",   "buy",   "release", "discard",
                                       "store",    "tolerate", "claim", "cordon",  "guard",
                                       "sweep",    "cost"};
        if constexpr (requires { typed.only_if_tainted; }) {
          return fmt::format("mark {} {}", typed.node.name, PhaseText(typed.mark));
        } else if constexpr (requires { typed.purchase; }) {
          std::string text = "buy " + typed.mark.offering.instance_type;
          for (const std::string& type : typed.purchase.alternatives) text += " or " + type;
          return text;
        } else if constexpr (requires { typed.phases; } || requires { typed.machine; }) {
          return std::string(kVerbs[call.index()]);
        } else if constexpr (requires { typed.node; }) {
          return fmt::format("{} {}", kVerbs[call.index()], typed.node.name);
        } else {
          return fmt::format("{} {}", kVerbs[call.index()], typed.pod.name);
        }
      },
      call);
}

}  // namespace

std::string PhaseText(const std::optional<Mark>& mark) {
  if (!mark) return "";
  return std::string(NameOf(mark->phase)) + (mark->WantsTaint() ? "" : ": " + mark->reason);
}

Process::Process(Timeline& timeline, Model& model, Wiring& wiring)
    : timeline_(timeline),
      model_(model),
      wiring_(wiring),
      cluster_(wiring.prices),
      mirror_(wiring.prices),
      profiles_(test::Must(BuildProfilesFor(cluster_))),
      mirror_profiles_(test::Must(BuildProfilesFor(mirror_))),
      consolidator_(*this, *this, wiring.policy, wiring.has_webhook, "default") {
  TableVersions none{};
  ClusterCopy listed = CopyOf(model.cluster, none);
  for (const engine::NodePtr& node : std::exchange(listed.nodes, {})) ShowNode(node, false);
  for (const auto& table : listed.tables) {
    for (const engine::Object& object : *table) cluster_.Set(object);
  }
  for (const engine::PodPtr& pod : listed.pods) ShowPod(pod, false);

  model.watchers = {
      .pod = [this](const engine::PodPtr& pod,
                    bool gone) { Watch(30ms, [=, this] { ShowPod(pod, gone); }); },
      .node = [this](const engine::NodePtr& node,
                     bool gone) { Watch(15ms, [=, this] { ShowNode(node, gone); }); },
      .object =
          [this](const engine::Object& object, bool gone) {
            Watch(70ms, [=, this] { gone ? cluster_.Erase(object) : cluster_.Set(object); });
          }};
  steering_.SetPolicy(wiring.policy);
  steering_.SetCluster(cluster_);
  steering_.TrustLeaderUntil(Instant::max());
  if (wiring.has_webhook) model.steers = [this](const engine::Pod& pod) { return Steers(pod); };
  ReadStatusLease();
  if (wiring.order != nullptr)
    consolidator_.Serve(*wiring.order,
                        [&wiring](const Notice& notice) { wiring.told.push_back(notice.note); });
  consolidator_.OnLeading(true);
}

void Process::ReadStatusLease() {
  const std::optional<Summary> summary = ParseSummary(wiring_.documents[kStatusDocument.name]);
  consolidator_.SetHandover(Handover{wiring_.pause, summary.value_or(Summary()).soaks});
}

void Process::Load(const Document& document, std::function<void(Result<std::string>)> done) {
  After(kLatency, [=, this] { done(wiring_.documents[document.name]); });
}

void Process::Store(const Document& document, std::string text,
                    std::function<void(Result<>)> done) {
  wiring_.documents[document.name] = std::move(text);
  After(kLatency, [done] { done({}); });
}

Process::~Process() {
  model_.watchers = {};
  model_.steers = {};
}

Result<engine::Profiles> Process::BuildProfilesFor(engine::Cluster& cluster) const {
  const std::array specs = {plugins::StowageProfile()};
  return plugins::BuildProfiles(specs, Registry(), cluster);
}

bool Process::Guards(const EvictionRequest& request) {
  const std::optional<HeldEviction> held = consolidator_.Judge(request);
  return held && (held->marked || model_.Perform(call::SetGuardMark{held->pod, held->until}));
}

int Process::Placeholders() const {
  return static_cast<int>(std::ranges::count_if(
      cluster_.Pods(), [&](engine::PodId id) { return cluster_.pod(id).placeholder; }));
}

void Process::After(Duration delay, scheduler::Task task) {
  timeline_.After(delay, [life = std::weak_ptr(life_), task = std::move(task)] {
    if (!life.expired()) task();
  });
}

void Process::Watch(Duration lag, scheduler::Task show) {
  const Instant from = std::max(timeline_.now(), wiring_.watches_stall_until);
  After(std::chrono::duration_cast<Duration>(from - timeline_.now()) + lag, std::move(show));
}

void Process::ShowPod(engine::PodPtr pod, bool gone) {
  const std::optional<engine::PodId> known = cluster_.FindPod("default", pod->name);
  const engine::PodPtr before = known ? cluster_.pod_ptr(*known) : nullptr;
  ScheduleSoon();
  if (gone || pod->Finished()) {
    if (!known) return;
    holds_.Unclaim(*known);
    cluster_.ErasePod(*known);
    return consolidator_.OnPod(before, nullptr);
  }
  if (wiring_.distort) {
    const auto distorted = std::make_shared<engine::Pod>(*pod);
    wiring_.distort(*distorted);
    pod = distorted;
  }
  const engine::PodId id = cluster_.SetPod(pod);
  if (pod->terminating) holds_.Unclaim(id);
  if (!before && !pod->terminating) holds_.Claim(id);
  if (const auto* hold = holds_.Of(id); hold != nullptr && !pod->node_name.empty())
    holds_.Vacate(hold->id);
  consolidator_.OnPod(before, pod);
}

void Process::ShowNode(const engine::NodePtr& node, bool gone) {
  const engine::NodeIndex index = cluster_.FindNode(node->name);
  const engine::NodePtr before = index == engine::kNoNode ? nullptr : cluster_.node_ptr(index);
  if (gone) {
    holds_.VacateWhere([&](const scheduler::Holds::Hold& hold) { return hold.node == index; });
    cluster_.EraseNode(node->name);
  } else {
    cluster_.SetNode(node);
  }
  consolidator_.OnNode(before, gone ? nullptr : node);
  steering_.OnNode(before, gone ? nullptr : node);
  ScheduleSoon();
}

bool Process::Steers(const engine::Pod& pod) {
  const std::string review = fmt::format(
      R"({{"metadata": {{"namespace": "default", "ownerReferences": [{{"controller": true, "uid": "{}"}}]}}, "spec": {{"schedulerName": "{}"}}}})",
      pod.traits->controller->uid, pod.shape->scheduler_name);
  return steering_.Steer(test::Must(api::ParseJson(review)), timeline_.now()).has_value();
}

void Process::ScheduleSoon() {
  if (std::exchange(will_schedule_, true)) return;
  After(kLatency, [this] {
    will_schedule_ = false;
    for (const engine::PodId id : engine::PendingPods(cluster_, profiles_)) {
      if (profiles_.Find(cluster_.pod(id)) != nullptr) Schedule(id);
    }
  });
}

// As the Decider does, but a bind lands at once.
void Process::Schedule(engine::PodId id) {
  const engine::PodPtr pod = cluster_.pod_ptr(id);
  const engine::Pod* stored = model_.FindPod(pod->name);
  if (stored == nullptr || stored->uid != pod->uid) return;
  engine::Profile& profile = *profiles_.all[0];
  engine::Attempt attempt = {id};
  engine::NodeIndex node = engine::kNoNode;
  const auto retry = [&] { After(1s, [this] { ScheduleSoon(); }); };
  if (const auto* hold = holds_.Of(id); hold != nullptr && hold->placeholder) {
    cluster_.Unplace(*hold->placeholder);
    if (test::Must(profile.Fits(attempt, hold->node))) node = hold->node;
    if (node == engine::kNoNode && holds_.OriginalIsTerminating(*hold)) return holds_.Reinstate(id);
    holds_.Vacate(hold->id);
  }
  if (node == engine::kNoNode) node = test::Must(profile.Choose(attempt));
  if (node == engine::kNoNode) {
    if (holds_.Shield(id)) return retry();
    if (stored->not_scheduled) return;
    wiring_.marked_unschedulable.push_back(pod->name);
    return model_.EditPod(pod->name, [](engine::Pod& stuck) {
      stuck.not_scheduled =
          std::make_shared<engine::NotScheduled>(engine::NotScheduled{"Unschedulable", "no room"});
    });
  }

  const std::string name = cluster_.node(node).name;
  const engine::NodeIndex real = model_.cluster.FindNode(name);
  if (real == engine::kNoNode) return retry();
  if (model_.cluster.Requested(real, "cpu") + pod->shape->requests.Get("cpu") >
      model_.cluster.Allocatable(real, "cpu")) {
    // No scheduler can rule out a race with another. The kubelet refuses the later pod.
    const Instant unseen_since = std::min(timeline_.now(), wiring_.watches_stall_until) - 1min;
    if (model_.last_foreign_bind[name] < unseen_since) wiring_.overfilled.push_back(name);
    return model_.DeletePod(pod->name);
  }
  cluster_.Place(id, node);
  model_.Bind(pod->name, name);
}

void Process::Send(Call call, std::weak_ptr<void> /*term*/, std::function<void(Answer)> done) {
  const std::string text = Describe(call);
  const auto* mark = std::get_if<call::SetMark>(&call);
  if (mark != nullptr ? std::exchange(last_marks_[mark->node.name], text) != text
                      : !std::holds_alternative<call::Tolerate>(call))
    wiring_.calls.push_back(text);
  const Fault fault = wiring_.fault ? wiring_.fault(text) : Fault();
  if (!fault.error) {
    // What is sent lands, even if the process dies.
    return timeline_.After(
        kLatency, [&model = model_, &wiring = wiring_, call, done, life = std::weak_ptr(life_)] {
          Answer answer = model.Perform(call);
          if (answer && std::holds_alternative<call::ListPods>(call))
            std::ranges::copy(wiring.unwatched_pods, std::back_inserter(answer->pods));
          if (!life.expired()) done(answer);
        });
  }
  After(2 * kLatency, [done, error = *fault.error] { done(error); });
  if (!fault.lands_after) return;
  // A mark's patch names the version of the node that it was made for.
  const auto* moves = std::get_if<call::SetMovesMark>(&call);
  const auto* cordon = std::get_if<call::Cordon>(&call);
  const engine::NodeIndex node = model_.cluster.FindNode(mark != nullptr     ? mark->node.name
                                                         : cordon != nullptr ? cordon->node.name
                                                         : moves != nullptr  ? moves->node.name
                                                                             : "");
  const engine::NodePtr read = node == engine::kNoNode ? nullptr : model_.cluster.node_ptr(node);
  timeline_.After(*fault.lands_after, [&model = model_, call, read] {
    if (!read || model.FindNode(read->name) == read.get()) std::ignore = model.Perform(call);
  });
}

void Process::Plan(moves::Policy policy, planner::Request request,
                   std::function<void(advice::Plan)> done) {
  Reflect(CopyOf(cluster_, copied_), mirror_);
  request.price_blockers &= wiring_.prices_blockers;
  advice::Plan plan = advice::MakePlan(mirror_, mirror_profiles_, policy, request);
  if (wiring_.repairs && !request.sources && plan.repairs.empty()) {
    moves::Mobility mobility(mirror_, mirror_profiles_, policy, request.circumstances);
    plan.repairs = wiring_.repairs(mirror_, mobility);
    plan.actions = planner::ToActions(mirror_, policy, plan.drains, plan.repairs);
  }
  After(50ms, [done, plan] { done(plan); });
}

std::optional<planner::Move> RepairOf(const engine::Cluster& cluster, moves::Mobility& mobility,
                                      engine::PodId pod, const std::string& to) {
  if (cluster.NodeOf(pod) == engine::kNoNode || !moves::NeedsMoving(cluster.pod(pod)) ||
      cluster.pod(pod).node_name == to)
    return std::nullopt;
  const moves::Subject subject = mobility.SubjectOf(pod);
  if (mobility.OfPod(subject)) return std::nullopt;
  return planner::Move{.pod = cluster.pod_ptr(pod),
                       .workload = subject.workload->id,
                       .to = to,
                       .method = subject.method,
                       .steered = subject.steered,
                       .spread = subject.workload->spread,
                       .reason = "NodeAffinity"};
}

}  // namespace stowage::consolidator
