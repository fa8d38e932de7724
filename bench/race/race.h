#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include <stowage/result.h>
#include <stowage/time.h>

namespace stowage::bench {

struct Settings {
  int nodes = 5000;
  int pods = 10'000;
  int runs = 1;
  std::vector<std::string> workloads;
  std::vector<std::string> contenders;
  double steady_rate = 100;
  int steady_pods = 3000;
  int huge_pods = 5000;
  int bound_pods = 50'000;
  Duration churn_length = std::chrono::minutes(30);
  std::string program = STOWAGE_PROGRAM;
};

enum class Figure {
  kRate,
  kCpu,
  kMemory,
  kEvents,
  kMedianLatency,
  kTailLatency,
  kLongestLatency,
  kPlans,
  kFirstBind,
  kEarlyMemory,
  kLateMemory,
  kChurned
};
using Figures = std::map<Figure, double>;

/// Runs one contender on a control plane of its own. Times come from the API server's audit log.
Result<Figures> Race(const Settings& settings, const std::string& workload,
                     const std::string& contender);

/// A Markdown table of each contender's medians, and how Stowage compares.
std::string Report(const std::string& title,
                   const std::map<std::string, std::vector<Figures>>& runs);

}  // namespace stowage::bench
