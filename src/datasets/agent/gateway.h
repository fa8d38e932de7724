#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/protocol.h"
#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

/// A plain value.
struct GatewayOptions {
  /// The workers, best first. Asked for each request, from any thread.
  std::function<std::vector<WorkerAddress>()> workers;
  std::string password;
  /// How long a request waits for any worker to answer.
  Duration patience = std::chrono::minutes(2);
};

/// Gives rclone one address for workers that come and go. A request waits while none answers, and
/// a listing that a worker could not finish is an error, where rclone would see an empty folder.
Result<std::unique_ptr<StreamServer>> StartGateway(GatewayOptions options);

/// The workers in `file`, in the order in which `node` should try them: its own first, the rest
/// in an order that spreads nodes over workers and changes little as workers do.
std::vector<WorkerAddress> ReadWorkers(const std::string& file, const std::string& node);

inline constexpr const char* kWorkerUser = "stowage";
/// The value of the Authorization header that a worker expects.
std::string WorkerAuthorization(const std::string& password);

}  // namespace stowage::datasets
