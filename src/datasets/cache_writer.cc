#include "datasets/cache_writer.h"

#include <algorithm>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "datasets/node_labels.h"
#include "datasets/status.h"
#include "runtime/host.h"

namespace stowage::datasets {
namespace {

std::string NameIn(const Manifest& manifest) {
  return client::TextAt(manifest.at("metadata"), {"name"});
}

bool DeletedFor(const ObjectMeta& object, Duration duration) {
  return object.deletion_timestamp && runtime::WallClock() > *object.deletion_timestamp + duration;
}

boost::json::object MetadataPatch(boost::json::object change) {
  return {{"metadata", std::move(change)}};
}

}  // namespace

Result<> CacheWriter::Provide(const CacheSpec& cache, const AlluxioRuntime& runtime,
                              const CacheState& state) {
  const Identity& id = cache.id;
  STOWAGE_TRY(EnsureGuard(cache, runtime, state));
  const auto apply = [&](const Resource& kind, Manifest manifest, const auto& existing) {
    // A foreground deletion would take a workload from under its readers, finalizer or not.
    if (state.readers.empty()) SetOwner(manifest, runtime.metadata, AlluxioRuntime::Kind());
    return ApplyWorkload(kind, id, manifest, existing.get());
  };
  STOWAGE_TRY(apply(StatefulSet::Kind(), MasterSet(cache, settings_), state.master));
  STOWAGE_TRY(apply(StatefulSet::Kind(), WorkerSet(cache, settings_), state.worker));
  STOWAGE_TRY(apply(DaemonSet::Kind(), FuseSet(cache, settings_), state.fuse));
  return Bind(cache, state);
}

Result<> CacheWriter::EnsureGuard(const CacheSpec& cache, const AlluxioRuntime& runtime,
                                  const CacheState& state) {
  const Identity& id = cache.id;
  // Secrets are never read, so one that is lost shows only in pods that cannot start.
  const bool maybe_lost = WhyNotReady(state.worker_pods, {}).find(id.guard()) != std::string::npos;
  if (state.master && applied_[id.uid].contains(id.guard()) && !maybe_lost) return {};
  Manifest guard = STOWAGE_TRY(GuardOf(cache));
  SetOwner(guard, runtime.metadata, AlluxioRuntime::Kind());
  const auto created =
      client_.Send({"POST", cache.engine->guard_kind().Path(id.namespace_), api::ToJson(guard)});
  if (!created && created.error().code != ErrorCode::kAlreadyExists) return created.error();
  applied_[id.uid][id.guard()] = {};
  return {};
}

Result<> CacheWriter::Bind(const CacheSpec& cache, const CacheState& state) const {
  // Its claim was deleted, and it can never bind another.
  if (state.volume && state.volume->status.phase == "Released") {
    return Delete(PersistentVolume::Kind(), state.volume->metadata);
  }
  if (!CanBind(state, cache.replicas)) return {};
  if (!state.volume)
    STOWAGE_TRY(CreateOnce(PersistentVolume::Kind(), cache.id, VolumeOf(cache, settings_)));
  if (!state.claim) STOWAGE_TRY(CreateOnce(Claim::Kind(), cache.id, ClaimOf(cache)));
  return {};
}

Result<> CacheWriter::CheckOwnOrAbsent(const Resource& kind, const Identity& id,
                                       const std::string& name) const {
  const auto found = Api<Made>(client_, id.namespace_, kind).Get(name);
  if (!found) return IgnoreNotFound(found);
  if (found->metadata.labels.Get(kUidLabel) == id.uid) return {};
  return Invalid(
      fmt::format("the {} {} exists and is not this runtime's; delete it, or rename the dataset",
                  kind.kind, name));
}

Result<> CacheWriter::ApplyWorkload(const Resource& kind, const Identity& id,
                                    const Manifest& manifest, const Made* existing) {
  const std::string name = NameIn(manifest);
  const std::size_t hash = std::hash<std::string>()(api::ToJson(manifest));
  Applied& applied = applied_[id.uid][name];
  if (existing == nullptr) {
    STOWAGE_TRY(CheckOwnOrAbsent(kind, id, name));
  } else if (applied.hash == hash && existing->metadata.generation <= applied.generation) {
    return {};
  }
  const Made made = STOWAGE_TRY(Api<Made>(client_, id.namespace_, kind)
                                    .Patch(name, PatchType::kApply, manifest,
                                           {.field_manager = "stowage-datasets", .force = true}));
  applied = {hash, made.metadata.generation};
  return {};
}

Result<> CacheWriter::CreateOnce(const Resource& kind, const Identity& id,
                                 const Manifest& manifest) const {
  const auto created = client_.Send({"POST", kind.Path(id.namespace_), api::ToJson(manifest)});
  if (created) return {};
  if (created.error().code != ErrorCode::kAlreadyExists) return created.error();
  return CheckOwnOrAbsent(kind, id, NameIn(manifest));
}

Result<> CacheWriter::LabelNodes(const Identity& id, const CacheState& state,
                                 bool keep_fuses) const {
  std::map<std::string, NodeRole> roles;
  for (const std::string& node : view_.LabelledNodes(id)) roles[node] = {};
  for (const auto& pod : state.worker_pods) roles[pod->spec.node_name].worker = pod.get();
  for (const auto& pod : state.readers) roles[pod->spec.node_name].fuse = true;
  for (const auto& pod : state.fuse_pods) {
    if (keep_fuses && !pod->metadata.deletion_timestamp) roles[pod->spec.node_name].fuse = true;
  }
  Result<> outcome;
  for (const auto& [name, role] : roles) {
    const auto node = view_.nodes.Get({"", name});
    if (!node) continue;
    const boost::json::object labels = NodeLabelPatch(node->metadata.labels, id, role);
    if (labels.empty()) continue;
    // The count of datasets is only right for the version that it was made from.
    const auto patched = IgnoreNotFound(Api<Node>(client_).Patch(
        name, PatchType::kMerge,
        MetadataPatch({{"resourceVersion", node->metadata.resource_version}, {"labels", labels}})));
    if (!patched) outcome = patched;
  }
  return outcome;
}

Result<> CacheWriter::Announce(const Announcement& news) const {
  const auto patch =
      MetadataPatch({{"annotations", ToJson(TextMap{{news.annotation, news.text}})}});
  for (const auto& pod : news.receivers) {
    const auto told = pod->metadata.annotations.find(news.annotation);
    if (told != pod->metadata.annotations.end() && told->second == news.text) continue;
    STOWAGE_TRY(IgnoreNotFound(Api<Pod>(client_, pod->metadata.namespace_)
                                   .Patch(pod->metadata.name, PatchType::kMerge, patch)));
  }
  return {};
}

// A DaemonSet replaces a pod only once it has gone, or no longer matches the selector.
Result<> CacheWriter::ReplaceEndingFuses(const CacheState& state) const {
  for (const auto& pod : state.fuse_pods) {
    const ObjectMeta& fuse = pod->metadata;
    const auto is_served = [&](const auto& reader) {
      return reader->spec.node_name == pod->spec.node_name;
    };
    if (!fuse.deletion_timestamp || !fuse.annotations.contains(kHandoverAnnotation) ||
        fuse.labels.Get(kRoleLabel) == kOutgoingFuseRole ||
        std::ranges::none_of(state.readers, is_served)) {
      continue;
    }
    STOWAGE_TRY(IgnoreNotFound(
        Api<Pod>(client_, fuse.namespace_)
            .Patch(fuse.name, PatchType::kMerge,
                   MetadataPatch({{"labels", ToJson(TextMap{{kRoleLabel, kOutgoingFuseRole}})}}))));
  }
  return {};
}

Result<> CacheWriter::Delete(const Resource& kind, const ObjectMeta& object) const {
  if (object.deletion_timestamp) return {};
  return IgnoreNotFound(
      Api<Made>(client_, object.namespace_, kind).Delete(object.name, {.uid = object.uid}));
}

// Pods that have finished keep a claim protected until they are deleted, which may be never.
Result<> CacheWriter::DeleteProtected(const Resource& kind, const ObjectMeta& object,
                                      const char* protection) const {
  if (!DeletedFor(object, std::chrono::seconds(5)) || !object.HasFinalizer(protection))
    return Delete(kind, object);
  return IgnoreNotFound(Api<Made>(client_, {}, kind).RemoveFinalizer({object}, protection));
}

Result<bool> CacheWriter::Remove(const Identity& id, const CacheState& state) {
  applied_.erase(id.uid);
  // First, so that no new pod can start on the rest.
  if (state.claim) {
    STOWAGE_TRY(
        DeleteProtected(Claim::Kind(), state.claim->metadata, "kubernetes.io/pvc-protection"));
    return false;
  }
  if (state.fuse) STOWAGE_TRY(Delete(DaemonSet::Kind(), state.fuse->metadata));
  if (state.worker) STOWAGE_TRY(Delete(StatefulSet::Kind(), state.worker->metadata));
  if (state.master) STOWAGE_TRY(Delete(StatefulSet::Kind(), state.master->metadata));
  bool waiting = state.fuse || state.worker || state.master;
  for (const Pods* pods : {&state.fuse_pods, &state.worker_pods, &state.master_pods}) {
    for (const auto& pod : *pods) {
      STOWAGE_TRY(Delete(Pod::Kind(), pod->metadata));
      // Pods remove their mount and cache as they end. One on a node that is down never will.
      waiting |= !DeletedFor(pod->metadata, std::chrono::minutes(1));
    }
  }
  return !waiting;
}

Result<> CacheWriter::RemoveVolume(const Made& volume) const {
  return DeleteProtected(PersistentVolume::Kind(), volume.metadata, "kubernetes.io/pv-protection");
}

}  // namespace stowage::datasets
