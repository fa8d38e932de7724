#include "unit/consolidator/rig.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "plugins/builtins.h"
#include "support/results.h"

namespace stowage::consolidator {
namespace {

constexpr Duration kLatency = 10ms;

std::string PhaseText(const std::optional<Mark>& mark) {
  if (!mark) return "";
  const std::array<std::string, 4> texts = {"Queued", "Draining", "Drained",
                                            "Returned: " + mark->reason};
  return texts[static_cast<std::size_t>(mark->phase)];
}

}  // namespace

Rig::Rig() {
  const std::array specs = {plugins::StowageProfile()};
  profiles_ = test::Must(plugins::BuildProfiles(specs, Registry(), cluster_));
}

void Rig::AddNode(const std::string& name, int cpus) {
  const engine::Resources size = {{"cpu", cpus * 1000}, {"pods", 110}};
  const auto node = std::make_shared<engine::Node>(
      engine::Node{.name = name,
                   .uid = name,
                   .labels = {{std::string(engine::kHostnameLabel), name}},
                   .capacity = size,
                   .allocatable = size});
  cluster_.SetNode(node);
  if (consolidator_) consolidator_->OnNode(nullptr, node);
}

void Rig::AddLastingNode(const std::string& name, int cpus) {
  AddNode(name, cpus);
  EditNode(name, [](auto& node) { node.annotations.Set("karpenter.sh/do-not-disrupt", "true"); });
}

const engine::Node& Rig::NodeNamed(const std::string& name) const {
  return cluster_.node(cluster_.FindNode(name));
}

void Rig::EditNode(const std::string& name, const std::function<void(engine::Node&)>& edit) {
  const engine::NodePtr before = cluster_.node_ptr(cluster_.FindNode(name));
  const auto after = std::make_shared<engine::Node>(*before);
  edit(*after);
  cluster_.SetNode(after);
  if (consolidator_) consolidator_->OnNode(before, after);
}

void Rig::RemoveNode(const std::string& name) {
  const engine::NodePtr before = cluster_.node_ptr(cluster_.FindNode(name));
  holds_.EndWhere([&](const auto& hold) { return hold.node == cluster_.FindNode(name); });
  cluster_.EraseNode(name);
  consolidator_->OnNode(before, nullptr);
}

void Rig::AddApp(const std::string& app, const std::vector<std::string>& nodes, int cpus,
                 engine::PodShape shape) {
  shape.requests.Set("cpu", cpus * 1000);
  engine::Pod pod = {.traits = std::make_shared<engine::PodTraits>(engine::PodTraits{
                         .labels = {{"app", app}},
                         .controller = engine::Owner{"apps/v1", "ReplicaSet", app, app}}),
                     .shape = std::make_shared<engine::PodShape>(std::move(shape))};
  cluster_.Set(engine::Controller{{"default", "ReplicaSet/" + app},
                                  Selector::Of(pod.traits->labels),
                                  static_cast<int>(nodes.size())});
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    pod.name = pod.uid = fmt::format("{}-{}", app, i);
    pod.node_name = nodes[i];
    pod.ready = !nodes[i].empty();
    SetPod(pod);
  }
}

engine::PodId Rig::SetPod(const engine::Pod& pod) {
  const std::optional<engine::PodId> known = cluster_.FindPod("default", pod.name);
  const engine::PodPtr before = known ? cluster_.pod_ptr(*known) : nullptr;
  const auto after = std::make_shared<engine::Pod>(pod);
  if (pod.node_name.empty()) {
    after->not_scheduled = std::make_shared<engine::NotScheduled>(
        engine::NotScheduled{"Unschedulable", "no node is available"});
  }
  const engine::PodId id = cluster_.SetPod(after);
  if (consolidator_) consolidator_->OnPod(before, after);
  return id;
}

void Rig::EditPod(const std::string& name, const std::function<void(engine::Pod&)>& edit) {
  engine::Pod pod = cluster_.pod(cluster_.FindPod("default", name).value());
  edit(pod);
  SetPod(pod);
}

void Rig::SetBudget(const std::string& app, int allowed) {
  cluster_.Set(engine::DisruptionBudget{
      .id = {"default", app},
      .selector = Selector::Of({{"app", app}}),
      .status = engine::DisruptionBudget::Status{.disruptions_allowed = allowed}});
}

void Rig::Lead() {
  holds_.EndWhere([](const auto& /*hold*/) { return true; });
  if (consolidator_) {
    consolidator_->OnLeading(false);
    consolidator_->SetPolicy(policy_);
  } else {
    consolidator_ = std::make_unique<Consolidator>(static_cast<Host&>(*this),
                                                   static_cast<World&>(*this), policy_);
    for (const engine::PodId id : cluster_.Pods()) {
      consolidator_->OnPod(nullptr, cluster_.pod_ptr(id));
    }
  }
  consolidator_->OnLeading(true);
}

