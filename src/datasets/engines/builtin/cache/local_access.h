#pragma once

// A fuse pod reads the blocks of its node's worker straight from their files. The two pods need
// not share the tier, which may be an emptyDir: the worker hands over its open folder through a
// Unix socket, and is told in turn what was read. It is the fuse pod that listens, so that workers
// have the sockets' folder read-only and cannot take another dataset's place in it.

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "datasets/engines/builtin/cache/block_cache.h"
#include "datasets/engines/builtin/packets.h"

namespace stowage::datasets {

/// The worker's side, to be called every second at least. It does nothing if nobody listens.
void VisitFusePod(const std::string& socket_path, const std::string& password, BlockStore& store,
                  BlockCache& cache);

/// The fuse pod's side. It holds no blocks while the node has no worker. Thread-safe.
class LocalBlocks {
 public:
  Result<> Listen(const std::string& socket_path, const std::string& password);
  /// Lets go of the folder of a worker that has gone, or an emptyDir's memory would stay in use.
  void Tidy();

  bool Has(const std::string& name) const;
  /// Fills `into` from `offset` in the block. Returns false if the block is not here.
  bool Read(const std::string& name, std::int64_t offset, std::span<char> into);

 private:
  std::shared_ptr<const Descriptor> folder() const;

  mutable std::mutex mutex_;
  std::shared_ptr<const Descriptor> folder_ = std::make_shared<Descriptor>();
  std::int64_t bytes_read_ = 0;
  std::set<std::string> blocks_read_;
  std::string damaged_;  ///< The last range that failed its check, as a visit tells it.
  Deadline visited_;
  std::unique_ptr<PacketServer> server_;
};

}  // namespace stowage::datasets
