#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <stowage/events.h>
#include <stowage/result.h>
#include <stowage/time.h>

#include "consolidator/marks.h"
#include "engine/node.h"
#include "engine/pod.h"

namespace stowage::consolidator {

/// Where a call's answer will be: empty until it has come. A call may be skipped if this is
/// dropped.
template <typename T = void>
using Reply = std::shared_ptr<std::optional<Result<T>>>;

struct PodName {
  std::string namespace_name;
  std::string name;
  std::string uid;
};

/// The clock and the API server, which tests replace. It is called on the engine's thread, returns
/// at once, and fills replies in on that thread. A call about a node or pod that has since been
/// replaced by another of its name fails with kNotFound or kConflict.
class World {
 public:
  virtual ~World() = default;

  virtual Time Now() const = 0;
  virtual void Record(Event event) = 0;

  /// As `MarkPatch` has it.
  virtual Reply<> SetMark(const engine::Node& node, const std::optional<Mark>& mark) = 0;
  /// Asks the server, not a cache, for the node's unfinished pods.
  virtual Reply<std::vector<PodName>> ListPods(const engine::Node& node) = 0;
  virtual Reply<> Evict(const engine::Pod& pod) = 0;
  virtual Reply<> DeleteNode(const engine::Node& node) = 0;
};

}  // namespace stowage::consolidator
