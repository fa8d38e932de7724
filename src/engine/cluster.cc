#include "engine/cluster.h"

#include <algorithm>
#include <cassert>
#include <deque>
#include <limits>
#include <map>
#include <utility>

#include "engine/columns.h"
#include "engine/device_allocator.h"
#include "engine/device_use.h"
#include "engine/gang_index.h"
#include "engine/hashing.h"
#include "engine/node_lookup.h"
#include "engine/ownership.h"
#include "engine/pod_counts.h"
#include "engine/port_use.h"
#include "engine/selector_index.h"
#include "engine/volume_use.h"

namespace stowage::engine {
namespace {

struct PodSlot {
  PodPtr pod;  ///< Null in a free slot.
  NodeIndex node = kNoNode;
  NodeIndex nominated = kNoNode;
  Choices choices;
  std::uint64_t fingerprint = 0;  ///< New with each version of the pod.
  Owned* owner = nullptr;
  bool pins_node = false;
};

struct NodeSlot {
  std::vector<PodId> pods;  ///< In id order, so that a rollback restores it exactly.
  std::int32_t tenants = 0;
  std::int32_t pinning_pods = 0;
  Price price;
  std::uint64_t fingerprint = 0;  ///< The exclusive or of its pods'.
};

/// How to undo one change: take an added node away, put a node object back, or else put a pod back.
struct Undo {
  NodePtr node_before;
  PodId pod = 0;
  NodeIndex node = kNoNode;
  Choices choices;
  bool node_added = false;
};

/// Namespace and name, pointing into the slot's pod.
using PodName = std::pair<absl::string_view, absl::string_view>;

PodName NameOf(const Pod& pod) { return {pod.namespace_name(), pod.name}; }

template <typename T>
constexpr Changes ChangeOf() {
  if (std::is_same_v<T, DisruptionBudget>) return kBudgetChanged;
  if (std::is_same_v<T, LimitRange> || std::is_same_v<T, ResourceQuota> ||
      std::is_same_v<T, DaemonSet> || std::is_same_v<T, NodePool> || std::is_same_v<T, NodeClaim>)
    return kNoChange;
  if (std::is_same_v<T, Namespace> || std::is_same_v<T, Service> || std::is_same_v<T, Controller>) {
    return kSelectorsChanged;
  }
  if (std::is_same_v<T, ResourceSlice> || std::is_same_v<T, DeviceClass> ||
      std::is_same_v<T, DeviceTaintRule> || std::is_same_v<T, ResourceClaim> ||
      std::is_same_v<T, ResourceClaimTemplate>)
    return kDevicesChanged;
  return std::is_same_v<T, PodGroup> ? kGangChanged : kStorageChanged;
}

bool CountsTheSame(const Pod& a, const Pod& b) {
  return a.uid == b.uid && a.shape == b.shape && a.traits == b.traits &&
         a.terminating == b.terminating && a.Finished() == b.Finished() &&
         std::ranges::equal(a.claims, b.claims, {}, &ClaimUse::name, &ClaimUse::name) &&
         a.disks.size() == b.disks.size();
}

bool WillPinNode(const Pod& pod, const Cluster& cluster) {
  if (pod.BelongsToNode()) return false;
  if (!pod.traits->controller || !pod.traits->gang.empty() || !pod.OptOutAt(pod.created).empty())
    return true;
  if (pod.IsSafeToEvict()) return false;
  const Controller* controller = cluster.ControllerOf(pod);
  return pod.RunsToCompletion() || (controller != nullptr && controller->replicas == 1);
}

}  // namespace

struct Cluster::State {
  State(PriceList price_list, const Cluster& cluster)
      : prices(std::move(price_list)), counts(cluster.table<Namespace>()), allocator(cluster) {}

  NodeIndex Slot(std::string_view name) {
    const NodeIndex index = lookup.Slot(name);
    columns.Reserve(index);
    if (nodes.size() <= index) nodes.resize(index + 1);
    return index;
  }

  void FreeSlotIfUnused(NodeIndex index) {
    if (index != kNoNode && !lookup.nodes().Has(index) && nodes[index].pods.empty()) {
      lookup.FreeSlot(index);
    }
  }

  void SetNode(NodeIndex index, NodePtr node) {
    const Node& before = *lookup.node(index);
    const bool resized = node->allocatable != before.allocatable;
    if (resized) columns.SetAllocatable(index, node->allocatable);
    if (resized || !lookup.nodes().Has(index) || node->labels != before.labels) pools.Touch(index);
    if (lookup.Set(index, std::move(node))) changes |= kNodeChanged;
    Reprice(index);
  }

