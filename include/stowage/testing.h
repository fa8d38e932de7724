#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/client.h>

// For tests against a real control plane. Link stowage::testing. Use these classes as they are:
// later releases may add virtual functions, which would break a class derived from one.
namespace stowage {

/// Polls until `condition` holds. Returns whether it did in time.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition,
                              Duration timeout = std::chrono::seconds(60));

/// A loopback port that is free now, outside the range of outgoing connections.
int FreePort();

/// A new folder, removed with all that it holds at destruction. Throws if none can be made.
class TempDir {
 public:
  explicit TempDir(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, and the folders above it, and returns its path.
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// A plain value.
struct ProcessOptions {
  std::map<std::string, std::string> env;  ///< Added to this process's.
  std::filesystem::path directory;
  std::string input;
};

/// A running program. It is killed at destruction, or when this process dies. Thread-safe.
class ChildProcess {
 public:
  /// `command[0]` is a path, or a name to find in $KUBEBUILDER_ASSETS or else in $PATH.
  static Result<std::unique_ptr<ChildProcess>> Start(const std::vector<std::string>& command,
                                                     const ProcessOptions& options = {});
  /// Runs a program to its end and returns its stdout. Any exit code but 0 is an error that
  /// holds its output.
  static Result<std::string> Run(const std::vector<std::string>& command,
                                 const ProcessOptions& options = {},
                                 Duration timeout = std::chrono::minutes(10));
  virtual ~ChildProcess() = default;

  virtual int pid() const = 0;
  virtual void Signal(int signal) = 0;
  /// The exit code, or 128 plus the signal that ended it; nothing if it is still running.
  virtual std::optional<int> Wait(Duration timeout = std::chrono::seconds(60)) = 0;
  /// What it has written so far to stdout, and to stderr.
  virtual std::string Output() const = 0;
  virtual std::string Errors() const = 0;
};

/// A plain value.
struct ControlPlaneOptions {
  /// If any are named, kube-controller-manager runs them: "deployment", "garbagecollector".
  std::vector<std::string> controllers;
  bool scheduler = false;
  /// Users beside the administrator. They have no permissions until RBAC grants some.
  std::vector<std::string> users;
  /// Writes to these resources of the core group go to the audit log: "pods/binding".
  std::vector<std::string> audited;
  /// These come after the defaults, and replace a default of the same name.
  std::vector<std::string> api_server_flags;
  std::vector<std::string> controller_manager_flags;
  std::vector<std::string> scheduler_flags;
};

/// A real etcd and kube-apiserver on loopback, which end at destruction. There is no kubelet, so
/// pods need no service account and new nodes are not tainted. Not thread-safe; its clients are.
class ControlPlane {
 public:
  /// Finds the programs as `ChildProcess` does, and returns when the server is ready.
  static Result<std::unique_ptr<ControlPlane>> Start(const ControlPlaneOptions& options = {});
  virtual ~ControlPlane() = default;

  /// The administrator's.
  virtual const Client& client() const = 0;
  /// The file for "admin" or for one of `users`.
  virtual std::filesystem::path kubeconfig(std::string_view user = "admin") const = 0;
  /// Makes a file for a service account that exists.
  virtual Result<std::filesystem::path> ServiceAccountKubeconfig(std::string_view namespace_,
                                                                 std::string_view name) = 0;
  /// A folder that is removed at destruction, for the test's own files too.
  virtual const TempDir& folder() const = 0;
  virtual int port() const = 0;

  /// Applies YAML or JSON documents on the server's side, and waits for CRDs to be served.
  virtual Result<> Apply(std::string_view manifests) = 0;
  /// Runs kubectl as the administrator and returns its stdout.
  virtual Result<std::string> Kubectl(const std::vector<std::string>& arguments,
                                      std::string_view input = {}) = 0;

  /// The audit events so far, each with its request's body, in the order of completion.
  virtual std::vector<boost::json::value> AuditLog() const = 0;

  /// Ends the API server with SIGKILL.
  virtual void KillApiServer() = 0;
  /// Kills it if it runs, starts it on the same port and data, and waits until it is ready.
  virtual Result<> RestartApiServer() = 0;
  /// Discards etcd's history up to now.
  virtual Result<> CompactEtcd() = 0;
};

}  // namespace stowage
