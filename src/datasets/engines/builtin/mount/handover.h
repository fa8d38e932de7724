#pragma once

// A fuse pod that is told to end while containers use its mount goes on serving, and passes the
// mount to the pod that replaces it on the node. The successor takes the device and mounts it
// again. The predecessor then ends as if it were killed, so the successor finds its state as it
// would after a restart of its own. The two may be of different releases, which must agree on all
// of this.

#include <atomic>
#include <memory>
#include <stop_token>
#include <string>

#include <stowage/result.h>

#include "datasets/engines/builtin/packets.h"

namespace stowage::datasets {

/// The predecessor's side. While it exists, a successor waits. Thread-safe.
class Handover {
 public:
  /// Borrows the device of the mount at `path`.
  static Result<std::unique_ptr<Handover>> Start(const std::string& path, const Descriptor& device,
                                                 const std::string& state_folder);

  /// Call it once nothing is mounted at the path.
  void Offer() { offered_ = true; }
  /// Ends the process if a successor has taken the mount.
  void ExitIfTaken();

 private:
  Descriptor state_;
  Descriptor alive_;  ///< Holds a lock on the state until this process ends.
  std::atomic<bool> offered_ = false;
  std::atomic<bool> taken_ = false;
  std::unique_ptr<PacketServer> server_;
};

/// Waits while the node has a predecessor. If that offers its mount, this mounts it at `path`,
/// copies the state, and returns the device.
Descriptor InheritMount(const std::string& path, const std::string& state_folder,
                        const std::stop_token& stop);

}  // namespace stowage::datasets
