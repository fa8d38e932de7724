#include "usage/recommend.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "api/text.h"
#include "usage/estimate.h"
#include "usage/own_requests.h"

namespace stowage::usage {
namespace {

using engine::Container;
using engine::FormatAmount;
using engine::kCpu;
using engine::kMemory;
using Evidence = Estimate::Evidence;

/// A request this close to the need is not worth a change.
constexpr double kTolerance = 0.1;
/// A pod is not raised past this share of a node, which also has daemons to hold.
constexpr double kLargestShareOfNode = 0.8;
/// The time over which a peak of CPU is averaged.
constexpr Duration kPeakSpan = std::chrono::minutes(5);
constexpr Duration kShortestStart = std::chrono::minutes(1);

/// One request, as it is worked out.
struct Choice {
  /// Changes the amount if it lies outside, and then says why.
  void Clamp(std::int64_t least, std::int64_t most, std::string_view because) {
    const std::int64_t within = std::max(std::min(amount, most), least);
    if (std::exchange(amount, within) != within) why += fmt::format(", but {}", because);
  }

  std::int64_t amount = 0;
  std::string why;
  bool known = false;
  bool lacks_history = false;
};

bool RequestsItsLimits(const engine::Resources& requests, const engine::Resources& limits) {
  return std::ranges::all_of(std::array{kCpu, kMemory}, [&](std::string_view name) {
    return limits.Get(name) > 0 && requests.Get(name) == limits.Get(name);
  });
}

std::int64_t LeastByRatio(std::int64_t limit, std::int64_t thousandths) {
  return thousandths == 0 ? 0 : (limit * 1000 + thousandths - 1) / thousandths;
}

/// Works out one resource for all of a workload's containers.
class Chooser {
 public:
  Chooser(const Workload& workload, const Usage& usage, const RecommendOptions& options,
          std::string_view resource)
      : workload_(workload), usage_(usage), options_(options), resource_(resource) {}

  std::vector<Choice> Choose() const {
    std::vector<Choice> choices;
    for (const Container& container : workload_.containers) choices.push_back(ChooseFor(container));
    FitOnNode(choices);
    KeepPodLimitRange(choices);
    NoteInitContainer(choices);
    return choices;
  }

 private:
  std::int64_t Own(const Container& container) const { return container.requests.Get(resource_); }
  std::string Show(std::int64_t amount) const { return FormatAmount(resource_, amount); }

  Choice ChooseFor(const Container& container) const {
    if (container.runs_to_completion) return {Own(container), "left alone in an init container"};
    Choice choice = FromUse(container);
    if (const std::string why = WhyLeftAlone(container, choice); !why.empty())
      return {Own(container), why, choice.known};
    if (resource_ == kMemory) AllowForOomKill(container, choice);
    if (const std::int64_t limit = container.limits.Get(resource_); limit > 0)
      choice.Clamp(0, limit, fmt::format("its limit is {}", Show(limit)));
    for (const engine::LimitRange& range : workload_.limit_ranges) {
      const auto& [min, max, max_ratio] = range.container;
      if (choice.amount == Own(container)) break;
      choice.Clamp(std::max(min.Get(resource_), LeastByRatio(container.limits.Get(resource_),
                                                             max_ratio.Get(resource_))),
                   max.Has(resource_) ? max.Get(resource_) : engine::kMaxAmount,
                   fmt::format("LimitRange {} bounds it", range.id.name));
    }
    return choice;
  }

  std::string WhyLeftAlone(const Container& container, const Choice& by_use) const {
    for (const auto& [by, name, resource] : workload_.governed) {
      if (resource == resource_ && (name.empty() || name == container.name))
        return "left alone, since " + by;
    }
    if (HasPodRequests(*workload_.pods.back()->shape))
      return "left alone, since the pod has requests of its own";
    if (!IsGuaranteed(workload_.containers)) return {};
    return fmt::format(
        "left alone to keep the QoS class Guaranteed{}",
        by_use.amount == Own(container)
            ? ""
            : fmt::format("; request and limit could both be {}", Show(by_use.amount)));
  }

  std::int64_t Standing(const Container& container) const {
    const auto given = options_.standing.find(container.name);
    return given != options_.standing.end() && given->second.Has(resource_)
               ? given->second.Get(resource_)
               : Own(container);
  }

  std::optional<std::int64_t> TargetOf(const Container& container) const {
    const auto targets = usage_.targets.find(workload_.id);
    if (targets == usage_.targets.end()) return std::nullopt;
    const auto target = targets->second.find(container.name);
    if (target == targets->second.end() || !target->second.Has(resource_)) return std::nullopt;
    return target->second.Get(resource_);
  }

