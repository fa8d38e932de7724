#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <stowage/result.h>
#include <stowage/time.h>

#include "client/config.h"
#include "client/exec_plugin.h"

namespace stowage::client {

/// What a request presents and trusts at one moment. A plain value.
struct Identity {
  std::string authority;
  std::string certificate;
  std::string key;
  std::string authorization;  ///< The header's value.

  bool operator==(const Identity&) const = default;
};

using IdentityPtr = std::shared_ptr<const Identity>;

/// Keeps the identity current: files are read again every minute, and a plugin is run again when
/// its credential expires. Thread-safe.
class Credentials {
 public:
  explicit Credentials(Config config) : config_(std::move(config)) {}

  const Config& config() const { return config_; }

  /// The pointer stays the same for as long as the identity does. May run a plugin.
  Result<IdentityPtr> Current(
      std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now());

  /// Renews an identity that the server refused. Returns whether there is now another to try.
  bool Renew(const IdentityPtr& refused);

 private:
  void Reload(std::chrono::steady_clock::time_point now);
  Result<Identity> Read();
  bool PluginExpired() const;

  const Config config_;
  std::mutex mutex_;
  IdentityPtr identity_;
  std::optional<ExecCredential> from_plugin_;
  std::optional<Error> failure_;
  std::chrono::steady_clock::time_point reload_at_;
};

}  // namespace stowage::client
