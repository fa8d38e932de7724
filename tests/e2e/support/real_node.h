#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <stowage/testing.h>

namespace stowage::test {

/// Call it first in `main`. It runs the program anew in network, mount and PID namespaces of its
/// own, so that nothing reaches the host's network or outlives the program. It returns nothing
/// there, and elsewhere why this host cannot run containers.
std::string Isolate(char** argv);

/// The exit code that CTest shows as a skipped test.
inline constexpr int kSkipped = 77;

/// A plain value.
struct Image {
  std::string name;
  /// By their path in the image: a path, or a name in $PATH. Their libraries come along.
  std::map<std::string, std::string> programs;
  std::vector<std::string> entrypoint;
};

/// A control plane with kube-scheduler, and one node with a real kubelet and containerd. There is
/// no DNS, and pods reach no Service but the API server's; it reaches webhooks' Services. Needs
/// `Isolate`; one to a program. Calls that fail throw. Not thread-safe.
class RealNode {
 public:
  static constexpr const char* kName = "node";
  /// Where pods reach servers that the test starts.
  static constexpr const char* kAddress = "10.213.0.1";
  /// Has /bin/busybox, and sleeps.
  static constexpr const char* kBusybox = "test.invalid/busybox:1";

  /// `parts` are those of scripts/release whose images may be imported.
  explicit RealNode(const std::vector<std::string>& parts = {"images"});

  ControlPlane& plane() { return *plane_; }
  void Import(const Image& image) const;
  /// Imports an image, such as "stowage-datasets", as scripts/release makes it of this build, under
  /// the name that the chart and --dataset-image use by default.
  void ImportReleased(const std::string& image) const;
  /// Starts a further kubelet and containerd, with `kBusybox` alone. One at a time. Under
  /// `in_cgroups`, a command that gives them cgroups of their own, they keep one for each pod.
  std::unique_ptr<ChildProcess> StartSecondNode(const std::string& name,
                                                std::vector<std::string> in_cgroups = {});
  /// The stdout of a busybox shell script in a pod of `kBusybox`.
  Result<std::string> Shell(const std::string& namespace_, const std::string& pod,
                            const std::string& script);
  /// The pods, the events and the end of the kubelet's log, for a test that failed.
  std::string Diagnosis();

 private:
  void AwaitKubelet(ChildProcess& kubelet, const std::string& name);

  TempDir release_;
  std::unique_ptr<ChildProcess> containerd_;
  std::unique_ptr<ControlPlane> plane_;
  std::unique_ptr<ChildProcess> api_service_;
  std::unique_ptr<ChildProcess> kubelet_;
};

}  // namespace stowage::test
