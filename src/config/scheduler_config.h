#pragma once

// A KubeSchedulerConfiguration of any version, with every default applied. All are plain values.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include <stowage/registry.h>
#include <stowage/result.h>
#include <stowage/time.h>

#include "plugins/profile_spec.h"

namespace stowage::config {

struct ExtenderTls {
  bool insecure = false;
  std::string server_name;
  std::string ca_file, cert_file, key_file;
  std::string ca_pem, cert_pem, key_pem;  ///< Each wins over its file.
};

/// An HTTP extender. An empty verb leaves that call out.
struct Extender {
  std::string url_prefix;
  std::string filter_verb, prioritize_verb, preempt_verb, bind_verb;
  std::int32_t weight = 1;
  ExtenderTls tls;
  Duration timeout = std::chrono::seconds(5);
  bool node_cache_capable = false;  ///< Is sent the nodes' names in place of the nodes.
  bool ignorable = false;
  std::vector<std::string> managed_resources;  ///< If any, it sees only pods that ask for one.
};

struct LeaderElection {
  bool enabled = true;
  std::string name;  ///< Of the Lease; the first profile's name unless configured.
  std::string namespace_name = "kube-system";
  Duration lease_duration = std::chrono::seconds(15);
  Duration renew_deadline = std::chrono::seconds(10);
  Duration retry_period = std::chrono::seconds(2);
};

struct ClientConnection {
  std::string kubeconfig;
  double qps = 0;  ///< Writes a second; 0 leaves the limit to the API server.
  std::int32_t burst = 100;
};

struct SchedulerConfig {
  std::vector<plugins::ProfileSpec> profiles;  ///< Never empty.
  std::vector<Extender> extenders;
  LeaderElection election;
  ClientConnection client;
  Duration initial_backoff = std::chrono::seconds(1);
  Duration max_backoff = std::chrono::seconds(10);

  /// What was converted or has no effect, and what is legal but likely wrong.
  std::vector<std::string> warnings;
  /// What matters only to a running scheduler: names that collide with the cluster's own.
  std::vector<std::string> live_warnings;
  /// The same configuration as a document of the current version.
  boost::json::object as_v1;
};

/// The configuration used without a file: one profile, which packs.
SchedulerConfig DefaultSchedulerConfig(std::string profile_name = "stowage");

/// Reads the configuration, which may sit in a ConfigMap. Errors and warnings start with
/// "line N: " where one field is the cause. `registry` holds the plugins beyond the built-in ones.
Result<SchedulerConfig> ParseSchedulerConfig(std::string_view bytes, const Registry& registry);
/// The same, with the path before each message. An empty path gives the default.
Result<SchedulerConfig> LoadSchedulerConfig(const std::filesystem::path& path,
                                            const Registry& registry);

}  // namespace stowage::config
