#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include <stowage/client.h>

#include "client/transfer.h"

namespace stowage::client {

/// A WebSocket with Kubernetes' channels: the first byte of each message numbers its stream. It
/// runs on a connection of libcurl's, and so with the client's TLS and proxy; Debian 12's libcurl
/// has no WebSockets of its own. Not thread-safe.
class WebSocket {
 public:
  using Consumer = std::function<void(unsigned char channel, std::string_view data)>;

  /// `protocols` are those on offer, separated by commas. It counts as a write.
  static Result<WebSocket> Open(const Client& client, const std::string& path,
                                std::string_view protocols, const std::stop_token& stop);

  const std::string& protocol() const { return protocol_; }
  /// Queues a message for `Step`.
  void Send(unsigned char channel, std::string_view data);
  bool sending() const { return !outgoing_.empty(); }

  /// Sends and receives what it can. If that is nothing, it waits a tenth of a second at most, or
  /// until the descriptor `other` can be read. Returns whether the socket is still open.
  Result<bool> Step(const Consumer& consume, int other = -1);

 private:
  WebSocket(Client client, std::unique_ptr<Transfer> transfer)
      : client_(std::move(client)), transfer_(std::move(transfer)) {}

  Result<> Upgrade(const std::string& path, std::string_view protocols,
                   const std::stop_token& stop);
  void Exchange(int other);
  void SendFrame(int opcode, std::string_view payload);
  Result<bool> TakeFrame(const Consumer& consume);

  Client client_;  // Keeps the configuration that the transfer refers to.
  std::unique_ptr<Transfer> transfer_;
  std::string protocol_;
  std::deque<std::string> outgoing_;
  std::size_t sent_ = 0;  // Of the first that is outgoing.
  std::string incoming_;
  std::string message_;  // The fragments so far.
  bool closed_ = false;
};

}  // namespace stowage::client
