#include "kube/inventory/record.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include "api/file.h"
#include "api/json.h"
#include "api/yaml.h"
#include "kube/decode_common.h"
#include "kube/decode_objects.h"
#include "kube/inventory/dumps.h"
#include "kube/inventory/left_out.h"
#include "kube/kinds.h"
#include "kube/schema.h"

namespace stowage::kube {
namespace {

std::string_view PeekText(Field object, std::string_view key) {
  const Field field = Peek(object, key);
  return field.IsString() ? field.View() : "";
}

bool IsControllerKind(std::string_view kind) {
  return kind == "Deployment" || kind == "ReplicaSet" || kind == "StatefulSet" ||
         kind == "DaemonSet" || kind == "Job" || kind == "ReplicationController";
}

bool IsNamespaced(std::string_view kind) {
  return IsControllerKind(kind) || kind == "Pod" || kind == "Service" || kind == "LimitRange" ||
         kind == "PodDisruptionBudget" || kind == "PersistentVolumeClaim" ||
         kind == "HorizontalPodAutoscaler" || kind == "CSIStorageCapacity" ||
         kind == "ResourceQuota" || kind.starts_with("ResourceClaim") || kind == "PodGroup" ||
         kind == "NetworkPolicy" || kind == "VerticalPodAutoscaler" || kind == "ConfigMap" ||
         kind == "PodTemplate" || kind == "CapacityBuffer";
}

// The API server gives every pod a priority. Tools that shrink dumps may drop a zero.
bool IsAdmittedPod(Field object, bool has_identity) {
  const Field spec = object["spec"];
  const bool ran = spec["nodeName"] && object["status"]["phase"];
  if (spec["priority"]) return has_identity || ran;
  return has_identity && ran && !spec["priorityClassName"];
}

bool WantsPods(Field object, const engine::Controller& workload) {
  const auto ended = [&](std::string_view type) {
    return FindCondition(object["status"], type)["status"].View() == "True";
  };
  return workload.replicas > 0 && !object["metadata"]["deletionTimestamp"] &&
         !object["spec"]["suspend"].Bool() && !ended("Complete") && !ended("Failed") &&
         !ended("SuccessCriteriaMet") && !ended("FailureTarget");
}

bool IsDefaultClass(Field object) {
  const Field annotations = object["metadata"]["annotations"];
  return annotations["storageclass.kubernetes.io/is-default-class"].View() == "true" ||
         annotations["storageclass.beta.kubernetes.io/is-default-class"].View() == "true";
}

bool MayHaveNodePorts(Field service) {
  const std::string_view type = service["spec"]["type"].View();
  return type == "NodePort" || type == "LoadBalancer";
}

/// Where a field of the object at `origin` is. Reading keeps no lines, for speed, so this reads the
/// file again. A pipe cannot be, and a large file is not: they give the object's first line.
Origin OriginOfField(const Origin& origin, bool is_item, const std::string& path) {
  constexpr std::uintmax_t kLargestFile = 4 << 20;
  std::error_code unknown;
  if (origin.live() || std::filesystem::file_size(*origin.file, unknown) > kLargestFile)
    return origin;
  const auto text = api::ReadFile(*origin.file);
  const auto documents = api::ParseYaml(text ? *text : "", {.keep_lines = true});
  if (!documents) return origin;
  for (const api::Document& document : *documents) {
    if (!is_item && document.line == origin.line) return {origin.file, document.LineOf(path)};
    for (std::size_t i = 0; is_item && document.lines.contains(fmt::format("items[{}]", i)); ++i) {
      if (document.LineOf(fmt::format("items[{}]", i)) == origin.line)
        return {origin.file, document.LineOf(fmt::format("items[{}].{}", i, path))};
    }
  }
  return origin;
}

class ObjectReader {
 public:
  ObjectReader(const Position& position, const DecodeContext& context, Reading& reading)
      : position_(position), context_(context), reading_(reading) {}

  Result<> ReadText(std::string_view json, const TypeName& type) {
    const Result<Field> object = context_.document.ParsePadded(json);
    if (object) return Read(*object, type, position_.is_item);
    // kubectl falls back on YAML, which forgives a comment or a trailing comma.
    const auto documents = api::ParseYaml(json);
    if (documents && documents->size() == 1) {
      const Result<Field> again = context_.document.Parse(api::ToJson(documents->front().value));
      if (again) return Read(*again, type, position_.is_item);
    }
    const std::optional<Error> exact = api::FindJsonError(json, position_.origin.line);
    if (exact && !position_.origin.live()) return exact->In(*position_.origin.file);
    return Error{object.error().code, position_.origin.Locate(object.error().message)};
  }