  // A device that a driver publishes costs as much as one that the node advertises.
  void Reprice(NodeIndex index) {
    const Node& node = *lookup.node(index);
    if (pools.empty() || pools.StockOn(index).worth == 0) {
      nodes[index].price = prices.Of(node);
      return;
    }
    Node equipped = {.labels = node.labels,
                     .capacity = node.capacity.empty() ? node.allocatable : node.capacity};
    equipped.capacity.Max(pools.StockOn(index).units);
    nodes[index].price = prices.Of(equipped);
  }

  /// Tells the indexes of devices and gangs of an object. Either version may be null.
  template <typename T>
  void Reindex(const ObjectName& id, const T* before, const T* after) {
    if constexpr (std::is_same_v<T, ResourceSlice>) {
      for (const NodeIndex node : pools.Replace(before, after)) {
        if (lookup.nodes().Has(node)) Reprice(node);
      }
    } else if constexpr (std::is_same_v<T, ResourceClaim>) {
      devices.Store(id, after);
    } else if constexpr (std::is_same_v<T, PodGroup>) {
      if (after != nullptr) gangs.SetServed(PodGroup::ApiOf(id.name), true);
    } else if constexpr (std::is_same_v<T, DeviceClass> || std::is_same_v<T, DeviceTaintRule>) {
      pools.TouchAll();
      if (!allocator.OnClassesChanged()) return;
      // The verdicts that are kept on the nodes' room no longer hold.
      for (const NodeIndex node : lookup.nodes())
        columns.SetAllocatable(node, lookup.node(node)->allocatable);
      changes |= kNodeChanged;
    }
  }

  void EraseNode(NodeIndex index) {
    lookup.Vacate(index);
    columns.SetAllocatable(index, {});
    nodes[index].price = {};
    in_use.Remove(index);
    FreeSlotIfUnused(index);
    changes |= kNodeChanged;
  }

  void Renew(PodSlot& slot, PodPtr pod) {
    const std::uint64_t before = std::exchange(slot.fingerprint, absl::HashOf(++versions));
    if (slot.node != kNoNode) nodes[slot.node].fingerprint ^= before ^ slot.fingerprint;
    slot.pod = std::move(pod);
  }

  void Count(const PodSlot& slot, int sign) {
    const Pod& pod = *slot.pod;
    columns.Count(slot.node, *pod.shape, sign);
    counts.Count(pod, slot.node, sign);
    ports.Count(*pod.shape, slot.node, sign);
    volumes.Count(pod, slot.choices.volumes, slot.node, sign);
    devices.Count(pod, slot.choices.devices, sign);
    nodes[slot.node].fingerprint ^= slot.fingerprint;
    const auto peers = priorities.try_emplace(pod.shape->priority).first;
    peers->second += sign;
    assert(peers->second >= 0);
    if (peers->second == 0) priorities.erase(peers);
    if (!pod.BelongsToNode()) nodes[slot.node].tenants += sign;
    if (slot.owner != nullptr)
      slot.owner->placed.Add({slot.node, sign, pod.terminating ? 0 : sign});
    if (slot.pins_node) pinned.Assign(slot.node, (nodes[slot.node].pinning_pods += sign) > 0);
    in_use.Assign(slot.node, nodes[slot.node].tenants > 0 && lookup.nodes().Has(slot.node));
  }

  /// Takes the pod from its place, if it has one, and gives it the new one, unless that is kNoNode.
  void Move(PodId id, NodeIndex node, Choices choices) {
    PodSlot& slot = pods[id];
    if (slot.node != kNoNode) {
      Count(slot, -1);
      std::erase(nodes[slot.node].pods, id);
      changes |= kRoomFreed | kPodsChanged;
    }
    slot.node = node;
    slot.choices = std::move(choices);
    if (node != kNoNode) {
      Count(slot, 1);
      std::vector<PodId>& neighbours = nodes[node].pods;
      neighbours.insert(std::ranges::lower_bound(neighbours, id), id);
      changes |= kPodsChanged;
    }
  }

  void Decide(PodId id, NodeIndex node, Choices choices) {
    assert(pods[id].pod && "the pod has been erased");
    const NodeIndex before = pods[id].node;
    if (trials > 0) undo.push_back({nullptr, id, before, pods[id].choices});
    Move(id, node, std::move(choices));
    if (trials == 0) FreeSlotIfUnused(before);
  }

