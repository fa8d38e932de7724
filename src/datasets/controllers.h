#pragma once

#include <stowage/manager.h>

#include "datasets/cluster_view.h"
#include "datasets/settings.h"

// `view` and `settings` must outlive the manager's run.
namespace stowage::datasets {

/// Reconciles a Dataset and the AlluxioRuntime of the same name as one.
void AddCacheController(Manager& manager, const ClusterView& view, const Settings& settings);
void AddLoadController(Manager& manager, const ClusterView& view, const Settings& settings);

/// Writes `status` unless the object has it already.
template <Object K>
Result<> WriteStatus(const Client& client, K object, decltype(K::status) status) {
  if (ToJson(status) == ToJson(object.status)) return {};
  object.status = std::move(status);
  return IgnoreNotFound(Api<K>(client).UpdateStatus(object));
}

}  // namespace stowage::datasets
