#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/api.h>

namespace stowage {

/// Which part of a log to read. A plain value.
struct LogOptions {
  std::string container;  ///< May be empty if the pod has only one.
  bool follow = false;    ///< Go on until the container ends, or until `stop`.
  bool previous = false;  ///< The log of the container's last run.
  bool timestamps = false;
  std::optional<std::int64_t> tail_lines;
  std::optional<Duration> since;
  std::stop_token stop;
};

/// A plain value.
struct ExecOptions {
  std::string container;  ///< May be empty if the pod has only one.
  /// The whole of stdin. A server older than Kubernetes 1.30 cannot tell the command of its end.
  std::string input;
  /// If set, these get stdout and stderr as they arrive, and the result holds none of that.
  std::function<void(std::string_view)> on_output;
  std::function<void(std::string_view)> on_errors;
  /// Either ends the wait. Kubernetes has no way to end the command.
  std::optional<Duration> timeout;
  std::stop_token stop;
};

/// A plain value.
struct ExecResult {
  int exit_code = 0;
  std::string output;
  std::string errors;
};

/// Relays connections from a port on 127.0.0.1 to a pod, until it is destroyed. A connection that
/// fails is closed and logged. Thread-safe.
class PortForward {
 public:
  PortForward(PortForward&&) noexcept;
  PortForward& operator=(PortForward&&) noexcept;
  ~PortForward();

  int local_port() const;

 private:
  friend class Pods;
  struct State;
  explicit PortForward(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// What can be done to a pod beside reading and writing it, in the given namespace or else the
/// client's default. Cheap to make and to copy. Thread-safe.
class Pods {
 public:
  explicit Pods(Client client, std::string namespace_ = {});

  /// Needs `get` on pods/log.
  Result<std::string> Logs(std::string_view name, const LogOptions& options = {}) const;
  /// Hands over the log in pieces as it arrives, on this thread. `stop` ends it with success, and
  /// an error from `consume` with that error.
  Result<> StreamLogs(std::string_view name, const LogOptions& options,
                      const std::function<Result<>(std::string_view)>& consume) const;

  /// Runs a command to its end, with no shell and no terminal. An exit code other than 0 is a
  /// result, and no error. Needs `get` and `create` on pods/exec.
  Result<ExecResult> Exec(std::string_view name, const std::vector<std::string>& command,
                          const ExecOptions& options = {}) const;

  /// A `local_port` of 0 takes a free one. Needs `get` on pods, and `get` and `create` on
  /// pods/portforward.
  Result<PortForward> Forward(std::string_view name, int port, int local_port = 0) const;

  /// Deletes the pod if its disruption budgets allow, and else fails at once with `kThrottled`.
  /// Needs `create` on pods/eviction.
  Result<> Evict(std::string_view name, const DeleteOptions& options = {}) const;

 private:
  detail::JsonApi json_;
};

}  // namespace stowage
