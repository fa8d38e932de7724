#pragma once

#include <optional>
#include <string>

#include "moves/facts.h"

namespace stowage::moves {

/// Whether a pod falls within the quota's namespace and scopes.
bool Covers(const engine::ResourceQuota& quota, const engine::PodTraits& traits,
            const engine::PodShape& shape);
/// What a pod takes of any quota that covers it.
engine::QuotaAmounts ChargeOf(const engine::PodShape& shape);

/// Why a quota would refuse the replacement, as in "quota a has no room for its cpu". With
/// `Method::kEvict`, the pod's own share counts as freed.
std::optional<std::string> QuotaRefusal(Facts& facts, const Subject& subject, Method method);

}  // namespace stowage::moves
