#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/result.h>
#include <stowage/time.h>

namespace stowage {

namespace client {
struct Config;
struct Session;
class WebSocket;
}  // namespace client

/// Which cluster to reach, and as whom. A plain value.
struct ClientOptions {
  /// If empty: the files in $KUBECONFIG, else ~/.kube/config, else the pod's service account.
  std::string kubeconfig;
  std::string context;  ///< If empty, the current context.
  std::string server;   ///< Replaces the address that the kubeconfig gives.
  std::string impersonate_user;
  std::vector<std::string> impersonate_groups;
  /// The server also takes the part before any slash as the name of the field manager.
  std::string user_agent = "stowage";
};

inline constexpr const char* kMergePatch = "application/merge-patch+json";
inline constexpr const char* kJsonPatch = "application/json-patch+json";
inline constexpr const char* kStrategicMergePatch = "application/strategic-merge-patch+json";
inline constexpr const char* kApplyPatch = "application/apply-patch+yaml";

/// One call to the API server. A plain value.
struct Request {
  std::string method = "GET";
  std::string path;  ///< With its query, escaped: "/api/v1/pods?limit=1".
  std::string body;
  std::string content_type = "application/json";
  std::string accept = "application/json";
  /// For each attempt. For a stream, how long it may stay silent.
  Duration timeout = std::chrono::seconds(30);
  /// How often to try again when the server asks for it, or when a GET's connection breaks.
  int retries = 10;
  std::stop_token stop;
};

/// A connection to an API server, on which requests run side by side over HTTP/2. Copies share
/// the connection, which closes with the last of them. Thread-safe.
///
/// A write that fails with `kUnavailable` may have happened. With any other code, it did not.
/// Each of the server's warnings, as of an unknown field or a deprecated API, is logged once.
class Client {
 public:
  using Callback = std::function<void(Result<std::string>)>;

  /// Reads the configuration. The server is first contacted by the first request.
  static Result<Client> Connect(const ClientOptions& options = {});
  explicit Client(client::Config config);

  /// Returns the body of a successful answer.
  Result<std::string> Send(Request request) const;
  Result<boost::json::value> SendForJson(Request request) const;

  /// Returns at once. `done` runs exactly once, on the client's thread, so it must not block, throw
  /// or call `Send`. Requests start in the order given, and those left when the client closes fail.
  void SendAsync(Request request, Callback done) const;

  /// Hands over the body in pieces as it arrives, on the calling thread and on a connection of
  /// its own. An error from `consume` ends the stream and is returned.
  Result<> Stream(const Request& request,
                  const std::function<Result<>(std::string_view)>& consume) const;

  /// A client with the same credentials whose requests never wait behind this one's.
  Client WithOwnConnection() const;

  /// A client on the same connection that asks `may_write`, from any thread, just before each
  /// attempt at a write, and fails it if the answer is no. It fences a deposed leader.
  Client WithWriteGuard(std::function<bool()> may_write) const;

  const std::string& server() const;
  const std::string& user_agent() const;
  /// The namespace of the context or of the pod, else "default".
  const std::string& default_namespace() const;

 private:
  friend class client::WebSocket;

  std::shared_ptr<client::Session> session_;
  std::shared_ptr<const std::function<bool()>> may_write_;
};

}  // namespace stowage
