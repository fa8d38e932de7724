#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <stowage/client.h>

#include "client/projection.h"

namespace stowage::client {

/// The `Accept` that asks for one object's metadata alone.
inline constexpr const char* kPartialObject =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";

/// A collection of objects. A plain value.
struct ListQuery {
  std::string path;  ///< "/api/v1/pods", without a query.
  std::string label_selector;
  std::string field_selector;
  bool metadata_only = false;
  /// If set, objects may come with only these fields, which lets the server send protobuf.
  Projection projection;
  int page_size = 500;
  Duration idle_timeout = std::chrono::seconds(60);

  /// The path with the selectors as its query.
  std::string Url() const;
};

/// Reads a consistent list page by page, holding one object at a time, and returns its resource
/// version. `on_item` gets each object's JSON, valid during the call; objects of built-in kinds
/// have no `kind` or `apiVersion` there. If the list expires midway, `on_restart` says to forget
/// the items so far, and all come again.
Result<std::string> List(const Client& client, const ListQuery& query,
                         const std::function<void(std::string_view)>& on_item,
                         const std::function<void()>& on_restart, const std::stop_token& stop = {});

}  // namespace stowage::client
