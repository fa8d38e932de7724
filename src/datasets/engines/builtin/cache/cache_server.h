#pragma once

#include <memory>
#include <string>

#include "datasets/engines/builtin/cache/block_cache.h"
#include "datasets/engines/builtin/cache/catalog.h"
#include "runtime/http_server.h"

namespace stowage::datasets {

/// Answers those who have the password, as wire.h says. Borrows the catalog and the cache.
Result<std::unique_ptr<runtime::HttpServer>> StartCacheServer(Catalog& catalog, BlockCache& cache,
                                                              const std::string& password,
                                                              const std::string& address, int port,
                                                              int page_port);

}  // namespace stowage::datasets
