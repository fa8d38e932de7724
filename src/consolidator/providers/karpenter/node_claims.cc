#include "consolidator/providers/karpenter/node_claims.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>

#include "client/json_access.h"
#include "consolidator/providers/bought_node.h"
#include "moves/known/glob.h"

namespace stowage::consolidator {
namespace {

using client::TextAt;

constexpr std::string_view kDoNotDisrupt = "karpenter.sh/do-not-disrupt";

/// Whether the label's value is the claim's to choose, rather than the machine's or Karpenter's.
bool IsCustom(std::string_view key) {
  constexpr auto kWellKnown = std::to_array<std::string_view>(
      {"kubernetes.io/arch|kubernetes.io/os|kubernetes.io/hostname", "*beta.kubernetes.io/*",
       "node.kubernetes.io/instance-type|node.kubernetes.io/windows-build",
       "topology.kubernetes.io/zone|topology.kubernetes.io/region", "karpenter.sh/*",
       "*k8s.aws/*|*amazonaws.com/*|*azure.com/*|*kwok.sh/*"});
  return !moves::MatchesAnyGlob(kWellKnown, key);
}

// Karpenter takes a node that lacks such a label for drifted.
void AddCustomLabels(const boost::json::array& requirements, const engine::Node& planned,
                     boost::json::object& labels) {
  for (const boost::json::value& requirement : requirements) {
    const std::string key = TextAt(requirement, {"key"});
    const std::string op = TextAt(requirement, {"operator"});
    const boost::json::array& values = client::ArrayAt(requirement, {"values"});
    if (!IsCustom(key)) continue;
    if (const auto value = planned.labels.Get(key)) {
      labels.emplace(key, *value);
    } else if ((op == "In" || op == "Gte" || op == "Lte") && !values.empty()) {
      labels.emplace(key, values[0]);
    } else if (op == "Exists") {
      labels.emplace(key, "true");
    }
  }
}

/// How many values of the label the types are sure to have among them.
std::size_t VarietyOf(const boost::json::array& types, std::string_view key) {
  if (key == engine::kInstanceTypeLabel) return types.size();
  if (!key.ends_with("/instance-family")) return 1;
  std::set<std::string_view> families;
  for (const boost::json::value& type : types) {
    const std::string_view name = type.get_string();
    families.insert(name.substr(0, name.find_first_of(".-")));
  }
  return families.size();
}

// The plan lists as many types as `minValues` asks. Those with which the swap would not pay have
// gone since, so the claim asks for no more than is left.
boost::json::array Narrowed(const boost::json::array& requirements,
                            const planner::Purchase& purchase, const boost::json::object& labels) {
  const auto offering = pricing::OfferingName::Of(*purchase.node);
  std::map<std::string_view, boost::json::array> pinned;
  for (const auto& label : labels) pinned[label.key()].push_back(label.value());
  const auto pin = [&](std::string_view key, std::string_view value) {
    pinned[key].clear();
    pinned[key].emplace_back(value);
  };
  pin(engine::kInstanceTypeLabel, offering.instance_type);
  for (const std::string& type : purchase.alternatives)
    pinned[engine::kInstanceTypeLabel].emplace_back(type);
  pin(engine::kCapacityTypeLabel, NameOf(offering.capacity_type));
  if (!offering.zone.empty()) pin(engine::kZoneLabel, offering.zone);
  // A reservation that is free is paid for already, and Karpenter takes it first.
  const auto allows_reserved = [](const boost::json::value& requirement) {
    return TextAt(requirement, {"key"}) == engine::kCapacityTypeLabel &&
           TextAt(requirement, {"operator"}) == "In" &&
           std::ranges::count(client::ArrayAt(requirement, {"values"}),
                              boost::json::value("reserved")) > 0;
  };
  if (std::ranges::any_of(requirements, allows_reserved))
    pinned[engine::kCapacityTypeLabel].emplace_back("reserved");

  boost::json::array narrowed;
  for (const auto& [key, values] : pinned)
    narrowed.emplace_back(
        boost::json::object{{"key", key}, {"operator", "In"}, {"values", values}});
  for (const boost::json::value& requirement : requirements) {
    const std::string key = TextAt(requirement, {"key"});
    boost::json::object copy = client::ObjectAt(requirement);
    const std::size_t variety = VarietyOf(pinned[engine::kInstanceTypeLabel], key);
    if (const boost::json::value* least = copy.if_contains("minValues"); variety == 1) {
      copy.erase("minValues");
    } else if (least != nullptr && least->is_int64()) {
      copy["minValues"] = std::min(least->get_int64(), static_cast<std::int64_t>(variety));
    }
    if (!pinned.contains(key) || copy.contains("minValues")) narrowed.emplace_back(std::move(copy));
  }
  return narrowed;
}

}  // namespace

boost::json::object ClaimFrom(const boost::json::value& pool, const call::CreateMachine& call) {
  const planner::Purchase& purchase = call.purchase;
  const boost::json::value& pattern = client::At(pool, {"spec", "template"});
  const boost::json::array& requirements = client::ArrayAt(pattern, {"spec", "requirements"});
  const auto of_class = [&](std::string_view key) {
    return TextAt(pattern, {"spec", "nodeClassRef", key});
  };

  boost::json::object labels = client::ObjectAt(pattern, {"metadata", "labels"});
  labels[engine::kNodePoolLabel] = purchase.pool;
  labels[of_class("group") + '/' + absl::AsciiStrToLower(of_class("kind"))] = of_class("name");
  AddCustomLabels(requirements, *purchase.node, labels);

  boost::json::object annotations = client::ObjectAt(pattern, {"metadata", "annotations"});
  // Without these the node would never drift when its pool's template changes.
  for (const char* key : {"karpenter.sh/nodepool-hash", "karpenter.sh/nodepool-hash-version"}) {
    if (const auto& value = client::At(pool, {"metadata", "annotations", key}); value.is_string())
      annotations[key] = value;
  }
  PurchaseMark mark = call.mark;
  mark.do_not_disrupt = TextAt(pattern, {"metadata", "annotations", kDoNotDisrupt});
  annotations[kPurchaseAnnotation] = FormatPurchaseMark(mark);
  annotations[kDoNotDisrupt] = "true";

  boost::json::object spec = client::ObjectAt(pattern, {"spec"});
  spec["requirements"] = Narrowed(requirements, purchase, labels);
  spec["taints"] = WithBoughtTaint(client::ArrayAt(pattern, {"spec", "taints"}), !mark.ahead);
  // Karpenter calls a node initialized only once it has the devices that are named here.
  boost::json::object& requests = client::ObjectIn(client::ObjectIn(spec, "resources"), "requests");
  for (const auto& [name, amount] : purchase.requests) {
    if (amount > 0) requests[name] = std::to_string(amount) + (name == engine::kCpu ? "m" : "");
  }

  boost::json::object metadata = {{"name", call.machine.name},
                                  {"labels", std::move(labels)},
                                  {"annotations", std::move(annotations)}};
  metadata["ownerReferences"].emplace_array().push_back(
      boost::json::object{{"apiVersion", "karpenter.sh/v1"},
                          {"kind", "NodePool"},
                          {"name", purchase.pool},
                          {"uid", TextAt(pool, {"metadata", "uid"})}});
  return {{"apiVersion", "karpenter.sh/v1"},
          {"kind", "NodeClaim"},
          {"metadata", std::move(metadata)},
          {"spec", std::move(spec)}};
}

boost::json::object ReleasedAnnotations(const boost::json::value& claim) {
  const PurchaseMark mark =
      ParsePurchaseMark(TextAt(claim, {"metadata", "annotations", kPurchaseAnnotation}));
  boost::json::object annotations;
  annotations[kPurchaseAnnotation] = nullptr;
  annotations[kDoNotDisrupt] = nullptr;
  if (!mark.do_not_disrupt.empty()) annotations[kDoNotDisrupt] = mark.do_not_disrupt;
  return annotations;
}

}  // namespace stowage::consolidator
