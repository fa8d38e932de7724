#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "datasets/agent/descriptor.h"
#include "datasets/agent/fetch.h"
#include "datasets/agent/protocol.h"
#include "datasets/engines/builtin/entry.h"

namespace stowage::datasets {

/// Reads what workers have cached from their page ports, over connections that it keeps. A port
/// that is new or has failed is used only once it has answered in the background. Thread-safe.
class PageClient {
 public:
  /// The worker lacks the block, or its port cannot be used.
  struct Missing {};
  struct Damaged {};
  using Answer = std::variant<Missing, Damaged, std::string>;

  explicit PageClient(const std::string& password) : secret_(HashOf(password)) {}

  /// `port` is what the worker has last announced; empty if it has none.
  void SetPort(const WorkerAddress& worker, const std::string& port);

  /// A range within one block, checked. `limits.silence` holds once the answer has begun.
  Answer Read(const WorkerAddress& worker, const File& file, std::int64_t offset,
              std::int64_t length, const Limits& limits);

 private:
  using Key = std::pair<std::string, int>;  ///< A worker's IP address and data port.
  struct Port {
    int number = 0;
    std::atomic<bool> answers = false;
    Deadline next_probe;
    bool warned = false;      ///< The probe's own.
    std::future<void> probe;  ///< Last, since it uses the others until it ends.
  };

  /// 0 unless the port is known to answer.
  int UsablePort(const WorkerAddress& worker);
  void Probe(const WorkerAddress& worker, int number, Port& port) const;
  Descriptor TakeIdle(const Key& key);
  void KeepIdle(const Key& key, Descriptor connection);

  const std::string secret_;
  std::mutex mutex_;
  std::map<Key, Port> ports_;
  std::vector<std::pair<Key, Descriptor>> idle_;  ///< The oldest first.
};

}  // namespace stowage::datasets