  Choice FromUse(const Container& container) const {
    const std::int64_t standing = Standing(container);
    if (const std::optional<std::int64_t> target = TargetOf(container); target > 0) {
      return {options_.may_cut ? *target : std::max(*target, standing),
              "a VerticalPodAutoscaler's target is " + Show(*target), true};
    }
    const History* history = usage_.Find(workload_.id, container.name);
    const Estimate estimate = history == nullptr  ? Estimate()
                              : resource_ == kCpu ? EstimateCpu(*history, options_.now)
                                                  : EstimateMemory(*history, options_.now);
    switch (estimate.evidence) {
      case Evidence::kNone:
        return {standing, "no history", false, true};
      case Evidence::kStale:
        return {standing, fmt::format("stale history, which ends {} hours ago", estimate.age), true,
                true};
      case Evidence::kShort:
        return FromShortHistory(*history, estimate, standing);
      case Evidence::kEnough:
        break;
    }
    Choice choice = {
        estimate.RequestFor(Own(container)),
        fmt::format("{} {} in {}", resource_ == kCpu ? "busy hours use" : "the peak is",
                    Show(estimate.level), api::Counted(estimate.hours / kDay, "day")),
        true};
    if (choice.amount > estimate.need) choice.why += ", with a wide margin for less than a week";
    if (resource_ == kCpu) AllowForStart(*history, Own(container), choice);
    const bool close =
        standing >= estimate.level && std::abs(static_cast<double>(choice.amount - standing)) <=
                                          kTolerance * static_cast<double>(standing);
    if (close || (!options_.may_cut && choice.amount < standing)) choice.amount = standing;
    return choice;
  }

  Choice FromShortHistory(const History& history, const Estimate& estimate,
                          std::int64_t standing) const {
    if (usage_.one_sample && options_.trusts_one_sample) {
      const std::int64_t start =
          resource_ == kCpu ? StartUpCpu(history, options_.now).value_or(0) : 0;
      return {std::min(standing, std::max<std::int64_t>({estimate.level, start, 1})), "one sample",
              true};
    }
    const std::string why = usage_.one_sample ? "one sample is too short a history to cut by"
                                              : fmt::format("{} is too short a history to cut by",
                                                            api::Counted(estimate.hours, "hour"));
    if (estimate.level <= standing) return {standing, why, true, true};
    return {estimate.need, fmt::format("{}, but it uses {}", why, Show(estimate.level)), true};
  }

  // On a busy node a container gets only its request, and must still start before its probes end.
  void AllowForStart(const History& history, std::int64_t own, Choice& choice) const {
    const std::int64_t peak = StartUpCpu(history, options_.now).value_or(0);
    if (peak <= choice.amount) return;
    const Duration allowed = workload_.pods.back()->traits->startup_allowance;
    const Duration span =
        allowed == Duration() ? kPeakSpan : std::clamp(allowed, kShortestStart, kPeakSpan);
    const std::int64_t needed = choice.amount + (peak - choice.amount) * kPeakSpan / span;
    choice.Clamp(std::min(needed, own), engine::kMaxAmount,
                 fmt::format("start-up takes {}", Show(peak)));
  }

  // The peak that killed it was not sampled. This goes by the limit, and so does not compound.
  void AllowForOomKill(const Container& container, Choice& choice) const {
    const History* history = usage_.Find(workload_.id, container.name);
    const HourIndex since = HourOf(options_.now) - kTwoWeeks;
    const bool killed = (history != nullptr && history->last_oom_kill() >= since) ||
                        std::ranges::any_of(workload_.pods, [&](const engine::PodPtr& pod) {
                          return (pod->oom_killed & pod->BitOf(container.name)) != 0 &&
                                 HourOf(LatestOomKill(*pod, options_.now)) >= since;
                        });
    if (!killed) return;
    const std::int64_t limit = options_.takes_limit_after_kill ? container.limits.Get(kMemory) : 0;
    choice.amount =
        limit > 0 ? limit : std::max({choice.amount, Own(container), Standing(container)});
    choice.why = limit > 0 ? fmt::format("it was OOM-killed, so raise its limit of {}", Show(limit))
                           : "it was OOM-killed, so it is not cut";
    choice.lacks_history = false;
  }

  /// The pod's request, if each container had `amount_of(own, chosen)`.
  template <typename AmountOf>
  std::int64_t Total(const std::vector<Choice>& choices, AmountOf amount_of) const {
    std::vector<Container> containers = workload_.containers;
    for (std::size_t i = 0; i < choices.size(); ++i)
      containers[i].requests.Set(resource_, amount_of(Own(containers[i]), choices[i].amount));
    return SumOfRequests(containers).Get(resource_);
  }

  void FitOnNode(std::vector<Choice>& choices) const {
    const auto largest = static_cast<double>(workload_.largest_node.Get(resource_));
    if (largest == 0) return;
    const std::int64_t step = resource_ == kCpu ? 1 : kMebibyte;
    std::int64_t room =
        std::max<std::int64_t>(
            std::llround(largest * kLargestShareOfNode) - Total(choices, std::ranges::min), 0) /
        step * step;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const std::int64_t own = Own(workload_.containers[i]);
      choices[i].Clamp(0, own + room, "no node that it may run on has room for more");
      room -= std::max<std::int64_t>(choices[i].amount - own, 0);
    }
  }