  PodId NewSlot() {
    if (free_pods.empty()) {
      pods.emplace_back();
      return static_cast<PodId>(pods.size() - 1);
    }
    const PodId id = free_pods.back();
    free_pods.pop_back();
    return id;
  }

  PriceList prices;
  NodeLookup lookup;
  Columns columns;
  Ownership ownership;
  SelectorIndex<DisruptionBudget> budgets;
  SelectorIndex<Service> services;
  PodCounts counts;
  PortUse ports;
  VolumeUse volumes;
  DevicePools pools{lookup, prices};
  DeviceUse devices{pools};
  DeviceAllocator allocator;
  GangIndex gangs;
  std::vector<NodeSlot> nodes;
  NodeSet in_use;
  NodeSet pinned;

  std::deque<PodSlot> pods;
  std::vector<PodId> free_pods;
  absl::flat_hash_map<PodName, PodId> pods_by_name;
  std::vector<PodId> nominated;
  std::map<std::int32_t, std::int64_t> priorities;  ///< How many placed pods have each.

  Changes changes = kNoChange;
  std::uint64_t versions = 0;
  int trials = 0;
  std::vector<Undo> undo;
};

Cluster::Cluster(PriceList prices) : state_(std::make_unique<State>(std::move(prices), *this)) {}

Cluster::~Cluster() = default;

NodeIndex Cluster::SetNode(NodePtr node) {
  State& s = *state_;
  const NodeIndex index = s.Slot(node->name);
  if (s.trials > 0) s.undo.push_back({s.lookup.node(index), 0, index, {}, !nodes().Has(index)});
  s.SetNode(index, std::move(node));
  s.in_use.Assign(index, s.nodes[index].tenants > 0);
  return index;
}

void Cluster::EraseNode(std::string_view name) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  State& s = *state_;
  const NodeIndex index = FindNode(name);
  if (index == kNoNode) return;
  for (const PodId id : std::vector(s.nominated)) {
    if (s.pods[id].nominated == index) Nominate(id, kNoNode);
  }
  s.EraseNode(index);
}

PodId Cluster::SetPod(PodPtr pod) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  State& s = *state_;
  s.lookup.Trim();
  const std::optional<PodId> known = FindPod(pod->namespace_name(), pod->name);
  const PodId id = known ? *known : s.NewSlot();
  PodSlot& slot = s.pods[id];
  const PodPtr old = slot.pod;
  const NodeIndex old_node = slot.node;
  const bool same_pod = old && old->uid == pod->uid;

  const bool has_no_place = pod->node_name.empty() && !pod->Finished();
  NodeIndex node = kNoNode;
  if (has_no_place) {
    if (same_pod && old->node_name.empty()) node = old_node;
  } else if (!pod->Finished()) {
    node = s.Slot(pod->node_name);
  }

  if (old) s.pods_by_name.erase(NameOf(*old));
  s.pods_by_name.emplace(NameOf(*pod), id);
  if (old && node == old_node && CountsTheSame(*old, *pod) &&
      (has_no_place || slot.choices.empty())) {
    s.Renew(slot, pod);
  } else {
    Choices choices;
    if (has_no_place && node != kNoNode) choices = slot.choices;
    s.counts.Admit(*pod);
    s.Move(id, kNoNode, {});
    if (old) {
      s.counts.Release(*old);
      s.devices.Forget(*old);
      s.gangs.Count(id, *old, -1);
    }
    s.gangs.Count(id, *pod, 1);
    s.ownership.Release(id, slot.owner);
    s.Renew(slot, pod);
    slot.owner = s.ownership.Admit(id, *pod);
    slot.pins_node = WillPinNode(*pod, *this);
    s.Move(id, node, std::move(choices));
    s.FreeSlotIfUnused(old_node);
  }

  if (!has_no_place) {
    Nominate(id, kNoNode);
  } else if (!same_pod) {
    Nominate(id, FindNode(pod->nominated_node));
  }
  return id;
}

void Cluster::ErasePod(PodId id) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  State& s = *state_;
  Unplace(id);
  Nominate(id, kNoNode);
  s.counts.Release(pod(id));
  s.devices.Forget(pod(id));
  s.gangs.Count(id, pod(id), -1);
  s.ownership.Release(id, s.pods[id].owner);
  s.pods_by_name.erase(NameOf(pod(id)));
  s.pods[id] = {};
  s.free_pods.push_back(id);
}

