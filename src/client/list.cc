#include "client/list.h"

#include <optional>

#include "api/json.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "client/protobuf.h"
#include "client/url.h"

namespace stowage::client {
namespace {

/// Returns the page's metadata.
Result<boost::json::value> ListPage(const Client& client, const Request& request,
                                    Projection projection,
                                    const std::function<void(std::string_view)>& on_item) {
  ItemSplitter json;
  ProtobufItemSplitter protobuf(projection);
  std::optional<bool> binary;
  STOWAGE_TRY(client.Stream(request, [&](std::string_view piece) {
    if (!binary) binary = !projection.empty() && IsProtobuf(piece);
    return *binary ? protobuf.Feed(piece, on_item) : json.Feed(piece, on_item);
  }));
  if (binary.value_or(false)) return api::ParseJson(STOWAGE_TRY(protobuf.Finish()));
  const auto envelope = api::ParseJson(json.envelope());
  if (!envelope || !ObjectAt(*envelope).contains("items")) {
    return Error{ErrorCode::kUnavailable, "the server's answer is not a list"};
  }
  return At(*envelope, {"metadata"});
}

}  // namespace

std::string ListQuery::Url() const {
  std::string url = path;
  AddParameter(url, "labelSelector", label_selector);
  AddParameter(url, "fieldSelector", field_selector);
  return url;
}

Result<std::string> List(const Client& client, const ListQuery& query,
                         const std::function<void(std::string_view)>& on_item,
                         const std::function<void()>& on_restart, const std::stop_token& stop) {
  Request request{.timeout = query.idle_timeout, .stop = stop};
  if (!query.projection.empty()) request.accept = kProtobufOrJson;
  if (query.metadata_only) {
    request.accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
  }
  std::string limit = query.page_size > 0 ? std::to_string(query.page_size) : "";
  for (std::string token;;) {
    request.path = query.Url();
    AddParameter(request.path, "limit", limit);
    AddParameter(request.path, "continue", token);
    const auto metadata = ListPage(client, request, query.projection, on_item);
    if (!metadata) {
      if (metadata.error().code != ErrorCode::kExpired || token.empty()) return metadata.error();
      // Paging again might expire again. The token offered with the error would give an
      // inconsistent list.
      token.clear();
      limit.clear();
      if (on_restart) on_restart();
      continue;
    }
    token = TextAt(*metadata, {"continue"});
    if (token.empty()) return TextAt(*metadata, {"resourceVersion"});
  }
}

}  // namespace stowage::client
