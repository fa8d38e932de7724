#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/client.h>
#include <stowage/resource.h>

namespace stowage {

/// Finds out which kinds a server has, and remembers those that it found. Copies share that
/// memory. Thread-safe.
class Discovery {
 public:
  explicit Discovery(Client client);

  /// `ForKind("apps/v1", "Deployment")`. Fails with `kNotFound` if the server lacks it.
  Result<Resource> ForKind(std::string_view api_version, std::string_view kind) const;

  /// Takes a name as kubectl does: "deploy", "Deployment", "deployments.apps".
  Result<Resource> ForName(std::string_view name) const;

  /// Every kind, in its group's preferred version if it has that. Groups whose own server is
  /// down are left out.
  Result<std::vector<Resource>> All() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace stowage
