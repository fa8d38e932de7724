// The model's store of nodes and pods.

#include "model/model.h"

#include <algorithm>
#include <array>
#include <utility>

#include "plugins/builtins.h"
#include "support/results.h"

namespace stowage::consolidator {

std::string Model::AppOf(const engine::Pod& pod) {
  return std::string(pod.traits->labels.Get("app").value_or(""));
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

}  // namespace stowage::consolidator
