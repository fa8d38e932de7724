#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <stowage/client.h>

#include "datasets/agent/protocol.h"
#include "datasets/observed.h"

namespace stowage::datasets {

/// What masters and workers last said, by their pods' UIDs.
using Reports = std::map<std::string, Report>;

/// Asks pods for their reports through the API server, so that the controller needs no route to
/// them. Thread-safe.
class ReportCollector {
 public:
  explicit ReportCollector(const Client& client) : client_(client.WithOwnConnection()) {}

  /// Never blocks: returns what is known, and asks again where that is old.
  Reports Collect(const Pods& pods);

 private:
  using Clock = std::chrono::steady_clock;
  struct Entry {
    Clock::time_point asked;
    Report report;
  };
  struct Known {
    std::mutex mutex;
    std::map<std::string, Entry> entries;
  };

  void Ask(const Pod& pod) const;

  const std::shared_ptr<Known> known_ = std::make_shared<Known>();
  const Client client_;
};

}  // namespace stowage::datasets
