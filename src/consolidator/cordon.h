#pragma once

// The mark by which `stowage drain` keeps a node's moves to itself. It is a stored format, which
// docs/state.md describes.

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <stowage/time.h>

#include "consolidator/calls.h"
#include "engine/objects/objects.h"

namespace stowage::consolidator {

struct CordonMark {
  std::string holder;
  Time until;             ///< Renewed while the command runs.
  bool uncordon = false;  ///< The node was in service before.

  bool operator==(const CordonMark&) const = default;
};

std::string FormatCordonMark(const CordonMark& mark);
/// What cannot be read takes its default, so such a mark has lapsed.
std::optional<CordonMark> CordonMarkOf(const engine::Node& node);

/// The parts of a Node that `call::Cordon` changes.
struct CordonState {
  std::optional<CordonMark> mark;
  bool unschedulable = false;

  bool operator==(const CordonState&) const = default;
};
CordonState Apply(const call::Cordon& call, CordonState state);

/// As `MarkPatch`.
std::optional<boost::json::object> CordonPatch(const boost::json::value& node,
                                               const call::Cordon& call);

}  // namespace stowage::consolidator
