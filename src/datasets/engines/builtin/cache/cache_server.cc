#include "datasets/engines/builtin/cache/cache_server.h"

#include <atomic>
#include <utility>

#include <absl/strings/numbers.h>

#include "datasets/agent/password.h"
#include "datasets/engines/builtin/wire.h"

namespace stowage::datasets {
namespace {

using runtime::HttpRequest;
using runtime::HttpResponse;

constexpr int kServingThreads = 96;
/// The other threads stay free for what is cached.
constexpr int kMostWaitingThreads = 80;
constexpr int kMostConnections = 4096;

HttpResponse ResponseOf(const Error& error) {
  for (const auto& [code, status] : kErrorStatuses) {
    if (code == error.code) return {status, error.message};
  }
  return {502, error.message};
}

template <typename Number>
Result<Number> NumberIn(const HttpRequest& request, const std::string& header) {
  Number number = 0;
  if (absl::SimpleAtoi(HeaderOf(request.headers, header), &number)) return number;
  return Invalid("expected a number in the header " + header);
}

class CacheRoutes {
 public:
  CacheRoutes(Catalog& catalog, BlockCache& cache) : catalog_(catalog), cache_(cache) {}

  Result<HttpResponse> Answer(const HttpRequest& request) {
    if (request.path == kRefreshRoute) {
      const auto flight = catalog_.Refresh();
      if (!AwaitBriefly(flight)) return HttpResponse{kWaitingStatus};
      STOWAGE_TRY(Result<>(flight.get()));
      return HttpResponse();
    }
    const Entries entries = STOWAGE_TRY(DecodeEntries(request.body));
    if (entries.size() != 1) return Invalid("expected one entry");
    const Entry& entry = entries[0];
    const std::string whole = entry.name + "/";
    if (!whole.starts_with('/') || whole.find("/../") != std::string::npos)
      return Invalid("expected a path in the dataset");
    if (request.path == kListRoute) return List(entry, request);
    if (request.path == kStatRoute) return Stat(entry);
    if (request.path == kReadRoute || request.path == kLoadRoute) return Read(entry, request);
    return Invalid("there is no such route");
  }

 private:
  /// Whether the flight has landed, after a brief wait if a thread can be spared for it.
  template <typename T>
  bool AwaitBriefly(const Flight<T>& flight) {
    if (!flight.valid()) return false;
    const bool spared = ++waiting_ <= kMostWaitingThreads;
    const auto status = flight.wait_for(spared ? kWaitingInterval : std::chrono::seconds(0));
    --waiting_;
    return status == std::future_status::ready;
  }

  Result<HttpResponse> List(const Entry& entry, const HttpRequest& request) {
    const auto known = STOWAGE_TRY(NumberIn<std::uint64_t>(request, kGenerationHeader));
    const auto flight = catalog_.List(entry.name, known, kMostFlights);
    if (!AwaitBriefly(flight)) return HttpResponse{kWaitingStatus};
    const Result<FolderState>& folder = flight.get();
    if (!folder) return folder.error();
    if (folder->generation == known) return HttpResponse{kNothingStatus};
    return HttpResponse{.body = EncodeEntries(folder->entries),
                        .headers = {{kGenerationHeader, std::to_string(folder->generation)}}};
  }

  Result<HttpResponse> Stat(const Entry& entry) {
    if (entry.name.empty()) return Invalid("the root has no entry");
    const auto flight = catalog_.Stat(entry.name, entry.version, kMostFlights);
    if (!AwaitBriefly(flight)) return HttpResponse{kWaitingStatus};
    if (!flight.get()) return flight.get().error();
    return HttpResponse{.body = EncodeEntries({*flight.get()})};
  }

  Result<HttpResponse> Read(const Entry& entry, const HttpRequest& request) {
    const auto offset = STOWAGE_TRY(NumberIn<std::int64_t>(request, kOffsetHeader));
    const auto length = STOWAGE_TRY(NumberIn<std::int64_t>(request, kLengthHeader));
    const auto admission = STOWAGE_TRY(NumberIn<int>(request, kAdmissionHeader));
    const std::int64_t block = offset / kBlockSize;
    if (!entry.version || offset < 0 || offset >= entry.version->size || length < 0 ||
        length > entry.version->SizeOfBlock(block) - offset % kBlockSize) {
      return Invalid("expected a range in one block of a version");
    }
    const File file(entry.name, *entry.version);
    const bool loading = request.path == kLoadRoute;
    BlockCache::Answer answer =
        cache_.Read(file, block, offset % kBlockSize, length, static_cast<Admission>(admission));
    if (auto* cached = std::get_if<std::string>(&answer))
      return HttpResponse{.body = loading ? std::string(kKeptBody) : std::move(*cached)};
    const auto* flight = std::get_if<Flight<std::string>>(&answer);
    if (flight == nullptr) return HttpResponse{kNothingStatus};
    if (!AwaitBriefly(*flight)) return HttpResponse{kWaitingStatus};
    if (!flight->get()) return flight->get().error();
    if (loading) return HttpResponse{.body = cache_.Holds(file, block) ? kKeptBody : ""};
    const std::string& whole = *flight->get();
    const bool only_range = request.headers.contains(kOnlyRangeHeader);
    return HttpResponse{.body = only_range ? whole.substr(offset % kBlockSize, length) : whole};
  }

  Catalog& catalog_;
  BlockCache& cache_;
  std::atomic<int> waiting_ = 0;
};

}  // namespace

Result<std::unique_ptr<runtime::HttpServer>> StartCacheServer(Catalog& catalog, BlockCache& cache,
                                                              const std::string& password,
                                                              const std::string& address, int port,
                                                              int page_port) {
  return runtime::HttpServer::Start(
      {.address = address,
       .port = port,
       .tls = false,
       .workers = kServingThreads,
       .max_body_bytes = 64 << 10,
       .max_connections = kMostConnections},
      [routes = std::make_shared<CacheRoutes>(catalog, cache),
       expected = AuthorizationFor(password), page_port](const HttpRequest& request) {
        if (!IsSameSecret(request.authorization, expected)) return HttpResponse{401};
        Result<HttpResponse> answer = routes->Answer(request);
        HttpResponse response = answer ? *std::move(answer) : ResponseOf(answer.error());
        response.content_type = "application/octet-stream";
        response.headers[kCacheHeader] = "1";
        response.headers[kPagePortHeader] = std::to_string(page_port);
        return response;
      });
}

}  // namespace stowage::datasets
