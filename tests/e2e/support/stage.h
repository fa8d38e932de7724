#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/testing.h>

namespace stowage::test {

/// The text at a JSON pointer, or nothing.
std::string TextAt(const boost::json::value& object, std::string_view pointer);

/// A namespace of pods and a set of nodes on a control plane that tests take turns on. All nodes
/// and its pods are deleted at destruction. Calls that fail throw. Each `extra` is YAML that is
/// merged into the object.
class Stage {
 public:
  explicit Stage(ControlPlane& plane);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  const std::string& namespace_name() const { return namespace_; }
  std::string PodPath(std::string_view name = {}) const;

  void AddNode(const std::string& name, const std::string& cpu, std::string_view extra = {}) const;
  /// For the scheduler named stowage.
  void AddPod(const std::string& name, const std::string& cpu, std::string_view extra = {}) const;
  /// Named "<prefix>-0" and so on.
  void AddPods(const std::string& prefix, int count, const std::string& cpu,
               std::string_view extra = {}) const;
  void Create(const std::string& collection, std::string_view yaml) const;
  void Patch(const std::string& path, std::string_view yaml) const;
  /// At once, as a kubelet does when the containers have stopped.
  void DeletePod(const std::string& name) const;

  boost::json::value Get(const std::string& path) const;
  boost::json::array Pods() const;
  std::string NodeOf(const std::string& pod) const;
  /// "Reason: message" of the condition, or nothing.
  std::string ConditionOf(const std::string& pod, std::string_view type = "PodScheduled") const;
  /// "Reason: note" of each event about the pod, a line each.
  std::string EventsOf(const std::string& pod) const;
  std::size_t CountEvents(std::string_view reason) const;
  /// How many pods each node holds; the key of pending pods is empty.
  std::map<std::string, int> PodsByNode() const;
  /// The nodes whose pods exceed their CPU or their count.
  std::vector<std::string> OverfullNodes() const;

  /// Each waits, and returns the last that it saw.
  std::string AwaitNode(const std::string& pod) const;
  std::string AwaitCondition(const std::string& pod, std::string_view text) const;
  std::string AwaitEvent(const std::string& pod, std::string_view text) const;
  int AwaitBound(int count) const;

  /// Starts `stowage run`, or another program's, with no election or port unless `flags` has them.
  std::unique_ptr<ChildProcess> Run(std::vector<std::string> flags = {},
                                    const std::filesystem::path& kubeconfig = {},
                                    std::string_view program = "stowage") const;
  /// Writes a v1 KubeSchedulerConfiguration with these fields, and returns the flag that names it.
  std::string ConfigFlag(std::string_view fields) const;

 private:
  boost::json::value PodNamed(const std::string& name, const std::string& cpu,
                              std::string_view extra) const;

  ControlPlane& plane_;
  const Client client_;
  const std::string namespace_;
};

/// Waits until the process has logged `text`.
[[nodiscard]] bool Logs(const ChildProcess& process, std::string_view text);

}  // namespace stowage::test
