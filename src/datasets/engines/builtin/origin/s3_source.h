#pragma once

#include <memory>
#include <string>

#include "datasets/engines/builtin/origin/endpoint_proxy.h"
#include "datasets/engines/builtin/origin/rclone.h"
#include "datasets/engines/builtin/origin/source.h"

namespace stowage::datasets {

struct Bucket {
  std::string remote;    ///< The name under which rclone has its options.
  std::string location;  ///< "bucket/prefix".
  bool anonymous = false;
  Reach reach;
  std::unique_ptr<EndpointProxy> proxy;  ///< Null for AWS's own endpoints.
};

/// rclone finds the credentials, lists, and signs URLs. Objects are read from those URLs, whose
/// answers give the status and the ETag that rclone does not pass on. Borrows `rclone`.
std::unique_ptr<Source> MakeS3Source(const Rclone& rclone, Bucket bucket);

}  // namespace stowage::datasets
