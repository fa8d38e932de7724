#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/descriptor.h"
#include "datasets/agent/fetch.h"

namespace stowage::datasets {

/// A SOCKS5 proxy on loopback that connects to one S3 endpoint, under the address rule, and to
/// nothing else. rclone follows any redirect and takes its credentials along, so this is its only
/// way to an endpoint that a tenant chose. Thread-safe.
class EndpointProxy {
 public:
  /// `patience` limits each attempt to connect.
  static Result<std::unique_ptr<EndpointProxy>> Start(const std::string& endpoint,
                                                      const std::string& bucket, Duration patience);

  const std::string& url() const { return url_; }
  /// Why the last connection was not made, unless it was. SOCKS tells a client only a code.
  std::optional<std::string> refusal() const;

 private:
  void Accept(const std::stop_token& stop);
  void Serve(const Descriptor& client, const std::stop_token& stop);
  bool Admits(const Server& server) const;

  Server endpoint_;
  std::string bucket_;
  Duration patience_{};
  std::string url_;
  Descriptor listener_;
  mutable std::mutex mutex_;
  std::optional<std::string> refusal_;
  std::jthread accepting_;
};

}  // namespace stowage::datasets
