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
#include "consolidator/node_claims.h"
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

/// The pod that a controller would create in place of this one.
boost::json::object PodFrom(const boost::json::value& controller,
                            const call::TryReplacement& call) {
  boost::json::object pod = client::ObjectAt(controller, {"spec", "template"});
  pod["apiVersion"] = "v1";
  pod["kind"] = "Pod";
  boost::json::object& metadata = client::ObjectIn(pod, "metadata");
  const engine::Owner& owner = call.controller;
  metadata["ownerReferences"].emplace_array().push_back(
      boost::json::object{{"apiVersion", owner.api_version},
                          {"kind", owner.kind},
                          {"name", owner.name},
                          {"uid", owner.uid},
                          {"controller", true}});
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

  // It reads the node and patches it, again if another writer came between.
  Answer operator()(const call::SetMark& call) const {
    for (int attempt = 1;; ++attempt) {
      const boost::json::value present =
          STOWAGE_TRY(client_.SendForJson({.path = NodePath(call.node), .stop = stop_}));
      if (TextAt(present, {"metadata", "uid"}) != call.node.uid)
        return Error{ErrorCode::kNotFound,
                     fmt::format("node {} has been replaced", call.node.name)};
      if (call.only_if_tainted && !HasDrainTaint(present))
        return Error{ErrorCode::kConflict,
                     fmt::format("node {} has been released", call.node.name)};
      const std::optional<boost::json::object> patch =
          MarkPatch(present, call.mark, runtime::WallClock());
      if (!patch) return std::vector<PodName>();
      Answer written = Write(
          {.method = "PATCH", .path = NodePath(call.node), .content_type = kMergePatch}, *patch);
      if (written || written.error().code != ErrorCode::kConflict || attempt == kMostMarkAttempts)
        return written;
    }
  }

  Answer operator()(const call::ListPods& call) const {
    const client::ListQuery query = {
        .path = "/api/v1/pods",
        .field_selector = fmt::format(
            "spec.nodeName={},status.phase!=Succeeded,status.phase!=Failed", call.node.name),
        .metadata_only = true};
    std::vector<PodName> pods;
    for (const boost::json::value& pod : STOWAGE_TRY(ListObjects(client_, query, stop_)))
      pods.push_back(NameOfPod(pod));
    return pods;
  }

  Answer operator()(const call::TryReplacement& call) const {
    const engine::Owner& owner = call.controller;
    if (!owner.IsBuiltIn() || owner.kind == "Job") return std::vector<PodName>();
    const std::string namespace_name = client::Escape(call.pod.namespace_name);
    const boost::json::value controller = STOWAGE_TRY(FindNamed(
        fmt::format("{}/namespaces/{}/{}s", owner.api_version == "v1" ? "/api/v1" : "/apis/apps/v1",
                    namespace_name, absl::AsciiStrToLower(owner.kind)),
        owner.name));
    Answer created =
        Write({.method = "POST",
               .path = fmt::format("/api/v1/namespaces/{}/pods?dryRun=All", namespace_name)},
              PodFrom(controller, call));
    // Admission comes before storage, so a StatefulSet's pod that got this far was admitted.
    if (!created && created.error().code == ErrorCode::kAlreadyExists)
      return std::vector<PodName>();
    return created;
  }

  // Each of these is tried only once, since a later attempt would act on checks that are out of
  // date.

  Answer operator()(const call::Evict& call) const {
    return Write({.method = "POST", .path = PathOf(call.pod) + "/eviction", .retries = 0},
                 {{"apiVersion", "policy/v1"},
                  {"kind", "Eviction"},
                  {"metadata", boost::json::object{{"name", call.pod.name},
                                                   {"namespace", call.pod.namespace_name}}},
                  {"deleteOptions", Preconditions(call.pod.uid, call.resource_version)}});
  }
  Answer operator()(const call::Detach& call) const {
    return SetAttached(call.pod, call.detachment, false);
  }
  Answer operator()(const call::Reattach& call) const {
    return SetAttached(call.pod, call.detachment, true);
  }
  Answer operator()(const call::DeleteNode& call) const {
    return Write({.method = "DELETE", .path = NodePath(call.node), .retries = 0},
                 Preconditions(call.node.uid));
  }

  Answer operator()(const call::CreateClaim& call) const {
    const boost::json::value pool = STOWAGE_TRY(FindNamed(kNodePoolsPath, call.purchase.pool));
    return Write({.method = "POST", .path = kNodeClaimsPath, .retries = 0}, ClaimFrom(pool, call));
  }
  // Karpenter goes by the Node's annotation. The claim's mark goes last, so a crash repeats this.
  Answer operator()(const call::ReleaseClaim& call) const {
    const boost::json::value claim = STOWAGE_TRY(FindNamed(kNodeClaimsPath, call.claim));
    if (client::At(claim, {"metadata", "annotations", kPurchaseAnnotation}).is_null())
      return std::vector<PodName>();
    const auto release = [&](std::string path) {
      return Write({.method = "PATCH", .path = std::move(path), .content_type = kMergePatch},
                   ReleasePatch(claim));
    };
    if (const std::string node = TextAt(claim, {"status", "nodeName"}); !node.empty()) {
      Answer released = release(NodePath({node}));
      if (!released && released.error().code != ErrorCode::kNotFound) return released;
    }
    return release(ClaimPath(call.claim));
  }
  Answer operator()(const call::DeleteClaim& call) const {
    return Write({.method = "DELETE", .path = ClaimPath(call.claim), .retries = 0}, {});
  }

 private:
  /// By a list, which needs no further permission.
  Result<boost::json::value> FindNamed(const std::string& collection,
                                       const std::string& name) const {
    const auto found = STOWAGE_TRY(ListObjects(
        client_, {.path = collection, .field_selector = "metadata.name=" + name}, stop_));
    if (found.empty())
      return Error{ErrorCode::kNotFound, fmt::format("{}/{} is gone", collection, name)};
    return found[0];
  }

  static std::string ClaimPath(const std::string& claim) {
    return fmt::format("{}/{}", kNodeClaimsPath, client::Escape(claim));
  }
  static std::string NodePath(const NodeName& node) {
    return "/api/v1/nodes/" + client::Escape(node.name);
  }

  Answer Write(Request request, const boost::json::object& body) const {
    request.body = api::ToJson(body);
    request.stop = stop_;
    STOWAGE_TRY(client_.Send(std::move(request)));
    return std::vector<PodName>();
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
    metadata["ownerReferences"].emplace_array().push_back(
        boost::json::object{{"apiVersion", "apps/v1"},
                            {"kind", "ReplicaSet"},
                            {"name", detachment.replica_set},
                            {"uid", detachment.replica_set_uid},
                            {"controller", attached}});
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

Result<std::vector<boost::json::value>> ListMarkedClaims(const Client& client) {
  auto claims =
      ListObjects(client, {.path = kNodeClaimsPath}, {}, [](const boost::json::value& claim) {
        return client::At(claim, {"metadata", "annotations", kPurchaseAnnotation}).is_string() &&
               TextAt(claim, {"metadata", "deletionTimestamp"}).empty();
      });
  if (!claims && claims.error().code == ErrorCode::kNotFound)
    return std::vector<boost::json::value>();
  return claims;
}

PodName NameOfPod(const boost::json::value& pod) {
  return {TextAt(pod, {"metadata", "namespace"}), TextAt(pod, {"metadata", "name"}),
          TextAt(pod, {"metadata", "uid"})};
}

std::string PathOf(const PodName& pod) {
  return fmt::format("/api/v1/namespaces/{}/pods/{}", client::Escape(pod.namespace_name),
                     client::Escape(pod.name));
}

}  // namespace stowage::consolidator
