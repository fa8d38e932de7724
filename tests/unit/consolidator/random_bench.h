#pragma once

#include <cstdint>
#include <random>

#include "unit/consolidator/rig.h"

namespace stowage::consolidator {

/// A cluster of random nodes and apps that the default scheduler has spread, under a random policy.
class RandomBench : public Bench {
 public:
  enum class Pods { kOwn, kSteered, kForeign };

  RandomBench(std::uint32_t seed, Pods pods);

  int Below(int limit) { return static_cast<int>(random_() % static_cast<std::uint32_t>(limit)); }
  bool OneIn(int count) { return Below(count) == 0; }
  std::string AddRandomNode();

 private:
  void AddRandomApp(const std::string& name, const std::string& scheduler);
  engine::PodShape RandomShape(const std::string& name);

  std::mt19937 random_;
  int nodes_made_ = 0;
};

}  // namespace stowage::consolidator