void Rig::After(Duration delay, scheduler::Task task) {
  timers_.emplace(now_ + delay, std::move(task));
}

void Rig::Pass(Duration duration) {
  const Time end = now_ + duration;
  while (!timers_.empty() && timers_.begin()->first <= end) {
    const auto timer = timers_.extract(timers_.begin());
    now_ = timer.key();
    timer.mapped()();
  }
  now_ = end;
}

// The watch shows a write a little after its answer has come.
Reply<> Rig::Call(const std::string& call, scheduler::Task effect) {
  calls_.push_back(call);
  const std::optional<Error> error = fault_ ? fault_(call) : std::nullopt;
  auto reply = std::make_shared<std::optional<Result<>>>();
  After(kLatency, [this, reply, error] {
    *reply = error ? Result<>(*error) : Result<>();
    consolidator_->Wake();
  });
  if (!error || error->code == ErrorCode::kUnavailable) After(5 * kLatency, std::move(effect));
  return reply;
}

Reply<> Rig::SetMark(const engine::Node& node, const std::optional<Mark>& mark) {
  const auto write = [mark](engine::Node& marked) {
    marked = *Untainted(marked);
    marked.annotations.Erase(kDrainAnnotation);
    if (mark) marked.annotations.Set(std::string(kDrainAnnotation), FormatMark(*mark));
    if (mark && mark->WantsTaint()) marked.taints.push_back({std::string(planner::kDrainTaint)});
  };
  return Call(fmt::format("mark {} {}", node.name, PhaseText(mark)),
              [this, name = node.name, write] { EditNode(name, write); });
}

Reply<std::vector<PodName>> Rig::ListPods(const engine::Node& node) {
  calls_.push_back("list " + node.name);
  return std::make_shared<std::optional<Result<std::vector<PodName>>>>(unwatched_pods_);
}

Reply<> Rig::Evict(const engine::Pod& pod) {
  EXPECT_GT(Placeholders(), 0) << "no place is held for " << pod.name;
  EXPECT_TRUE(planner::IsDraining(NodeNamed(pod.node_name)));
  return Call("evict " + pod.name, [this, pod] {
    EditPod(pod.name, [](engine::Pod& evicted) { evicted.terminating = true; });
    After(kLatency, [this, pod] { Replace(pod); });
    After(stop_time_, [this, name = pod.name] {
      const engine::PodId id = cluster_.FindPod("default", name).value();
      const engine::PodPtr before = cluster_.pod_ptr(id);
      cluster_.ErasePod(id);
      consolidator_->OnPod(before, nullptr);
    });
  });
}

void Rig::Replace(const engine::Pod& original) {
  engine::Pod pod = {original.name + "r", original.uid + "r", "", original.traits, original.shape};
  const engine::PodId id = cluster_.SetPod(std::make_shared<engine::Pod>(pod));
  consolidator_->OnPod(nullptr, cluster_.pod_ptr(id));
  if (const std::optional<scheduler::HoldId> hold = holds_.Claim(id)) {
    pod.node_name = cluster_.node(holds_.Of(id)->node).name;
    holds_.End(*hold, true);
  }
  if (lands_on_) pod.node_name = lands_on_(pod);
  SetPod(pod);
  if (pod.node_name.empty() || !start_time_) return;
  After(*start_time_,
        [this, name = pod.name] { EditPod(name, [](engine::Pod& ready) { ready.ready = true; }); });
}

Reply<> Rig::DeleteNode(const engine::Node& node) {
  return Call("delete " + node.name, [this, name = node.name] {
    EditNode(name, [](engine::Node& deleted) { deleted.deleting = true; });
  });
}

std::vector<std::string> Rig::Calls(std::string_view prefix) const {
  std::vector<std::string> calls;
  std::ranges::copy_if(calls_, std::back_inserter(calls),
                       [&](const std::string& call) { return call.starts_with(prefix); });
  return calls;
}

Mark Rig::MarkOn(const std::string& node) const { return MarkOf(NodeNamed(node)).value(); }

std::string Rig::StateOf(const std::string& node) const {
  return PhaseText(MarkOf(NodeNamed(node)));
}

std::vector<std::string> Rig::NodesIn(std::string_view state) const {
  std::vector<std::string> names;
  for (const engine::NodeIndex node : cluster_.NodesByName()) {
    if (StateOf(cluster_.node(node).name) == state) names.push_back(cluster_.node(node).name);
  }
  return names;
}

int Rig::Placeholders() const {
  return static_cast<int>(std::ranges::count_if(cluster_.Pods(), [&](engine::PodId id) {
    return scheduler::IsPlaceholder(cluster_.pod(id));
  }));
}

}  // namespace stowage::consolidator
