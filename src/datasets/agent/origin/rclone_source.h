#pragma once

#include <memory>
#include <string>

#include "datasets/agent/origin/rclone.h"
#include "datasets/agent/origin/source.h"

namespace stowage::datasets {

/// An S3 bucket or a folder of the node, which `rclone` knows as `remote`. Borrows `rclone`.
std::unique_ptr<Source> MakeRcloneSource(const Rclone& rclone, std::string remote, bool local);

}  // namespace stowage::datasets
