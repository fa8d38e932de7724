#include "datasets/engines/builtin/cache/page_server.h"

#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/sendfile.h>
#include <sys/socket.h>

#include "datasets/agent/password.h"

namespace stowage::datasets {
namespace {

/// They wait only for a tier's disk.
constexpr int kPageThreads = 32;
constexpr std::size_t kMostPageConnections = 4096;

constexpr std::uint64_t kClosingId = 0;
constexpr std::uint64_t kListenerId = 1;

/// Whether a call that moved no bytes may be made again once the socket is ready.
bool WouldBlock(ssize_t outcome) { return outcome < 0 && errno == EAGAIN; }

}  // namespace

Result<std::unique_ptr<PageServer>> PageServer::Start(BlockStore& store, BlockCache& cache,
                                                      const std::string& password,
                                                      const std::string& address, int port) {
  Listener listener = STOWAGE_TRY(Listen(address, port));
  auto server = std::make_unique<PageServer>(store, cache, password, std::move(listener));
  if (fcntl(*server->listener_.socket, F_SETFL, O_NONBLOCK) != 0 ||
      !server->Watch(EPOLL_CTL_ADD, server->closing_, kClosingId, EPOLLIN) ||
      !server->Watch(EPOLL_CTL_ADD, server->listener_.socket, kListenerId,
                     EPOLLIN | EPOLLONESHOT)) {
    return SystemFailure("watch " + server->listener_.address);
  }
  for (int i = 0; i < kPageThreads; ++i)
    server->threads_.emplace_back(&PageServer::Serve, server.get());
  return server;
}

PageServer::PageServer(BlockStore& store, BlockCache& cache, const std::string& password,
                       Listener listener)
    : store_(store),
      cache_(cache),
      secret_(HashOf(password)),
      listener_(std::move(listener)),
      events_(epoll_create1(EPOLL_CLOEXEC)),
      closing_(eventfd(0, EFD_CLOEXEC)),
      next_id_(kListenerId + 1) {}

PageServer::~PageServer() { eventfd_write(*closing_, 1); }

void PageServer::CloseIdleSince(Deadline time) {
  const std::lock_guard lock(mutex_);
  std::erase_if(connections_, [&](const auto& one) { return one.second.active < time; });
}

void PageServer::Serve() {
  // `sendfile` has no MSG_NOSIGNAL.
  sigset_t broken_pipe{};
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  while (true) {
    epoll_event event{};
    if (epoll_wait(*events_, &event, 1, -1) != 1) continue;
    const std::uint64_t id = event.data.u64;
    if (id == kClosingId) return;
    if (id == kListenerId) {
      Accept();
      continue;
    }
    std::unique_lock lock(mutex_);
    auto taken = connections_.extract(id);
    lock.unlock();
    if (!taken || !Advance(taken.mapped())) continue;
    const Answer& rest = taken.mapped().answer;
    const std::uint32_t awaited = rest.head.empty() && rest.size == 0 ? EPOLLIN : EPOLLOUT;
    if (awaited == EPOLLOUT) taken.mapped().active = Now();
    lock.lock();
    if (Watch(EPOLL_CTL_MOD, taken.mapped().socket, id, awaited | EPOLLONESHOT))
      connections_.insert(std::move(taken));
  }
}

void PageServer::Accept() {
  Descriptor socket(accept4(*listener_.socket, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  // Most likely out of descriptors, which trying again at once would not mend.
  if (!socket) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  Watch(EPOLL_CTL_MOD, listener_.socket, kListenerId, EPOLLIN | EPOLLONESHOT);
  const std::lock_guard lock(mutex_);
  if (socket && connections_.size() < kMostPageConnections &&
      Watch(EPOLL_CTL_ADD, socket, next_id_, EPOLLIN | EPOLLONESHOT)) {
    connections_.emplace(next_id_++, Connection{std::move(socket)});
  }
}

bool PageServer::Advance(Connection& connection) {
  const int socket = *connection.socket;
  Answer& answer = connection.answer;
  if (answer.head.empty() && answer.size == 0) {
    PageRequest& request = connection.request;
    const ssize_t size = recv(socket, reinterpret_cast<char*>(&request) + connection.received,
                              sizeof request - connection.received, 0);
    if (size <= 0) return WouldBlock(size);
    connection.received = (connection.received + size) % sizeof request;
    if (connection.received != 0) return true;
    if (!IsSameSecret({request.secret.data(), request.secret.size()}, secret_)) return false;
    connection.active = Now();
    answer = AnswerTo(request);
  }
  while (!answer.head.empty()) {
    const ssize_t size =
        send(socket, answer.head.data(), answer.head.size(), answer.size > 0 ? MSG_MORE : 0);
    if (size <= 0) return WouldBlock(size);
    answer.head.erase(0, size);
  }
  while (answer.size > 0) {
    const ssize_t size = sendfile(socket, *answer.file, &answer.offset, answer.size);
    if (size <= 0) return WouldBlock(size);
    answer.size -= size;
  }
  answer = {};
  return true;
}

PageServer::Answer PageServer::AnswerTo(const PageRequest& request) {
  const std::string name(request.block.data(), strnlen(request.block.data(), request.block.size()));
  // Only the store's own names reach the file system.
  if (!store_.Touch(name)) return {{kNoPages}};
  auto [file, block_size] = OpenBlockFile(store_.folder(), name);
  if (!file || block_size != request.block_size) {
    store_.Read(name, 0, 1);  // Drops the block, unless it is the request that is wrong.
    return {{kNoPages}};
  }
  if (std::int64_t{request.offset} + request.length > block_size) return {{kNoPages}};
  const PageRange range(block_size, request.offset, request.length);
  std::string head(1 + range.sums_size, kPagesFollow);
  if (pread(*file, head.data() + 1, range.sums_size, range.sums_begin) != range.sums_size)
    return {{kNoPages}};
  cache_.CountHit(request.length);
  return {std::move(head), std::move(file), range.begin, range.size};
}

bool PageServer::Watch(int operation, const Descriptor& watched, std::uint64_t id,
                       std::uint32_t events) {
  epoll_event event{.events = events, .data = {.u64 = id}};
  return epoll_ctl(*events_, operation, *watched, &event) == 0;
}

}  // namespace stowage::datasets
