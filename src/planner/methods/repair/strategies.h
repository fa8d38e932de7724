#pragma once

#include "moves/repairs.h"
#include "planner/methods/repair/survey.h"

// Each finds the violations of one repair, and asks the survey to mend them.
namespace stowage::planner {

void MakeRoomForPendingPods(Survey& survey, const moves::RepairPolicy& repair);
void MendTopologySpread(Survey& survey, const moves::RepairPolicy& repair);
void MendNodeAffinity(Survey& survey, const moves::RepairPolicy& repair);
void MendNodeTaints(Survey& survey, const moves::RepairPolicy& repair);
void MendPodAntiAffinity(Survey& survey, const moves::RepairPolicy& repair);
void MendDuplicates(Survey& survey, const moves::RepairPolicy& repair);
void MendBalance(Survey& survey, const moves::RepairPolicy& repair);
void MendHotNodes(Survey& survey, const moves::RepairPolicy& repair);
void MendOutgrown(Survey& survey, const moves::RepairPolicy& repair);
void RenewPods(Survey& survey, const moves::RepairPolicy& repair);

/// Those of the nodes from which no repair of preferences would move the pod on, or else all.
engine::NodeSet PreferredAmong(const Problem& problem, const moves::Subject& subject,
                               engine::NodeSet nodes);

}  // namespace stowage::planner
