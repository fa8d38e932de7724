#include "model/model.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "consolidator/cordon.h"
#include "consolidator/guard.h"
#include "consolidator/providers/provider.h"
#include "moves/compulsion.h"
#include "moves/nodes.h"
#include "moves/replacement.h"
#include "plugins/builtins.h"
#include "support/results.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kControllerLag = 20ms;

std::string HashOf(int revision) { return fmt::format("v{}", revision); }

engine::Owner OwnerOf(const App& app, int revision) {
  if (app.kind == App::Kind::kStatefulSet) return {"apps/v1", "StatefulSet", app.name, app.name};
  if (app.kind == App::Kind::kWorkflow) return {"example.test/v1", "Workflow", app.name, app.name};
  const std::string name = app.name + '-' + HashOf(revision);
  return {"apps/v1", "ReplicaSet", name, name};
}

engine::PodShape Admitted(const App& app) {
  engine::PodShape shape = app.shape;
  shape.requests.Add(app.admission_adds);
  return shape;
}

std::string AppOf(const engine::Pod& pod) {
  return std::string(pod.traits->labels.Get("app").value_or(""));
}

Answer Done() { return Reply(); }

}  // namespace

void Timeline::Pass(Duration span, const std::function<void()>& after_each) {
  const Instant end = now_ + span;
  while (!tasks_.empty() && tasks_.begin()->first <= end) {
    const auto task = tasks_.extract(tasks_.begin());
    now_ = task.key();
    task.mapped()();
    if (after_each) after_each();
  }
  now_ = end;
}

Model::Model(Timeline& timeline) : timeline_(timeline) {
  const std::array specs = {plugins::UpstreamProfile("default-scheduler")};
  profiles = test::Must(plugins::BuildProfiles(specs, Registry(), cluster));
}

const engine::Node* Model::FindNode(const std::string& name) const {
  const engine::NodeIndex node = cluster.FindNode(name);
  return node == engine::kNoNode ? nullptr : &cluster.node(node);
}

const engine::Pod* Model::FindPod(const std::string& name) const {
  const std::optional<engine::PodId> id = cluster.FindPod("default", name);
  return id ? &cluster.pod(*id) : nullptr;
}

std::vector<engine::PodPtr> Model::PodsOf(const std::string& app) const {
  std::vector<engine::PodPtr> pods;
  const auto ids = pods_by_app_.find(app);
  if (ids == pods_by_app_.end()) return pods;
  for (const engine::PodId id : ids->second) {
    if (!cluster.pod(id).terminating) pods.push_back(cluster.pod_ptr(id));
  }
  return pods;
}

int Model::ReadyPodsOf(const std::string& app) const {
  return static_cast<int>(std::ranges::count(PodsOf(app), true, &engine::Pod::ready));
}

bool Model::IsWhole(const App& app) const {
  const std::vector<engine::PodPtr> pods = PodsOf(app.name);
  return std::ssize(pods) == app.replicas &&
         std::ranges::all_of(pods, [&](const engine::PodPtr& pod) {
           return pod->ready && pod->traits->controller == OwnerOf(app, app.revision);
         });
}

void Model::AddNode(const std::string& name, int cpus, const Labels& labels,
                    const std::vector<engine::Taint>& taints) {
  const engine::Resources size = {{"cpu", cpus * 1000}, {"pods", 110}};
  AddNode(
      {.name = name, .labels = labels, .taints = taints, .capacity = size, .allocatable = size});
}

void Model::AddNode(engine::Node added) {
  const auto node = std::make_shared<engine::Node>(std::move(added));
  node->uid = node->name;
  node->finalizers = {"karpenter.sh/termination"};
  node->labels.Set(std::string(engine::kHostnameLabel), node->name);
  cluster.SetNode(node);
  if (watchers.node) watchers.node(node, false);
  Nudge();
}

void Model::EditNode(const std::string& name, const std::function<void(engine::Node&)>& edit) {
  const auto node = std::make_shared<engine::Node>(*FindNode(name));
  edit(*node);
  cluster.SetNode(node);
  if (watchers.node) watchers.node(node, false);
  Nudge();
}

void Model::RemoveNode(const std::string& name) {
  const engine::NodeIndex index = cluster.FindNode(name);
  const engine::NodePtr node = cluster.node_ptr(index);
  while (!cluster.PodsOn(index).empty())
    ErasePod(std::string(cluster.pod(cluster.PodsOn(index)[0]).name));
  cluster.EraseNode(name);
  if (watchers.node) watchers.node(node, true);
  EraseClaim(node->name);
}

