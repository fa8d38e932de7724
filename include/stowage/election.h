#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include <stowage/client.h>

namespace stowage {

/// A plain value.
struct ElectionOptions {
  std::string name;        ///< Of the Lease.
  std::string namespace_;  ///< If empty, the client's default.
  std::string identity;    ///< If empty, the host's name and a random suffix.
  /// How long others wait, after the last renewal that they saw, before they take over.
  Duration lease_duration = std::chrono::seconds(15);
  /// How long the leader goes on without a renewal. Shorter than `lease_duration`.
  Duration renew_deadline = std::chrono::seconds(10);
  Duration retry_period = std::chrono::seconds(2);
};

/// Chooses one leader among the processes that share a Lease, as client-go does, with which it
/// can share one. It has its own connection and compares no clocks. Thread-safe.
class Election {
 public:
  Election(const Client& client, ElectionOptions options);
  ~Election();

  /// Waits to win, then calls `lead` on this thread and renews the Lease until `lead` returns,
  /// and then releases it. `lead`'s token is stopped when `stop` is, or when leadership is lost.
  /// Fails with `kUnavailable` if it was lost, and may then be called again; fails with
  /// `kInvalid` on unusable options.
  Result<> Run(const std::stop_token& stop, const std::function<void(std::stop_token)>& lead);

  /// Whether this process may write. It reads the clock, so it is false from the moment that the
  /// renew deadline passes, also when the whole process was paused. See `Client::WithWriteGuard`.
  bool IsLeader() const;

  const std::string& identity() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace stowage