 private:
  Result<> Read(Field object, const TypeName& type, bool is_item) {
    if (!object) return {};
    std::string_view kind = PeekText(object, "kind");
    std::string_view api_version = PeekText(object, "apiVersion");
    if (kind.empty()) kind = type.kind;
    if (api_version.empty() && kind == type.kind) api_version = type.api_version;
    const Field items = Peek(object, "items");
    if (items.IsArray() ? kind.empty() || kind.ends_with("List")
                        : !items && kind.ends_with("List")) {
      return ReadList(object);
    }
    if (kind.empty()) return ReadUntyped(object, is_item);

    if (kind == "ScaledObject" && api_version.starts_with("keda.sh/"))
      STOWAGE_TRY(ReadScaledObject(object));

    const Result<const WatchedKind*> known = ResolveKind(api_version, kind);
    if (!known) return Invalid(Locate(kind, object, known.error().message));
    const bool is_another = *known != nullptr && !(*known)->only_name.empty() &&
                            PeekText(Peek(object, "metadata"), "name") != (*known)->only_name;
    if (*known == nullptr || is_another) {
      if (const std::string_view why = WhyIgnoringMatters(api_version, kind, object);
          !why.empty()) {
        Warn(kind, kind, object, why);
      }
      // No quota counts events, which may be most of a dump.
      if (kind != "Event") NoteUnread({std::string(api_version), std::string(kind)}, object);
      // Its maps may be larger than those of the kinds that are read.
      std::ignore = context_.document.TakeComplaint();
      return {};
    }
    // Clusters of today differ in which versions of these they serve.
    const bool in_flux = (*known)->use == WatchedKind::Use::kDevices || kind == "PodGroup" ||
                         kind == "VerticalPodAutoscaler" || kind == "AKSNodeClass" ||
                         kind == "CapacityBuffer";
    if (const std::string current = ApiVersionOf(**known);
        api_version != current && !in_flux && api_version != "autoscaling/v1") {
      Warn(api_version, kind, object,
           fmt::format("{} is not served; read as {}", api_version, current));
    }
    return ReadKnown(**known, object);
  }

  void NoteUnread(TypeName type, Field object) {
    const Field metadata = Peek(object, "metadata");
    engine::ObjectName id = {std::string(PeekText(metadata, "namespace")),
                             std::string(PeekText(metadata, "name"))};
    if (id.namespace_name.empty()) id.namespace_name = context_.default_namespace;
    if (id.name.empty()) id.name = GeneratedName(metadata);
    reading_.unread.push_back({std::move(type), std::move(id),
                               Peek(metadata, "uid") || Peek(metadata, "resourceVersion")});
  }

  std::string GeneratedName(Field metadata) const {
    return fmt::format("{}{}", PeekText(metadata, "generateName"), position_.serial + nested_);
  }

  // A cluster has its autoscaler, but manifests have only this.
  Result<> ReadScaledObject(Field object) {
    Record record{.kind = "ScaledObject", .origin = position_.origin};
    record.id = DecodeName(object, context_.default_namespace);
    record.object = std::make_unique<engine::Object>(DecodeScaledObject(object, context_));
    if (const Result<> sound = context_.document.TakeComplaint(); !sound)
      return Invalid(Locate(record.kind, object, sound.error().message));
    reading_.records.push_back(std::move(record));
    return {};
  }

  Result<> ReadList(Field list) {
    const TypeName type = TypeName::OfItems(list);
    for (const Field item : list["items"].Items(SIZE_MAX)) {
      in_list_ = true;
      STOWAGE_TRY(Read(item, type, false));
      ++nested_;
    }
    return {};
  }

  Result<> ReadUntyped(Field object, bool is_item) {
    if (is_item && object.IsObject()) {
      reading_.untyped.push_back({.origin = position_.origin, .text = object.ToText()});
    } else if (const WatchedKind* kind = in_list_ ? InferKind(object) : nullptr) {
      return ReadKnown(*kind, object);
    } else if (position_.in_folder && !Peek(object, "apiVersion")) {
      reading_.warnings.push_back(
          {"untyped", position_.origin.Locate("not a Kubernetes object; skipped")});
    } else if (object.IsObject() && object.Entries().empty()) {
      return {};
    } else if (object.IsObject()) {
      return Invalid(position_.origin.Locate("kind is required in every Kubernetes object"));
    } else {
      // The text is not shown, since the wrong file may hold secrets.
      return Invalid(position_.origin.Locate(
          "not a Kubernetes object; save objects with `kubectl get -o json` or `-o yaml`"));
    }
    return {};
  }

  Result<> ReadKnown(const WatchedKind& kind, Field object) {
    const Field metadata = object["metadata"];
    if (!metadata["name"] && metadata["generateName"].IsString()) return ReadNamed(kind, object);

    Record record{.kind = kind.kind,
                  .origin = position_.origin,
                  .stored = metadata["uid"] || metadata["resourceVersion"]};
    if (kind.kind == "Pod") record.stored = IsAdmittedPod(object, record.stored);
    if (!record.stored) {
      for (const std::string& path : CheckFieldNames(kind.kind, object)) {
        Warn(path, kind.kind, object, path + ": unknown field; ignored");
      }
    }
    record.id = IsNamespaced(kind.kind) ? DecodeName(object, context_.default_namespace)
                                        : DecodeName(object);
    record.serial = position_.serial;
    Fill(kind, object, record);
    if (const Result<> sound = context_.document.TakeComplaint(); !sound) {
      const std::string& complaint = sound.error().message;
      const Origin origin = OriginOfField(position_.origin, position_.is_item || position_.was_item,
                                          complaint.substr(0, complaint.find(": ")));
      return Invalid(origin.Locate(fmt::format("{}: {}", Describe(kind.kind, object), complaint)));
    }
    if (record.pod) {
      for (const std::string& path : record.pod->shape->unknown_fields) {
        Warn(path, kind.kind, object,
             path + ": unknown field; such pods are moved only if `harmlessFields` lists it");
      }
    }
    reading_.records.push_back(std::move(record));
    return {};
  }

