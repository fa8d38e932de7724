#pragma once

#include <string>
#include <vector>

namespace stowage {

/// What RBAC must allow.
struct Permission {
  std::string group;     ///< Empty for the core group.
  std::string resource;  ///< "jobs", or "jobs/status".
  std::vector<std::string> verbs;
  std::vector<std::string> names = {};  ///< If empty, every object.
  std::string namespace_ = {};          ///< If empty, the whole cluster.
  std::string purpose = {};             ///< Follows "needed to" when it is missing: "bind pods".
};

}  // namespace stowage
