#pragma once

#include <any>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>
#include <absl/functional/function_ref.h>

#include "engine/framework/profile.h"
#include "engine/state/cluster.h"
#include "engine/state/workload.h"
#include "moves/hardware.h"
#include "moves/needs.h"
#include "moves/policy.h"
#include "moves/reason.h"
#include "moves/steerable.h"

namespace stowage::moves {

enum class Method {
  kEvict,  ///< The pod is evicted, and then its replacement starts.
  kSurge,  ///< The replacement is Ready before the pod is evicted.
};

/// Over how much a workload's replicas are spread, up to the two that `spread: Keep` asks for.
enum class Spread { kOneNode, kOneZone, kZones };

/// What bears on moves beside the cluster and the policy. A plain value.
struct Circumstances {
  Time now;
  /// Whether the steering webhook is at work. Offline, a policy that steers is taken at its word.
  bool can_steer = true;
  /// Until when each is left alone: nodes whose drain failed, nodes that took pods just before a
  /// setback, and workloads whose move failed.
  std::map<std::string, Time> backoffs;
  std::map<std::string, Time> resting;
  std::map<engine::ObjectName, Time> set_aside;
  /// Set if the pods must leave in any case. Then only these rules hold.
  std::optional<std::set<const Reason*>> compulsion;
  /// By UID: the pods that a repair has made for ailing ones, and ailing ones whose replacement
  /// failed.
  std::set<std::string> renewed;
  /// How workloads were spread before the moves that are now half done.
  std::map<engine::ObjectName, Spread> spread_before;
  Waivers waivers;
  /// Bought nodes that may go again at once, though Stowage protects them. The pods of a workload
  /// that is listed for one go back to the node named, and give up what they gained by coming.
  std::map<std::string, std::map<engine::ObjectName, std::string>> revocable;
  /// The old and the bought nodes of swaps that may yet be taken back. Each lists, by workload, the
  /// others that its pods may go to. No other pod moves to any of them.
  std::map<std::string, std::map<engine::ObjectName, std::set<std::string>>> swaps;
};

/// A workload as it stood when first asked about.
struct WorkloadFacts {
  engine::Workload view;
  std::shared_ptr<const engine::ObjectName> id;  ///< A copy that its moves can keep.
  std::int32_t replicas = 0;
  engine::Health health;
  Spread spread = Spread::kOneNode;
};

/// A pod that might move, and how it would. It points into its Facts and their cluster.
struct Subject {
  engine::PodId id = 0;
  const engine::Pod* pod = nullptr;
  const engine::PodTraits* traits = nullptr;  ///< The pod's, to be had without fetching the pod.
  engine::NodeIndex source = engine::kNoNode;
  const WorkloadFacts* workload = nullptr;  ///< Null for a pod that has no controller.
  std::span<const engine::DisruptionBudget* const> budgets;
  /// What moves is the replacement, and this is what it will ask for. One that requests nothing is
  /// given an assumed size.
  std::shared_ptr<const engine::PodShape> replacement;
  const engine::PodShape* admitted = nullptr;  ///< The same as admission will see it.
  const PodNeeds* needs = nullptr;
  bool own = false;       ///< The replacement asks for one of Stowage's profiles.
  bool steered = false;   ///< That, or the webhook will give it to Stowage.
  bool reshaped = false;  ///< The replacement asks for something else than the pod.
  Method method = Method::kEvict;

  // Set by `Mobility::ForRepair`.
  std::string_view repair;
  bool ailing = false;  ///< It is replaced for its status, and not only for its age.
  bool down = false;    ///< That, and it is not Ready, so its eviction takes nothing away.
  /// The replacement may have the pod's own node.
  bool in_place = false;
};

/// What the rules read, with each answer worked out once. It borrows its arguments, so make a new
/// one after the cluster is told of a change. Trials do not outdate it.
class Facts {
 public:
  Facts(const engine::Cluster& of, const engine::Profiles& all_profiles, const Policy& rules,
        const Circumstances& present)
      : cluster(of), profiles(all_profiles), policy(rules), circumstances(present) {}

