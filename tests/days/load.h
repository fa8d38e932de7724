#pragma once

#include <cstdint>
#include <string>

#include "model/model.h"

namespace stowage::consolidator {

inline double Seconds(Duration span) { return std::chrono::duration<double>(span).count(); }

/// What a made-up cluster runs, and how that changes.
struct Load {
  enum class Shape {
    kDaily,    ///< Half of the services double for the working hours, and waver meanwhile.
    kFlat,     ///< No replica count changes.
    kSpiky,    ///< Those services burst at random, a few at a time.
    kGrowing,  ///< They grow by a seventh of their first size each day, and swing a little.
  };

  Shape shape = Shape::kDaily;
  std::uint32_t seed = 1;
  int services = 26;  ///< There are about three other workloads for each.
  Duration day = 24h;
  Duration length = 7 * 24h;
  bool churns = true;  ///< Whether there are rollouts and Jobs too.
};

/// Adds the workloads over the next `setup`, and then has them change for `load.length`. Those
/// whose names begin with "steady" are never scaled or rolled out, and Jobs' begin with "job".
void Play(const Load& load, Duration setup, Timeline& timeline, Model& model);

}  // namespace stowage::consolidator
