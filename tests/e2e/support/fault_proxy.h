#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <stowage/testing.h>

namespace stowage::test {

/// A request as the proxy sees it. A plain value.
struct ProxiedRequest {
  std::string method;
  std::string path;  ///< With its query.
  std::string body;
  std::string head;  ///< The request line and the headers.

  bool IsWatch() const { return path.find("watch=true") != std::string::npos; }
};

/// What to do to one request. A plain value.
struct Fault {
  enum class Kind {
    kNone,
    kDropRequest,  ///< Close the connection; the server never sees the request.
    kDropReply,    ///< The server acts on it; then close the connection.
    kFailReply,    ///< The server acts on it; then answer with `status`.
    kAnswer,       ///< Answer with `status`; the server never sees the request.
    kSilence,      ///< The server acts on it; the connection stays open and says nothing more.
  };

  Kind kind = Kind::kNone;
  int status = 500;
  int retry_after = -1;  ///< In seconds; no such header if negative.
  Duration delay{};      ///< Before anything else.
  std::string body = "injected fault";
};

/// Stands on loopback between clients and a control plane's API server. Thread-safe.
class FaultProxy {
 public:
  /// Called for each request, one call at a time.
  using Policy = std::function<Fault(const ProxiedRequest&)>;

  static std::unique_ptr<FaultProxy> Start(const ControlPlane& plane);
  virtual ~FaultProxy() = default;

  /// A copy of one of the control plane's kubeconfigs that speaks plain HTTP/1.1 to the proxy, so
  /// that the policy sees each request. No client sends a token that way, so the proxy adds that of
  /// the last such copy.
  virtual std::filesystem::path Kubeconfig(const std::filesystem::path& direct) = 0;
  /// One that keeps TLS and HTTP/2 from end to end. Only faults of whole connections apply.
  virtual std::filesystem::path TunnelKubeconfig(const std::filesystem::path& direct) = 0;

  virtual void SetPolicy(Policy policy) = 0;
  /// Closes the connections that are open now.
  virtual void DropConnections() = 0;
  /// The connections that are open now stay so, and carry nothing more in either direction.
  virtual void SilenceConnections() = 0;

  /// It also takes CONNECT here, which always leads to the API server.
  virtual int port() const = 0;
  /// How many connections it has accepted.
  virtual int connections() const = 0;
};

}  // namespace stowage::test