void Model::SetObject(engine::Object object) {
  cluster.TakeChanges();
  cluster.Set(object);
  const bool is_silent = std::holds_alternative<engine::AutoscalerStatus>(object) ||
                         std::holds_alternative<engine::ResourceQuota>(object) ||
                         std::holds_alternative<engine::NodePool>(object) ||
                         std::holds_alternative<engine::NodeClaim>(object);
  if ((cluster.TakeChanges() != engine::kNoChange || is_silent) && watchers.object)
    watchers.object(std::move(object), false);
}

void Model::SetPod(engine::Pod pod) {
  pod.resource_version = std::to_string(++versions_);
  const auto stored = std::make_shared<const engine::Pod>(std::move(pod));
  const std::string app = AppOf(*stored);
  if (const auto known = cluster.FindPod("default", stored->name))
    pods_by_app_[AppOf(cluster.pod(*known))].erase(*known);
  pods_by_app_[app].insert(cluster.SetPod(stored));
  settled_.erase(app);
  if (watchers.pod) watchers.pod(stored, false);
  Nudge();
}

void Model::EditPod(const std::string& name, const std::function<void(engine::Pod&)>& edit) {
  engine::Pod pod = *FindPod(name);
  edit(pod);
  SetPod(std::move(pod));
}

void Model::ErasePod(const std::string& name) {
  const engine::PodId id = cluster.FindPod("default", name).value();
  const engine::PodPtr pod = cluster.pod_ptr(id);
  cluster.ErasePod(id);
  pods_by_app_[AppOf(*pod)].erase(id);
  settled_.erase(AppOf(*pod));
  ++versions_;
  if (watchers.pod) watchers.pod(pod, true);
  Nudge();
}

void Model::DeletePod(const std::string& name) {
  const engine::Pod& pod = *FindPod(name);
  if (pod.node_name.empty()) return ErasePod(name);
  if (pod.terminating) return;
  timeline_.After(stop_time, [this, name, uid = pod.uid] {
    if (const engine::Pod* same = FindPod(name); same != nullptr && same->uid == uid)
      ErasePod(name);
  });
  EditPod(name, [](engine::Pod& deleted) { deleted.terminating = true; });
}

void Model::Crash(const std::string& name) {
  EditPod(name, [&](engine::Pod& pod) {
    ++pod.restarts;
    pod.ready = false;
    pod.started = timeline_.wall();
  });
  timeline_.After(start_time, [this] { Nudge(); });
}

bool Model::IsDoomed(const App& app) const {
  return std::ranges::any_of(PodsOf(app.name),
                             [&](const engine::PodPtr& pod) { return doomed_.contains(pod->uid); });
}

void Model::Bind(const std::string& name, const std::string& node) {
  EditPod(name, [&](engine::Pod& pod) {
    pod.node_name = node;
    pod.not_scheduled = nullptr;
    pod.started = timeline_.wall();
  });
  timeline_.After(start_time, [this] { Nudge(); });
}

engine::Pod Model::MakePod(App& app, int revision, std::string name) {
  engine::PodTraits traits = {.labels = {{"app", app.name}},
                              .annotations = app.annotations,
                              .controller = OwnerOf(app, revision),
                              .restart_always = app.kind != App::Kind::kWorkflow};
  traits.startup_allowance = app.startup_allowance;
  traits.termination_grace = app.termination_grace;
  const std::string uid = fmt::format("{}-{}", app.name, app.made++);
  if (name.empty()) name = uid;
  if (app.kind == App::Kind::kDeployment)
    traits.labels.Set(std::string(engine::kTemplateHashLabel), HashOf(revision));
  if (app.kind == App::Kind::kStatefulSet)
    traits.labels.Set("statefulset.kubernetes.io/pod-name", name);
  return {.name = name,
          .uid = uid,
          .traits = parts_.Share(std::move(traits)),
          .shape = parts_.Share(Admitted(app)),
          .created = timeline_.wall()};
}

void Model::CreatePod(App& app, int revision, std::string name) {
  if (!app.pods_are_admitted) return;
  engine::Pod pod = MakePod(app, revision, std::move(name));
  if (!app.pods_last) doomed_.insert(pod.uid);
  if (steers && steers(pod)) {
    engine::PodShape shape = *pod.shape;
    engine::PodTraits traits = *pod.traits;
    traits.annotations.Set(std::string(moves::kSteeredAnnotation),
                           std::exchange(shape.scheduler_name, "stowage"));
    pod.shape = parts_.Share(std::move(shape));
    pod.traits = parts_.Share(std::move(traits));
  }
  SetPod(std::move(pod));
}

