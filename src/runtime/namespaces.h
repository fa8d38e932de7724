#pragma once

#include <set>
#include <string>
#include <vector>

namespace stowage::runtime {

/// The namespaces that a pair of options name, each once. If they name none, the empty name, which
/// stands for all.
inline std::set<std::string> NamespacesOf(const std::string& one,
                                          const std::vector<std::string>& several) {
  std::set<std::string> names(several.begin(), several.end());
  names.insert(one);
  if (names.size() > 1) names.erase("");
  return names;
}

}  // namespace stowage::runtime
