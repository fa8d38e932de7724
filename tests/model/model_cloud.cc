// The model's cloud, behind Karpenter or Cluster Autoscaler. A node has its claim's or its
// placeholder's name.

#include <utility>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "consolidator/providers/autoscaler/placeholder.h"
#include "kube/decoder.h"
#include "model/model.h"
#include "moves/nodes.h"
#include "support/results.h"

namespace stowage::consolidator {
namespace {

constexpr const char* kProtection = "karpenter.sh/do-not-disrupt";

constexpr const char* kScaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
constexpr const char* kUninitialized = "node.cloudprovider.kubernetes.io/uninitialized";

void MarkAsBought(engine::Node& node, const std::string& mark, const char* protection) {
  node.annotations.Set(std::string(kPurchaseAnnotation), mark);
  node.annotations.Set(protection, "true");
  if (ParsePurchaseMark(mark).ahead) return;
  node.taints.push_back(
      {std::string(moves::kBoughtTaint), "", engine::TaintEffect::kPreferNoSchedule});
}

void Unmark(engine::Node& node) {
  for (const std::string_view key : {kPurchaseAnnotation, {kProtection}, {kScaleDownDisabled}})
    node.annotations.Erase(key);
  std::erase_if(node.taints, [](const auto& taint) { return taint.key == moves::kBoughtTaint; });
}

Error NoSuchClaim() { return {ErrorCode::kNotFound, "no such claim"}; }

}  // namespace

void Model::Deliver(const std::string& name, const engine::Node& planned, Launch outcome) {
  auto cpus = static_cast<int>(planned.capacity.Get("cpu") / 1000);
  ordered[name] = std::make_shared<const engine::Node>(planned);
  Labels labels = planned.labels;
  if (outcome != Launch::kTooSmall && outcome != Launch::kOtherType) {
    return AddNode({.name = name,
                    .labels = labels,
                    .taints = {{kUninitialized}},
                    .capacity = planned.capacity,
                    .allocatable = planned.allocatable});
  }
  if (outcome == Launch::kTooSmall) cpus /= 2;
  if (outcome == Launch::kOtherType)
    labels.Set(std::string(engine::kInstanceTypeLabel), fmt::format("m.{}", cpus = other_cpus));
  AddNode(name, cpus, labels, {{kUninitialized}});
}

void Model::Initialize(const std::string& name) {
  if (FindNode(name) == nullptr) return;
  EditNode(name, [](engine::Node& node) {
    std::erase_if(node.taints, [](const auto& taint) { return taint.key == kUninitialized; });
  });
}

Answer Model::PerformOnGroup(const call::CreateMachine& call) {
  const std::string& name = call.machine.name;
  if (FindPod(name) != nullptr) return Reply();
  std::vector<std::string> present;
  for (const engine::NodeIndex node : cluster.nodes()) present.push_back(cluster.node(node).name);
  boost::json::object pod = PlaceholderFrom(call, present);
  client::ObjectIn(pod, "metadata")["namespace"] = "default";
  client::ObjectIn(pod, "metadata")["uid"] = name + std::to_string(versions_);
  SetPod(*test::Must(kube::Decoder(parts_).DecodePod(api::ToJson(pod))));

  const Launch outcome = launch(call.mark.offering);
  if (outcome == Launch::kSoldOut || outcome == Launch::kHangs || FindNode(name) != nullptr)
    return Reply();
  // Once the autoscaler has seen the placeholder, the node comes whatever becomes of that.
  timeline_.After(2s, [=, this] {
    if (FindPod(call.machine.name) == nullptr) return;
    timeline_.After(boot_time / 2, [=, this] {
      if (FindNode(call.machine.name) == nullptr)
        Deliver(call.machine.name, *call.purchase.node, outcome);
    });
    if (outcome != Launch::kNeverInitializes)
      timeline_.After(boot_time, [=, this] { Initialize(call.machine.name); });
  });
  return Reply();
}

Answer Model::PerformOnGroup(const call::ClaimNode& call) {
  if (call.is_marked) return PerformOnGroup(call::DeleteMachine{{call.machine.name}});
  const engine::Node* known = FindNode(call.machine.node);
  if (known == nullptr) return Error{ErrorCode::kNotFound, "no such node"};
  if (known->annotations.Get(kPurchaseAnnotation)) return Reply();
  EditNode(call.machine.node, [&](engine::Node& node) {
    MarkAsBought(node, FormatPurchaseMark(call.mark), kScaleDownDisabled);
  });
  return Reply();
}

Answer Model::PerformOnGroup(const call::ReleaseMachine& call) {
  if (FindNode(call.machine.node) != nullptr) EditNode(call.machine.node, Unmark);
  return PerformOnGroup(call::DeleteMachine{call.machine});
}

Answer Model::PerformOnGroup(const call::DeleteMachine& call) {
  if (FindPod(call.machine.name) != nullptr) DeletePod(call.machine.name);
  if (FindNode(call.machine.node) != nullptr)
    EditNode(call.machine.node, [](auto& node) { node.annotations.Erase(kScaleDownDisabled); });
  return Reply();
}

void Model::EditClaimAfter(Duration delay, const std::string& name,
                           std::function<void(engine::NodeClaim&)> edit) {
  timeline_.After(delay, [this, name, edit = std::move(edit)] {
    const auto* known = cluster.table<engine::NodeClaim>().Find(name);
    if (known == nullptr) return;
    engine::NodeClaim claim = *known;
    edit(claim);
    SetObject(std::move(claim));
  });
}

void Model::EraseClaim(const std::string& name) {
  if (cluster.table<engine::NodeClaim>().Find(name) == nullptr) return;
  const engine::NodeClaim claim = {.id = {"", name}};
  cluster.Erase(claim);
  if (watchers.object) watchers.object(claim, true);
}

Answer Model::PerformOnClaim(const call::CreateMachine& call) {
  if (cluster.table<engine::NodeClaim>().Find(call.machine.name) != nullptr)
    return Error{ErrorCode::kAlreadyExists, "it exists"};
  const engine::NodePtr planned = call.purchase.node;
  const auto offering = pricing::OfferingName::Of(*planned);
  SetObject(engine::NodeClaim{
      .id = {"", call.machine.name},
      .uid = call.machine.name + std::to_string(++versions_),
      .labels = {{std::string(engine::kNodePoolLabel), call.purchase.pool}},
      .annotations = {{kProtection, "true"},
                      {std::string(kPurchaseAnnotation), FormatPurchaseMark(call.mark)}}});
  if (call.mark.ahead) {
    launching[call.machine.name] = planned;
    timeline_.After(boot_time, [this, call] { launching.erase(call.machine.name); });
  }
  const Launch outcome = launch(offering);
  if (outcome == Launch::kSoldOut)
    timeline_.After(2s, [this, call] { EraseClaim(call.machine.name); });
  if (outcome == Launch::kSoldOut || outcome == Launch::kHangs) return Reply();

  EditClaimAfter(2s, call.machine.name, [planned](engine::NodeClaim& claim) {
    claim.launched = true;
    claim.capacity = planned->capacity;
  });
  EditClaimAfter(boot_time / 2, call.machine.name, [=, this](engine::NodeClaim& claim) {
    if (FindNode(claim.id.name) != nullptr) return;
    claim.node_name = claim.id.name;
    Deliver(claim.node_name, *planned, outcome);
    if (const auto mark = claim.annotations.Get(kPurchaseAnnotation)) {
      EditNode(claim.node_name,
               [&](engine::Node& node) { MarkAsBought(node, std::string(*mark), kProtection); });
    }
  });
  EditClaimAfter(boot_time, call.machine.name, [=, this](engine::NodeClaim& claim) {
    if (outcome == Launch::kNeverInitializes || claim.node_name.empty()) return;
    claim.initialized = true;
    Initialize(claim.node_name);
  });
  return Reply();
}

Answer Model::PerformOnClaim(const call::ReleaseMachine& call) {
  const auto* known = cluster.table<engine::NodeClaim>().Find(call.machine.name);
  if (known == nullptr) return NoSuchClaim();
  engine::NodeClaim claim = *known;
  claim.annotations = {};
  if (!claim.node_name.empty()) EditNode(claim.node_name, Unmark);
  SetObject(std::move(claim));
  return Reply();
}

Answer Model::PerformOnClaim(const call::DeleteMachine& call) {
  const std::string& name = call.machine.name;
  if (cluster.table<engine::NodeClaim>().Find(name) == nullptr) return NoSuchClaim();
  if (FindNode(name) == nullptr) {
    EraseClaim(name);
  } else if (stops_slowly) {
    EditClaimAfter({}, name, [](engine::NodeClaim& claim) { claim.deleting = true; });
    EditNode(name, [](engine::Node& node) {
      if (!std::exchange(node.deleting, true)) node.taints.push_back({"karpenter.sh/disrupted"});
    });
  } else {
    RemoveNode(name);
  }
  return Reply();
}

}  // namespace stowage::consolidator
