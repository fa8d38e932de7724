#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>

#include <boost/json/object.hpp>

namespace stowage::bench {

struct DumpSize {
  std::size_t nodes = 5000;
  std::size_t pods = 150'000;
  std::uint64_t seed = 1;
};

/// Writes what `kubectl get -o json` would print of a cluster that kube-scheduler has spread out,
/// from the objects in templates.yaml. Throws if the pods do not fit.
void WriteDump(const boost::json::object& templates, const DumpSize& size, std::ostream& out);

}  // namespace stowage::bench
