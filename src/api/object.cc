#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include <stowage/object.h>

namespace stowage {

void OwnerReference::Describe(Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("kind", kind);
  schema.Field("name", name);
  schema.Field("uid", uid);
  schema.Field("controller", controller).OmitEmpty();
  schema.Field("blockOwnerDeletion", block_owner_deletion).OmitEmpty();
}

void ObjectMeta::Describe(Schema& schema) const {
  schema.Field("name", name).OmitEmpty();
  schema.Field("namespace", namespace_).OmitEmpty();
  schema.Field("generateName", generate_name).OmitEmpty();
  schema.Field("labels", labels);
  schema.Field("annotations", annotations);
  schema.Field("ownerReferences", owner_references);
  schema.Field("finalizers", finalizers);
  schema.Field("uid", uid).OmitEmpty();
  schema.Field("resourceVersion", resource_version).OmitEmpty();
  schema.Field("generation", generation).OmitEmpty();
  schema.Field("creationTimestamp", creation_timestamp);
  schema.Field("deletionTimestamp", deletion_timestamp);
  schema.Field("deletionGracePeriodSeconds", deletion_grace_period_seconds);
  // They are large, and the server keeps them through an update that leaves them out.
  schema.Ignore("managedFields");
}

bool ObjectMeta::HasFinalizer(std::string_view finalizer) const {
  return std::ranges::find(finalizers, finalizer) != finalizers.end();
}

const OwnerReference* ObjectMeta::Controller() const {
  const auto found = std::ranges::find(owner_references, true, &OwnerReference::controller);
  return found != owner_references.end() ? &*found : nullptr;
}

bool ObjectMeta::IsControlledBy(const ObjectMeta& owner) const {
  const OwnerReference* reference = Controller();
  return reference != nullptr && reference->uid == owner.uid;
}

void Unstructured::Describe(Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Rest(content);
}

void PartialObjectMetadata::Describe(Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.DropUnknown();
}

Result<> SetController(ObjectMeta& child, const ObjectMeta& controller, const Resource& kind) {
  if (controller.uid.empty()) return Invalid("an owner needs its UID: read it from the server");
  if (kind.scope == Scope::kNamespaced && child.namespace_ != controller.namespace_) {
    return Invalid(fmt::format("{} {} can own only objects in its namespace", kind.kind,
                               controller.key().ToString()));
  }
  if (const auto* other = child.Controller(); other != nullptr && other->uid != controller.uid) {
    return Error{
        ErrorCode::kConflict,
        fmt::format("{} is controlled by {} {}", child.key().ToString(), other->kind, other->name)};
  }
  std::erase_if(child.owner_references,
                [&](const auto& owner) { return owner.uid == controller.uid; });
  child.owner_references.push_back(
      {kind.api_version, kind.kind, controller.name, controller.uid, true, true});
  return {};
}

void Condition::Describe(Schema& schema) const {
  schema.Field("type", type);
  schema.Field("status", status).OneOf({"True", "False", "Unknown"});
  schema.Field("reason", reason);
  schema.Field("message", message);
  schema.Field("observedGeneration", observed_generation).OmitEmpty();
  schema.Field("lastTransitionTime", last_transition_time);
}

bool SetCondition(std::vector<Condition>& conditions, Condition condition) {
  auto old = std::ranges::find(conditions, condition.type, &Condition::type);
  if (old == conditions.end()) old = conditions.emplace(old);
  condition.last_transition_time =
      old->status == condition.status
          ? old->last_transition_time
          : std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (*old == condition) return false;
  *old = std::move(condition);
  return true;
}

const Condition* FindCondition(const std::vector<Condition>& conditions, std::string_view type) {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found != conditions.end() ? &*found : nullptr;
}

}  // namespace stowage
