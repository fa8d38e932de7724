#pragma once

#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <linux/fuse.h>

#include <stowage/result.h>
#include <stowage/time.h>

#include "datasets/agent/descriptor.h"

namespace stowage::datasets {

template <typename Struct>
std::string_view BytesOf(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// One request of the kernel's. Valid until its handler returns.
struct FuseRequest {
  /// The struct at `offset` in the body. Fields that an older kernel does not send are zero.
  template <typename Struct>
  Struct As(std::size_t offset = 0) const {
    Struct value{};
    body.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
    return value;
  }

  /// These return false if the kernel no longer wants an answer.
  bool Answer(std::string_view bytes = {}) const { return Send(0, bytes); }
  bool Refuse(int error) const { return Send(error, {}); }
  bool Send(int error, std::string_view bytes) const;

  int device = -1;
  fuse_in_header header{};
  std::string_view body;
};

/// Mounts the read-only FUSE file system that `device` serves. Once nobody holds that, readers get
/// ENOTCONN. Since Linux 5.15, a device that has a file system already can be mounted again.
Result<> MountFuse(const std::string& path, const Descriptor& device);

/// Serves a device from `Start` until destruction. A thread is free for the next request until 512
/// wait for an origin.
///
/// Each thread reads into its own slot of a mapped file. If the process dies, the next one finds
/// there the requests that the kernel still waits for, and answers them.
///
/// It does without libfuse, which before 3.17 makes the kernel send a folder's lookups one at a
/// time, so that one file could hold up its neighbours.
class FuseChannel {
 public:
  /// Takes every request but INIT, on many threads at once. It may block.
  using Handler = std::function<void(const FuseRequest&)>;

  /// Borrows the device.
  static Result<std::unique_ptr<FuseChannel>> Start(const Descriptor& device,
                                                    const std::string& slots_file, Handler handler);
  /// Waits for the handlers.
  ~FuseChannel();

  /// Whether the kernel has let go of the file system, which it does after the last unmount.
  bool AwaitEnd(Duration timeout);

 private:
  struct Slot;

  void AddThread(Slot* slot);
  void Serve(Slot* slot);
  /// Waits for a request. Returns false at the end.
  bool Receive(Slot& slot);

  Handler handler_;
  int device_ = -1;
  Slot* slots_ = nullptr;
  Descriptor events_;
  Descriptor closing_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Slot*> free_slots_;
  int threads_ = 0;
  int idle_ = 0;
  bool ended_ = false;
};

}  // namespace stowage::datasets
