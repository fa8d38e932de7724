#pragma once

#include <set>

#include "planner/translate/translation.h"

namespace stowage::planner {

/// Under `survive`: gives the model limits that keep room for all pods but the excused, whichever
/// node or zone is lost. Pods do not fill that room without gaps, so the replay may call for more.
void ReserveRoom(const Problem& problem, const Translation& translation,
                 const std::set<engine::PodId>& excused, packing::Model& model);

}  // namespace stowage::planner
