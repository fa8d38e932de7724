#include "planner/headroom.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "planner/problem.h"
#include "planner/seating.h"

namespace stowage::planner {
namespace {

/// As many as Kubernetes supports in a cluster. A buffer's count may be meant as no limit.
constexpr std::size_t kMostPodsToCome = 150'000;

engine::NodeSet ReceiversOf(const Problem& problem, engine::PodId pod) {
  const Result<const engine::NodeSet*> eligible = problem.ProfileOf(pod).Eligible(pod);
  engine::NodeSet nodes = eligible ? **eligible : engine::NodeSet();
  return nodes &= problem.receivers;
}

/// Rounds up, but not for a rounding error.
double Ceiling(double amount) { return std::ceil(amount * (1 - 1e-12)); }

std::int64_t ReplicasOf(const engine::CapacityBuffer& buffer, const engine::PodShape& shape,
                        const engine::Controller* workload) {
  std::optional<std::int64_t> replicas = buffer.replicas;
  if (buffer.percentage && workload != nullptr) {
    replicas = std::max<std::int64_t>(
        replicas.value_or(0),
        engine::CountOrPercent{*buffer.percentage, true}.Of(workload->replicas));
  }
  for (const auto& [name, limit] : buffer.limits) {
    if (const std::int64_t each = shape.requests.Get(name); each > 0)
      replicas = std::min(replicas.value_or(limit), limit / each);
  }
  return std::max<std::int64_t>(replicas.value_or(0), 0);
}

}  // namespace

void Headroom::Find(const Problem& problem) {
  std::vector<std::string> purposes;
  if (problem.request.headroom > 0) AddGrowth(problem);
  if (!needs_.empty())
    purposes.push_back(
        fmt::format("a headroom of {:g}%", std::round(problem.request.headroom * 1000) / 10));
  std::vector<std::string> buffers;
  for (const engine::CapacityBuffer& buffer : cluster_.table<engine::CapacityBuffer>().All()) {
    const std::size_t before = needs_.size();
    AddBuffer(problem, buffer);
    if (needs_.size() > before) buffers.push_back(buffer.id.namespace_name + '/' + buffer.id.name);
  }
  if (!buffers.empty()) {
    purposes.push_back(buffers.size() == 1 ? "the CapacityBuffer " + buffers[0]
                                           : fmt::format("{} CapacityBuffers", buffers.size()));
  }
  if (problem.request.at_peak) purposes.emplace_back("the autoscalers' peak");
  if (purposes.empty()) return;
  purpose_ = fmt::format("{}", fmt::join(purposes, " and "));
  KeepWhatFits(problem);
}

// Pods that may run on the same nodes and use the same kinds of device grow together, by pods of
// their average size.
void Headroom::AddGrowth(const Problem& problem) {
  std::map<std::pair<std::vector<std::uint64_t>, std::vector<std::string>>, std::vector<TenantId>>
      classes;
  for (const auto& [first, end] : RunsOf(problem.tenants)) {
    const Tenant& tenant = problem.tenants[first];
    const engine::NodeSet nodes = ReceiversOf(problem, tenant.replacement.id());
    if (nodes.empty()) continue;
    std::vector<std::uint64_t> words;
    for (std::size_t block = 0; block < nodes.Span().last; ++block)
      words.push_back(nodes.word(block));
    std::vector<std::string> devices;
    for (const auto& [name, amount] : tenant.subject.replacement->requests) {
      if (amount > 0 && engine::IsExtended(name)) devices.push_back(name);
    }
    std::vector<TenantId>& pods = classes[{std::move(words), std::move(devices)}];
    for (TenantId pod = first; pod < end; ++pod) pods.push_back(pod);
  }
  for (const auto& [likeness, pods] : classes) {
    std::map<std::string_view, double> sums;
    for (const TenantId pod : pods) {
      for (const auto& [name, amount] : problem.tenants[pod].subject.replacement->requests)
        sums[name] += static_cast<double>(amount);
    }
    const engine::PodShape& like = *problem.tenants[pods[0]].subject.replacement;
    engine::PodShape shape = {.scheduler_name = like.scheduler_name,
                              .node_selector = like.node_selector,
                              .required_nodes = like.required_nodes,
                              .tolerations = like.tolerations};
    const double share = problem.request.headroom;
    const double count = Ceiling(share * static_cast<double>(pods.size()));
    for (const auto& [name, sum] : sums)
      shape.requests.Set(name, static_cast<std::int64_t>(Ceiling(share * sum / count)));
    Add(problem,
        {.traits = std::make_shared<const engine::PodTraits>(),
         .shape = std::make_shared<const engine::PodShape>(std::move(shape))},
        static_cast<std::size_t>(count));
  }
}

void Headroom::AddBuffer(const Problem& problem, const engine::CapacityBuffer& buffer) {
  const std::string& namespace_name = buffer.id.namespace_name;
  const auto* workload = cluster_.table<engine::Controller>().Find(namespace_name, buffer.workload);
  engine::PodTraits traits = {namespace_name};
  std::shared_ptr<const engine::PodShape> shape;
  if (const auto* pod =
          cluster_.table<engine::PodTemplate>().Find(namespace_name, buffer.pod_template)) {
    shape = pod->shape;
    traits.labels = pod->labels;
  } else if (workload != nullptr) {
    shape = workload->shape;
    for (const Requirement& label : workload->selector.requirements) {
      if (label.op == Requirement::Operator::kIn && !label.values.empty())
        traits.labels.Set(label.key, label.values[0]);
    }
  }
  if (shape) {
    Add(problem,
        {.traits = std::make_shared<const engine::PodTraits>(std::move(traits)), .shape = shape},
        static_cast<std::size_t>(ReplicasOf(buffer, *shape, workload)));
  } else if (buffer.replicas != 0) {
    notes_.push_back(fmt::format(
        "No room is kept for the CapacityBuffer {}/{}, since the pod template of {} is not known.",
        namespace_name, buffer.id.name,
        buffer.pod_template.empty() ? buffer.workload : "PodTemplate/" + buffer.pod_template));
  }
}

void Headroom::Add(const Problem& problem, const engine::Pod& pod, std::size_t count) {
  Need need;
  while (need.pods.size() < count && to_come_.pods().size() < kMostPodsToCome)
    need.pods.push_back(to_come_.Add(pod));
  if (need.pods.empty()) return;
  need.nodes = ReceiversOf(problem, need.pods[0]);
  needs_.push_back(std::move(need));
}

// Those with the least choice go first, and then the largest.
void Headroom::KeepWhatFits(const Problem& problem) {
  std::ranges::stable_sort(needs_, {}, [&](const Need& need) {
    return std::pair(need.nodes.size(),
                     -cluster_.prices().Of(cluster_.pod(need.pods[0]).shape->requests));
  });
  // A DaemonSet's pod is no reason to keep its node.
  std::ranges::copy_if(problem.pending, std::back_inserter(arrivals_),
                       [&](engine::PodId id) { return !cluster_.pod(id).BelongsToNode(); });
  for (const Need& need : needs_) std::ranges::copy(need.pods, std::back_inserter(arrivals_));

  const engine::Trial trial(cluster_);
  std::vector<engine::PodId> left_out = arrivals_;
  for (const engine::PodId id : problem.pending) cluster_.Unplace(id);
  Seating(problem).PlaceAll(left_out, problem.receivers);
  const auto has_no_place = [&](engine::PodId id) {
    return cluster_.NodeOf(id) == engine::kNoNode;
  };
  std::erase_if(arrivals_, has_no_place);
  std::size_t lacking = 0;
  for (Need& need : needs_) lacking += std::erase_if(need.pods, has_no_place);
  std::erase_if(needs_, [](const Need& need) { return need.pods.empty(); });
  if (lacking > 0) {
    notes_.push_back(
        fmt::format("Today's nodes have room for only {} of the {} further pods that make up {}.",
                    to_come_.pods().size() - lacking, to_come_.pods().size(), purpose_));
  }
  if (needs_.empty() && !problem.request.at_peak) arrivals_.clear();
  if (arrivals_.empty()) purpose_.clear();
}

}  // namespace stowage::planner
