#pragma once

#include <boost/json/object.hpp>

#include <stowage/labels.h>

#include "datasets/identity.h"
#include "datasets/observed.h"

namespace stowage::datasets {

/// What a node does for one runtime. Borrows the pod.
struct NodeRole {
  const Pod* worker = nullptr;
  bool fuse = false;
};

/// The merge patch that gives a node's labels Fluid's for this role; empty if they have them.
boost::json::object NodeLabelPatch(const Labels& current, const Identity& id, const NodeRole& role);

}  // namespace stowage::datasets
