#pragma once

#include <string>
#include <vector>

#include "usage/survey.h"
#include "usage/usage.h"

namespace stowage::usage {

/// What one container should request.
struct Recommendation {
  /// The part of `recommended` that differs from `requested`.
  engine::Resources Changes() const;

  std::string container;
  engine::Resources requested;  ///< Its own CPU and memory.
  engine::Resources recommended;
  std::string reason;          ///< A sentence or two.
  bool known = false;          ///< There is a figure for it.
  bool lacks_history = false;  ///< That is why a request is not cut.
};

struct RecommendOptions {
  Time now;
  /// What the containers have been given before, which stays unless the history says otherwise. By
  /// default, their own requests.
  engine::ContainerRequests standing;
  bool may_cut = true;
  /// Cuts to a single reading, without a margin, to show the most that could be saved.
  bool trusts_one_sample = false;
  /// After an OOM kill, asks for the whole limit. Otherwise, only for no less than before.
  bool takes_limit_after_kill = true;
};

/// The latest that an OOM kill of which the pod tells can have been. It tells for as long as it
/// lives.
Time LatestOomKill(const engine::Pod& pod, Time now);

bool IsGuaranteed(const std::vector<engine::Container>& containers);
/// Whether it has requests at the level of the pod.
bool HasPodRequests(const engine::PodShape& shape);

/// One for each of the workload's containers, in their order. No limit would have to change, nor
/// any QoS class but BestEffort.
std::vector<Recommendation> Recommend(const Workload& workload, const Usage& usage,
                                      const RecommendOptions& options);

}  // namespace stowage::usage
