#include "moves/needs.h"

#include <algorithm>
#include <utility>

#include "engine/objects/quota.h"
#include "moves/hardware.h"
#include "moves/known/data_stores.h"
#include "moves/known/glob.h"
#include "moves/known/machines.h"
#include "moves/nodes.h"
#include "moves/scratch.h"

namespace stowage::moves {
namespace {

/// More than the scheduler's scores assume, since a guess that is too low gets pods killed.
constexpr std::int64_t kAssumedMilliCpu = 250;
constexpr std::int64_t kAssumedMemory = std::int64_t{512} << 20;
/// No program runs in less, so a smaller request is there only to pass a check.
constexpr std::int64_t kLeastMilliCpu = 2;
constexpr std::int64_t kLeastMemory = std::int64_t{4} << 20;
/// A request for this much of the node's disk is for more than logs.
constexpr std::int64_t kLargeDiskRequest = std::int64_t{5} << 30;

bool IsMainContainer(const engine::Container& container) {
  return !container.runs_to_completion && !MatchesGlob(known::kSidecarContainers, container.name);
}

bool States(const engine::PodShape& shape, std::string_view resource, std::int64_t least) {
  const bool for_whole_pod = !shape.newcomer_scoring.empty() || shape.containers.empty();
  if (for_whole_pod) return shape.requests.Get(resource) >= least;
  const bool all_sidecars = std::ranges::none_of(shape.containers, IsMainContainer);
  return std::ranges::any_of(shape.containers, [&](const engine::Container& container) {
    return container.requests.Get(resource) >= least &&
           (all_sidecars || IsMainContainer(container));
  });
}

template <typename Keys>
bool ListsValuesOf(const engine::PodShape& shape, const Keys& keys) {
  const auto selected = [&](const auto& label) { return MatchesAnyGlob(keys, label.first); };
  const auto lists = [&](const engine::NodeSelectorTerm& term) {
    return std::ranges::any_of(term.labels.requirements, [&](const Requirement& requirement) {
      return requirement.op == Requirement::Operator::kIn && MatchesAnyGlob(keys, requirement.key);
    });
  };
  return std::ranges::any_of(shape.node_selector, selected) ||
         (shape.required_nodes && std::ranges::all_of(shape.required_nodes->terms, lists));
}

}  // namespace

std::vector<std::string_view> ProgramsOf(const engine::PodShape& shape) {
  std::vector<std::string_view> programs;
  for (std::size_t i = 0; i < std::min(shape.images.size(), shape.containers.size()); ++i) {
    if (!IsMainContainer(shape.containers[i])) continue;
    const std::string_view repository = RepositoryOf(shape.images[i]);
    programs.push_back(repository.substr(repository.rfind('/') + 1));
  }
  return programs;
}

PodNeeds::Store StoreOf(const engine::PodTraits& traits, const engine::PodShape& shape) {
  using enum PodNeeds::Store;
  if (MatchesGlob(known::kDisposableStores,
                  traits.labels.Get("app.kubernetes.io/name").value_or("")))
    return kNone;
  const auto is_store = [](const std::string& image) {
    return MatchesGlob(known::kDataStoreRepositories, RepositoryOf(image));
  };
  if (std::ranges::any_of(shape.images, is_store)) return kData;
  bool relays = false;
  for (const std::string_view name : ProgramsOf(shape)) {
    relays |= MatchesGlob(known::kStoreProxyImages, name);
    const auto has = [&](std::string_view words) { return HasWord(words, name); };
    if (MatchesGlob(known::kDataStoreImages, name) ||
        (std::ranges::any_of(known::kDataStoreWords, has) && !has(known::kCompanionWords)))
      return has(known::kCacheWords) ? kCache : kData;
  }
  const auto& ports = traits.container_ports;
  return !relays && std::ranges::find_first_of(ports, known::kDataStorePorts) != ports.end()
             ? kData
             : kNone;
}

const engine::Volume* VolumeOf(const engine::Cluster& cluster, const engine::Pod& pod,
                               const engine::ClaimUse& use) {
  const auto* claim = cluster.table<engine::Claim>().Find(pod.namespace_name(), use.name);
  return claim != nullptr ? cluster.table<engine::Volume>().Find(claim->volume_name) : nullptr;
}

PodNeeds NeedsOf(const engine::Cluster& cluster, const engine::Pod& pod,
                 const engine::PodShape& shape) {
  using Kind = engine::LocalVolume::Kind;
  const engine::Resources limits = QuotaTakenBy(shape).limits;
  PodNeeds needs = {
      .store = StoreOf(*pod.traits, *pod.shape),
      .states_cpu = States(shape, engine::kCpu, kLeastMilliCpu),
      .states_memory = States(shape, engine::kMemory, kLeastMemory),
      .memory_limit =
          shape.pod_memory_limit > 0 ? shape.pod_memory_limit : limits.Get(engine::kMemory),
      .works_on_disk = shape.requests.Get(engine::kEphemeralStorage) >= kLargeDiskRequest,
      .uses_accelerator = HasAccelerator(shape.requests),
      .names_machines = ListsValuesOf(shape, known::kMachineTypeLabels),
      .names_gpus = ListsValuesOf(shape, known::kGpuModelLabels),
      .entrances = cluster.ServicesOf(pod)};
  std::erase_if(needs.entrances, [](const engine::Service* service) {
    return !service->load_balancer && !service->external_local;
  });
  for (const engine::Container& container : shape.containers) {
    if (shape.pod_memory_limit == 0 && !container.limits.Has(engine::kMemory))
      needs.memory_limit = std::min(needs.memory_limit + container.heap, engine::kMaxAmount);
    if (IsMainContainer(container))
      needs.cpu_limit =
          std::min(needs.cpu_limit + container.limits.Get(engine::kCpu), engine::kMaxAmount);
  }
  for (const engine::LocalVolume& volume : pod.traits->local_volumes) {
    if (volume.kind == Kind::kMemory)
      needs.memory_limit = std::max(needs.memory_limit, volume.size_limit);
    if (volume.kind == Kind::kEmptyDir) {
      needs.disk_limit = std::min(needs.disk_limit + volume.size_limit, engine::kMaxAmount);
      needs.works_on_disk |= !IsIncidental(volume, *pod.shape);
    }
    if (volume.kind == Kind::kHostPath) needs.works_on_disk |= !IsIncidental(volume, *pod.shape);
  }
  needs.disk_limit = std::max(needs.disk_limit, limits.Get(engine::kEphemeralStorage));
  return needs;
}

std::shared_ptr<const engine::PodShape> WithAssumedSize(engine::PodShape shape,
                                                        const engine::Node& node) {
  for (const auto& [resource, amount] :
       {std::pair(engine::kCpu, kAssumedMilliCpu), std::pair(engine::kMemory, kAssumedMemory)}) {
    if (node.allocatable.Has(resource))
      shape.requests.Set(resource, shape.requests.Get(resource) + amount);
  }
  shape.scoring_cpu = std::max(shape.scoring_cpu, shape.requests.Get(engine::kCpu));
  shape.scoring_memory = std::max(shape.scoring_memory, shape.requests.Get(engine::kMemory));
  return std::make_shared<const engine::PodShape>(std::move(shape));
}

}  // namespace stowage::moves
