#pragma once

#include <ostream>
#include <span>
#include <string_view>

namespace stowage::bench {

/// One kind of work, measured at `nodes` and at ten times that.
struct GrowthRow {
  std::string_view name;
  std::string_view command;
  int nodes = 0;
  /// Writes the cluster as a JSON List. The same size gives the same file.
  void (*write)(int nodes, std::ostream& out) = nullptr;
  bool upstream_scoring = false;  ///< With kube-scheduler's default profile in place of Stowage's.
};

std::span<const GrowthRow> GrowthRows();

}  // namespace stowage::bench
