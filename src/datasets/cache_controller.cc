#include <memory>
#include <optional>

#include <fmt/format.h>

#include "api/json.h"
#include "api/text.h"
#include "datasets/cache_writer.h"
#include "datasets/controllers.h"
#include "datasets/status.h"

namespace stowage::datasets {
namespace {

constexpr std::chrono::seconds kSoon(1);
constexpr std::chrono::seconds kFiguresInterval(5);

Hindrance WaitingFor(const Pods& readers) {
  return {"Deleting",
          fmt::format("deletion waits for {} with the claim, such as {}",
                      api::Counted(readers.size(), "pod"), readers.front()->metadata.name)};
}

/// A volume's node affinity cannot change, so the fuse pods keep the selector that it was made
/// with.
void KeepFuseSelector(const Made& volume, CacheSpec& cache) {
  const auto stored = volume.metadata.annotations.find(kSelectorAnnotation);
  if (stored == volume.metadata.annotations.end()) return;
  const auto json = api::ParseJson(stored->second);
  const auto selector = json ? FromJson<TextMap>(*json) : json.error();
  if (!selector || *selector == cache.fuse.node_selector) return;
  cache.fuse.node_selector = *selector;
  cache.ignored.emplace_back("spec.fuse.nodeSelector, as changed since the volume was made");
}

/// Has one worker, so nothing here is shared between threads.
class CacheController {
 public:
  CacheController(const Client& client, const ClusterView& view, const Settings& settings)
      : client_(client),
        view_(view),
        settings_(settings),
        writer_(client, view, settings),
        reports_(client) {}

  Result<Action> Reconcile(const ObjectKey& key) {
    const auto dataset = view_.datasets.Get(key);
    const auto runtime = view_.runtimes.Get(key);
    if ((dataset && BelongsToFluid(dataset->metadata)) ||
        (runtime && BelongsToFluid(runtime->metadata))) {
      return Action::AwaitChange();
    }
    // The watch brings each object back once it has its finalizer.
    if (STOWAGE_TRY(Hold(dataset.get())) || STOWAGE_TRY(Hold(runtime.get())))
      return Action::AwaitChange();
    if (const auto orphan = OrphanOf(key, runtime.get())) return RemoveOrphan(*orphan);
    if (runtime) return ReconcileRuntime(*runtime, dataset.get());
    if (!dataset) return Action::AwaitChange();
    STOWAGE_TRY(dataset->metadata.deletion_timestamp
                    ? Release(*dataset)
                    : WriteStatus(client_, *dataset, UnboundStatus(*dataset)));
    return Action::AwaitChange();
  }

 private:
  template <Object K>
  Result<bool> Hold(const K* object) const {
    if (object == nullptr || object->metadata.deletion_timestamp ||
        object->metadata.HasFinalizer(kFinalizer))
      return false;
    STOWAGE_TRY(IgnoreNotFound(Api<K>(client_).AddFinalizer(*object, kFinalizer)));
    return true;
  }

  template <Object K>
  Result<> Release(const K& object) const {
    if (!object.metadata.HasFinalizer(kFinalizer)) return {};
    return IgnoreNotFound(Api<K>(client_).RemoveFinalizer(object, kFinalizer));
  }

  /// A runtime that lost its finalizer and went. Its volume, which is removed last, tells of it.
  std::optional<Identity> OrphanOf(const ObjectKey& key, const AlluxioRuntime* runtime) const {
    const auto volume = view_.volumes.Get({"", Identity{key.namespace_, key.name}.volume()});
    auto id = volume ? Identity::OfMade(volume->metadata) : std::nullopt;
    if (!id || id->key() != key || (runtime != nullptr && id->uid == runtime->metadata.uid))
      return std::nullopt;
    return id;
  }

  Result<Action> RemoveOrphan(const Identity& id) {
    const CacheState state = view_.StateOf(id);
    if (state.readers.empty()) {
      STOWAGE_TRY(TearDown(id, state, true));
    } else {
      STOWAGE_TRY(writer_.LabelNodes(id, state, true));
      STOWAGE_TRY(writer_.Announce(EngineOf(state, {}, settings_).Announce(state)));
    }
    return Action::RequeueAfter(kSoon);
  }

  Result<bool> TearDown(const Identity& id, const CacheState& state, bool owns_labels) {
    if (!STOWAGE_TRY(writer_.Remove(id, state))) return false;
    if (owns_labels) STOWAGE_TRY(writer_.LabelNodes(id, {}, false));
    if (state.volume) STOWAGE_TRY(writer_.RemoveVolume(*state.volume));
    return state.volume == nullptr;
  }

  Result<Action> ReconcileRuntime(const AlluxioRuntime& runtime, const Dataset* dataset) {
    const Identity id = Identity::OfRuntime(runtime.metadata);
    const CacheState state = view_.StateOf(id);
    const auto twin = state.volume ? nullptr : view_.OlderTwinOf(runtime);
    const bool deleting = runtime.metadata.deletion_timestamp ||
                          (dataset != nullptr && dataset->metadata.deletion_timestamp);

    if (deleting && state.readers.empty()) {
      if (!runtime.metadata.deletion_timestamp) {
        STOWAGE_TRY(IgnoreNotFound(
            Api<AlluxioRuntime>(client_, id.namespace_).Delete(id.name, {.uid = id.uid})));
      } else if (STOWAGE_TRY(TearDown(id, state, twin == nullptr))) {
        STOWAGE_TRY(Release(runtime));
      }
      return Action::RequeueAfter(kSoon);
    }

    std::optional<CacheSpec> cache;
    std::optional<Hindrance> hindrance;
    if (twin) {
      hindrance = {
          "Refused",
          fmt::format("the names of its volume or node labels are those of {}; rename the dataset",
                      twin->metadata.key().ToString())};
    } else {
      hindrance = STOWAGE_TRY(Serve(runtime, dataset, state, cache));
    }
    if (deleting) hindrance = WaitingFor(state.readers);
    STOWAGE_TRY(Publish(runtime, dataset, state, cache, hindrance));
    return Action::RequeueAfter(kFiguresInterval);
  }

