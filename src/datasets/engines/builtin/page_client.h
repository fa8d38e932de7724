#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "datasets/agent/descriptor.h"
#include "datasets/agent/fetch.h"
#include "datasets/agent/protocol.h"
#include "datasets/engines/builtin/entry.h"

namespace stowage::datasets {

/// Reads what workers have cached from their page ports, over connections that it keeps. A port
/// that fails is left alone for a while. Thread-safe.
class PageClient {
 public:
  explicit PageClient(const std::string& password) : secret_(HashOf(password)) {}

  /// `port` is what the worker has last announced; empty if it has none.
  void SetPort(const WorkerAddress& worker, const std::string& port);

  /// A range within one block, checked. Nothing if the worker lacks it, or after any failure.
  std::optional<std::string> Read(const WorkerAddress& worker, const File& file,
                                  std::int64_t offset, std::int64_t length,
                                  const std::stop_token& stop);

 private:
  using Key = std::pair<std::string, int>;  ///< A worker's IP address and data port.
  struct Port {
    int number = 0;
    Deadline avoided_until;
  };

  Descriptor TakeIdle(const Key& key);
  void KeepIdle(const Key& key, Descriptor connection);

  const std::string secret_;
  std::mutex mutex_;
  std::map<Key, Port> ports_;
  std::vector<std::pair<Key, Descriptor>> idle_;  ///< The oldest first.
};

}  // namespace stowage::datasets