  // It must hold whichever of the changes are made, since a patch leaves injected containers out.
  void KeepPodLimitRange(std::vector<Choice>& choices) const {
    std::int64_t limits = 0;
    for (const Container& container : workload_.containers)
      limits = std::min(limits + container.limits.Get(resource_), engine::kMaxAmount);
    for (const engine::LimitRange& range : workload_.limit_ranges) {
      const auto& [min, max, max_ratio] = range.pod;
      const bool too_low =
          Total(choices, std::ranges::min) <
          std::max(min.Get(resource_), LeastByRatio(limits, max_ratio.Get(resource_)));
      const bool too_high =
          max.Has(resource_) && Total(choices, std::ranges::max) > max.Get(resource_);
      for (std::size_t i = 0; i < choices.size(); ++i) {
        const std::int64_t own = Own(workload_.containers[i]);
        choices[i].Clamp(too_low ? own : 0, too_high ? own : engine::kMaxAmount,
                         fmt::format("LimitRange {} bounds the pod", range.id.name));
      }
    }
  }

  void NoteInitContainer(std::vector<Choice>& choices) const {
    std::int64_t running = 0;
    const Container* largest = nullptr;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Container& container = workload_.containers[i];
      if (!container.runs_to_completion) {
        running += choices[i].amount;
      } else if (largest == nullptr || Own(container) > Own(*largest)) {
        largest = &container;
      }
    }
    if (largest == nullptr || Own(*largest) <= running) return;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (choices[i].amount >= Own(workload_.containers[i])) continue;
      choices[i].why += fmt::format(", but the init container {} still holds {}", largest->name,
                                    Show(Own(*largest)));
    }
  }

  const Workload& workload_;
  const Usage& usage_;
  const RecommendOptions& options_;
  const std::string_view resource_;
};

/// A pod whose requests all reach their limits would become Guaranteed, which no resize may do.
void KeepBurstable(const Container& container, Choice& cpu, Choice& memory) {
  const engine::Resources chosen = {{std::string(kCpu), cpu.amount},
                                    {std::string(kMemory), memory.amount}};
  if (!RequestsItsLimits(chosen, container.limits) ||
      RequestsItsLimits(container.requests, container.limits))
    return;
  const bool by_cpu = cpu.amount > container.requests.Get(kCpu);
  Choice& raised = by_cpu ? cpu : memory;
  raised.Clamp(container.requests.Get(by_cpu ? kCpu : kMemory),
               raised.amount - (by_cpu ? 1 : kMebibyte), "it stays Burstable");
}

}  // namespace

// A pod is not Ready while one of its containers is down.
Time LatestOomKill(const engine::Pod& pod, Time now) {
  return pod.ready && pod.ready_since != Time() ? std::min(pod.ready_since, now) : now;
}

bool IsGuaranteed(const std::vector<Container>& containers) {
  return std::ranges::all_of(
      containers, [](const Container& any) { return RequestsItsLimits(any.requests, any.limits); });
}

bool HasPodRequests(const engine::PodShape& shape) { return !shape.newcomer_scoring.empty(); }

engine::Resources Recommendation::Changes() const {
  engine::Resources changes;
  for (const auto& [name, amount] : recommended) {
    if (amount != requested.Get(name)) changes.Set(name, amount);
  }
  return changes;
}

std::vector<Recommendation> Recommend(const Workload& workload, const Usage& usage,
                                      const RecommendOptions& options) {
  std::vector<Recommendation> recommendations;
  if (workload.pods.empty()) return recommendations;
  std::vector<Choice> cpus = Chooser(workload, usage, options, kCpu).Choose();
  std::vector<Choice> memories = Chooser(workload, usage, options, kMemory).Choose();
  for (std::size_t i = 0; i < cpus.size(); ++i) {
    const Container& container = workload.containers[i];
    Choice& cpu = cpus[i];
    Choice& memory = memories[i];
    KeepBurstable(container, cpu, memory);
    Recommendation& result = recommendations.emplace_back(Recommendation{
        .container = container.name,
        .requested = CpuAndMemory(container.requests),
        .recommended = CpuAndMemory(container.requests),
        .reason = cpu.why == memory.why ? fmt::format("CPU and memory: {}.", cpu.why)
                                        : fmt::format("CPU: {}. Memory: {}.", cpu.why, memory.why),
        .known = cpu.known || memory.known,
        .lacks_history = cpu.lacks_history || memory.lacks_history});
    if (cpu.amount > 0) result.recommended.Set(kCpu, cpu.amount);
    if (memory.amount > 0) result.recommended.Set(kMemory, memory.amount);
  }
  return recommendations;
}

}  // namespace stowage::usage
