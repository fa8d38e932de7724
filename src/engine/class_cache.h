#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "engine/columns.h"
#include "engine/pod.h"

namespace stowage::engine {

/// What a profile has worked out for all pods of one shape.
struct PodClass {
  std::shared_ptr<const PodShape> shape;  ///< Held, so that its address is not reused.

  NodeSet eligible;  ///< By the filters that read only node objects.
  std::uint64_t eligible_version = 0;

  NodeSet roomy;  ///< By the filters that read a node's load.
  BlockStamps roomy_stamps;

  std::vector<std::int32_t> scores;  ///< The weighted sum of the node-local scorers.
  BlockStamps score_stamps;
  std::uint64_t scores_version = 0;
};

/// The most recent classes. A new class takes over the oldest one's memory. Owned by a profile.
class ClassCache {
 public:
  /// Valid until the next call.
  PodClass& Of(const std::shared_ptr<const PodShape>& shape) {
    if (const auto known = by_shape_.find(shape.get()); known != by_shape_.end()) {
      return *known->second;
    }
    PodClass& entry =
        classes_.size() < kCapacity ? classes_.emplace_back() : classes_[replaced_++ % kCapacity];
    by_shape_.erase(entry.shape.get());
    by_shape_.emplace(shape.get(), &entry);
    entry.shape = shape;
    entry.eligible_version = entry.scores_version = 0;
    entry.roomy_stamps.Forget();
    return entry;
  }

 private:
  static constexpr std::size_t kCapacity = 256;  // About 1 KiB for each node.

  std::deque<PodClass> classes_;
  absl::flat_hash_map<const PodShape*, PodClass*> by_shape_;
  std::size_t replaced_ = 0;
};

}  // namespace stowage::engine
