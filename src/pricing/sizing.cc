#include "pricing/sizing.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>

#include "moves/hardware.h"

namespace stowage::pricing {
namespace {

using engine::kEphemeralStorage;
using engine::kPods;
using engine::NodeType;

/// One for each pod that has its own security groups.
constexpr std::string_view kBranchInterfaces = "vpc.amazonaws.com/pod-eni";
/// The pods on the host's network, which EKS adds to the number of addresses.
constexpr std::int64_t kHostPods = 2;
constexpr std::int64_t kGibibyte = 1 << 30;

std::string Ec2Fact(const NodeType& type, const std::string& name) {
  return std::string(type.labels.Get("karpenter.k8s.aws/instance-" + name).value_or(""));
}

std::int64_t Ec2Number(const NodeType& type, const std::string& name) {
  std::int32_t number = 0;
  return absl::SimpleAtoi(Ec2Fact(type, name), &number) ? number : 0;
}

bool IsEc2(const NodeType& type) { return !Ec2Fact(type, "family").empty(); }

// EKS allows a pod for each address of each interface but its first. Where several of EC2's numbers
// of addresses would explain a type's pods, the largest is the safe one.
std::int64_t PodsWithOneInterfaceLess(std::int64_t pods) {
  for (const std::int64_t addresses : {64, 50, 40, 30, 20, 15, 12, 10, 6, 5, 4, 3}) {
    const std::int64_t each = addresses - 1;
    if ((pods - kHostPods) % each == 0 && pods - kHostPods > each) return pods - each;
  }
  return (pods + kHostPods) / 2;
}

/// The fewest that the Nitro types of that size have in the categories c, m and r.
std::int64_t BranchInterfacesOf(const NodeType& type) {
  const std::string category = Ec2Fact(type, "category");
  if (Ec2Fact(type, "hypervisor") != "nitro" ||
      (category != "c" && category != "m" && category != "r"))
    return 0;
  // A Flex type has those of half its size.
  const std::int64_t cpus =
      Ec2Number(type, "cpu") / (Ec2Fact(type, "capability-flex") == "true" ? 2 : 1);
  return cpus < 2 ? 3 : cpus < 4 ? 8 : cpus < 8 ? 18 : cpus < 16 ? 34 : 50;
}

/// What the file system and the eviction threshold leave of the instance store, at least.
std::int64_t InstanceStoreOf(const NodeType& type) {
  return Ec2Number(type, "local-nvme") * 850'000'000;
}

/// How much more a class reserves than the provider's `kube` and `eviction`. It may be less.
std::int64_t ExtraReserved(const engine::NodeClass::Reserved& reserved, std::string_view resource,
                           std::int64_t capacity, std::int64_t kube, std::int64_t eviction) {
  std::int64_t extra = reserved.system.Get(resource);
  if (reserved.kube.Has(resource)) extra += reserved.kube.Get(resource) - kube;
  if (reserved.eviction.Has(resource)) extra += reserved.eviction.Get(resource) - eviction;
  if (reserved.eviction_permille.Has(resource))
    extra += (capacity + 999) / 1000 * reserved.eviction_permille.Get(resource) - eviction;
  return extra;
}

void Lower(std::optional<std::int64_t>& least, std::int64_t amount) {
  least = std::min(least.value_or(amount), amount);
}

}  // namespace

Sizing::Sizing(const Pool& pool, const engine::PriceList& prices)
    : has_nodes_(!pool.nodes.empty()), class_(pool.node_class) {
  std::vector<std::pair<const engine::Node*, const NodeType*>> listed;
  for (const engine::Node* node : pool.nodes) {
    // One that is starting may not have reported its size.
    if (node->allocatable.Get(kPods) == 0) continue;
    const auto found =
        prices.node_types.find(node->labels.Get(engine::kInstanceTypeLabel).value_or(""));
    const NodeType* type = found == prices.node_types.end() ? nullptr : &found->second;
    has_branch_interfaces_ |= node->allocatable.Get(kBranchInterfaces) > 0;
    LearnDisk(*node, type);
    if (type == nullptr) continue;
    LearnPods(*node, *type);
    listed.emplace_back(node, type);
  }
  // A setting shows on every node.
  raises_pods_ = raises_pods_ && std::ranges::all_of(listed, [&](const auto& entry) {
                   return entry.first->allocatable.Get(kPods) == max_pods_;
                 });
  if (class_ != nullptr) {
    uses_instance_store_ |= class_->uses_instance_store;
    if (const auto bytes = class_->disk_bytes) {
      Lower(root_disk_,
            *bytes - *bytes / 10 - kGibibyte -
                ExtraReserved(class_->reserved, kEphemeralStorage, *bytes, kGibibyte, *bytes / 10));
    }
  }
  for (const auto& [node, type] : listed) {
    const engine::Resources estimate = Estimate(*type);
    for (const std::string_view resource : {engine::kCpu, engine::kMemory}) {
      const std::int64_t expected = std::max<std::int64_t>(1, estimate.Get(resource));
      const std::int64_t amount =
          std::max<std::int64_t>(0, expected - node->allocatable.Get(resource));
      const Shortfall own = {amount, static_cast<double>(amount) / static_cast<double>(expected)};
      Shortfall& least = shortfalls_.try_emplace(resource, own).first->second;
      least = {std::min(least.amount, own.amount), std::min(least.share, own.share)};
    }
  }
}

void Sizing::LearnPods(const engine::Node& node, const NodeType& type) {
  const std::int64_t pods = node.allocatable.Get(kPods);
  const std::int64_t listed = type.allocatable.Get(kPods);
  // On EC2 another number may only show that the type's was estimated too low.
  const bool raised =
      pods > listed && (!IsEc2(type) || (class_ != nullptr && class_->max_pods == pods) ||
                        (pods >= 100 && pods <= 250 && pods % 10 == 0));
  if (pods < listed || raised) Lower(max_pods_, pods);
  raises_pods_ |= raised;
  reserves_interface_ |= IsEc2(type) && pods == PodsWithOneInterfaceLess(listed);
}

void Sizing::LearnDisk(const engine::Node& node, const NodeType* type) {
  if (!node.allocatable.Has(kEphemeralStorage)) return;
  const std::int64_t bytes = node.allocatable.Get(kEphemeralStorage);
  const std::int64_t store = type == nullptr ? 0 : InstanceStoreOf(*type);
  if (!moves::HardwareOf(node).local_disk || bytes < store) {
    Lower(root_disk_, bytes);
  } else if (store > 0 && bytes < store + store / 8) {
    uses_instance_store_ = true;
  }
}

std::int64_t Sizing::PodsOf(const NodeType& type) const {
  std::int64_t pods = type.allocatable.Get(kPods);
  if (reserves_interface_) pods = PodsWithOneInterfaceLess(pods);
  // A prefix takes the place of one address and has 16. Xen types cannot have any.
  if (raises_pods_ && IsEc2(type) && Ec2Fact(type, "hypervisor") != "xen")
    pods = (pods - kHostPods) * 16 + kHostPods;
  return IsEc2(type) ? std::min(pods, MaxPodsOf(type)) : MaxPodsOf(type);
}

std::int64_t Sizing::MaxPodsOf(const NodeType& type) const {
  std::int64_t pods = type.allocatable.Get(kPods);
  if (raises_pods_) pods = max_pods_.value_or(pods);
  if (class_ != nullptr) {
    pods = class_->max_pods.value_or(pods);
    if (class_->pods_per_core > 0)
      pods = std::min(pods, class_->pods_per_core * (type.capacity.Get(engine::kCpu) / 1000));
  }
  // A limit for each core shows on live nodes as a limit for all.
  return class_ != nullptr && class_->pods_per_core > 0 ? pods
                                                        : std::min(pods, max_pods_.value_or(pods));
}

engine::Resources Sizing::Estimate(const NodeType& type) const {
  using engine::kCpu;
  using engine::kMemory;
  engine::Resources room = type.allocatable;
  const std::int64_t pods = std::max(MaxPodsOf(type), room.Get(kPods));
  // EKS and AKS reserve memory for each pod that a node may hold.
  const std::int64_t mib = IsEc2(type)                                       ? 11
                           : type.labels.Get("karpenter.azure.com/sku-name") ? 20
                                                                             : 0;
  std::int64_t memory = room.Get(kMemory) - ((pods - room.Get(kPods)) * mib << 20);
  if (class_ != nullptr) {
    const std::int64_t cpu = type.capacity.Get(kCpu);
    room.Set(kCpu,
             room.Get(kCpu) - ExtraReserved(class_->reserved, kCpu, cpu, cpu - room.Get(kCpu), 0));
    memory -= ExtraReserved(class_->reserved, kMemory, type.capacity.Get(kMemory),
                            (255 + mib * pods) << 20, 100 << 20);
  }
  room.Set(kMemory, memory);
  return room;
}

engine::Resources Sizing::AllocatableOf(const NodeType& type, const engine::Node* twin) const {
  if (twin != nullptr && !has_nodes_ && class_ == nullptr) return twin->allocatable;
  const engine::Resources estimate = Estimate(type);
  engine::Resources room = twin != nullptr ? twin->allocatable : estimate;
  for (const std::string_view resource : {engine::kCpu, engine::kMemory}) {
    const auto found = shortfalls_.find(resource);
    const Shortfall shortfall = found == shortfalls_.end() ? Shortfall() : found->second;
    const std::int64_t expected = estimate.Get(resource);
    const std::int64_t less = std::max<std::int64_t>(
        shortfall.amount, std::llround(shortfall.share * static_cast<double>(expected)));
    if (less > 0 || expected < type.allocatable.Get(resource))
      room.Set(resource, std::min(room.Get(resource), expected - less));
  }
  room.Set(kPods, PodsOf(type));
  if (uses_instance_store_ && InstanceStoreOf(type) > 0) {
    room.Set(kEphemeralStorage, InstanceStoreOf(type));
  } else if (root_disk_ || type.allocatable.Has(kEphemeralStorage)) {
    room.Set(kEphemeralStorage, root_disk_.value_or(type.allocatable.Get(kEphemeralStorage)));
  }
  if (has_branch_interfaces_ && !room.Has(kBranchInterfaces))
    room.Set(kBranchInterfaces, BranchInterfacesOf(type));
  return room;
}

}  // namespace stowage::pricing