App& Model::AddApp(App added, const std::vector<std::string>& nodes,
                   const engine::PodShape* running) {
  const std::string name = added.name;
  App& app = apps[name] = std::move(added);
  app.wanted[1] = app.replicas = static_cast<int>(nodes.size());
  PublishControllers(app);
  for (const std::string& node : nodes) {
    engine::Pod pod = MakePod(app, 1, "");
    if (running != nullptr) pod.shape = parts_.Share(*running);
    pod.node_name = node;
    pod.ready = !node.empty();
    pod.created -= 1h;
    SetPod(std::move(pod));
  }
  UpdateBudget(app);
  return app;
}

void Model::Run(App app, Duration length) {
  app.kind = App::Kind::kWorkflow;
  app.length = length;
  const std::string name = app.name;
  CreatePod(apps[name] = std::move(app), 1);
}

void Model::Nudge() {
  if (!std::exchange(nudged_, true)) timeline_.After(kControllerLag, [this] { Reconcile(); });
}

void Model::Reconcile() {
  nudged_ = false;
  for (auto& [name, app] : apps) {
    if (const auto last = settled_.find(name); last != settled_.end() && last->second == app)
      continue;
    const App before = app;
    const int version = versions_;
    for (const engine::PodPtr& pod : PodsOf(name)) {
      if (pod->ready || !pod->started || !app.pods_start ||
          timeline_.wall() - *pod->started < start_time)
        continue;
      EditPod(pod->name, [&](engine::Pod& started) {
        started.ready = true;
        started.ready_since = timeline_.wall();
        started.started.reset();
      });
      if (app.length) {
        timeline_.After(*app.length, [this, pod] {
          if (FindPod(pod->name) != nullptr) ErasePod(pod->name);
          apps.erase(AppOf(*pod));
        });
      }
      if (!doomed_.contains(pod->uid)) continue;
      timeline_.After(3s, [this, pod] {
        const engine::Pod* same = FindPod(pod->name);
        if (doomed_.erase(pod->uid) > 0 && same != nullptr && same->uid == pod->uid)
          Crash(pod->name);
      });
    }
    if (app.kind == App::Kind::kDeployment) {
      RollOut(app);
      for (const auto& [revision, wanted] : app.wanted) ScaleReplicaSet(app, revision);
    }
    for (int i = 0; app.kind == App::Kind::kStatefulSet && i < app.made; ++i) {
      const std::string pod = fmt::format("{}-{}", name, i);
      if (i < app.replicas && FindPod(pod) == nullptr) CreatePod(app, 1, pod);
    }
    PublishControllers(app);
    UpdateBudget(app);
    if (version == versions_ && app == before && IsWhole(app)) settled_[name] = app;
  }
  Schedule();
}

// As a Deployment with maxSurge 1 and maxUnavailable 0.
void Model::RollOut(App& app) {
  std::map<int, int> ready;
  int total = 0;
  int all_ready = 0;
  for (const auto& [revision, wanted] : app.wanted) {
    total += wanted;
    for (const engine::PodPtr& pod : PodsOf(app.name)) {
      if (pod->ready && pod->traits->controller == OwnerOf(app, revision)) ++ready[revision];
    }
    all_ready += std::min(ready[revision], wanted);
  }
  int& newest = app.wanted[app.revision];
  const int before = newest;
  newest = total == newest ? app.replicas
                           : std::min(app.replicas, newest + std::max(0, app.replicas + 1 - total));
  total += newest - before;
  int spare = total - app.replicas - std::max(0, newest - ready[app.revision]);
  for (auto& [revision, wanted] : app.wanted) {
    if (revision == app.revision) continue;
    const int unhealthy = std::clamp(wanted - ready[revision], 0, std::max(spare, 0));
    const int healthy = std::clamp(all_ready - app.replicas, 0, wanted - unhealthy);
    wanted -= unhealthy + healthy;
    spare -= unhealthy;
    all_ready -= healthy;
  }
}

void Model::ScaleReplicaSet(App& app, int revision) {
  std::vector<engine::PodPtr> pods = PodsOf(app.name);
  std::erase_if(pods, [&](const engine::PodPtr& pod) {
    return pod->traits->controller != OwnerOf(app, revision);
  });
  for (auto count = std::ssize(pods); count < app.wanted[revision]; ++count)
    CreatePod(app, revision);
  std::ranges::sort(pods, std::greater(), [](const engine::PodPtr& pod) {
    return std::tuple(pod->ready, !pod->node_name.empty(), pod->deletion_cost,
                      -pod->created.time_since_epoch());
  });
  for (auto i = static_cast<std::size_t>(app.wanted[revision]); i < pods.size(); ++i)
    DeletePod(pods[i]->name);
}

