// The model's controllers, kubelets and default scheduler.

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "model/model.h"
#include "moves/replacement.h"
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

}  // namespace

engine::PodShape App::Admitted() const {
  engine::PodShape admitted = shape;
  admitted.requests.Add(admission_adds);
  return admitted;
}

bool Model::IsWhole(const App& app) const {
  const std::vector<engine::PodPtr> pods = PodsOf(app.name);
  return std::ssize(pods) == app.replicas &&
         std::ranges::all_of(pods, [&](const engine::PodPtr& pod) {
           return pod->ready && pod->traits->controller == OwnerOf(app, app.revision);
         });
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
          .shape = parts_.Share(app.Admitted()),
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

}  // namespace stowage::consolidator