  /// For a pod that has a node.
  Subject SubjectOf(engine::PodId id);
  Subject SubjectOf(engine::PodId id, engine::NodeIndex source);
  /// A budget from a manifest has no status, so its controller's sum is done here.
  const engine::DisruptionBudget::Status& StatusOf(const engine::DisruptionBudget& budget);
  /// Whether the budget would refuse an eviction even with every pod healthy.
  bool NeverAllows(const engine::DisruptionBudget& budget);
  /// The same for a quota.
  const engine::QuotaAmounts& UsageOf(const engine::ResourceQuota& quota);
  /// The nodes that pass `test`, which is run once for each `name` until a trial adds nodes.
  const engine::NodeSet& NodesThat(std::string_view name,
                                   absl::FunctionRef<bool(engine::NodeIndex)> test);
  /// The same for each `key` of a `name` that is a literal.
  template <typename Key>
  const engine::NodeSet& NodesThat(const char* name, Key key,
                                   absl::FunctionRef<bool(engine::NodeIndex)> test) {
    auto& sets = Memo<KeyedSets<Key>>();
    if (std::exchange(sets.slots_version, SlotsVersion()) != SlotsVersion()) sets.by_key.clear();
    const auto [entry, added] = sets.by_key.try_emplace(std::pair(name, std::move(key)));
    if (added) entry->second = Select(test);
    return entry->second;
  }
  /// A rule's own answers, of which there is one for each type. It is made from the cluster if it
  /// takes one.
  template <typename T>
  T& Memo() {
    for (std::any& memo : memos_) {
      if (T* found = std::any_cast<T>(&memo)) return *found;
    }
    if constexpr (std::is_constructible_v<T, const engine::Cluster&>) {
      return memos_.emplace_back().emplace<T>(cluster);
    } else {
      return memos_.emplace_back().emplace<T>();
    }
  }
  /// Valid until the next call.
  const Hardware& HardwareOf(engine::NodeIndex node) {
    return hardware_.Of(node, cluster.node_ptr(node));
  }
  /// Whether by a device plugin or by a ResourceSlice.
  const engine::NodeSet& GpuNodes();
  /// Null unless Karpenter made the node.
  const engine::NodeClaim* ClaimOf(engine::NodeIndex node);
  /// The bound volume that only this node can reach, or null.
  const engine::Volume* VolumeTiedTo(engine::NodeIndex node);

  const engine::Cluster& cluster;
  const engine::Profiles& profiles;
  const Policy& policy;
  const Circumstances& circumstances;

 private:
  using Parts = std::pair<const engine::PodTraits*, const engine::PodShape*>;
  /// What replicas have in common.
  struct Shared {
    const WorkloadFacts* workload = nullptr;
    std::vector<const engine::DisruptionBudget*> budgets;
    std::shared_ptr<const engine::PodShape> admitted;
    std::shared_ptr<const engine::PodShape> replacement;
    PodNeeds needs;
    bool own = false;
    bool steered = false;
  };

  template <typename Key>
  struct KeyedSets {
    std::uint64_t slots_version = 0;
    absl::node_hash_map<std::pair<const void*, Key>, engine::NodeSet> by_key;
  };

  std::uint64_t SlotsVersion() const;
  engine::NodeSet Select(absl::FunctionRef<bool(engine::NodeIndex)> test) const;
  void CountForBudgets();
  const Shared& SharedBy(engine::PodId id);
  const WorkloadFacts* WorkloadOf(engine::PodId id);
  Spread SpreadOf(const engine::Workload& workload) const;

  absl::node_hash_map<Parts, Shared> shared_;
  const std::pair<const Parts, Shared>* last_shared_ = nullptr;  ///< Replicas come in runs.
  absl::node_hash_map<const engine::ObjectName*, WorkloadFacts> workloads_;
  std::optional<
      absl::node_hash_map<const engine::DisruptionBudget*, engine::DisruptionBudget::Status>>
      statuses_;
  std::map<const engine::ResourceQuota*, engine::QuotaAmounts> usages_;
  std::list<std::pair<std::string, engine::NodeSet>> node_sets_;  ///< A handful.
  std::uint64_t slots_version_ = 0;
  std::list<std::any> memos_;
  HardwareCache hardware_;
  std::optional<absl::flat_hash_map<engine::NodeIndex, const engine::Volume*>> tied_volumes_;
};

}  // namespace stowage::moves
