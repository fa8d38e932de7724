#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stowage {

enum class Scope { kNamespaced, kCluster };

/// A kind of object, and where a server keeps it. A plain value.
struct Resource {
  std::string api_version;  ///< "apps/v1"
  std::string kind;         ///< "Deployment"
  std::string plural;       ///< "deployments"
  Scope scope = Scope::kNamespaced;
  std::vector<std::string> short_names = {};

  /// Empty for the core group.
  std::string group() const;
  std::string version() const;

  /// The URL path of an object; without a name, of the collection; without a namespace too, of
  /// all namespaces. A cluster-scoped kind ignores the namespace.
  std::string Path(std::string_view namespace_ = {}, std::string_view name = {}) const;

  bool operator==(const Resource&) const = default;
};

}  // namespace stowage
