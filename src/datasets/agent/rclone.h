#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/protocol.h"

namespace stowage::datasets {

/// Remotes and passwords reach rclone in its environment, which others cannot list.
using Environment = std::map<std::string, std::string>;

/// The remote that holds every origin, each at its path under `kDataFolder`.
inline constexpr const char* kTreeRemote = "tree:";

/// Defines `kTreeRemote`, and the remotes that `RemoteOf` names.
Environment RemotesFor(const std::vector<Origin>& origins);
std::string RemoteOf(const std::vector<Origin>& origins, std::size_t index);

/// Points the remote ":webdav:" at a gateway.
Environment GatewayRemote(const std::string& url);

/// A running rclone, which is killed at destruction. Only `Signal` is thread-safe.
class Rclone {
 public:
  /// Its output joins this process's.
  static Result<std::unique_ptr<Rclone>> Start(const std::vector<std::string>& arguments,
                                               const Environment& environment);
  /// Runs it to its end and returns its stdout. An error holds the last line of its log.
  static Result<std::string> Run(const std::vector<std::string>& arguments,
                                 const Environment& environment, const std::stop_token& stop);

  Rclone() = default;
  Rclone(const Rclone&) = delete;
  Rclone& operator=(const Rclone&) = delete;
  ~Rclone();

  void Signal(int signal) const;
  /// The exit code, or 128 plus the signal; nothing if it still runs after `timeout` or `stop`.
  std::optional<int> Wait(Duration timeout, const std::stop_token& stop = {});

 private:
  Result<> Spawn(std::vector<std::string> arguments, const Environment& environment, int output,
                 int errors);

  std::atomic<int> pid_ = 0;  ///< 0 unless it runs.
  std::optional<int> exit_code_;
};

}  // namespace stowage::datasets
