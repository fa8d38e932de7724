#pragma once

#include <optional>
#include <set>
#include <vector>

#include "planner/replay/outcome.h"

// Whether the headroom is free, and whether the pods of a lost node or zone fit on the rest.
namespace stowage::planner {

/// Under `survive`: the pods that would find no place after some loss even today. No plan is held
/// to finding them one.
std::set<engine::PodId> FindExcused(const Problem& problem);

/// Nothing if the outcome leaves the headroom, and every other pod outlives any one loss. Otherwise
/// the drained nodes that would have had the room.
std::optional<engine::NodeSet> FindSpares(const Problem& problem,
                                          const std::set<engine::PodId>& excused,
                                          const Outcome& outcome);

/// Those of the pods, which have no place, that would find none after the outcome's first drains.
std::vector<engine::PodId> FindUnseated(const Problem& problem, const Outcome& outcome,
                                        std::size_t drains, std::vector<engine::PodId> pods);

/// Takes drains off the end until no spare is needed.
void TrimToSurvive(const Problem& problem, const std::set<engine::PodId>& excused,
                   Outcome& outcome);

/// Why a node stays where `Problem::KeepsReserve`.
moves::Blocker InReserve(const Problem& problem);

/// The zone whose loss leaves most pods without a place, after the outcome. Nothing if the cluster
/// is not in several zones.
std::optional<ZoneLoss> WorstZoneLoss(const Problem& problem, const Outcome& outcome);

}  // namespace stowage::planner
