#include "client/watch.h"

#include <optional>

#include "api/json.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "client/protobuf.h"
#include "client/status.h"
#include "client/url.h"

namespace stowage::client {
namespace {

Result<> DeliverEvent(std::string_view event, std::string& version, const EventConsumer& consume) {
  const std::string_view type = RawString(event, "type");
  const std::string_view object = RawMember(event, "object");
  const std::string_view next = RawString(RawMember(object, "metadata"), "resourceVersion");
  if (type != "ERROR" && !next.empty()) {
    STOWAGE_TRY(consume(type, object));
    version = next;
    return {};
  }
  // Whatever ended the stream from within, resuming at the same version would meet it again.
  version.clear();
  const auto status = api::ParseJson(object);
  if (type != "ERROR" || !status)
    return Error{ErrorCode::kUnavailable, "the server sent a malformed watch event"};
  return ErrorFromStatus(static_cast<int>(IntAt(*status, {"code"})), object);
}

}  // namespace

Result<> WatchOnce(const Client& client, const ListQuery& query, std::string& version,
                   std::chrono::seconds length, Duration grace, const EventConsumer& consume,
                   const std::stop_token& stop) {
  Request request{.path = query.Url(), .timeout = length + grace, .stop = stop};
  if (!query.projection.empty()) request.accept = kProtobufOrJson;
  if (query.metadata_only) request.accept = kPartialObject;
  AddParameter(request.path, "watch", "true");
  AddParameter(request.path, "allowWatchBookmarks", "true");
  AddParameter(request.path, "resourceVersion", version);
  AddParameter(request.path, "timeoutSeconds", std::to_string(length.count()));

  LineSplitter lines;
  ProtobufEventSplitter frames(query.projection);
  std::optional<bool> binary;
  const std::function<Result<>(std::string_view)> deliver = [&](std::string_view event) {
    return DeliverEvent(event, version, consume);
  };
  auto ended = client.Stream(request, [&](std::string_view piece) {
    // A frame starts with its length, whose highest byte is far below any character of JSON.
    if (!binary) binary = !query.projection.empty() && !piece.starts_with('{');
    return *binary ? frames.Feed(piece, deliver) : lines.Feed(piece, deliver);
  });
  if (!ended &&
      (ended.error().code == ErrorCode::kExpired || ended.error().code == ErrorCode::kNotFound))
    version.clear();
  return ended;
}

}  // namespace stowage::client
