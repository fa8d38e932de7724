#pragma once

// Nodes of 16 CPUs in three zones, and workloads that fill two-fifths of them.

#include <boost/json/array.hpp>

namespace stowage::test {

/// Replicated apps of mixed sizes. Some spread over zones or keep to one replica a node, and half
/// have a budget.
boost::json::array GenerateSprawl(int nodes);

/// The same in a service mesh, beside what a platform team installs: lone controllers, critical
/// add-ons, budgets that allow nothing, and lone stores named "store-N" whose emptyDir is their
/// data.
boost::json::array GenerateManagedCluster(int nodes);

}  // namespace stowage::test
