#include "datasets/engines/builtin/page_client.h"

#include <algorithm>
#include <span>

#include <absl/strings/numbers.h>
#include <sys/socket.h>

#include <stowage/log.h>

#include "datasets/agent/sockets.h"
#include "datasets/engines/builtin/cache/block_file.h"
#include "datasets/engines/builtin/wire.h"

namespace stowage::datasets {
namespace {

/// Short, since it is HTTP that decides whether a worker is lost.
constexpr std::chrono::seconds kPageSilence(1);
constexpr std::chrono::seconds kLongestPageTransfer(10);
constexpr std::chrono::seconds kAvoidPortFor(60);
constexpr std::size_t kMostKnownPorts = 4096;
constexpr int kIdleForEachWorker = 16;
constexpr std::size_t kIdleInAll = 256;

/// Receives until `into` has `least` bytes, and returns the part that is still empty.
Result<std::span<char>> ReceiveAtLeast(const Descriptor& connection, std::span<char> into,
                                       std::size_t least, const Limits& limits) {
  for (const std::size_t spare = into.size() - least; into.size() > spare;) {
    if (limits.stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
    const ssize_t size = recv(*connection, into.data(), into.size(), 0);
    if (size < 0 && errno == EINTR) continue;
    if ((size < 0 && errno == EAGAIN) || Now() > limits.deadline) return Failure("timed out");
    if (size <= 0) return Unavailable("the connection was closed");
    into = into.subspan(size);
  }
  return into;
}

/// Nothing if the block is missing or damaged. After an error the connection is of no more use, and
/// `kUnavailable` means that the worker has closed it.
Result<std::optional<std::string>> AskForPages(const Descriptor& connection,
                                               const PageRequest& request,
                                               const std::stop_token& stop) {
  if (send(*connection, &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
    return Unavailable("the connection was closed");
  const Limits limits{.deadline = Now() + kLongestPageTransfer, .stop = stop};
  const PageRange range(request.block_size, request.offset, request.length);
  std::string head(1 + range.sums_size, '\0');
  const std::span<char> rest = STOWAGE_TRY(ReceiveAtLeast(connection, head, 1, limits));
  if (head[0] == kNoPages) return std::nullopt;
  if (head[0] != kPagesFollow) return Failure("it is not a worker that answers");
  STOWAGE_TRY(ReceiveAtLeast(connection, rest, rest.size(), limits));

  std::string pages(range.size, '\0');
  STOWAGE_TRY(ReceiveAtLeast(connection, pages, pages.size(), limits));
  if (!range.Verify(request.block.data(), pages, std::string_view(head).substr(1)))
    return std::nullopt;
  pages.erase(0, request.offset - range.begin).resize(request.length);
  return pages;
}

}  // namespace

void PageClient::SetPort(const WorkerAddress& worker, const std::string& port) {
  int number = 0;
  if (!absl::SimpleAtoi(port, &number)) number = 0;
  const std::lock_guard lock(mutex_);
  // Among them are those of workers that have gone.
  if (ports_.size() >= kMostKnownPorts) ports_.clear();
  if (Port& known = ports_[{worker.ip, worker.data_port}]; known.number != number) known = {number};
}

std::optional<std::string> PageClient::Read(const WorkerAddress& worker, const File& file,
                                            std::int64_t offset, std::int64_t length,
                                            const std::stop_token& stop) {
  const Key key{worker.ip, worker.data_port};
  std::unique_lock lock(mutex_);
  const Port port = ports_[key];
  lock.unlock();
  if (port.number == 0 || Now() < port.avoided_until) return std::nullopt;

  const std::int64_t block = offset / kBlockSize;
  PageRequest request{.block_size = static_cast<std::uint32_t>(file.version.SizeOfBlock(block)),
                      .offset = static_cast<std::uint32_t>(offset % kBlockSize),
                      .length = static_cast<std::uint32_t>(length)};
  secret_.copy(request.secret.data(), request.secret.size());
  file.BlockName(block).copy(request.block.data(), request.block.size() - 1);
  const auto ask = [&](Descriptor connection) {
    auto answer = AskForPages(connection, request, stop);
    if (answer) KeepIdle(key, std::move(connection));
    return answer;
  };

  // Workers close idle connections, so only a new one's end counts against the port.
  Descriptor kept = TakeIdle(key);
  auto answer = kept ? ask(std::move(kept)) : Unavailable("");
  if (!answer && answer.error().code == ErrorCode::kUnavailable) {
    auto fresh = Connect(worker.ip, port.number, kPageSilence);
    answer = fresh ? ask(*std::move(fresh)) : fresh.error();
  }
  if (answer) return *std::move(answer);
  if (answer.error().code == ErrorCode::kCancelled) return std::nullopt;
  lock.lock();
  if (std::exchange(ports_[key].avoided_until, Now() + kAvoidPortFor) < Now()) {
    LogWarning("Reading over HTTP for a minute, since a worker's page port fails",
               {{"worker", worker.name}, {"error", answer.error().message}});
  }
  return std::nullopt;
}

Descriptor PageClient::TakeIdle(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto newest = std::find_if(idle_.rbegin(), idle_.rend(),
                                   [&](const auto& idle) { return idle.first == key; });
  if (newest == idle_.rend()) return Descriptor();
  Descriptor connection = std::move(newest->second);
  idle_.erase(std::next(newest).base());
  return connection;
}

void PageClient::KeepIdle(const Key& key, Descriptor connection) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(idle_, key, &std::pair<Key, Descriptor>::first) >= kIdleForEachWorker)
    return;
  if (idle_.size() >= kIdleInAll) idle_.erase(idle_.begin());
  idle_.emplace_back(key, std::move(connection));
}

}  // namespace stowage::datasets
