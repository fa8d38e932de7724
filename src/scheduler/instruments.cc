#include "scheduler/instruments.h"

#include <algorithm>
#include <string>

namespace stowage::scheduler {

Instruments::Instruments(Metrics& metrics, const engine::Profiles& profiles)
    : algorithm_seconds(metrics.GetHistogram("scheduler_scheduling_algorithm_duration_seconds",
                                             "Time taken to choose a node.",
                                             ExponentialBuckets(0.001 / 64, 2, 21))),
      preemption_attempts(metrics.GetCounter("scheduler_preemption_attempts_total",
                                             "Searches for pods to preempt.")),
      preemption_victims(metrics.GetHistogram("scheduler_preemption_victims",
                                              "Pods preempted to make room for one.",
                                              ExponentialBuckets(1, 2, 7))),
      unknown_binds(
          metrics.GetCounter("stowage_unknown_binds_total", "Binds that got no definite answer.")),
      races(metrics.GetCounter("stowage_bind_races_total",
                               "Times that another scheduler's pod overfilled a shared node.")),
      metrics_(metrics),
      attempts_per_pod_(metrics.GetHistogram("scheduler_pod_scheduling_attempts",
                                             "Attempts that it took to schedule a pod.",
                                             ExponentialBuckets(1, 2, 5))) {
  for (const auto& profile : profiles.all) {
    for (const char* result : {"scheduled", "unschedulable", "error"}) {
      const Metrics::LabelValues labels = {{"profile", profile->name()}, {"result", result}};
      attempts_[profile.get()].push_back(
          {metrics.GetCounter("scheduler_schedule_attempts_total", "Attempts to schedule a pod.",
                              labels),
           metrics.GetHistogram("scheduler_scheduling_attempt_duration_seconds",
                                "Time taken by one attempt, with its bind.",
                                ExponentialBuckets(0.001, 2, 15), labels)});
    }
  }
}

void Instruments::CountAttempt(const engine::Profile& profile, Outcome outcome,
                               Clock::duration took) const {
  const AttemptSeries& series = attempts_.at(&profile)[static_cast<std::size_t>(outcome)];
  series.count.Add();
  series.seconds.Observe(Seconds(took));
}

void Instruments::CountScheduledPod(const PodQueue::History& history, Instant now) {
  constexpr int kManyAttempts = 15;
  const int attempts = std::min(history.attempts, kManyAttempts);
  if (!latency_by_attempts_.contains(attempts)) {
    const std::string label = attempts == kManyAttempts ? "15+" : std::to_string(attempts);
    latency_by_attempts_.emplace(
        attempts, metrics_.GetHistogram("scheduler_pod_scheduling_sli_duration_seconds",
                                        "Time from entering the queue to being bound.",
                                        ExponentialBuckets(0.01, 2, 20), {{"attempts", label}}));
  }
  latency_by_attempts_.at(attempts).Observe(Seconds(now - history.queued));
  attempts_per_pod_.Observe(history.attempts);
}

void Instruments::CountRejection(std::string_view reason) {
  // The resource's name would make the series unbounded.
  const std::string label(reason.starts_with("OutOf") ? "OutOfResource" : reason);
  metrics_
      .GetCounter("stowage_kubelet_rejections_total", "Bound pods that their kubelet refused.",
                  {{"reason", label}})
      .Add();
}

void Instruments::Sample(const engine::Cluster& cluster, const PodQueue& queue,
                         std::size_t assumed_pods, Duration watch_age) {
  using State = PodQueue::State;
  const auto pending = [&](const char* name, std::size_t count) {
    metrics_
        .GetGauge("scheduler_pending_pods", "Pods that wait to be scheduled.", {{"queue", name}})
        .Set(static_cast<double>(count));
  };
  pending("active", queue.count(State::kActive));
  pending("backoff", queue.count(State::kBackoff) + queue.count(State::kWoken));
  pending("unschedulable", queue.count(State::kParked));
  pending("gated", queue.count(State::kGated));

  const auto cached = [&](const char* type, std::size_t count) {
    metrics_.GetGauge("scheduler_cache_size", "Nodes and placed pods.", {{"type", type}})
        .Set(static_cast<double>(count));
  };
  std::size_t pods = 0;
  for (const engine::NodeIndex node : cluster.nodes()) pods += cluster.PodsOn(node).size();
  cached("nodes", cluster.nodes().size());
  cached("pods", pods);
  cached("assumed_pods", assumed_pods);

  double cost = 0;
  for (const engine::NodeIndex node : cluster.nodes_in_use()) cost += cluster.PriceOf(node).hourly;
  metrics_.GetGauge("stowage_nodes_in_use", "Nodes that hold a pod other than their own daemons.")
      .Set(static_cast<double>(cluster.nodes_in_use().size()));
  metrics_.GetGauge("stowage_nodes_in_use_hourly_cost", "The price of those nodes, in dollars.")
      .Set(cost);
  metrics_
      .GetGauge("stowage_watch_age_seconds", "How long a watch of pods or nodes has been silent.")
      .Set(std::chrono::duration<double>(watch_age).count());
}

}  // namespace stowage::scheduler
