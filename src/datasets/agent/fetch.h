#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <stowage/result.h>

#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

/// Takes an answer as it arrives. Either function ends the transfer, without error, by returning
/// false.
struct ResponseSink {
  std::function<bool(const ResponseHead&)> head;
  std::function<bool(std::string_view)> piece;
};

/// A plain value.
struct WholeResponse {
  ResponseHead head;
  std::string body;
};

/// Sends `request` to `base` ("https://host:port") and follows redirects. Each thread keeps its
/// own connections. Fails if the answer is missing or cut short, whatever its status.
Result<> Fetch(const std::string& base, const StreamRequest& request, const ResponseSink& sink,
               const std::stop_token& stop);

/// For listings, which are held in memory up to 256 MiB.
Result<WholeResponse> FetchWhole(const std::string& base, const StreamRequest& request,
                                 const std::stop_token& stop);

}  // namespace stowage::datasets
