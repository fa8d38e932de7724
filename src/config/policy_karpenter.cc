#include <chrono>

#include <fmt/format.h>

#include "config/policy_formats.h"

namespace stowage::config {
namespace {

using planner::Policy;

// Allows `used` and `provisioning`, and names those of the second that are there.
void AllowProvisioning(const Field& field, Words used, const Words& provisioning) {
  Words present;
  for (const std::string_view key : provisioning) {
    used.push_back(key);
    if (field[key]) present.push_back(key);
  }
  field.Allow(used);
  if (present.empty()) return;
  field.Warn(fmt::format("left to Karpenter, since Stowage neither buys nor replaces nodes: {}",
                         fmt::join(present, ", ")));
}

}  // namespace

Policy ReadProvisioner(const Field& root) {
  root.Allow({"apiVersion", "kind", "metadata", "spec", "status"});
  root["apiVersion"].Choice(true, {{"karpenter.sh/v1alpha5", true}});
  const Field spec = root["spec"];
  AllowProvisioning(spec, {"requirements", "consolidation", "ttlSecondsAfterEmpty"},
                    {"provider", "providerRef", "limits", "weight", "labels", "annotations",
                     "taints", "startupTaints", "kubeletConfiguration", "ttlSecondsUntilExpired"});
  spec["consolidation"].Allow({"enabled"});

  Policy policy;
  policy.node_selector = ReadRequirements(spec["requirements"]);
  const Field ttl = spec["ttlSecondsAfterEmpty"];
  const bool consolidates = spec["consolidation"]["enabled"].Flag();
  policy.only_empty_nodes = !consolidates;
  policy.consolidate_after = std::chrono::seconds(ttl.Int(0));
  if (consolidates && ttl) {
    ttl.Warn("Karpenter refuses it beside consolidation.enabled; read as consolidateAfter");
  } else if (!consolidates && !ttl) {
    spec.Warn("has neither consolidation.enabled nor ttlSecondsAfterEmpty, so no node is drained");
    policy.consolidate_after.reset();
  }
  return policy;
}

Policy ReadNodePool(const Field& root) {
  root.Allow({"apiVersion", "kind", "metadata", "spec", "status"});
  root["apiVersion"].Choice(true, {{"karpenter.sh/v1", true}, {"karpenter.sh/v1beta1", true}});
  const Field spec = root["spec"];
  const Field disruption = spec["disruption"];
  const Field node = spec["template"]["spec"];
  AllowProvisioning(spec, {"template", "disruption"}, {"limits", "weight", "replicas"});
  AllowProvisioning(spec["template"], {"spec"}, {"metadata"});
  AllowProvisioning(node, {"requirements"},
                    {"nodeClassRef", "taints", "startupTaints", "expireAfter",
                     "terminationGracePeriod", "kubelet", "resources"});
  AllowProvisioning(disruption, {"consolidationPolicy", "consolidateAfter", "budgets"},
                    {"expireAfter"});

  Policy policy;
  policy.node_selector = ReadRequirements(node["requirements"]);
  policy.consolidate_after = ReadConsolidateAfter(disruption["consolidateAfter"], {});
  if (disruption["budgets"]) policy.budgets = ReadNodeBudgets(disruption["budgets"]);
  const Field when = disruption["consolidationPolicy"];
  policy.only_empty_nodes = when.Choice(false, {{"WhenEmpty", true},
                                                {"WhenEmptyOrUnderutilized", false},
                                                {"WhenUnderutilized", false},
                                                {"Balanced", false}});
  if (when.Text() == "Balanced") when.Warn("is not implemented; read as WhenEmptyOrUnderutilized");
  return policy;
}

}  // namespace stowage::config
