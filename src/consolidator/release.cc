#include "consolidator/release.h"

#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <stowage/log.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/url.h"
#include "consolidator/cordon.h"
#include "consolidator/guard.h"
#include "consolidator/providers/provider.h"
#include "consolidator/requests.h"
#include "consolidator/scale_down.h"
#include "moves/replacement.h"

namespace stowage::consolidator {
namespace {

using client::TextAt;

std::string AnnotationOf(const boost::json::value& object, std::string_view key) {
  return TextAt(object, {"metadata", "annotations", key});
}

Leftover Undoing(const Client& client, std::string name, std::string outcome, Call call) {
  return {std::move(name), std::move(outcome), [&client, call = std::move(call)]() -> Result<> {
            STOWAGE_TRY(Perform(client, call));
            return {};
          }};
}

bool IsStuck(const boost::json::value& pod) {
  return !AnnotationOf(pod, moves::kSteeredAnnotation).empty() &&
         TextAt(pod, {"spec", "nodeName"}).empty();
}

bool HasOwnCost(const boost::json::value& pod) {
  std::int32_t cost = 0;
  return absl::SimpleAtoi(AnnotationOf(pod, engine::kDeletionCost), &cost) && IsOwnCost(cost);
}

/// The pod as it was before the webhook and the API server had it.
boost::json::object Unsteered(const boost::json::value& pod) {
  boost::json::object copy = {{"apiVersion", "v1"}, {"kind", "Pod"}};
  for (const char* key : {"name", "namespace", "labels", "annotations", "ownerReferences"})
    client::ObjectIn(copy, "metadata")[key] = client::At(pod, {"metadata", key});
  client::ObjectIn(client::ObjectIn(copy, "metadata"), "annotations")
      .erase(moves::kSteeredAnnotation);
  copy["spec"] = client::At(pod, {"spec"});
  client::ObjectIn(copy, "spec")["schedulerName"] = AnnotationOf(pod, moves::kSteeredAnnotation);
  return copy;
}

// A pod's scheduler cannot be changed. So it is deleted, and made again by its controller, or here
// if it has none.
Result<> Replace(const Client& client, const boost::json::value& pod) {
  const PodName name = NameOfPod(pod);
  const bool owned = std::ranges::any_of(
      client::ArrayAt(pod, {"metadata", "ownerReferences"}),
      [](const boost::json::value& owner) { return client::At(owner, {"controller"}) == true; });
  Request create = {"POST",
                    fmt::format("/api/v1/namespaces/{}/pods", client::Escape(name.namespace_name)),
                    api::ToJson(Unsteered(pod))};
  if (!owned) {
    const Result<std::string> tried =
        client.Send({"POST", create.path + "?dryRun=All", create.body});
    if (!tried && tried.error().code != ErrorCode::kAlreadyExists)
      return tried.error().In("it could not be created again, so it is left");
  }
  // It may have been bound since it was listed.
  boost::json::object options;
  options["preconditions"] = boost::json::object{
      {"uid", name.uid}, {"resourceVersion", TextAt(pod, {"metadata", "resourceVersion"})}};
  STOWAGE_TRY(client.Send({"DELETE", PathOf(name), api::ToJson(options)}));
  if (owned) return {};
  const Result<std::string> created = client.Send(create);
  if (!created)
    return Failure(
        fmt::format("{}; it has been deleted, and was: {}", created.error().message, create.body));
  return {};
}

/// Whether the pod gives its node a purpose.
bool IsTenant(const boost::json::value& pod) {
  const std::string phase = TextAt(pod, {"status", "phase"});
  const auto is_node_bound = [](const boost::json::value& owner) {
    return TextAt(owner, {"kind"}) == "DaemonSet" || TextAt(owner, {"kind"}) == "Node";
  };
  return phase != "Succeeded" && phase != "Failed" &&
         TextAt(pod, {"metadata", "deletionTimestamp"}).empty() &&
         std::ranges::none_of(client::ArrayAt(pod, {"metadata", "ownerReferences"}), is_node_bound);
}

/// The pod that was started in place of a detached one. Nothing if its ReplicaSet has several,
/// since any could be a replica in service.
std::optional<PodName> FindSurplus(const Client& client, const PodName& detached,
                                   const Detachment& detachment) {
  const auto is_replica = [&](const boost::json::value& pod) {
    return IsTenant(pod) &&
           std::ranges::any_of(client::ArrayAt(pod, {"metadata", "ownerReferences"}),
                               [&](const boost::json::value& owner) {
                                 return TextAt(owner, {"uid"}) == detachment.replica_set_uid;
                               });
  };
  const auto replicas = ListObjects(
      client,
      {.path = fmt::format("/api/v1/namespaces/{}/pods", client::Escape(detached.namespace_name)),
       .label_selector =
           fmt::format("{}={}", engine::kTemplateHashLabel, detachment.template_hash)},
      {}, is_replica);
  return replicas && replicas->size() == 1 ? std::optional(NameOfPod(replicas->front()))
                                           : std::nullopt;
}

// A node whose pods cannot be listed is taken to have some.
Result<> AddMachines(const Client& client, const Seller& seller,
                     const std::vector<PodName>& surplus, std::vector<Leftover>& leftovers) {
  const std::string kind = absl::AsciiStrToLower(seller.names().machine_kind);
  const Result<std::vector<Machine>> machines = seller.ListMarked(client);
  if (!machines && machines.error().code != ErrorCode::kForbidden) return machines.error();
  // A server refuses before it says that it has no such API, and only those who buy have this
  // right.
  if (!machines) {
    LogWarning(
        fmt::format("Bought nodes are not looked for: that takes the right to list {}s", kind));
    return {};
  }
  const auto stays = [&](const boost::json::value& pod) {
    return IsTenant(pod) && std::ranges::count(surplus, NameOfPod(pod)) == 0;
  };
  for (const Machine& machine : *machines) {
    const std::string& node = machine.node;
    const auto tenants =
        node.empty()
            ? std::vector<boost::json::value>()
            : ListObjects(client,
                          {.path = "/api/v1/pods", .field_selector = "spec.nodeName=" + node}, {},
                          stays);
    const MachineName name = {machine.name, node, machine.namespace_name};
    leftovers.push_back(tenants && tenants->empty() && (node.empty() || seller.StopsMachines())
                            ? Undoing(client, kind + '/' + machine.name, "deleted",
                                      call::DeleteMachine{name, &seller})
                            : Undoing(client, kind + '/' + machine.name, "released",
                                      call::ReleaseMachine{name, &seller}));
  }
  return {};
}

}  // namespace

Result<std::vector<Leftover>> FindLeftovers(const Client& client) {
  std::vector<Leftover> leftovers;
  const auto is_marked = [](const boost::json::value& node) {
    return MarkPatch(node, std::nullopt, {}) || MovesMarkPatch(node, {}) ||
           CordonPatch(node, {.step = call::Cordon::Step::kRelease});
  };
  for (const auto& node :
       STOWAGE_TRY(ListObjects(client, {.path = "/api/v1/nodes"}, {}, is_marked))) {
    const NodeName name = {TextAt(node, {"metadata", "name"}), TextAt(node, {"metadata", "uid"})};
    leftovers.push_back({"node/" + name.name, "released", [&client, name]() -> Result<> {
                           STOWAGE_TRY(Perform(client, call::SetMark{name}));
                           STOWAGE_TRY(Perform(client, call::SetMovesMark{name}));
                           STOWAGE_TRY(
                               Perform(client, call::Cordon{name, call::Cordon::Step::kRelease}));
                           return {};
                         }});
  }

  const auto is_left = [](const boost::json::value& pod) {
    return TextAt(pod, {"metadata", "deletionTimestamp"}).empty() &&
           (IsStuck(pod) || HasOwnCost(pod) ||
            ParseDetachment(AnnotationOf(pod, kSurgeAnnotation)) ||
            !AnnotationOf(pod, kGuardAnnotation).empty());
  };
  const auto pods = STOWAGE_TRY(ListObjects(client, {.path = "/api/v1/pods"}, {}, is_left));
  // A ReplicaSet that gets its pod back deletes a pending replacement by itself.
  std::vector<Leftover> pending;
  std::vector<PodName> surplus;
  for (const boost::json::value& pod : pods) {
    const PodName name = NameOfPod(pod);
    if (HasOwnCost(pod))
      leftovers.push_back(Undoing(client, "pod/" + name.Key(), "cleared of its deletion cost",
                                  call::SetDeletionCost{name}));
    if (!AnnotationOf(pod, kGuardAnnotation).empty())
      leftovers.push_back(
          Undoing(client, "pod/" + name.Key(), "released", call::SetGuardMark{name}));
    if (const std::optional<Detachment> detachment =
            ParseDetachment(AnnotationOf(pod, kSurgeAnnotation))) {
      const std::optional<PodName> replacement = FindSurplus(client, name, *detachment);
      if (replacement) surplus.push_back(*replacement);
      leftovers.push_back(Undoing(client, "pod/" + name.Key(), "given back to its ReplicaSet",
                                  call::Reattach{name, *detachment, replacement}));
    } else if (IsStuck(pod)) {
      pending.push_back(
          {"pod/" + name.Key(), "replaced", [&client, pod] { return Replace(client, pod); }});
    }
  }
  std::ranges::move(pending, std::back_inserter(leftovers));
  for (const Seller* seller : AllSellers())
    STOWAGE_TRY(AddMachines(client, *seller, surplus, leftovers));
  return leftovers;
}

}  // namespace stowage::consolidator
