#include "scheduler/volumes.h"

#include <algorithm>
#include <utility>

#include <boost/json/object.hpp>
#include <fmt/format.h>

#include "api/json.h"
#include "client/url.h"

namespace stowage::scheduler {
namespace {

constexpr std::string_view kSelectedNodePointer =
    "/metadata/annotations/volume.kubernetes.io~1selected-node";

std::string TextAt(const boost::json::value& object, std::string_view pointer) {
  boost::json::error_code error;
  const boost::json::value* found = object.find_pointer(pointer, error);
  return found != nullptr && found->is_string() ? std::string(found->get_string()) : "";
}

Result<boost::json::value> ReadObject(Api& server, const std::string& path,
                                      const std::stop_token& stop) {
  return api::ParseJson(STOWAGE_TRY(server.Send({.path = path, .stop = stop})));
}

// Conflicts unless the object is still as it was read.
Result<> PatchAsRead(Api& server, std::string path, const boost::json::value& read,
                     boost::json::object annotations, boost::json::object patch,
                     const std::stop_token& stop) {
  patch["metadata"] =
      boost::json::object{{"resourceVersion", TextAt(read, "/metadata/resourceVersion")},
                          {"annotations", std::move(annotations)}};
  STOWAGE_TRY(server.Send({.method = "PATCH",
                           .path = std::move(path),
                           .body = api::ToJson(patch),
                           .content_type = kMergePatch,
                           .stop = stop}));
  return {};
}

Result<> ReserveVolume(Api& server, const ClaimPlan& plan, const std::stop_token& stop) {
  const std::string path = "/api/v1/persistentvolumes/" + client::Escape(plan.volume);
  const boost::json::value volume = STOWAGE_TRY(ReadObject(server, path, stop));
  const engine::ObjectName holder = {TextAt(volume, "/spec/claimRef/namespace"),
                                     TextAt(volume, "/spec/claimRef/name")};
  if (holder == plan.claim) return {};
  if (!holder.name.empty()) {
    return Failure(fmt::format("volume {} has been taken by another claim", plan.volume));
  }
  boost::json::object patch;
  patch["spec"].emplace_object()["claimRef"] =
      boost::json::object{{"apiVersion", "v1"},
                          {"kind", "PersistentVolumeClaim"},
                          {"namespace", plan.claim.namespace_name},
                          {"name", plan.claim.name},
                          {"uid", plan.claim_uid}};
  return PatchAsRead(server, path, volume, {{"pv.kubernetes.io/bound-by-controller", "yes"}},
                     std::move(patch), stop);
}

Result<> SelectNode(Api& server, const ClaimPlan& plan, const std::string& node,
                    const std::stop_token& stop) {
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/persistentvolumeclaims/{}",
                  client::Escape(plan.claim.namespace_name), client::Escape(plan.claim.name));
  const boost::json::value claim = STOWAGE_TRY(ReadObject(server, path, stop));
  const std::string selected = TextAt(claim, kSelectedNodePointer);
  if (selected == node || !TextAt(claim, "/spec/volumeName").empty()) return {};
  if (!selected.empty()) {
    return Failure(fmt::format("claim {} is being provisioned for {}", plan.claim.name, selected));
  }
  return PatchAsRead(server, path, claim, {{"volume.kubernetes.io/selected-node", node}}, {}, stop);
}

Result<> CheckProgress(const engine::Cluster& cluster, const engine::Claim& claim,
                       const std::string& node, ClaimPlan& plan) {
  if (claim.uid != plan.claim_uid)
    return Failure(fmt::format("claim {} was replaced", claim.id.name));
  if (!plan.volume.empty()) {
    const engine::Volume* volume = cluster.table<engine::Volume>().Find(plan.volume);
    if (volume != nullptr && (!volume->claim || volume->claim == claim.id)) return {};
    return Failure(fmt::format("volume {} is gone, or has been taken", plan.volume));
  }
  // A provisioner asks for another node by removing the annotation.
  if (plan.seen_selected && claim.selected_node != node) {
    return Failure(fmt::format("provisioning failed for PVC \"{}\"", claim.id.name));
  }
  plan.seen_selected = claim.selected_node == node;
  return {};
}

}  // namespace

std::vector<ClaimPlan> PlanClaims(const engine::Cluster& cluster, engine::PodId pod) {
  std::vector<ClaimPlan> plans;
  for (const engine::VolumeChoice& choice : cluster.ChoicesOf(pod).volumes) {
    const engine::Claim* claim =
        cluster.table<engine::Claim>().Find(cluster.pod(pod).namespace_name(), choice.claim);
    if (claim != nullptr) plans.push_back({claim->id, claim->uid, choice.volume});
  }
  return plans;
}

Result<> StartClaims(Api& server, const std::vector<ClaimPlan>& plans, const std::string& node,
                     const std::stop_token& stop) {
  // The volume controller writes to the same objects.
  constexpr int kTries = 4;
  for (const ClaimPlan& plan : plans) {
    for (int tries = 1;; ++tries) {
      const Result<> started = plan.volume.empty() ? SelectNode(server, plan, node, stop)
                                                   : ReserveVolume(server, plan, stop);
      if (started) break;
      if (started.error().code != ErrorCode::kConflict || tries == kTries) return started.error();
    }
  }
  return {};
}

Result<bool> ClaimsAreBound(const engine::Cluster& cluster, const engine::Pod& pod,
                            const std::string& node, std::vector<ClaimPlan>& plans) {
  bool all_bound = true;
  for (const engine::ClaimUse& use : pod.claims) {
    const auto* claim = cluster.table<engine::Claim>().Find(pod.namespace_name(), use.name);
    if (claim == nullptr) return Failure(fmt::format("claim {} is gone", use.name));
    if (claim->bind_completed &&
        cluster.table<engine::Volume>().Find(claim->volume_name) != nullptr) {
      continue;
    }
    all_bound = false;
    const auto plan = std::ranges::find(plans, claim->id, &ClaimPlan::claim);
    if (plan != plans.end()) STOWAGE_TRY(CheckProgress(cluster, *claim, node, *plan));
  }
  return all_bound;
}

}  // namespace stowage::scheduler
