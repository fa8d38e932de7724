#include "datasets/engines/builtin/worker_pool.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "api/file.h"
#include "api/json.h"
#include "client/url.h"
#include "client/waiting.h"
#include "datasets/agent/password.h"
#include "datasets/engines/builtin/origin/source.h"

namespace stowage::datasets {
namespace {

/// How many workers may hold a block. Hashing fills some sooner than others, and what the first has
/// no room for goes to the next.
constexpr std::size_t kCandidates = 3;
constexpr std::chrono::seconds kWorkerSilence = 5 * kWaitingInterval;
constexpr std::chrono::seconds kLostFor(10);
constexpr std::chrono::milliseconds kBusyPause(100);

/// FNV-1a, and then SplitMix64's last step, since names differ only in their final digit.
std::uint64_t WeightOf(std::string_view key, std::string_view worker) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::string_view text : {key, worker}) {
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

std::string UrlOf(const WorkerAddress& worker) {
  return "http://" + client::JoinHostPort(worker.ip, std::to_string(worker.data_port));
}

/// An origin that offers no ranges would send each worker the whole file, so one gets all of it.
std::string KeyOfBlock(const File& file, std::int64_t block) {
  return fmt::format("{}/{}", file.path, file.version.seekable ? block : 0);
}

FetchRequest RequestAbout(const char* route, const std::string& path,
                          const std::optional<Version>& version, Headers headers = {}) {
  return {"POST", route, std::move(headers), EncodeEntries({{.name = path, .version = version}})};
}

FetchRequest RangeRequest(const char* route, const File& file, std::int64_t offset,
                          std::int64_t length) {
  return RequestAbout(
      route, file.path, file.version,
      {{kOffsetHeader, std::to_string(offset)}, {kLengthHeader, std::to_string(length)}});
}

Limits LimitsOfExchange(const Patience& patience) {
  return {kWorkerSilence, patience.deadline + 2 * kWorkerSilence, patience.stop};
}

ErrorCode CodeOfAnswer(const WholeResponse& response) {
  for (const auto& [code, status] : kErrorStatuses) {
    if (status == response.head.status) return code;
  }
  return ErrorCode::kFailed;
}

}  // namespace

std::vector<WorkerAddress> RankWorkers(std::vector<WorkerAddress> workers, std::string_view key) {
  std::ranges::sort(workers, std::greater(),
                    [&](const WorkerAddress& worker) { return WeightOf(key, worker.name); });
  return workers;
}

WorkerPool::WorkerPool(std::string file, const std::string& password)
    : file_(std::move(file)), authorization_(AuthorizationFor(password)), pages_(password) {}

std::vector<WorkerAddress> WorkerPool::workers() {
  const std::lock_guard lock(mutex_);
  if (Now() - read_at_ < std::chrono::milliseconds(200)) return workers_;
  read_at_ = Now();
  const auto text = api::ReadFile(file_);
  const auto json = text ? api::ParseJson(*text) : text.error();
  if (auto read = json ? FromJson<std::vector<WorkerAddress>>(*json) : json.error())
    workers_ = *std::move(read);
  return workers_;
}

Result<std::optional<FolderState>> WorkerPool::List(const std::string& path, std::uint64_t known,
                                                    const Patience& patience) {
  const auto request =
      RequestAbout(kListRoute, path, std::nullopt, {{kGenerationHeader, std::to_string(known)}});
  const WholeResponse response = STOWAGE_TRY(Route(
      path, patience, [&](const Ranking& ranking) { return Ask(ranking[0], request, patience); }));
  if (response.head.status == kNothingStatus) return std::nullopt;
  FolderState folder{.entries = STOWAGE_TRY(DecodeEntries(response.body))};
  if (!absl::SimpleAtoi(HeaderOf(response.head.headers, kGenerationHeader), &folder.generation))
    return Failure("the worker's listing has no generation");
  return folder;
}

Result<Entry> WorkerPool::Stat(const std::string& path, const std::optional<Version>& doubted,
                               const Patience& patience) {
  const auto request = RequestAbout(kStatRoute, path, doubted);
  const WholeResponse response =
      STOWAGE_TRY(Route(ParentOf(path), patience, [&](const Ranking& ranking) {
        return Ask(ranking[0], request, patience);
      }));
  const Entries entries = STOWAGE_TRY(DecodeEntries(response.body));
  if (entries.size() != 1 || entries[0].folder == entries[0].version.has_value())
    return Failure("the worker's answer is not one entry");
  return entries[0];
}

Result<std::string> WorkerPool::Read(const File& file, std::int64_t offset, std::int64_t length,
                                     const Patience& patience, bool only_range) {
  const std::int64_t block = offset / kBlockSize;
  const Ranking ranking = RankReachable(KeyOfBlock(file, block));
  const Limits limits = LimitsOfExchange(patience);
  for (const WorkerAddress& worker : ranking | std::views::take(kCandidates)) {
    PageClient::Answer answer = pages_.Read(worker, file, offset, length, limits);
    if (auto* cached = std::get_if<std::string>(&answer)) return std::move(*cached);
    // Over HTTP the worker checks the block itself, and drops it.
    if (std::holds_alternative<PageClient::Damaged>(answer)) break;
  }
  FetchRequest request = RangeRequest(kReadRoute, file, offset, length);
  if (only_range) request.headers[kOnlyRangeHeader] = "1";
  WholeResponse response = STOWAGE_TRY(RouteBlock(file, block, request, 1, patience));
  const std::int64_t size = std::ssize(response.body);
  if (size != length && size != file.version.SizeOfBlock(block))
    return Failure("the worker sent another range");
  return std::move(response.body);
}

Result<bool> WorkerPool::Load(const File& file, std::int64_t block, std::size_t copies,
                              const Patience& patience) {
  const auto request = RangeRequest(kLoadRoute, file, block * kBlockSize, 0);
  return STOWAGE_TRY(RouteBlock(file, block, request, copies, patience)).body == kKeptBody;
}

Result<> WorkerPool::Refresh(const Patience& patience) {
  for (const WorkerAddress& worker : workers())
    STOWAGE_TRY(Ask(worker, {"POST", kRefreshRoute}, patience));
  return {};
}

WorkerPool::Ranking WorkerPool::RankReachable(std::string_view key) {
  Ranking ranking = RankWorkers(workers(), key);
  const std::lock_guard lock(mutex_);
  std::erase_if(lost_until_, [](const auto& lost) { return lost.second < Now(); });
  if (!lost_until_.empty())
    std::erase_if(ranking, [&](const auto& one) { return lost_until_.contains(UrlOf(one)); });
  return ranking;
}

Result<WholeResponse> WorkerPool::Route(
    std::string_view key, const Patience& patience,
    const std::function<Result<WholeResponse>(const Ranking&)>& ask) {
  Error last = Unavailable("none is ready");
  do {
    const Ranking ranking = RankReachable(key);
    if (ranking.empty()) {
      // A caller that can wait gives all of them another chance.
      const std::lock_guard lock(mutex_);
      if (Now() < patience.deadline) lost_until_.clear();
      continue;
    }
    auto response = ask(ranking);
    if (response || response.error().code != ErrorCode::kUnavailable) return response;
    last = response.error();
  } while (Now() < patience.deadline &&
           client::SleepFor(std::chrono::milliseconds(100), patience.stop));
  return last.In("no worker answers");
}

Result<WholeResponse> WorkerPool::RouteBlock(const File& file, std::int64_t block,
                                             const FetchRequest& request, std::size_t copies,
                                             const Patience& patience) {
  auto response = Route(KeyOfBlock(file, block), patience,
                        [&](const Ranking& ranking) -> Result<WholeResponse> {
                          if (copies <= 1) return Place(ranking, file, request, patience);
                          const std::size_t last = std::min(copies, ranking.size()) - 1;
                          for (std::size_t i = 0; i < last; ++i)
                            STOWAGE_TRY(Place({ranking[i]}, file, request, patience));
                          return Place({ranking[last]}, file, request, patience);
                        });
  if (response || !MeansOutdated(response.error()) || workers().size() == 1) return response;
  // Workers may see different files, as each node has its own copy of a local folder. The one that
  // named this version has the last word.
  return Route(ParentOf(file.path), patience, [&](const Ranking& ranking) {
    return Place({ranking[0]}, file, request, patience);
  });
}

/// Asks first who has the block, then who has room for it, and only then makes the first evict.
Result<WholeResponse> WorkerPool::Place(const Ranking& ranking, const File& file,
                                        FetchRequest request, const Patience& patience) {
  const auto ask = [&](const WorkerAddress& worker, Admission admission) {
    request.headers[kAdmissionHeader] = std::to_string(static_cast<int>(admission));
    return Ask(worker, request, patience, !file.version.origin.empty());
  };
  if (ranking.size() == 1) return ask(ranking[0], Admission::kAlways);
  for (const Admission admission : {Admission::kNever, Admission::kIfRoom}) {
    for (const auto& worker : std::span(ranking).first(std::min(kCandidates, ranking.size()))) {
      auto response = ask(worker, admission);
      if (!response || response->head.status != kNothingStatus) return response;
    }
  }
  return ask(ranking[0], Admission::kAlways);
}

Result<WholeResponse> WorkerPool::Ask(const WorkerAddress& worker, FetchRequest request,
                                      const Patience& patience, bool needs_origins) {
  request.headers["authorization"] = authorization_;
  const std::string url = UrlOf(worker);
  do {
    const Deadline asked = Now();
    auto response = FetchWhole(url, request, LimitsOfExchange(patience));
    if (patience.stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
    if (!response || !response->head.headers.contains(kCacheHeader) ||
        CodeOfAnswer(*response) == ErrorCode::kCancelled) {
      const std::lock_guard lock(mutex_);
      lost_until_[url] = Now() + kLostFor;
      return Unavailable(response ? fmt::format("status {}", response->head.status)
                                  : response.error().message)
          .In(url);
    }
    pages_.SetPort(worker, HeaderOf(response->head.headers, kPagePortHeader));
    if (needs_origins && !response->head.headers.contains(kPagePortHeader))
      return Error{ErrorCode::kConflict, "a worker of 0.2.0 cannot tell this version from others"};
    if (response->head.status >= 300) return Error{CodeOfAnswer(*response), response->body};
    if (response->head.status != kWaitingStatus) return response;
    // A busy worker answers so at once.
    if (Now() - asked < kWaitingInterval) client::SleepFor(kBusyPause, patience.stop);
  } while (Now() < patience.deadline);
  return Failure("the origin takes too long");
}

}  // namespace stowage::datasets
