#include "client/websocket.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <random>

#include <absl/strings/escaping.h>
#include <curl/curl.h>
#include <fmt/format.h>
#include <poll.h>

#include "client/session.h"
#include "client/upgrade_answer.h"

namespace stowage::client {
namespace {

// RFC 6455, section 5.2.
enum Opcode { kBinaryFrame = 2, kCloseFrame = 8, kPingFrame = 9, kPongFrame = 10 };
constexpr int kFinalBit = 0x80;
constexpr int kMaskedBit = 0x80;
constexpr std::size_t kTwoByteLength = 126;
constexpr std::size_t kEightByteLength = 127;

constexpr std::size_t kLongestSent = 32 << 10;
constexpr std::size_t kLongestReceived = 16 << 20;

std::string RandomBytes(std::size_t count) {
  thread_local std::mt19937 random{std::random_device()()};
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

}  // namespace

Result<WebSocket> WebSocket::Open(const Client& client, const std::string& path,
                                  std::string_view protocols, const std::stop_token& stop) {
  Credentials& credentials = *client.session_->credentials;
  for (bool renewed = false;; renewed = true) {
    const IdentityPtr identity = STOWAGE_TRY(credentials.Current());
    auto transfer =
        STOWAGE_TRY(Transfer::Make(credentials.config(), identity, Transfer::Mode::kStream));
    WebSocket socket(client, std::move(transfer));
    const Result<> upgraded = socket.Upgrade(path, protocols, stop);
    if (upgraded) return socket;
    if (renewed || upgraded.error().http_status != 401 || !credentials.Renew(identity))
      return upgraded.error();
  }
}

Result<> WebSocket::Upgrade(const std::string& path, std::string_view protocols,
                            const std::stop_token& stop) {
  const std::string head = STOWAGE_TRY(transfer_->Connect(path));
  if (client_.may_write_ && !(*client_.may_write_)()) return WriteFenced();
  outgoing_.push_back(
      fmt::format("{}Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                  "Sec-WebSocket-Key: {}\r\nSec-WebSocket-Protocol: {}\r\n\r\n",
                  head, absl::Base64Escape(RandomBytes(16)), protocols));
  const auto deadline = std::chrono::steady_clock::now() + Request().timeout;
  while (std::chrono::steady_clock::now() < deadline) {
    if (stop.stop_requested()) return Error{ErrorCode::kCancelled, "cancelled"};
    Exchange(-1);
    if (auto chosen = STOWAGE_TRY(TakeUpgradeAnswer(incoming_, closed_))) {
      protocol_ = *std::move(chosen);
      return {};
    }
  }
  return Error{ErrorCode::kUnavailable, client_.server() + ": no answer came"};
}

void WebSocket::Send(unsigned char channel, std::string_view data) {
  for (std::size_t at = 0; at < data.size(); at += kLongestSent)
    SendFrame(kBinaryFrame,
              static_cast<char>(channel) + std::string(data.substr(at, kLongestSent)));
}

void WebSocket::SendFrame(int opcode, std::string_view payload) {
  const std::size_t size = payload.size();
  std::string frame = {static_cast<char>(kFinalBit | opcode),
                       static_cast<char>(kMaskedBit | std::min(size, kTwoByteLength))};
  if (size >= kTwoByteLength) frame += {static_cast<char>(size >> 8), static_cast<char>(size)};
  const std::string mask = RandomBytes(4);
  frame += mask;
  for (std::size_t i = 0; i < size; ++i) frame += static_cast<char>(payload[i] ^ mask[i % 4]);
  outgoing_.push_back(std::move(frame));
}

Result<bool> WebSocket::Step(const Consumer& consume, int other) {
  if (!closed_) Exchange(other);
  while (STOWAGE_TRY(TakeFrame(consume))) {
  }
  return !closed_;
}

void WebSocket::Exchange(int other) {
  CURL* easy = transfer_->handle();
  std::size_t sent = 0;
  if (sending()) {
    const std::string& frame = outgoing_.front();
    const CURLcode code = curl_easy_send(easy, frame.data() + sent_, frame.size() - sent_, &sent);
    sent_ += sent;
    // After a failure, what the server said last may still be there to read.
    if (sent_ == frame.size() || (code != CURLE_OK && code != CURLE_AGAIN)) {
      outgoing_.pop_front();
      sent_ = 0;
    }
  }

  std::array<char, 16 << 10> buffer{};
  std::size_t received = 0;
  if (curl_easy_recv(easy, buffer.data(), buffer.size(), &received) != CURLE_AGAIN) {
    incoming_.append(buffer.data(), received);
    closed_ = received == 0;
  } else if (sent == 0) {
    curl_socket_t own = -1;
    curl_easy_getinfo(easy, CURLINFO_ACTIVESOCKET, &own);
    std::array<pollfd, 2> awaited = {
        {{own, static_cast<short>(sending() ? POLLIN | POLLOUT : POLLIN)}, {other, POLLIN}}};
    poll(awaited.data(), awaited.size(), 100);
  }
}

Result<bool> WebSocket::TakeFrame(const Consumer& consume) {
  if (incoming_.size() < 2) return false;
  const auto byte = [this](std::size_t i) { return static_cast<unsigned char>(incoming_[i]); };
  std::size_t size = byte(1) & ~kMaskedBit;
  const std::size_t header = size == kEightByteLength ? 10 : size == kTwoByteLength ? 4 : 2;
  if (incoming_.size() < header) return false;
  if (header > 2) size = 0;
  for (std::size_t i = 2; i < header; ++i) size = size << 8 | byte(i);
  if ((byte(1) & kMaskedBit) != 0 || size > kLongestReceived - message_.size())
    return Error{ErrorCode::kUnavailable, "the server sent a malformed WebSocket frame"};
  if (incoming_.size() < header + size) return false;

  const std::string_view payload = std::string_view(incoming_).substr(header, size);
  const int opcode = byte(0) & 0x0f;
  if (opcode == kCloseFrame) {
    closed_ = true;
  } else if (opcode == kPingFrame) {
    SendFrame(kPongFrame, payload.substr(0, kTwoByteLength - 1));
  } else if (opcode < kCloseFrame) {
    message_ += payload;
    if ((byte(0) & kFinalBit) != 0 && !message_.empty()) {
      const std::string message = std::exchange(message_, {});
      consume(static_cast<unsigned char>(message.front()), std::string_view(message).substr(1));
    }
  }
  incoming_.erase(0, header + size);
  return true;
}

}  // namespace stowage::client
