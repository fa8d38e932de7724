#include <algorithm>
#include <array>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

bool IsAutoscaler(const Labels& labels) {
  return std::ranges::any_of(std::array{"app.kubernetes.io/name", "app", "k8s-app"},
                             [&](const char* key) {
                               const std::string_view name = labels.Get(key).value_or("");
                               return name == "karpenter" || name.ends_with("cluster-autoscaler");
                             });
}

Objection CheckNoStandby(Facts& /*facts*/, const Subject& subject) {
  const engine::Pod& pod = *subject.pod;
  if (subject.workload == nullptr || subject.workload->replicas > 1) return {};
  if (!IsStowage(pod.traits->labels) && !IsAutoscaler(pod.traits->labels)) return {};
  return "places pods or buys nodes, and has no other replica to take over";
}

}  // namespace

const Rule kNoStandby = {
    .reason = {"NoStandby", "lone {} of Stowage or the autoscaler", "add a replica"},
    .of_pod = CheckNoStandby};

}  // namespace stowage::moves::rules
