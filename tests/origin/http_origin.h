#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "datasets/agent/stream_server.h"

namespace stowage::test {

/// Bytes that differ with the seed and the position.
std::string Noise(std::size_t size, unsigned seed);

/// A web server with folder listings, and with the faults that real ones have. Thread-safe.
class HttpOrigin {
 public:
  enum class Mood { kSound, kIgnoresRange, kSendsLaterRange, kHidesSize, kBreaksOff, kDown };

  /// `files` are by path: "/folder/name". Throws if it cannot listen.
  explicit HttpOrigin(std::map<std::string, std::string> files,
                      const std::string& address = "127.0.0.1",
                      std::chrono::milliseconds latency = {});

  std::string url() const { return server_->url(); }
  const std::string& file(const std::string& path) const { return files_.at(path); }
  void Set(Mood mood) { mood_ = mood; }
  /// How many requests for a file's content have come.
  int downloads() const { return downloads_; }

 private:
  void List(const std::string& folder, datasets::Reply& reply) const;
  void SendFile(const datasets::StreamRequest& request, std::string_view content,
                datasets::Reply& reply);

  const std::map<std::string, std::string> files_;
  std::atomic<Mood> mood_ = Mood::kSound;
  std::atomic<int> downloads_ = 0;
  std::unique_ptr<datasets::StreamServer> server_;
};

}  // namespace stowage::test