void Model::PublishControllers(const App& app) {
  if (app.kind == App::Kind::kWorkflow) return;
  engine::Controller top = {.id = {"default", "StatefulSet/" + app.name},
                            .selector = Selector::Of({{"app", app.name}}),
                            .replicas = app.replicas,
                            .min_ready = app.min_ready,
                            .shape = parts_.Share(app.shape),
                            .may_surge = app.may_surge};
  if (app.kind == App::Kind::kDeployment) {
    top.id.name = "Deployment/" + app.name;
    for (const auto& [revision, wanted] : app.wanted) {
      engine::Controller replica_set = top;
      replica_set.id.name = OwnerOf(app, revision).KindAndName();
      replica_set.replicas = wanted;
      replica_set.controller = engine::Owner{"apps/v1", "Deployment", app.name, app.name};
      replica_set.revision = HashOf(revision);
      SetObject(std::move(replica_set));
    }
  }
  SetObject(std::move(top));
}

void Model::UpdateBudget(const App& app) {
  if (!app.max_unavailable) return;
  const int healthy = ReadyPodsOf(app.name);
  const int desired = std::max(0, app.replicas - *app.max_unavailable);
  SetObject(engine::DisruptionBudget{
      .id = {"default", app.name},
      .selector = Selector::Of({{"app", app.name}}),
      .status = engine::DisruptionBudget::Status{std::max(0, healthy - desired), healthy, desired,
                                                 app.replicas}});
}

void Model::Schedule() {
  for (const engine::PodId id : cluster.Pods()) {
    if (!cluster.pod(id).node_name.empty() || profiles.Find(cluster.pod(id)) == nullptr) continue;
    const engine::PodPtr pod = cluster.pod_ptr(id);
    engine::Attempt attempt = {id};
    const engine::NodeIndex chosen = test::Must(profiles.all[0]->Choose(attempt));
    const std::string node = lands_on                    ? lands_on(*pod)
                             : chosen == engine::kNoNode ? ""
                                                         : cluster.node(chosen).name;
    if (!node.empty()) {
      last_foreign_bind[node] = timeline_.now();
      Bind(pod->name, node);
    } else if (!pod->not_scheduled) {
      EditPod(pod->name, [](engine::Pod& stuck) {
        stuck.not_scheduled = std::make_shared<engine::NotScheduled>(
            engine::NotScheduled{"Unschedulable", "no room"});
      });
    }
  }
}

Answer Model::SetMark(const call::SetMark& call) {
  if (call.only_if_tainted && !moves::IsDraining(*FindNode(call.node.name)))
    return Error{ErrorCode::kConflict, "released"};
  EditNode(call.node.name, [&](engine::Node& node) {
    node = *(call.mark && call.mark->WantsTaint() ? moves::WithDrainTaint(node)
                                                  : moves::WithoutDrainTaint(node));
    node.annotations.Erase(kDrainAnnotation);
    if (call.mark) node.annotations.Set(std::string(kDrainAnnotation), FormatMark(*call.mark));
  });
  return Done();
}

Answer Model::SetMovesMark(const call::SetMovesMark& call) {
  EditNode(call.node.name, [&](engine::Node& node) {
    node.annotations.Erase(kMovesAnnotation);
    if (!call.mark.empty())
      node.annotations.Set(std::string(kMovesAnnotation), FormatMovesMark(call.mark));
  });
  return Done();
}

Answer Model::Cordon(const call::Cordon& call) {
  EditNode(call.node.name, [&](engine::Node& node) {
    const CordonState state = Apply(call, {CordonMarkOf(node), node.unschedulable});
    node.unschedulable = state.unschedulable;
    node.annotations.Erase(moves::kCordonAnnotation);
    if (state.mark)
      node.annotations.Set(std::string(moves::kCordonAnnotation), FormatCordonMark(*state.mark));
  });
  return Done();
}

Answer Model::SetGuardMark(const call::SetGuardMark& call) {
  EditPod(call.pod.name, [&](engine::Pod& pod) {
    engine::PodTraits traits = *pod.traits;
    traits.annotations.Erase(kGuardAnnotation);
    if (call.until) traits.annotations.Set(std::string(kGuardAnnotation), FormatTime(*call.until));
    pod.traits = parts_.Share(std::move(traits));
  });
  return Done();
}