  /// Sets `cache` if the spec can be served. If not, what runs already keeps running.
  Result<std::optional<Hindrance>> Serve(const AlluxioRuntime& runtime, const Dataset* dataset,
                                         const CacheState& state, std::optional<CacheSpec>& cache) {
    // Before the DaemonSet exists, so that a label left by an earlier runtime starts no pod.
    STOWAGE_TRY(writer_.LabelNodes(Identity::OfRuntime(runtime.metadata), state,
                                   runtime.spec.fuse.clean_policy != "OnDemand"));
    const Engine& engine = EngineOf(state, runtime.spec, settings_);
    STOWAGE_TRY(writer_.Announce(engine.Announce(state)));
    STOWAGE_TRY(writer_.ReplaceEndingFuses(state));
    if (dataset == nullptr)
      return Hindrance{"NoDataset", "create a Dataset named " + runtime.metadata.name};
    auto resolved = ResolveCache(*dataset, runtime, engine, settings_);
    if (!resolved) return Hindrance{"Refused", resolved.error().message};
    cache = *std::move(resolved);
    if (state.volume) KeepFuseSelector(*state.volume, *cache);
    const auto provided = writer_.Provide(*cache, runtime, state);
    if (provided) return std::nullopt;
    const ErrorCode code = provided.error().code;
    if (code != ErrorCode::kInvalid && code != ErrorCode::kForbidden) return provided.error();
    return Hindrance{"Refused", provided.error().message};
  }

  Result<> Publish(const AlluxioRuntime& runtime, const Dataset* dataset, const CacheState& state,
                   const std::optional<CacheSpec>& cache,
                   const std::optional<Hindrance>& hindrance) {
    Reports reports = reports_.Collect(state.master_pods);
    reports.merge(reports_.Collect(state.worker_pods));
    const Findings findings{EngineOf(state, runtime.spec, settings_), state, reports, cache,
                            hindrance};
    STOWAGE_TRY(WriteStatus(client_, runtime, StatusOfRuntime(runtime, findings)));
    if (dataset == nullptr) return {};
    return WriteStatus(client_, *dataset, StatusOfDataset(*dataset, runtime, findings));
  }

  const Client& client_;
  const ClusterView& view_;
  const Settings& settings_;
  CacheWriter writer_;
  ReportCollector reports_;
};

bool EndsItsMounts(const Pod* before, const Pod* after) {
  if (before == nullptr || before->finished()) return false;
  if (before->metadata.annotations.contains(kHandoverAnnotation))
    return before->status.phase == "Running" &&
           (after == nullptr || after->status.phase == "Failed");
  return !before->metadata.deletion_timestamp &&
         (after == nullptr || after->metadata.deletion_timestamp || after->finished());
}

void WarnReadersOfLostMount(Manager& manager, const ClusterView& view, const Pod* before,
                            const Pod* after) {
  if (!EndsItsMounts(before, after)) return;
  const auto id = Identity::OfMade(before->metadata);
  const Labels& labels = before->metadata.labels;
  // Alluxio's mounts end with its master.
  const bool everywhere =
      labels.Get(kRoleLabel) == "master" && labels.Get(kEngineLabel) == AlluxioEngine().name();
  if (!id || (!everywhere && !IsFusePod(labels))) return;
  for (const auto& reader : view.ReadersOf(id->key())) {
    if (reader->status.phase != "Running") continue;
    if (!everywhere && reader->spec.node_name != before->spec.node_name) continue;
    manager.Record(*reader, EventType::kWarning, "DatasetMountLost",
                   fmt::format("Pod {}, which serves dataset {} to this node, is ending. "
                               "Reads then fail until this pod's containers restart.",
                               before->metadata.name, id->name));
  }
}

}  // namespace

void AddCacheController(Manager& manager, const ClusterView& view, const Settings& settings) {
  view.pods.OnChange(std::bind_front(&WarnReadersOfLostMount, std::ref(manager), std::cref(view)));
  const auto controller = std::make_shared<CacheController>(manager.client(), view, settings);
  const auto relabelled = [](const Node* before, const Node* after) {
    return before == nullptr || after == nullptr ||
           before->metadata.labels != after->metadata.labels;
  };
  manager.For<AlluxioRuntime>("datasets")
      .Watches<Dataset>([](const Dataset& dataset) { return std::vector{dataset.metadata.key()}; })
      .Watches<Pod>([&view](const Pod& pod) { return view.RuntimesOf(pod); })
      .Watches<Node>([&view](const Node& node) { return view.RuntimesOf(node); }, relabelled)
      .Watches<StatefulSet>(&RuntimeOfMade)
      .Watches<DaemonSet>(&RuntimeOfMade)
      .Watches<Claim>(&RuntimeOfMade)
      .Watches<PersistentVolume>(&RuntimeOfMade)
      .Retries({.max_delay = std::chrono::seconds(30)})
      .ReconcileKey([controller](const ObjectKey& key) { return controller->Reconcile(key); });
}

}  // namespace stowage::datasets
