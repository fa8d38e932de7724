// What the model's API server answers to the executor's calls.

#include <utility>

#include "consolidator/cordon.h"
#include "consolidator/guard.h"
#include "consolidator/providers/provider.h"
#include "model/model.h"
#include "moves/compulsion.h"
#include "moves/nodes.h"

namespace stowage::consolidator {

Answer Model::SetMark(const call::SetMark& call) {
  if (call.only_if_tainted && !moves::IsDraining(*FindNode(call.node.name)))
    return Error{ErrorCode::kConflict, "released"};
  EditNode(call.node.name, [&](engine::Node& node) {
    node = *(call.mark && call.mark->WantsTaint() ? moves::WithDrainTaint(node)
                                                  : moves::WithoutDrainTaint(node));
    node.annotations.Erase(kDrainAnnotation);
    if (call.mark) node.annotations.Set(std::string(kDrainAnnotation), FormatMark(*call.mark));
  });
  return Reply();
}

Answer Model::SetMovesMark(const call::SetMovesMark& call) {
  EditNode(call.node.name, [&](engine::Node& node) {
    node.annotations.Erase(kMovesAnnotation);
    if (!call.mark.empty())
      node.annotations.Set(std::string(kMovesAnnotation), FormatMovesMark(call.mark));
  });
  return Reply();
}

Answer Model::Cordon(const call::Cordon& call) {
  EditNode(call.node.name, [&](engine::Node& node) {
    const CordonState state = Apply(call, {CordonMarkOf(node), node.unschedulable});
    node.unschedulable = state.unschedulable;
    node.annotations.Erase(moves::kCordonAnnotation);
    if (state.mark)
      node.annotations.Set(std::string(moves::kCordonAnnotation), FormatCordonMark(*state.mark));
  });
  return Reply();
}

Answer Model::SetGuardMark(const call::SetGuardMark& call) {
  EditPod(call.pod.name, [&](engine::Pod& pod) {
    engine::PodTraits traits = *pod.traits;
    traits.annotations.Erase(kGuardAnnotation);
    if (call.until) traits.annotations.Set(std::string(kGuardAnnotation), FormatTime(*call.until));
    pod.traits = parts_.Share(std::move(traits));
  });
  return Reply();
}

Answer Model::TryReplacement(const call::TryReplacement& call) {
  const App& app = apps.at(AppOf(*FindPod(call.pod.name)));
  if (!app.pods_are_admitted) return Error{ErrorCode::kForbidden, "denied"};
  return Reply{.admitted = parts_.Share(app.Admitted())};
}

Answer Model::Evict(const call::Evict& call) {
  const engine::Pod& pod = *FindPod(call.pod.name);
  if (pod.terminating) return Reply();
  if (!call.resource_version.empty() && call.resource_version != pod.resource_version)
    return Error{ErrorCode::kConflict, "it has changed"};
  for (const engine::DisruptionBudget* known : cluster.BudgetsOf(pod)) {
    engine::DisruptionBudget budget = *known;
    if (budget.status->disruptions_allowed-- <= 0)
      return Error{ErrorCode::kThrottled, "the budget is spent"};
    --budget.status->current_healthy;
    SetObject(std::move(budget));
  }
  DeletePod(call.pod.name);
  return Reply();
}

Answer Model::SetAttached(const PodName& name, const Detachment& detachment, bool attached) {
  EditPod(name.name, [&](engine::Pod& pod) {
    engine::PodTraits traits = *pod.traits;
    if (attached) {
      traits.labels.Set(std::string(engine::kTemplateHashLabel), detachment.template_hash);
      traits.annotations.Erase(kSurgeAnnotation);
      traits.controller = engine::Owner{"apps/v1", "ReplicaSet", detachment.replica_set,
                                        detachment.replica_set_uid};
    } else {
      traits.labels.Erase(engine::kTemplateHashLabel);
      traits.annotations.Set(std::string(kSurgeAnnotation), FormatDetachment(detachment));
      traits.controller.reset();
    }
    pod.traits = parts_.Share(std::move(traits));
  });
  return Reply();
}

Answer Model::Perform(const Call& call) {
  return std::visit(
      [&]<typename T>(const T& typed) -> Answer {
        if constexpr (requires { typed.node; }) {
          if (FindNode(typed.node.name) == nullptr)
            return Error{ErrorCode::kNotFound, "no such node"};
        } else if constexpr (requires { typed.pod; }) {
          const engine::Pod* pod = FindPod(typed.pod.name);
          if (pod == nullptr || pod->uid != typed.pod.uid)
            return Error{ErrorCode::kNotFound, "no such pod"};
        }
        if constexpr (std::is_same_v<T, call::ClaimNode>) {
          return PerformOnGroup(typed);
        } else if constexpr (requires { typed.machine; }) {
          return typed.seller->StopsMachines() ? PerformOnClaim(typed) : PerformOnGroup(typed);
        } else if constexpr (std::is_same_v<T, call::SetMark>) {
          return SetMark(typed);
        } else if constexpr (std::is_same_v<T, call::ListPods>) {
          std::vector<PodName> pods;
          for (const engine::PodId id : cluster.PodsOn(cluster.FindNode(typed.node.name)))
            pods.push_back(PodName::Of(cluster.pod(id)));
          return Reply{pods};
        } else if constexpr (std::is_same_v<T, call::ListFinished>) {
          Reply reply;
          for (const engine::PodId id : cluster.Pods()) {
            if (typed.phases.contains(cluster.pod(id).phase))
              reply.finished.push_back(cluster.pod_ptr(id));
          }
          return reply;
        } else if constexpr (std::is_same_v<T, call::TryReplacement>) {
          return TryReplacement(typed);
        } else if constexpr (std::is_same_v<T, call::SetMovesMark>) {
          return SetMovesMark(typed);
        } else if constexpr (std::is_same_v<T, call::Tolerate>) {
          return Reply();
        } else if constexpr (std::is_same_v<T, call::Cordon>) {
          return Cordon(typed);
        } else if constexpr (std::is_same_v<T, call::SetGuardMark>) {
          return SetGuardMark(typed);
        } else if constexpr (std::is_same_v<T, call::SetDeletionCost>) {
          if (typed.resource_version != FindPod(typed.pod.name)->resource_version)
            return Error{ErrorCode::kConflict, "it has changed"};
          EditPod(typed.pod.name, [&](engine::Pod& pod) { pod.deletion_cost = typed.cost; });
          return Reply();
        } else if constexpr (std::is_same_v<T, call::Evict>) {
          return Evict(typed);
        } else if constexpr (std::is_same_v<T, call::DeleteNode>) {
          EditNode(typed.node.name, [](engine::Node& node) { node.deleting = true; });
          return Reply();
        } else {
          return SetAttached(typed.pod, typed.detachment, std::is_same_v<T, call::Reattach>);
        }
      },
      call);
}

}  // namespace stowage::consolidator
