#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "datasets/agent/sockets.h"
#include "datasets/engines/builtin/cache/block_cache.h"

namespace stowage::datasets {

/// Sends cached pages straight from their files to those who have the password, as wire.h says. The
/// thread that a request wakes also answers it, and waits for no client. Thread-safe.
class PageServer {
 public:
  /// Borrows the store and the cache.
  static Result<std::unique_ptr<PageServer>> Start(BlockStore& store, BlockCache& cache,
                                                   const std::string& password,
                                                   const std::string& address, int port);
  PageServer(BlockStore& store, BlockCache& cache, const std::string& password, Listener listener);
  ~PageServer();

  int port() const { return listener_.port; }
  /// Closes the connections that have neither sent a whole request nor taken bytes since then.
  void CloseIdleSince(Deadline time);

 private:
  /// What is still to be sent: `head`, and then a part of `file`.
  struct Answer {
    std::string head;
    Descriptor file{-1};
    off_t offset = 0;
    std::int64_t size = 0;
  };
  struct Connection {
    Descriptor socket;
    Deadline active = Now();
    PageRequest request;
    std::size_t received = 0;
    Answer answer;
  };

  void Serve();
  void Accept();
  /// Goes on as far as it can without waiting. Returns false if the connection is to be closed.
  bool Advance(Connection& connection);
  Answer AnswerTo(const PageRequest& request);
  bool Watch(int operation, const Descriptor& watched, std::uint64_t id, std::uint32_t events);

  BlockStore& store_;
  BlockCache& cache_;
  const std::string secret_;
  const Listener listener_;
  const Descriptor events_;
  const Descriptor closing_;
  std::mutex mutex_;
  /// A thread takes out the one that it serves.
  std::map<std::uint64_t, Connection> connections_;
  std::uint64_t next_id_;
  std::vector<std::jthread> threads_;
};

}  // namespace stowage::datasets
