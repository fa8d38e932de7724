#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/object.h>

namespace stowage::datasets {

inline constexpr const char* kFinalizer = "stowage.dev/datasets";

// On all that is made for a runtime.
inline constexpr const char* kUidLabel = "stowage.dev/runtime-uid";
inline constexpr const char* kNameLabel = "stowage.dev/runtime";
inline constexpr const char* kNamespaceLabel = "stowage.dev/runtime-namespace";
inline constexpr const char* kRoleLabel = "stowage.dev/role";
/// The role of a fuse pod that is ending, and that its DaemonSet need not wait for.
inline constexpr const char* kOutgoingFuseRole = "outgoing-fuse";
inline constexpr const char* kEngineLabel = "stowage.dev/engine";

inline constexpr const char* kPlacementLabel = "fluid.io/dataset-placement";
inline constexpr const char* kQuotaAnnotation = "stowage.dev/quota-bytes";
inline constexpr const char* kMediumAnnotation = "stowage.dev/medium";
/// On fuse and loader pods, which read it as a file: where the workers are.
inline constexpr const char* kWorkersAnnotation = "stowage.dev/workers";
/// Likewise on Alluxio's worker, fuse and loader pods: where the master is.
inline constexpr const char* kMasterAnnotation = "stowage.dev/master";
/// On a fuse pod that can pass its mount to the next. It fails if it ends under its readers.
inline constexpr const char* kHandoverAnnotation = "stowage.dev/hands-over";
/// On a volume: the fuse node selector that it was made with, since its affinity cannot change.
inline constexpr const char* kSelectorAnnotation = "stowage.dev/fuse-node-selector";

/// Starts one label key for each dataset that a node caches.
inline constexpr std::string_view kRuntimeKeyPrefix = "fluid.io/s-alluxio-";

/// One runtime, and the only source of the names and label keys that derive from it. A plain value.
struct Identity {
  std::string namespace_;
  std::string name;
  std::string uid;

  static Identity OfRuntime(const ObjectMeta& runtime);
  /// Nothing unless `made` has the labels that `labels` gives.
  static std::optional<Identity> OfMade(const ObjectMeta& made);

  ObjectKey key() const { return {namespace_, name}; }
  Labels labels() const;

  std::string Workload(std::string_view role) const { return name + "-" + std::string(role); }
  std::string volume() const { return namespace_ + "-" + name; }
  std::string guard() const { return name + "-cache-" + uid.substr(0, 8); }

  std::string cache_key() const { return NodeKey("fluid.io/s-"); }
  std::string runtime_key() const { return NodeKey(kRuntimeKeyPrefix); }
  std::string fuse_key() const { return NodeKey("fluid.io/f-"); }
  /// `medium` is 'm' for memory, 'd' for disk or 't' for their total.
  std::string CapacityKey(char medium) const;
  /// All of the above keys.
  std::vector<std::string> NodeKeys() const;
  /// "namespace<separator>name" as a label's value.
  std::string LabelValue(char separator) const;

 private:
  std::string NodeKey(std::string_view prefix) const;
};

/// Also one that is outgoing.
bool IsFusePod(const Labels& labels);

/// Whether a real Fluid has taken the object.
bool BelongsToFluid(const ObjectMeta& metadata);

}  // namespace stowage::datasets
