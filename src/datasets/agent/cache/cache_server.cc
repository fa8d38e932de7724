#include "datasets/agent/cache/cache_server.h"

#include <utility>

#include <absl/strings/numbers.h>

#include "datasets/agent/cache/webdav.h"
#include "datasets/agent/password.h"
#include "datasets/agent/wire.h"

namespace stowage::datasets {
namespace {

void SendMarked(Reply& reply, int status, std::string_view body = {}, Headers headers = {}) {
  headers[kCacheHeader] = "1";
  reply.Send(status, body, std::move(headers));
}

void SendError(Reply& reply, const Error& error) {
  int status = 502;
  for (const auto& [code, its_status] : kErrorStatuses) {
    if (code == error.code) status = its_status;
  }
  SendMarked(reply, status, error.message);
}

template <typename Number>
Result<Number> NumberIn(const StreamRequest& request, const std::string& header) {
  Number number = 0;
  if (absl::SimpleAtoi(HeaderOf(request.headers, header), &number)) return number;
  return Invalid("expected a number in the header " + header);
}

/// The flight's value. Null if it has failed or takes longer, which the reader has then been told.
template <typename T>
const T* AwaitBriefly(const Flight<T>& flight, Reply& reply) {
  if (flight.wait_for(kWaitingInterval) != std::future_status::ready) {
    SendMarked(reply, kWaitingStatus);
  } else if (const Result<T>& result = flight.get()) {
    return &*result;
  } else {
    SendError(reply, result.error());
  }
  return nullptr;
}

struct CacheRoutes {
  Result<> Answer(const StreamRequest& request, Reply& reply) const {
    const Entries entries = STOWAGE_TRY(DecodeEntries(request.body));
    if (entries.size() != 1) return Invalid("expected one entry");
    const Entry& entry = entries[0];
    const std::string whole = entry.name + "/";
    if (!whole.starts_with('/') || whole.find("/../") != std::string::npos)
      return Invalid("expected a path in the dataset");
    if (request.target == kListRoute) return List(entry, request, reply);
    if (request.target == kStatRoute) return Stat(entry, reply);
    if (request.target == kReadRoute || request.target == kLoadRoute)
      return Read(entry, request, reply);
    return Invalid("there is no such route");
  }

  Result<> List(const Entry& entry, const StreamRequest& request, Reply& reply) const {
    const auto known = STOWAGE_TRY(NumberIn<std::uint64_t>(request, kGenerationHeader));
    const auto flight = catalog.List(entry.name, known);
    if (const FolderState* folder = AwaitBriefly(flight, reply)) {
      SendMarked(reply, folder->generation == known ? kNothingStatus : 200,
                 EncodeEntries(folder->entries),
                 {{kGenerationHeader, std::to_string(folder->generation)}});
    }
    return {};
  }

  Result<> Stat(const Entry& entry, Reply& reply) const {
    if (entry.name.empty()) return Invalid("the root has no entry");
    const auto flight = catalog.Stat(entry.name, entry.version);
    if (const Entry* found = AwaitBriefly(flight, reply))
      SendMarked(reply, 200, EncodeEntries({*found}));
    return {};
  }

  Result<> Read(const Entry& entry, const StreamRequest& request, Reply& reply) const {
    const auto offset = STOWAGE_TRY(NumberIn<std::int64_t>(request, kOffsetHeader));
    const auto length = STOWAGE_TRY(NumberIn<std::int64_t>(request, kLengthHeader));
    const auto admission = STOWAGE_TRY(NumberIn<int>(request, kAdmissionHeader));
    const std::int64_t block = offset / kBlockSize;
    if (!entry.version || offset < 0 || offset >= entry.version->size || length < 0 ||
        length > entry.version->SizeOfBlock(block) - offset % kBlockSize) {
      return Invalid("expected a range in one block of a version");
    }
    const BlockCache::Answer answer =
        cache.Read({entry.name, *entry.version}, block, offset % kBlockSize, length,
                   static_cast<Admission>(admission));
    const std::string* bytes = std::get_if<std::string>(&answer);
    if (const auto* flight = std::get_if<Flight<std::string>>(&answer)) {
      bytes = AwaitBriefly(*flight, reply);
    } else if (bytes == nullptr) {
      SendMarked(reply, kNothingStatus);
    }
    if (bytes != nullptr)
      SendMarked(reply, 200, request.target == kReadRoute ? std::string_view(*bytes) : "");
    return {};
  }

  Catalog& catalog;
  BlockCache& cache;
};

}  // namespace

StreamServer::Handler CacheHandler(Catalog& catalog, BlockCache& cache,
                                   const std::string& password) {
  return [&catalog, &cache, expected = AuthorizationFor(password)](
             const StreamRequest& request, Reply& reply, const std::stop_token&) {
    if (!IsSameSecret(HeaderOf(request.headers, "authorization"), expected))
      return reply.Send(401, "");
    const Result<> answered = request.method == "POST"
                                  ? CacheRoutes{catalog, cache}.Answer(request, reply)
                                  : AnswerWebDav(catalog, cache, request, reply);
    if (!answered) SendError(reply, answered.error());
  };
}

}  // namespace stowage::datasets
