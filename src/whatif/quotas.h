#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

#include "engine/simulation/object_quotas.h"
#include "kube/inventory/inventory.h"
#include "whatif/claims.h"

namespace stowage::whatif {

/// Asks a cluster which objects of a resource, such as "secrets", a namespace has.
using NameLister = std::function<Result<std::vector<std::string>>(
    std::string_view api_version, std::string_view resource, std::string_view namespace_name)>;

/// Applies the input's manifests, but for pods, to its quotas in their order. The claims must be
/// settled. `list` is empty without a cluster, and is asked only about a kind that is not read,
/// that a manifest has and that a quota counts.
Result<engine::ObjectQuotas> AdmitObjects(kube::Inventory& inventory, const NewClaims& claims,
                                          const NameLister& list);

}  // namespace stowage::whatif
