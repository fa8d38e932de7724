#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "datasets/agent/fetch.h"
#include "datasets/agent/protocol.h"
#include "datasets/engines/builtin/entry.h"
#include "datasets/engines/builtin/page_client.h"
#include "datasets/engines/builtin/wire.h"

namespace stowage::datasets {

/// How long a call may wait for a worker, or for a worker's origin. It can take ten seconds more.
struct Patience {
  /// Long enough for a worker to be replaced, and with those ten seconds it makes two minutes.
  Deadline deadline = Now() + std::chrono::seconds(110);
  std::stop_token stop;
};

/// The workers in the order in which `key` belongs to them (rendezvous hashing). Every release and
/// node must agree on it. A worker that comes or goes leaves the order of the others as it is.
std::vector<WorkerAddress> RankWorkers(std::vector<WorkerAddress> workers, std::string_view key);

/// A dataset's workers as one cache. Each folder and each block belongs to one of them, and passes
/// to the next in rank while that one is lost. Errors are the origin's, with the codes of `Source`,
/// but for `kUnavailable`, which means that no worker answered. Thread-safe.
class WorkerPool {
 public:
  /// `file` holds the workers' addresses, and may change at any time.
  WorkerPool(std::string file, const std::string& password);

  std::vector<WorkerAddress> workers();

  /// Nothing if the folder is still at generation `known`.
  Result<std::optional<FolderState>> List(const std::string& path, std::uint64_t known,
                                          const Patience& patience);
  /// As `Catalog::Stat`.
  Result<Entry> Stat(const std::string& path, const std::optional<Version>& doubted,
                     const Patience& patience);
  /// A range within one block. If a worker had to download the block, the whole of it comes back,
  /// unless `only_range`.
  Result<std::string> Read(const File& file, std::int64_t offset, std::int64_t length,
                           const Patience& patience, bool only_range = false);
  /// Has a block cached by as many workers as `copies`. Returns false if there was no room.
  Result<bool> Load(const File& file, std::int64_t block, std::size_t copies,
                    const Patience& patience);
  /// Has every worker list its origins anew.
  Result<> Refresh(const Patience& patience);

 private:
  using Ranking = std::vector<WorkerAddress>;

  Ranking RankReachable(std::string_view key);
  /// Calls `ask` with the workers that are not lost, and again while it fails for want of one.
  Result<WholeResponse> Route(std::string_view key, const Patience& patience,
                              const std::function<Result<WholeResponse>(const Ranking&)>& ask);
  /// Sends a request about a block to as many workers as `copies`, and returns the last answer.
  Result<WholeResponse> RouteBlock(const File& file, std::int64_t block,
                                   const FetchRequest& request, std::size_t copies,
                                   const Patience& patience);
  Result<WholeResponse> Place(const Ranking& ranking, const File& file, FetchRequest request,
                              const Patience& patience);
  /// With `needs_origins`, any answer from a worker of 0.2.0 is a conflict.
  Result<WholeResponse> Ask(const WorkerAddress& worker, FetchRequest request,
                            const Patience& patience, bool needs_origins = false);

  const std::string file_;
  const std::string authorization_;
  PageClient pages_;
  std::mutex mutex_;
  std::vector<WorkerAddress> workers_;
  Deadline read_at_;
  std::map<std::string, Deadline> lost_until_;  ///< By URL.
};

}  // namespace stowage::datasets
