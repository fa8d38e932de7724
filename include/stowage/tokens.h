#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <stowage/client.h>
#include <stowage/object.h>

namespace stowage {

/// A plain value.
struct TokenOptions {
  std::vector<std::string> audiences;         ///< If empty, the API server's.
  Duration lifetime = std::chrono::hours(1);  ///< At least 10 minutes. The server may shorten it.
  /// A Pod, Secret or Node with whose deletion the token ends. `uid` may be empty.
  std::optional<OwnerReference> bound_to;
};

/// A plain value.
struct Token {
  std::string token;
  Time expiry;
};

/// Has the server issue a token for a service account. Needs `create` on serviceaccounts/token.
Result<Token> RequestToken(const Client& client, const ObjectKey& account,
                           const TokenOptions& options = {});

}  // namespace stowage