void Cluster::Set(Object object) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  std::visit(
      [&]<typename T>(T& typed) {
        Table<T>& rows = std::get<Table<T>>(catalog_);
        const ObjectName id = typed.id;
        std::optional<T> before;
        if constexpr (std::is_same_v<T, ResourceSlice>) {
          if (const T* known = rows.Find(id.name)) before = *known;
        }
        if (!rows.Set(std::move(typed))) return;
        state_->changes |= ChangeOf<T>();
        const T& row = *rows.Find(id.namespace_name, id.name);
        state_->Reindex(id, before ? &*before : nullptr, &row);
        if constexpr (std::is_same_v<T, Namespace>) state_->counts.NamespacesChanged();
        if constexpr (std::is_same_v<T, Controller>) state_->ownership.Set(row);
        if constexpr (std::is_same_v<T, DisruptionBudget>) state_->budgets.Set(row, row.selector);
        if constexpr (std::is_same_v<T, Service>) {
          state_->services.Set(
              row, row.selector.empty() ? std::nullopt : std::optional(Selector::Of(row.selector)));
        }
      },
      object);
}

void Cluster::Erase(const Object& object) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  std::visit(
      [&]<typename T>(const T& typed) {
        Table<T>& rows = std::get<Table<T>>(catalog_);
        const T* row = rows.Find(typed.id.namespace_name, typed.id.name);
        if (row == nullptr) return;
        if constexpr (std::is_same_v<T, Controller>) state_->ownership.Erase(row->id);
        if constexpr (std::is_same_v<T, DisruptionBudget>) state_->budgets.Remove(*row);
        if constexpr (std::is_same_v<T, Service>) state_->services.Remove(*row);
        const T before = *row;
        rows.Erase(before.id);
        state_->Reindex<T>(before.id, &before, nullptr);
        state_->changes |= ChangeOf<T>();
        if constexpr (std::is_same_v<T, Namespace>) state_->counts.NamespacesChanged();
      },
      object);
}

void Cluster::SetPodGroupsServed(std::string_view api_group, bool served) {
  if (state_->gangs.SetServed(api_group, served)) state_->changes |= kGangChanged;
}

Changes Cluster::TakeChanges() { return std::exchange(state_->changes, kNoChange); }

void Cluster::Place(PodId id, NodeIndex node, Choices choices) {
  assert(NodeOf(id) == kNoNode && node < state_->nodes.size());
  if (state_->allocator.Concerns(pod(id)) && pod(id).node_name != node_ptr(node)->name)
    choices.devices = state_->allocator.Choose(pod(id), node);
  state_->Decide(id, node, std::move(choices));
}

void Cluster::Unplace(PodId id) { state_->Decide(id, kNoNode, {}); }

void Cluster::Nominate(PodId id, NodeIndex node) {
  State& s = *state_;
  assert(node == kNoNode || nodes().Has(node));
  const NodeIndex before = std::exchange(s.pods[id].nominated, node);
  if (before == node) return;
  if (before != kNoNode) {
    std::erase(s.nominated, id);
    if (before != s.pods[id].node) s.changes |= kRoomFreed;
  }
  if (node != kNoNode) s.nominated.push_back(id);
}

void Cluster::Pin(const ObjectName& claim, const AllocationPtr& allocation, int sign) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  state_->devices.Promise(claim, allocation, sign);
  if (sign < 0 && !state_->devices.AllocationOf(claim)) state_->changes |= kRoomFreed;
}

const NodeSet& Cluster::nodes() const { return state_->lookup.nodes(); }

NodeIndex Cluster::FindNode(std::string_view name) const {
  const NodeIndex index = state_->lookup.FindSlot(name);
  return index != kNoNode && nodes().Has(index) ? index : kNoNode;
}

const NodePtr& Cluster::node_ptr(NodeIndex index) const { return state_->lookup.node(index); }

std::vector<NodeIndex> Cluster::NodesByName() const { return state_->lookup.by_rank(); }

std::span<const PodId> Cluster::PodsOn(NodeIndex index) const { return state_->nodes[index].pods; }

std::uint64_t Cluster::FingerprintOf(NodeIndex index) const {
  return state_->nodes[index].fingerprint;
}

std::int64_t Cluster::Allocatable(NodeIndex index, std::string_view resource) const {
  return state_->columns.Of(resource).allocatable[index];
}

