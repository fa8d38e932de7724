#pragma once

// What a drain leaves on its Node. It is a stored format, which docs/consolidation.md describes and
// every later release must read.

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <stowage/time.h>

#include "engine/node.h"

namespace stowage::consolidator {

inline constexpr std::string_view kDrainAnnotation = "stowage.dev/drain";

/// The annotation's content. A plain value, whose times are stored in whole seconds.
struct Mark {
  enum class Phase { kQueued, kDraining, kDrained, kReturned };

  Phase phase = Phase::kDraining;
  Time since;
  int failures = 0;    ///< How many drains of this node have been undone in a row.
  Time retry_after;    ///< With kReturned: no drain starts before this.
  std::string reason;  ///< With kReturned.

  bool WantsTaint() const { return phase != Phase::kReturned; }
  bool operator==(const Mark&) const = default;
};

std::string FormatMark(const Mark& mark);
/// Never fails: what cannot be read takes its default, and so the node is looked at afresh.
Mark ParseMark(std::string_view text);
std::optional<Mark> MarkOf(const engine::Node& node);

/// The merge patch that gives a Node this mark and the taint that goes with it, or without a mark
/// takes both away. It holds only for that version of the Node, so no other writer's taint is lost.
/// Nothing if the Node is that way already.
std::optional<boost::json::object> MarkPatch(const boost::json::value& node,
                                             const std::optional<Mark>& mark, Time now);

/// The node as it would be without the drain's taint.
engine::NodePtr Untainted(const engine::Node& node);

}  // namespace stowage::consolidator
