#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

#include "engine/objects/objects.h"
#include "kube/decode_pod.h"

namespace stowage::kube {

/// Where an object came from. A plain value.
struct Origin {
  std::shared_ptr<const std::string> file;  ///< Null for a live cluster.
  int line = 0;

  bool live() const { return !file; }
  /// The message after "file: line N: ".
  std::string Locate(std::string_view message) const;
};

/// Something to tell the user. Of those on one topic only the first is shown, with their number.
struct Warning {
  std::string topic;
  std::string message;
};

/// A workload that can be expanded to its missing pods. A plain value.
struct Controller {
  engine::Controller object;
  engine::Owner self;
  bool active = true;  ///< False if it is being deleted, is suspended, or wants no pods.
  bool states_replicas = true;
  std::int32_t ready_pods = 0;  ///< As its status says.
};

/// One object of the input. Which parts are set depends on its kind. Movable.
struct Record {
  std::string_view kind;  ///< Points to a constant.
  engine::ObjectName id;
  Origin origin;
  bool stored = false;               ///< It has been through an API server.
  bool wants_default_class = false;  ///< Of a claim.
  bool is_default_class = false;     ///< Of a StorageClass.
  std::string_view sidecar_request;  ///< Of a Namespace.

  engine::PodPtr pod;
  engine::NodePtr node;
  std::unique_ptr<engine::Object> object;
  std::unique_ptr<Controller> controller;
  /// But for a pod or a node: the one from a cluster whose place it took.
  std::unique_ptr<Record> replaced;
  /// JSON, of what can be decoded only when all objects are in: new pods, workloads' templates,
  /// and what admits them.
  std::string text;
  std::size_t serial = 0;  ///< Its place in the input.

  /// The object as a cluster has it; null for one that is yet to be created.
  const Record* InCluster() const {
    return replaced ? replaced.get() : stored || origin.live() ? this : nullptr;
  }
  /// The message after "file: line N: Kind namespace/name: ".
  std::string Locate(std::string_view message) const;
};

/// An apiVersion and a kind. A plain value.
struct TypeName {
  std::string api_version;
  std::string kind;

  /// For a list such as PodList, the type of its items; else empty.
  static TypeName OfItems(Field list);
  bool operator==(const TypeName&) const = default;
};

/// An object of a kind that is not read, which a quota may count all the same.
struct UnreadObject {
  TypeName type;
  engine::ObjectName id;
  bool stored = false;
};

/// What reading some objects gave. Movable.
struct Reading {
  std::vector<Record> records;
  std::vector<Warning> warnings;
  /// Items that do not say their kind, with their origin and text. Their list may yet say it.
  std::vector<Record> untyped;
  std::vector<UnreadObject> unread;
};

/// One object's place in the input. A plain value.
struct Position {
  Origin origin;
  std::size_t serial = 0;  ///< Counts through all the input.
  bool is_item = false;    ///< Of a list that may yet state its kind.
  bool in_folder = false;  ///< Its file was not named, so it may be something else entirely.
  bool was_item = false;   ///< Of a list that has ended.
};

/// Adds what `json` holds to `reading`: only the name of an unrelated kind, and several records for
/// a list. `json` must be padded as JsonDocument asks. `type` stands in if the object has none. An
/// error starts with the origin.
Result<> ReadObject(std::string_view json, const TypeName& type, const Position& position,
                    const DecodeContext& context, Reading& reading);

}  // namespace stowage::kube
