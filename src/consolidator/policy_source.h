#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "config/policy.h"

namespace stowage::consolidator {

/// Cluster Autoscaler's flags, which win over every version of the file. A plain value.
struct PolicyOverrides {
  std::optional<Duration> unneeded_time;
  std::optional<double> utilization_threshold;  ///< From 0 to 1.
};

/// A policy file that may change. A plain value.
class PolicySource {
 public:
  PolicySource(std::filesystem::path path, PolicyOverrides overrides)
      : path_(std::move(path)), overrides_(overrides) {}

  Result<config::PolicyFile> Load();
  /// The new policy or what is wrong with it, once for each change of the file. A change counts
  /// when two polls in a row have seen it, since half a file can be a valid policy.
  std::optional<Result<config::PolicyFile>> Poll();

 private:
  Result<config::PolicyFile> Parse(const Result<std::string>& bytes) const;

  std::filesystem::path path_;
  PolicyOverrides overrides_;
  bool can_change_ = false;            // A pipe is read once.
  std::optional<std::string> loaded_;  // Absent while the file cannot be read.
  std::optional<std::string> seen_;
};

}  // namespace stowage::consolidator