  Result<> ReadNamed(const WatchedKind& kind, Field object) {
    boost::json::value named = object.ToValue();
    named.at("metadata").as_object()["name"] = GeneratedName(object["metadata"]);
    JsonDocument document;
    const DecodeContext context{document, context_.parts, context_.needs,
                                context_.default_namespace};
    return ObjectReader(position_, context, reading_)
        .ReadKnown(kind, STOWAGE_TRY(document.Parse(api::ToJson(named))));
  }

  void Fill(const WatchedKind& kind, Field object, Record& record) const {
    if (IsControllerKind(kind.kind)) {
      FillController(kind, object, record);
    } else if (kind.decode == nullptr || (kind.kind == "Pod" && !record.stored)) {
      record.text = object.ToText();
    } else if (Decoded decoded = kind.decode(object, context_); kind.kind == "Pod") {
      record.pod = std::get<engine::PodPtr>(std::move(decoded));
    } else if (kind.kind == "Node") {
      record.node = std::get<engine::NodePtr>(std::move(decoded));
    } else {
      record.object =
          std::make_unique<engine::Object>(std::get<engine::Object>(std::move(decoded)));
      if (kind.kind == "PodGroup") record.id = std::get<engine::PodGroup>(*record.object).id;
      if (kind.kind == "Namespace") record.sidecar_request = SidecarRequestOf(object["metadata"]);
      if (kind.kind == "LimitRange" || kind.kind == "HorizontalPodAutoscaler" ||
          kind.kind == "ResourceQuota" || (kind.kind == "Service" && MayHaveNodePorts(object)))
        record.text = object.ToText();
      record.wants_default_class =
          kind.kind == "PersistentVolumeClaim" && WantsDefaultClass(object);
      record.is_default_class = kind.kind == "StorageClass" && IsDefaultClass(object);
    }
  }

  void FillController(const WatchedKind& kind, Field object, Record& record) const {
    const std::string made_up_uid =
        fmt::format("{}/{}/{}", kind.kind, record.id.namespace_name, record.id.name);
    Controller controller{.object = DecodePodController(kind.kind, object, context_),
                          .self = {ApiVersionOf(kind), std::string(kind.kind), record.id.name,
                                   object["metadata"]["uid"].String(made_up_uid)}};
    controller.active = WantsPods(object, controller.object);
    controller.states_replicas = static_cast<bool>(object["spec"]["replicas"]);
    controller.ready_pods =
        object["status"]["readyReplicas"].Int(object["status"]["numberReady"].Int());
    // Old ReplicaSets and finished Jobs are much of a cluster, so only the rest keep any text.
    if (controller.active) {
      record.text = fmt::format(R"({{"spec":{},"status":{}}})", object.Required("spec").ToText(),
                                object["status"].ToText());
    }
    record.controller = std::make_unique<Controller>(std::move(controller));
  }

  std::string Locate(std::string_view kind, Field object, std::string_view message) const {
    return position_.origin.Locate(fmt::format("{}: {}", Describe(kind, object), message));
  }

  void Warn(std::string_view topic, std::string_view kind, Field object, std::string_view message) {
    reading_.warnings.push_back({std::string(topic), Locate(kind, object, message)});
  }

  const Position& position_;
  const DecodeContext& context_;
  Reading& reading_;
  std::size_t nested_ = 0;
  bool in_list_ = position_.was_item;
};

}  // namespace

std::string Origin::Locate(std::string_view message) const {
  return live() ? std::string(message) : fmt::format("{}: line {}: {}", *file, line, message);
}

std::string Record::Locate(std::string_view message) const {
  return origin.Locate(fmt::format("{} {}{}{}: {}", kind, id.namespace_name,
                                   id.namespace_name.empty() ? "" : "/", id.name, message));
}

TypeName TypeName::OfItems(Field list) {
  const std::string_view kind = PeekText(list, "kind");
  if (!kind.ends_with("List")) return {};
  return {std::string(PeekText(list, "apiVersion")), std::string(kind.substr(0, kind.size() - 4))};
}

Result<> ReadObject(std::string_view json, const TypeName& type, const Position& position,
                    const DecodeContext& context, Reading& reading) {
  return ObjectReader(position, context, reading).ReadText(json, type);
}

}  // namespace stowage::kube
