#pragma once

#include <string>

#include "datasets/agent/cache/block_cache.h"
#include "datasets/agent/cache/catalog.h"
#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

/// Answers those who have the password: as wire.h says, and in WebDAV. Borrows the first two.
StreamServer::Handler CacheHandler(Catalog& catalog, BlockCache& cache,
                                   const std::string& password);

}  // namespace stowage::datasets
