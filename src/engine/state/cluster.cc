#include "engine/state/cluster.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "engine/state/cluster_state.h"

namespace stowage::engine {
namespace {

PodName NameOf(const Pod& pod) { return {pod.namespace_name(), pod.name}; }

template <typename T>
constexpr Changes ChangeOf() {
  if (std::is_same_v<T, DisruptionBudget>) return kBudgetChanged;
  if (std::is_same_v<T, LimitRange> || std::is_same_v<T, ResourceQuota> ||
      std::is_same_v<T, DaemonSet> || std::is_same_v<T, NodePool> || std::is_same_v<T, NodeClaim> ||
      std::is_same_v<T, NodeClass> || std::is_same_v<T, NodeOverlay> ||
      std::is_same_v<T, AutoscalerStatus> || std::is_same_v<T, NetworkPolicy> ||
      std::is_same_v<T, VerticalPodAutoscaler> || std::is_same_v<T, HorizontalPodAutoscaler> ||
      std::is_same_v<T, PodTemplate> || std::is_same_v<T, CapacityBuffer> ||
      std::is_same_v<T, Load> || std::is_same_v<T, Resizing>)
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

bool HasCoreController(const Pod& pod) {
  const std::optional<Owner>& owner = pod.traits->controller;
  return owner && (owner->api_version == "apps/v1" || owner->api_version == "v1");
}

bool WillPinNode(const Pod& pod, const Controller* controller) {
  if (pod.BelongsToNode()) return false;
  if (!pod.traits->controller || !pod.traits->gang.empty() || !pod.OptOutAt(pod.created).empty())
    return true;
  if (pod.IsSafeToEvict()) return false;
  return pod.RunsToCompletion() || (controller != nullptr && controller->replicas == 1);
}

}  // namespace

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
    slot.pins_node = WillPinNode(*pod, ControllerOf(id));
    slot.opts_out = s.OptsOut(*pod);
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

void Cluster::SetOptOutRule(std::function<bool(const Pod&)> rule) {
  assert(state_->trials == 0 && "a Trial cannot undo this");
  State& s = *state_;
  s.opt_out_rule = std::move(rule);
  for (const PodId id : Pods()) {
    PodSlot& slot = s.pods[id];
    if (slot.opts_out == s.OptsOut(*slot.pod)) continue;
    if (slot.node != kNoNode) s.CountTenancy(slot, -1);
    slot.opts_out = !slot.opts_out;
    if (slot.node != kNoNode) s.CountTenancy(slot, 1);
  }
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
const NodeSet& Cluster::opted_out_nodes() const { return state_->opted_out; }
Tenancy Cluster::TenancyOf(NodeIndex index) const { return state_->nodes[index].tenancy; }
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

void Cluster::ForEachPlacedPod(
    const std::function<void(PodId, const Pod&, NodeIndex)>& visit) const {
  for (PodId id = 0; id < state_->pods.size(); ++id) {
    const PodSlot& slot = state_->pods[id];
    if (slot.node != kNoNode) visit(id, *slot.pod, slot.node);
  }
}

std::size_t Cluster::pod_count() const { return state_->pods_by_name.size(); }

void Cluster::ExpectPods(std::size_t count) { state_->pods_by_name.reserve(count); }

NodeIndex Cluster::NodeOf(PodId id) const { return state_->pods[id].node; }
NodeIndex Cluster::NominatedNodeOf(PodId id) const { return state_->pods[id].nominated; }
std::span<const PodId> Cluster::nominated_pods() const { return state_->nominated; }

std::int32_t Cluster::LowestPlacedPriority() const {
  const auto& priorities = state_->priorities;
  return priorities.empty() ? std::numeric_limits<std::int32_t>::max() : priorities.begin()->first;
}

const Choices& Cluster::ChoicesOf(PodId id) const { return state_->pods[id].choices; }

bool Cluster::PinsNode(PodId id) const { return state_->pods[id].pins_node; }
bool Cluster::OptsOut(PodId id) const { return state_->pods[id].opts_out; }
const Owned* Cluster::OwnerOf(PodId id) const { return state_->pods[id].owner; }

const Controller* Cluster::ControllerOf(const Pod& pod) const {
  if (!HasCoreController(pod)) return nullptr;
  return table<Controller>().Find(pod.namespace_name(), pod.traits->controller->KindAndName());
}

const Controller* Cluster::ControllerOf(PodId id) const {
  return HasCoreController(pod(id)) ? OwnerOf(id)->object : nullptr;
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

}  // namespace stowage::engine
