#include "whatif/quotas.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "kube/decode_common.h"
#include "kube/kinds.h"
#include "whatif/template_change.h"

namespace stowage::whatif {
namespace {

using engine::ObjectCharge;

engine::Resources ReadQuotaList(kube::Field list) {
  engine::Resources amounts;
  for (const auto [name, amount] : list.Entries())
    amounts.Set(name, kube::EngineAmount(name, amount.Millis()));
  return amounts;
}

std::string_view ApiGroupOf(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return api_version.substr(0, slash == std::string_view::npos ? 0 : slash);
}

void ChargeForPorts(kube::Field spec, engine::Resources& amounts) {
  const bool balances = spec["type"].View() == "LoadBalancer";
  const bool allocates = !balances || spec["allocateLoadBalancerNodePorts"].Bool(true);
  std::int64_t ports = 0;
  for (const kube::Field port : spec["ports"].Items())
    ports += allocates || port["nodePort"].Int() != 0 ? 1 : 0;
  amounts.Set("services.nodeports", ports);
  amounts.Set("services.loadbalancers", balances ? 1 : 0);
}

class ObjectAdmitter {
 public:
  ObjectAdmitter(kube::Inventory& inventory, const NameLister& list)
      : inventory_(inventory), list_(list) {}

  Result<engine::ObjectQuotas> Run() && {
    for (const kube::Record& record : inventory_.records()) {
      if (record.kind == "ResourceQuota") STOWAGE_TRY(AddQuota(record));
    }
    for (const kube::Record& record : inventory_.records()) {
      if (IsCounted(record) && record.InCluster() != nullptr)
        result_.Count(STOWAGE_TRY(ChargeOf(*record.InCluster())));
    }
    CountUnread();
    // A status also counts the objects that the input lacks.
    for (const auto& [quota, stated] : statuses_) quota->used.Max(stated);

    // The inventory has a change in the place of the object that it replaces.
    std::multimap<std::size_t, const kube::Record*> manifests;
    for (const kube::Record& record : inventory_.records()) {
      if (IsCounted(record) && record.InCluster() != &record)
        manifests.emplace(record.serial, &record);
    }
    for (const auto& [serial, record] : manifests) STOWAGE_TRY(Apply(*record));
    for (const kube::UnreadObject& object : inventory_.unread()) {
      if (!object.stored && IsLimited(object)) Apply(object);
    }
    return std::move(result_);
  }

 private:
  /// The objects of one kind in one namespace.
  struct Collection {
    std::set<std::string> names;
    bool asked = false;
    bool complete = false;
  };

  Result<> AddQuota(const kube::Record& record) {
    engine::ObjectQuotas::Quota& quota =
        result_.quotas
            .insert({record.id.namespace_name,
                     {record.id.name, std::get<engine::ResourceQuota>(*record.object).scopes,
                      ReadQuotaList(STOWAGE_TRY(document_.Parse(record.text))["spec"]["hard"])}})
            ->second;
    const kube::Record& stated = record.replaced ? *record.replaced : record;
    statuses_[&quota] = ReadQuotaList(STOWAGE_TRY(document_.Parse(stated.text))["status"]["used"]);
    return TakeComplaint(record);
  }

  Result<> TakeComplaint(const kube::Record& record) {
    const Result<> sound = document_.TakeComplaint();
    if (sound) return {};
    return inventory_.Refuse(record, sound.error().message, "that field is ignored");
  }

  bool IsCounted(const kube::Record& record) const {
    // A ScaledObject counts among the unread objects.
    return record.kind != "Pod" && record.kind != "ScaledObject" &&
           result_.quotas.contains(record.id.namespace_name);
  }

  Result<ObjectCharge> ChargeOf(const kube::Record& record) {
    const std::string& space = record.id.namespace_name;
    if (const auto* claim = std::get_if<engine::Claim>(record.object.get()))
      return ObjectCharge::Of(*claim);
    if (const auto* claim = std::get_if<engine::ResourceClaim>(record.object.get()))
      return ObjectCharge::Of(space, *claim->spec);
    const auto kinds = kube::SnapshotKinds();
    ObjectCharge charge = ObjectCharge::Of(
        space, std::ranges::find(kinds, record.kind, &kube::WatchedKind::kind)->group, record.kind);
    if (record.kind == "Service" && !record.text.empty()) {
      ChargeForPorts(STOWAGE_TRY(document_.Parse(record.text))["spec"], charge.amounts);
      STOWAGE_TRY(TakeComplaint(record));
    }
    return charge;
  }

  Result<> Apply(const kube::Record& record) {
    const ObjectCharge before =
        record.replaced ? STOWAGE_TRY(ChargeOf(*record.replaced)) : ObjectCharge();
    std::optional<std::string> refusal = result_.Admit(STOWAGE_TRY(ChargeOf(record)), before);
    if (!refusal && STOWAGE_TRY(MakesRevision(record))) {
      const char* kind = record.kind == "Deployment" ? "ReplicaSet" : "ControllerRevision";
      refusal = result_.Admit(ObjectCharge::Of(record.id.namespace_name, "apps", kind));
      if (refusal) refusal = fmt::format("its new {}: {}", kind, *refusal);
    }
    if (refusal) Refuse(record.kind, record.id, *std::move(refusal));
    return {};
  }

