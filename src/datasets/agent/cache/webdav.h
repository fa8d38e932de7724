#pragma once

#include "datasets/agent/cache/block_cache.h"
#include "datasets/agent/cache/catalog.h"
#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

/// Answers the fuse pods and loaders of 0.1.0, which are rclone's WebDAV client: PROPFIND, and GET
/// with or without a range. An upgrade leaves such a fuse pod running, since its readers need it.
Result<> AnswerWebDav(Catalog& catalog, BlockCache& cache, const StreamRequest& request,
                      Reply& reply);

}  // namespace stowage::datasets