Answer Model::TryReplacement(const call::TryReplacement& call) {
  const App& app = apps.at(std::string(*FindPod(call.pod.name)->traits->labels.Get("app")));
  if (!app.pods_are_admitted) return Error{ErrorCode::kForbidden, "denied"};
  return Reply{.admitted = parts_.Share(Admitted(app))};
}

Answer Model::Evict(const call::Evict& call) {
  const engine::Pod& pod = *FindPod(call.pod.name);
  if (pod.terminating) return Done();
  if (!call.resource_version.empty() && call.resource_version != pod.resource_version)
    return Error{ErrorCode::kConflict, "it has changed"};
  for (const engine::DisruptionBudget* known : cluster.BudgetsOf(pod)) {
    engine::DisruptionBudget budget = *known;
    if (budget.status->disruptions_allowed-- <= 0)
      return Error{ErrorCode::kThrottled, "the budget is spent"};
    --budget.status->current_healthy;
    SetObject(std::move(budget));
  }
  DeletePod(call.pod.name);
  return Done();
}

Answer Model::SetAttached(const PodName& name, const Detachment& detachment, bool attached) {
  EditPod(name.name, [&](engine::Pod& pod) {
    engine::PodTraits traits = *pod.traits;
    if (attached) {
      traits.labels.Set(std::string(engine::kTemplateHashLabel), detachment.template_hash);
      traits.annotations.Erase(kSurgeAnnotation);
      traits.controller = engine::Owner{"apps/v1", "ReplicaSet", detachment.replica_set,
                                        detachment.replica_set_uid};
    } else {
      traits.labels.Erase(engine::kTemplateHashLabel);
      traits.annotations.Set(std::string(kSurgeAnnotation), FormatDetachment(detachment));
      traits.controller.reset();
    }
    pod.traits = parts_.Share(std::move(traits));
  });
  return Done();
}

Answer Model::Perform(const Call& call) {
  return std::visit(
      [&]<typename T>(const T& typed) -> Answer {
        if constexpr (requires { typed.node; }) {
          if (FindNode(typed.node.name) == nullptr)
            return Error{ErrorCode::kNotFound, "no such node"};
        } else if constexpr (requires { typed.pod; }) {
          const engine::Pod* pod = FindPod(typed.pod.name);
          if (pod == nullptr || pod->uid != typed.pod.uid)
            return Error{ErrorCode::kNotFound, "no such pod"};
        }
        if constexpr (std::is_same_v<T, call::ClaimNode>) {
          return PerformOnGroup(typed);
        } else if constexpr (requires { typed.machine; }) {
          return typed.seller->StopsMachines() ? PerformOnClaim(typed) : PerformOnGroup(typed);
        } else if constexpr (std::is_same_v<T, call::SetMark>) {
          return SetMark(typed);
        } else if constexpr (std::is_same_v<T, call::ListPods>) {
          std::vector<PodName> pods;
          for (const engine::PodId id : cluster.PodsOn(cluster.FindNode(typed.node.name)))
            pods.push_back(PodName::Of(cluster.pod(id)));
          return Reply{pods};
        } else if constexpr (std::is_same_v<T, call::ListFinished>) {
          Reply reply;
          for (const engine::PodId id : cluster.Pods()) {
            if (typed.phases.contains(cluster.pod(id).phase))
              reply.finished.push_back(cluster.pod_ptr(id));
          }
          return reply;
        } else if constexpr (std::is_same_v<T, call::TryReplacement>) {
          return TryReplacement(typed);
        } else if constexpr (std::is_same_v<T, call::SetMovesMark>) {
          return SetMovesMark(typed);
        } else if constexpr (std::is_same_v<T, call::Tolerate>) {
          return Done();
        } else if constexpr (std::is_same_v<T, call::Cordon>) {
          return Cordon(typed);
        } else if constexpr (std::is_same_v<T, call::SetGuardMark>) {
          return SetGuardMark(typed);
        } else if constexpr (std::is_same_v<T, call::SetDeletionCost>) {
          if (typed.resource_version != FindPod(typed.pod.name)->resource_version)
            return Error{ErrorCode::kConflict, "it has changed"};
          EditPod(typed.pod.name, [&](engine::Pod& pod) { pod.deletion_cost = typed.cost; });
          return Done();
        } else if constexpr (std::is_same_v<T, call::Evict>) {
          return Evict(typed);
        } else if constexpr (std::is_same_v<T, call::DeleteNode>) {
          EditNode(typed.node.name, [](engine::Node& node) { node.deleting = true; });
          return Done();
        } else {
          return SetAttached(typed.pod, typed.detachment, std::is_same_v<T, call::Reattach>);
        }
      },
      call);
}

}  // namespace stowage::consolidator
