#pragma once

// Runs the per-node phases of a user's plugin inside the engine's passes over many nodes.

#include <memory>
#include <string>

#include <stowage/plugin.h>

#include "plugins/factories.h"

namespace stowage::plugins {

/// A PreFilter and the Filter that it can skip. Either step may be left out of a profile.
struct UserFilters {
  std::unique_ptr<engine::Filter> pre_filter;
  std::unique_ptr<engine::Filter> filter;
};

/// The plugins are borrowed, and null where that phase is not enabled.
UserFilters AdaptFilters(const engine::Cluster& cluster, const std::string& name,
                         PreFilterPlugin* pre_filter, FilterPlugin* filter);
std::unique_ptr<engine::Scorer> AdaptScorer(const engine::Cluster& cluster, const std::string& name,
                                            PreScorePlugin* pre_score, ScorePlugin* score);

}  // namespace stowage::plugins
