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
constexpr std::chrono::seconds kProbeInterval(2);
/// A port can answer probes and still hold up reads, as on a path that loses large packets.
constexpr std::chrono::seconds kAvoidSlowPortFor(60);
constexpr std::size_t kMostKnownPorts = 4096;
constexpr int kIdleForEachWorker = 16;
constexpr std::size_t kIdleInAll = 256;

/// Receives until `into` has `least` bytes, and returns the part that is still empty.
Result<std::span<char>> ReceiveAtLeast(const Descriptor& connection, std::span<char> into,
                                       std::size_t least, const Limits& limits) {
  Duration silence{};
  for (const std::size_t spare = into.size() - least; into.size() > spare;) {
    if (limits.stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
    if (silence >= limits.silence || Now() > limits.deadline) return Failure("timed out");
    const ssize_t size = recv(*connection, into.data(), into.size(), 0);
    if (size > 0) {
      into = into.subspan(size);
      silence = {};
    } else if (size < 0 && errno == EAGAIN) {
      silence += kPageSilence;
    } else if (size == 0 || errno != EINTR) {
      return Unavailable("the connection was closed");
    }
  }
  return into;
}

/// After an error the connection is of no more use, and `kUnavailable` means that the worker has
/// closed it.
Result<PageClient::Answer> AskForPages(const Descriptor& connection, const PageRequest& request,
                                       const Limits& limits) {
  if (send(*connection, &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
    return Unavailable("the connection was closed");
  const PageRange range(request.block_size, request.offset, request.length);
  std::string head(1 + range.sums_size, '\0');
  const std::span<char> rest = STOWAGE_TRY(
      ReceiveAtLeast(connection, head, 1, {kPageSilence, limits.deadline, limits.stop}));
  if (head[0] == kNoPages) return PageClient::Missing();
  if (head[0] != kPagesFollow) return Failure("it is not a worker that answers");
  STOWAGE_TRY(ReceiveAtLeast(connection, rest, rest.size(), limits));

  std::string pages(range.size, '\0');
  STOWAGE_TRY(ReceiveAtLeast(connection, pages, pages.size(), limits));
  if (!range.Verify(request.block.data(), pages, std::string_view(head).substr(1)))
    return PageClient::Damaged();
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
  Port& known = ports_[{worker.ip, worker.data_port}];
  if (std::exchange(known.number, number) != number) known.answers = false;
}

PageClient::Answer PageClient::Read(const WorkerAddress& worker, const File& file,
                                    std::int64_t offset, std::int64_t length,
                                    const Limits& limits) {
  const int port = UsablePort(worker);
  if (port == 0) return Missing();

  const Key key{worker.ip, worker.data_port};
  const Deadline began = Now();
  const std::int64_t block = offset / kBlockSize;
  PageRequest request{.block_size = static_cast<std::uint32_t>(file.version.SizeOfBlock(block)),
                      .offset = static_cast<std::uint32_t>(offset % kBlockSize),
                      .length = static_cast<std::uint32_t>(length)};
  secret_.copy(request.secret.data(), request.secret.size());
  file.BlockName(block).copy(request.block.data(), request.block.size() - 1);
  const auto ask = [&](Descriptor connection) {
    auto answer = AskForPages(connection, request, limits);
    if (answer) KeepIdle(key, std::move(connection));
    return answer;
  };

  // Workers close idle connections, so only a new one's end counts against the port.
  Descriptor kept = TakeIdle(key);
  auto answer = kept ? ask(std::move(kept)) : Unavailable("");
  if (!answer && answer.error().code == ErrorCode::kUnavailable) {
    auto fresh = Connect(worker.ip, port, kPageSilence);
    answer = fresh ? ask(*std::move(fresh)) : fresh.error();
  }
  if (answer) return *std::move(answer);
  if (answer.error().code == ErrorCode::kCancelled) return Missing();
  const std::lock_guard lock(mutex_);
  const bool answered = ports_[key].answers.exchange(false);
  if (Now() - began < Duration(kPageSilence) / 2) return Missing();
  if (answered) {
    LogWarning("Reading over HTTP for a minute, since a worker's page port stalls",
               {{"worker", worker.name}, {"error", answer.error().message}});
  }
  ports_[key].next_probe = Now() + kAvoidSlowPortFor;
  // What blocks one worker's port is likely to block all, and each would cost another wait.
  for (auto& other : ports_) other.second.answers = false;
  idle_.clear();
  return Missing();
}

int PageClient::UsablePort(const WorkerAddress& worker) {
  const std::lock_guard lock(mutex_);
  Port& port = ports_[{worker.ip, worker.data_port}];
  if (port.answers) return port.number;
  if (port.number != 0 && Now() >= port.next_probe &&
      (!port.probe.valid() || port.probe.wait_for(Duration()) == std::future_status::ready)) {
    port.next_probe = Now() + kProbeInterval;
    port.probe = std::async(std::launch::async, &PageClient::Probe, this, worker, port.number,
                            std::ref(port));
  }
  return 0;
}

/// Asks for no block. To connect is not enough, since a proxy accepts whatever is behind it.
void PageClient::Probe(const WorkerAddress& worker, int number, Port& port) const {
  PageRequest request;
  secret_.copy(request.secret.data(), request.secret.size());
  const auto connection = Connect(worker.ip, number, kPageSilence);
  const auto answer = connection ? AskForPages(*connection, request, {}) : connection.error();
  port.answers = static_cast<bool>(answer);
  if (!std::exchange(port.warned, !answer) && !answer) {
    LogWarning("Reading over HTTP until a worker's page port answers",
               {{"worker", worker.name}, {"error", answer.error().message}});
  }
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
