#pragma once

// The consolidator's calls to the API server. All block, and may be made from any thread.

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <stowage/client.h>

#include "consolidator/marks.h"
#include "consolidator/world.h"

namespace stowage::consolidator {

struct NodeName {
  std::string name;
  std::string uid;
};

/// Reads the node and patches it, again if another writer came between.
Result<> WriteMark(const Client& client, const NodeName& node, const std::optional<Mark>& mark,
                   const std::stop_token& stop = {});

/// The nodes that carry the drain's taint or its annotation.
Result<std::vector<NodeName>> ListMarkedNodes(const Client& client);

Result<std::vector<PodName>> ListUnfinishedPods(const Client& client, const std::string& node,
                                                const std::stop_token& stop);
/// Tried only once, since a later attempt would act on checks that are out of date.
Result<> RequestEviction(const Client& client, const PodName& pod, const std::stop_token& stop);
Result<> RequestNodeDeletion(const Client& client, const NodeName& node,
                             const std::stop_token& stop);

}  // namespace stowage::consolidator
