#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <stowage/testing.h>

#include "datasets/agent/protocol.h"

namespace stowage::test {

/// Makes this machine a node with a neighbour behind a veth pair. Call it once, after `Isolate`.
/// Throws if it cannot.
void PrepareNodes();

/// Where both nodes reach a server of this process.
inline constexpr const char* kNearAddress = "10.214.0.1";

/// One dataset's agents, each the built program, set up as the controller would. Calls that fail
/// throw. Not thread-safe.
class Agents {
 public:
  static constexpr const char* kPassword = "password";
  enum class Node { kNear, kFar };

  struct Running {
    datasets::AgentConfig config;
    std::vector<std::string> command;
    std::map<std::string, std::string> variables;
    std::unique_ptr<ChildProcess> process;

    datasets::Report Report() const;
  };

  /// `config` gives the origins, the size of each cache and the times.
  explicit Agents(datasets::AgentConfig config);
  Agents(const Agents&) = delete;
  Agents& operator=(const Agents&) = delete;
  ~Agents();

  /// Its cache is in `tier`, or else in memory. A fuse pod has no access to a far one's files.
  Running& AddWorker(Node node = Node::kNear, const std::filesystem::path& tier = {});
  /// Kills it, and leaves it in the list of workers.
  static void Kill(Running& agent);
  /// Kills it, and starts it again with the same folders and ports, and with its `config` as it is
  /// now.
  /// Before restarting a fuse pod, close some file of its mount. Otherwise the new process would
  /// wait for itself, as it closes those that it inherits.
  static void Restart(Running& agent);
  Running& AddMaster();
  /// Starts a fuse pod on the near node, and returns the path of the dataset's root.
  std::string Mount();
  /// Tells both containers of the last fuse pod to end, and starts a pod that takes its place.
  void ReplaceFusePod();
  /// Those of the last fuse pod.
  Running& fuse() const { return *fuse_; }
  Running& keeper() const { return *keeper_; }
  /// Runs a loader. An error holds its output.
  Result<std::string> Load(std::vector<datasets::LoadTarget> targets, bool load_metadata = false);

  /// The end of each one's log.
  std::string Logs() const;

 private:
  void StartFusePod(const std::string& mount_root);
  Running& Start(const std::string& role, Node node, datasets::AgentConfig config);

  const TempDir folder_{"/run"};
  datasets::AgentConfig config_;
  std::vector<datasets::WorkerAddress> workers_;
  std::vector<std::unique_ptr<Running>> running_;
  Running* fuse_ = nullptr;
  Running* keeper_ = nullptr;
};

/// `rclone mount`, from construction until destruction. Throws if nothing is mounted.
class RcloneMount {
 public:
  RcloneMount(const std::string& remote, std::vector<std::string> flags);
  RcloneMount(const RcloneMount&) = delete;
  RcloneMount& operator=(const RcloneMount&) = delete;
  ~RcloneMount();

  std::string path() const { return folder_.path(); }

 private:
  const TempDir folder_{"/run"};
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace stowage::test
