#include "consolidator/requests.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/list.h"
#include "client/url.h"
#include "consolidator/cordon.h"
#include "consolidator/guard.h"
#include "consolidator/providers/provider.h"
#include "kube/decoder.h"
#include "kube/owner_reference.h"
#include "kube/projections.h"
#include "moves/nodes.h"
#include "runtime/host.h"

namespace stowage::consolidator {
namespace {

using client::TextAt;

constexpr int kMostMarkAttempts = 20;

boost::json::object Preconditions(const std::string& uid,
                                  const std::string& resource_version = {}) {
  boost::json::object options;
  client::ObjectIn(options, "preconditions")["uid"] = uid;
  if (!resource_version.empty())
    client::ObjectIn(options, "preconditions")["resourceVersion"] = resource_version;
  return options;
}

bool HasDrainTaint(const boost::json::value& node) {
  return std::ranges::any_of(
      client::ArrayAt(node, {"spec", "taints"}),
      [](const boost::json::value& taint) { return TextAt(taint, {"key"}) == moves::kDrainTaint; });
}

client::ListQuery PodsOnNode(const NodeName& node) {
  return {.path = "/api/v1/pods",
          .field_selector = fmt::format(
              "spec.nodeName={},status.phase!=Succeeded,status.phase!=Failed", node.name)};
}

/// Nothing if the pod has the toleration. The decoder knows ours by its key and its operator.
std::optional<boost::json::array> TolerationPatch(const boost::json::value& pod) {
  const boost::json::value toleration = {
      {"key", moves::kDrainTaint}, {"operator", "Equal"}, {"effect", "NoSchedule"}};
  const boost::json::array& present = client::ArrayAt(pod, {"spec", "tolerations"});
  if (std::ranges::count(present, toleration) > 0) return std::nullopt;
  boost::json::array patch;
  const auto add = [&](const char* path, const boost::json::value& value) {
    patch.push_back(boost::json::object{{"op", "add"}, {"path", path}, {"value", value}});
  };
  // The server refuses to change a UID, so this spares a later pod of the same name.
  add("/metadata/uid", client::At(pod, {"metadata", "uid"}));
  if (present.empty()) add("/spec/tolerations", boost::json::array());
  add("/spec/tolerations/-", toleration);
  return patch;
}

/// The pod that a controller would create in place of this one.
boost::json::object PodFrom(const boost::json::value& controller,
                            const call::TryReplacement& call) {
  boost::json::object pod = client::ObjectAt(controller, {"spec", "template"});
  pod["apiVersion"] = "v1";
  pod["kind"] = "Pod";
  boost::json::object& metadata = client::ObjectIn(pod, "metadata");
  const engine::Owner& owner = call.controller;
  kube::SetOwnerReference(metadata, owner);
  if (owner.kind != "StatefulSet") {
    metadata.erase("name");
    metadata["generateName"] = owner.name + '-';
    return pod;
  }
  metadata["name"] = call.pod.name;
  boost::json::array volumes = client::ArrayAt(pod, {"spec", "volumes"});
  for (const boost::json::value& claim :
       client::ArrayAt(controller, {"spec", "volumeClaimTemplates"})) {
    const std::string name = TextAt(claim, {"metadata", "name"});
    volumes.erase(std::remove_if(volumes.begin(), volumes.end(),
                                 [&](const boost::json::value& volume) {
                                   return TextAt(volume, {"name"}) == name;
                                 }),
                  volumes.end());
    boost::json::object& volume = volumes.emplace_back(nullptr).emplace_object();
    volume["name"] = name;
    client::ObjectIn(volume, "persistentVolumeClaim")["claimName"] = name + '-' + call.pod.name;
  }
  client::ObjectIn(pod, "spec")["volumes"] = std::move(volumes);
  return pod;
}

class Performer {
 public:
  Performer(const Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  Answer operator()(const call::SetMark& call) const {
    return PatchNode(call.node, [&](const boost::json::value& node) -> Result<NodePatch> {
      if (call.only_if_tainted && !HasDrainTaint(node))
        return Error{ErrorCode::kConflict,
                     fmt::format("node {} has been released", call.node.name)};
      return MarkPatch(node, call.mark, runtime::WallClock());
    });
  }

  Answer operator()(const call::SetMovesMark& call) const {
    return PatchNode(call.node, [&](const boost::json::value& node) -> Result<NodePatch> {
      return MovesMarkPatch(node, call.mark);
    });
  }

  Answer operator()(const call::Cordon& call) const {
    return PatchNode(call.node, [&](const boost::json::value& node) -> Result<NodePatch> {
      return CordonPatch(node, call);
    });
  }

  // An eviction's review waits for it.
  Answer operator()(const call::SetGuardMark& call) const {
    boost::json::object patch;
    boost::json::object& metadata = client::ObjectIn(patch, "metadata");
    metadata["uid"] = call.pod.uid;
    boost::json::value& mark = client::ObjectIn(metadata, "annotations")[kGuardAnnotation];
    if (call.until) mark = FormatTime(std::chrono::floor<std::chrono::seconds>(*call.until));
    return Write({.method = "PATCH",
                  .path = PathOf(call.pod),
                  .content_type = kMergePatch,
                  .timeout = std::chrono::seconds(3),
                  .retries = 1},
                 patch);
  }

  Answer operator()(const call::SetDeletionCost& call) const {
    boost::json::object patch;
    boost::json::object& metadata = client::ObjectIn(patch, "metadata");
    metadata["uid"] = call.pod.uid;
    if (!call.resource_version.empty()) metadata["resourceVersion"] = call.resource_version;
    boost::json::value& cost = client::ObjectIn(metadata, "annotations")[engine::kDeletionCost];
    if (call.cost != 0) cost = std::to_string(call.cost);
    return Write({.method = "PATCH", .path = PathOf(call.pod), .content_type = kMergePatch}, patch);
  }

  Answer operator()(const call::Tolerate& call) const {
    const auto is_asked = [&](const boost::json::value& pod) {
      return call.uids.contains(NameOfPod(pod).uid);
    };
    for (const boost::json::value& pod :
         STOWAGE_TRY(ListObjects(client_, PodsOnNode(call.node), stop_, is_asked))) {
      const std::optional<boost::json::array> patch = TolerationPatch(pod);
      if (!patch) continue;
      const PodName name = NameOfPod(pod);
      const Answer answer =
          Write({.method = "PATCH", .path = PathOf(name), .content_type = kJsonPatch}, *patch);
      if (!answer && answer.error().code != ErrorCode::kNotFound)
        return answer.error().In(name.Key());
    }
    return Reply();
  }

  Answer operator()(const call::ListPods& call) const {
    client::ListQuery query = PodsOnNode(call.node);
    query.metadata_only = true;
    Reply reply;
    for (const boost::json::value& pod : STOWAGE_TRY(ListObjects(client_, query, stop_)))
      reply.pods.push_back(NameOfPod(pod));
    return reply;
  }

  Answer operator()(const call::ListFinished& call) const {
    engine::PodParts parts;
    kube::Decoder decoder(parts);
    Reply reply;
    for (const engine::PodPhase phase : call.phases) {
      const std::size_t before = reply.finished.size();
      STOWAGE_TRY(client::List(
          client_,
          {.path = "/api/v1/pods",
           .field_selector = phase == engine::PodPhase::kFailed ? "status.phase=Failed"
                                                                : "status.phase=Succeeded",
           .projection = kube::PodProjection()},
          [&](std::string_view json) {
            if (Result<engine::PodPtr> pod = decoder.DecodePod(json))
              reply.finished.push_back(*std::move(pod));
          },
          [&] { reply.finished.resize(before); }, stop_));
    }
    return reply;
  }

  Answer operator()(const call::TryReplacement& call) const {
    const engine::Owner& owner = call.controller;
    if (!owner.IsBuiltIn() || owner.kind == "Job") return Reply();
    const std::string namespace_name = client::Escape(call.pod.namespace_name);
    const boost::json::value controller = STOWAGE_TRY(FindNamed(
        client_,
        fmt::format("{}/namespaces/{}/{}s", owner.api_version == "v1" ? "/api/v1" : "/apis/apps/v1",
                    namespace_name, absl::AsciiStrToLower(owner.kind)),
        owner.name, stop_));
    boost::json::object pod = PodFrom(controller, call);
    const auto create = [&] {
      return client_.Send(
          {.method = "POST",
           .path = fmt::format("/api/v1/namespaces/{}/pods?dryRun=All", namespace_name),
           .body = api::ToJson(pod),
           .stop = stop_});
    };
    Result<std::string> created = create();
    // Admission comes before storage, so a StatefulSet's pod that got this far was admitted. Only
    // under another name does the server show what became of it.
    if (!created && created.error().code == ErrorCode::kAlreadyExists) {
      client::ObjectIn(pod, "metadata").erase("name");
      client::ObjectIn(pod, "metadata")["generateName"] = owner.name + '-';
      created = create();
      if (!created && IsRefusal(created.error())) return Reply();
    }
    if (!created) return created.error();
    engine::PodParts parts;
    const engine::PodPtr admitted = STOWAGE_TRY(kube::Decoder(parts).DecodePod(*created));
    return Reply{.admitted = std::make_shared<const engine::PodShape>(*admitted->shape)};
  }

  // Each of these is tried only once, since a later attempt would act on checks that are out of
  // date.

  Answer operator()(const call::Evict& call) const {
    boost::json::object metadata = {{"name", call.pod.name},
                                    {"namespace", call.pod.namespace_name}};
    client::ObjectIn(metadata, "annotations")[kOwnEvictionAnnotation] = "true";
    return Write(
        {.method = "POST", .path = PathOf(call.pod) + "/eviction", .retries = 0},
        boost::json::object{{"apiVersion", "policy/v1"},
                            {"kind", "Eviction"},
                            {"metadata", metadata},
                            {"deleteOptions", Preconditions(call.pod.uid, call.resource_version)}});
  }
  Answer operator()(const call::Detach& call) const {
    return SetAttached(call.pod, call.detachment, false);
  }
  Answer operator()(const call::Reattach& call) const {
    // Of two Ready pods of like age, a ReplicaSet deletes either. The pod must go back even if this
    // hint cannot be given.
    if (call.surplus) std::ignore = (*this)(call::SetDeletionCost{*call.surplus, "", -INT32_MAX});
    return SetAttached(call.pod, call.detachment, true);
  }
  Answer operator()(const call::DeleteNode& call) const {
    return Write({.method = "DELETE", .path = PathOf(call.node), .retries = 0},
                 Preconditions(call.node.uid));
  }

  template <typename MachineCall>
    requires requires(MachineCall call) { call.seller; }
  Answer operator()(const MachineCall& call) const {
    STOWAGE_TRY(call.seller->Perform(client_, call, stop_));
    return Reply();
  }

  Answer PatchNode(const NodeName& name,
                   const std::function<Result<NodePatch>(const boost::json::value&)>& make) const {
    for (int attempt = 1;; ++attempt) {
      const boost::json::value node =
          STOWAGE_TRY(client_.SendForJson({.path = PathOf(name), .stop = stop_}));
      if (!name.uid.empty() && TextAt(node, {"metadata", "uid"}) != name.uid)
        return Error{ErrorCode::kNotFound, fmt::format("node {} has been replaced", name.name)};
      const NodePatch patch = STOWAGE_TRY(make(node));
      if (!patch) return Reply();
      Answer written =
          Write({.method = "PATCH", .path = PathOf(name), .content_type = kMergePatch}, *patch);
      if (written || written.error().code != ErrorCode::kConflict || attempt == kMostMarkAttempts)
        return written;
    }
  }

 private:
  Answer Write(Request request, const boost::json::value& body) const {
    request.body = api::ToJson(body);
    request.stop = stop_;
    STOWAGE_TRY(client_.Send(std::move(request)));
    return Reply();
  }

  // The ReplicaSet stays an owner throughout, so the garbage collector deletes the pod with it, and
  // Argo CD, which prunes only what has no owner, leaves it alone.
  Answer SetAttached(const PodName& pod, const Detachment& detachment, bool attached) const {
    boost::json::object patch;
    boost::json::object& metadata = client::ObjectIn(patch, "metadata");
    metadata["uid"] = pod.uid;
    boost::json::value& hash = client::ObjectIn(metadata, "labels")[engine::kTemplateHashLabel];
    boost::json::value& annotation = client::ObjectIn(metadata, "annotations")[kSurgeAnnotation];
    attached ? hash = detachment.template_hash : annotation = FormatDetachment(detachment);
    kube::SetOwnerReference(
        metadata, {"apps/v1", "ReplicaSet", detachment.replica_set, detachment.replica_set_uid},
        attached);
    return Write({.method = "PATCH",
                  .path = PathOf(pod),
                  .content_type = kStrategicMergePatch,
                  .retries = 0},
                 patch);
  }

  const Client& client_;
  const std::stop_token stop_;
};

}  // namespace

Answer Perform(const Client& client, const Call& call, const std::stop_token& stop) {
  return std::visit(Performer(client, stop), call);
}

Answer PatchNode(const Client& client, const NodeName& name, const std::stop_token& stop,
                 const std::function<Result<NodePatch>(const boost::json::value&)>& make) {
  return Performer(client, stop).PatchNode(name, make);
}

Result<std::vector<boost::json::value>> ListObjects(
    const Client& client, const client::ListQuery& query, const std::stop_token& stop,
    const std::function<bool(const boost::json::value&)>& keep) {
  std::vector<boost::json::value> objects;
  std::optional<Error> unreadable;
  const auto take = [&](std::string_view text) {
    Result<boost::json::value> object = api::ParseJson(text);
    if (!object) {
      unreadable = Failure(object.error().In(query.path).message);
    } else if (!keep || keep(*object)) {
      objects.push_back(*std::move(object));
    }
  };
  STOWAGE_TRY(client::List(client, query, take, [&] { objects.clear(); }, stop));
  if (unreadable) return *unreadable;
  return objects;
}

Result<boost::json::value> FindNamed(const Client& client, const std::string& collection,
                                     const std::string& name, const std::stop_token& stop) {
  const auto found = STOWAGE_TRY(
      ListObjects(client, {.path = collection, .field_selector = "metadata.name=" + name}, stop));
  if (found.empty())
    return Error{ErrorCode::kNotFound, fmt::format("{}/{} is gone", collection, name)};
  return found[0];
}

std::string PathOf(const NodeName& node) { return "/api/v1/nodes/" + client::Escape(node.name); }

PodName NameOfPod(const boost::json::value& pod) {
  return {TextAt(pod, {"metadata", "namespace"}), TextAt(pod, {"metadata", "name"}),
          TextAt(pod, {"metadata", "uid"})};
}

std::string PathOf(const PodName& pod) {
  return fmt::format("/api/v1/namespaces/{}/pods/{}", client::Escape(pod.namespace_name),
                     client::Escape(pod.name));
}

}  // namespace stowage::consolidator
