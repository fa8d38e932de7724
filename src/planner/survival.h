#pragma once

// Whether the pods of a lost node or zone fit on the rest.

#include <cstddef>
#include <optional>
#include <span>

#include "planner/draft.h"
#include "planner/problem.h"

namespace stowage::planner {

/// Under `survive`: excuses the pods that would find no place even today, and gives the problem a
/// further limit on its footprints for each zone, so that the search and the bound know of them.
void ReserveRoom(Problem& problem);

/// Under `survive`: takes drains off the end of the draft until every pod that is not excused
/// outlives any one loss. Returns the node of the first drain that it took off, or kNoNode.
engine::NodeIndex TrimToSurvive(const Problem& problem, Draft& draft);

/// The zone whose loss leaves most pods without a place, after these drains. Nothing if the cluster
/// is not in several zones.
std::optional<ZoneLoss> WorstZoneLoss(const Problem& problem, std::span<const Draft::Drain> drains);

}  // namespace stowage::planner