std::int64_t Cluster::Requested(NodeIndex index, std::string_view resource) const {
  return state_->columns.Of(resource).requested[index];
}

const NodeSet& Cluster::nodes_in_use() const { return state_->in_use; }
const NodeSet& Cluster::pinned_nodes() const { return state_->pinned; }
Price Cluster::PriceOf(NodeIndex index) const { return state_->nodes[index].price; }
const PriceList& Cluster::prices() const { return state_->prices; }

std::optional<PodId> Cluster::FindPod(std::string_view namespace_name,
                                      std::string_view name) const {
  const auto found = state_->pods_by_name.find(PodName{AsKey(namespace_name), AsKey(name)});
  if (found == state_->pods_by_name.end()) return std::nullopt;
  return found->second;
}

const PodPtr& Cluster::pod_ptr(PodId id) const { return state_->pods[id].pod; }

std::vector<PodId> Cluster::Pods() const {
  std::vector<PodId> ids;
  for (PodId id = 0; id < state_->pods.size(); ++id) {
    if (state_->pods[id].pod) ids.push_back(id);
  }
  return ids;
}

NodeIndex Cluster::NodeOf(PodId id) const { return state_->pods[id].node; }
NodeIndex Cluster::NominatedNodeOf(PodId id) const { return state_->pods[id].nominated; }
std::span<const PodId> Cluster::nominated_pods() const { return state_->nominated; }

std::int32_t Cluster::LowestPlacedPriority() const {
  const auto& priorities = state_->priorities;
  return priorities.empty() ? std::numeric_limits<std::int32_t>::max() : priorities.begin()->first;
}

const Choices& Cluster::ChoicesOf(PodId id) const { return state_->pods[id].choices; }

bool Cluster::PinsNode(PodId id) const { return state_->pods[id].pins_node; }
const Owned* Cluster::OwnerOf(PodId id) const { return state_->pods[id].owner; }

const Controller* Cluster::ControllerOf(const Pod& pod) const {
  const std::optional<Owner>& owner = pod.traits->controller;
  if (!owner || (owner->api_version != "apps/v1" && owner->api_version != "v1")) return nullptr;
  return table<Controller>().Find(pod.namespace_name(), owner->KindAndName());
}

const CsiNode* Cluster::CsiNodeOf(NodeIndex index) const {
  return table<CsiNode>().Find(node(index).for_sale ? node(index).modelled_on : node(index).name);
}

std::vector<const DisruptionBudget*> Cluster::BudgetsOf(const Pod& pod) const {
  return state_->budgets.Matching(*pod.traits);
}

std::vector<const Service*> Cluster::ServicesOf(const Pod& pod) const {
  return state_->services.Matching(*pod.traits);
}

const Columns& Cluster::columns() const { return state_->columns; }
const NodeLookup& Cluster::lookup() const { return state_->lookup; }
const Ownership& Cluster::ownership() const { return state_->ownership; }
PodCounts& Cluster::counts() const { return state_->counts; }
const PortUse& Cluster::port_use() const { return state_->ports; }
const VolumeUse& Cluster::volume_use() const { return state_->volumes; }
const DevicePools& Cluster::device_pools() const { return state_->pools; }
const DeviceUse& Cluster::device_use() const { return state_->devices; }
DeviceAllocator& Cluster::device_allocator() const { return state_->allocator; }
const GangIndex& Cluster::gangs() const { return state_->gangs; }

Trial::Trial(Cluster& cluster)
    : cluster_(cluster), mark_(cluster.state_->undo.size()), changes_(cluster.state_->changes) {
  ++cluster_.state_->trials;
}

Trial::~Trial() {
  Rollback();
  if (--cluster_.state_->trials == 0) cluster_.state_->undo.clear();
}

void Trial::Commit() {
  mark_ = cluster_.state_->undo.size();
  changes_ = cluster_.state_->changes;
}

void Trial::Rollback() {
  Cluster::State& s = *cluster_.state_;
  assert(s.undo.size() >= mark_ && "an enclosing trial rolled back first");
  for (; s.undo.size() > mark_; s.undo.pop_back()) {
    Undo& undo = s.undo.back();
    if (undo.node_added) {
      s.EraseNode(undo.node);
    } else if (undo.node_before) {
      s.SetNode(undo.node, std::move(undo.node_before));
    } else {
      s.Move(undo.pod, undo.node, std::move(undo.choices));
    }
  }
  s.changes = changes_;
}

}  // namespace stowage::engine
