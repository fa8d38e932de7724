#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/json/object.hpp>

#include <stowage/client.h>
#include <stowage/result.h>

namespace stowage::client {

/// A secret or a certificate, given in place or in a file that is read again when it may have
/// rotated. A plain value.
struct Source {
  std::string data;
  std::filesystem::path file;

  bool empty() const { return data.empty() && file.empty(); }
};

/// A program that prints credentials. A plain value.
struct ExecConfig {
  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  std::vector<std::pair<std::string, std::string>> env;
  std::string install_hint;
  std::string interactive_mode;
  std::optional<boost::json::object> cluster;  ///< Set under `provideClusterInfo`.
};

/// All that is needed to reach one server. It need not be an API server: `Client(config)` also
/// posts to a scheduler extender. A plain value.
struct Config {
  std::string server;  ///< "https://host:port", perhaps with a path that prefixes every request's.
  std::string default_namespace = "default";
  std::string user_agent = "stowage";
  std::string proxy_url;  ///< If empty, $HTTPS_PROXY and its kin apply.
  bool compress = false;  ///< Whether to ask for lists in gzip.

  Source certificate_authority;  ///< PEM. If empty, the system's.
  std::string tls_server_name;
  bool insecure = false;

  Source client_certificate;
  Source client_key;
  Source token;
  std::string username;
  std::string password;
  std::optional<ExecConfig> exec;

  std::string impersonate_user;
  std::string impersonate_uid;
  std::vector<std::string> impersonate_groups;
  std::vector<std::pair<std::string, std::string>> impersonate_extra;
};

/// Finds the configuration as kubectl does. `kNotFound` means that there is none at all.
Result<Config> LoadConfig(const ClientOptions& options);

/// The configuration of a pod, whose service account is mounted at `folder`.
Result<Config> InClusterConfig(
    const std::filesystem::path& folder = "/var/run/secrets/kubernetes.io/serviceaccount");

}  // namespace stowage::client
