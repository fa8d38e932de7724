#pragma once

#include <atomic>
#include <memory>
#include <stop_token>
#include <string>

#include <stowage/result.h>

#include "datasets/agent/stream_server.h"

namespace stowage::datasets {

/// Stands between rclone and an HTTP origin. rclone takes any successful answer for the range
/// that it asked for, and would cache the start of a file as its middle; through the guard it
/// gets the right bytes or an error. Thread-safe.
class OriginGuard {
 public:
  /// `url` is that of a folder, and ends in a slash.
  static Result<std::unique_ptr<OriginGuard>> Start(const std::string& url);

  /// The same folder, through the guard.
  std::string url() const { return server_->url() + path_; }

  /// rclone leaves a file out of a listing if it cannot learn its size. True, once, if that may
  /// have happened and the origin now answers again: listings should then be made anew.
  bool TakeRecovery(const std::stop_token& stop);

 private:
  void Relay(const StreamRequest& request, Reply& reply, const std::stop_token& stop);
  Result<> RelayHead(const StreamRequest& request, Reply& reply, const std::stop_token& stop);
  Result<> RelayListing(const StreamRequest& request, Reply& reply, const std::stop_token& stop);
  Result<> RelayFile(const StreamRequest& request, Reply& reply, const std::stop_token& stop);

  std::string base_;
  std::string path_;
  std::atomic<bool> missed_a_file_ = false;
  std::unique_ptr<StreamServer> server_;
};

}  // namespace stowage::datasets
