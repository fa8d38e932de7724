#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include <stowage/client.h>

#include "datasets/cache_spec.h"
#include "datasets/cluster_view.h"
#include "datasets/engine.h"
#include "datasets/workloads.h"

namespace stowage::datasets {

/// Makes, changes and removes what serves a dataset. It never takes over an object that was made
/// for anything else: that is an error of code `kInvalid`. Borrows its arguments; not thread-safe.
class CacheWriter {
 public:
  CacheWriter(const Client& client, const ClusterView& view, const Settings& settings)
      : client_(client), view_(view), settings_(settings) {}

  /// The workloads, and once they are ready the volume and the claim.
  Result<> Provide(const CacheSpec& cache, const AlluxioRuntime& runtime, const CacheState& state);

  /// Labels the nodes of workers and readers, and no others. An idle fuse pod stays if
  /// `keep_fuses`.
  Result<> LabelNodes(const Identity& id, const CacheState& state, bool keep_fuses) const;
  Result<> Announce(const Announcement& news) const;
  /// Has a successor started for each fuse pod that is ending under its readers and can hand over.
  Result<> ReplaceEndingFuses(const CacheState& state) const;

  /// Takes the next step in removing a cache that has no readers. Returns whether all is gone but
  /// the node labels and the volume.
  Result<bool> Remove(const Identity& id, const CacheState& state);
  Result<> RemoveVolume(const Made& volume) const;

 private:
  struct Applied {
    std::size_t hash = 0;
    std::int64_t generation = 0;
  };

  Result<> CheckOwnOrAbsent(const Resource& kind, const Identity& id,
                            const std::string& name) const;
  Result<> ApplyWorkload(const Resource& kind, const Identity& id, const Manifest& manifest,
                         const Made* existing);
  Result<> CreateOnce(const Resource& kind, const Identity& id, const Manifest& manifest) const;
  Result<> EnsureGuard(const CacheSpec& cache, const AlluxioRuntime& runtime,
                       const CacheState& state);
  Result<> Bind(const CacheSpec& cache, const CacheState& state) const;
  Result<> Delete(const Resource& kind, const ObjectMeta& object) const;
  Result<> DeleteProtected(const Resource& kind, const ObjectMeta& object,
                           const char* protection) const;

  const Client& client_;
  const ClusterView& view_;
  const Settings& settings_;
  /// By the runtime's UID and the object's name. It spares the server writes that change nothing.
  std::map<std::string, std::map<std::string, Applied>> applied_;
};

}  // namespace stowage::datasets