  /// Whether its controller must store a new template before it makes any pod of that.
  Result<bool> MakesRevision(const kube::Record& record) {
    if ((record.kind != "Deployment" && record.kind != "StatefulSet" &&
         record.kind != "DaemonSet") ||
        record.controller->object.paused)
      return false;
    if (!record.replaced) return true;
    if (record.text.empty() || record.replaced->text.empty()) return false;
    const auto& shape = record.controller->object.shape;
    const auto& old_shape = record.replaced->controller->object.shape;
    kube::JsonDocument old;
    return (shape && old_shape && shape->containers != old_shape->containers) ||
           TemplateChanged(STOWAGE_TRY(old.Parse(record.replaced->text))["spec"]["template"],
                           STOWAGE_TRY(document_.Parse(record.text))["spec"]["template"]);
  }

  void Refuse(std::string_view kind, const engine::ObjectName& id, std::string why) {
    result_.refused[{id.namespace_name, fmt::format("{}/{}", kind, id.name)}] = std::move(why);
  }

  static ObjectCharge ChargeOf(const kube::UnreadObject& object) {
    return ObjectCharge::Of(object.id.namespace_name, ApiGroupOf(object.type.api_version),
                            object.type.kind);
  }

  /// The object's resource, such as "secrets", if a quota counts that; else empty.
  std::string LimitedResourceOf(const kube::UnreadObject& object) const {
    const auto [first, last] = result_.quotas.equal_range(object.id.namespace_name);
    if (first == last) return {};
    for (const auto& [name, amount] : ChargeOf(object).amounts) {
      const auto limits = [&key = name](const auto& entry) { return entry.second.hard.Has(key); };
      if (std::any_of(first, last, limits))
        return name.substr(0, name.find('.')).substr(name.find('/') + 1);
    }
    return {};
  }
  bool IsLimited(const kube::UnreadObject& object) const {
    return !LimitedResourceOf(object).empty();
  }

  Collection& CollectionOf(const kube::UnreadObject& object) {
    return collections_[{
        object.id.namespace_name,
        fmt::format("{}.{}", object.type.kind, ApiGroupOf(object.type.api_version))}];
  }

  void NoteExisting(const kube::UnreadObject& like, const std::string& name) {
    if (inventory_.Find(like.type.kind, like.id.namespace_name, name) == nullptr &&
        CollectionOf(like).names.insert(name).second)
      result_.Count(ChargeOf(like));
  }

  void CountUnread() {
    for (const auto& [space, quota] : result_.quotas) {
      NoteExisting({{"v1", "ConfigMap"}, {space}}, "kube-root-ca.crt");
      NoteExisting({{"v1", "ServiceAccount"}, {space}}, "default");
    }
    for (const kube::UnreadObject& object : inventory_.unread()) {
      if (!IsLimited(object)) continue;
      if (object.stored) NoteExisting(object, object.id.name);
      Collection& collection = CollectionOf(object);
      if (object.stored || !list_ || std::exchange(collection.asked, true)) continue;
      const Result<std::vector<std::string>> names =
          list_(object.type.api_version, LimitedResourceOf(object), object.id.namespace_name);
      // The kind's definition may be among the manifests.
      collection.complete = names || names.error().code == ErrorCode::kNotFound;
      if (!names) continue;
      for (const std::string& name : *names) NoteExisting(object, name);
    }
  }

  void Apply(const kube::UnreadObject& object) {
    Collection& collection = CollectionOf(object);
    if (!collection.names.insert(object.id.name).second) return;
    std::optional<std::string> refusal = result_.Admit(ChargeOf(object));
    if (!refusal) return;
    Refuse(object.type.kind, object.id, *std::move(refusal));
    if (collection.complete) return;
    const std::string resource = LimitedResourceOf(object);
    inventory_.Warn(
        {"unlisted " + resource,
         fmt::format("{} {}/{} is taken to be new; to tell, use --live with the right "
                     "to list {}",
                     object.type.kind, object.id.namespace_name, object.id.name, resource)});
  }

  kube::Inventory& inventory_;
  const NameLister& list_;
  kube::JsonDocument document_;
  engine::ObjectQuotas result_;
  std::map<engine::ObjectQuotas::Quota*, engine::Resources> statuses_;
  std::map<engine::ObjectName, Collection> collections_;
};

}  // namespace

Result<engine::ObjectQuotas> AdmitObjects(kube::Inventory& inventory, const NewClaims& claims,
                                          const NameLister& list) {
  engine::ObjectQuotas quotas = STOWAGE_TRY(ObjectAdmitter(inventory, list).Run());
  for (const auto& [id, claim] : claims.created()) quotas.unmade_claims.insert(id);
  return quotas;
}

}  // namespace stowage::whatif
