#include "whatif/claims.h"

#include <utility>
#include <variant>

#include <fmt/format.h>

#include "kube/decode_objects.h"

namespace stowage::whatif {
namespace {

template <typename T>
T* ObjectIn(const kube::Record* record) {
  return record != nullptr && record->object ? std::get_if<T>(record->object.get()) : nullptr;
}

bool Suits(const engine::Volume& volume, const engine::Claim& claim) {
  return !volume.claim && volume.block == claim.block &&
         volume.attributes_class == claim.attributes_class &&
         (volume.access_modes & claim.access_modes) == claim.access_modes &&
         (!claim.selector || claim.selector->Matches(volume.labels));
}

void Bind(engine::Claim& claim, engine::Volume& volume) {
  claim.volume_name = volume.id.name;
  claim.bind_completed = true;
  volume.claim = claim.id;
  volume.claim_uid = claim.uid;
  volume.available = false;
}

// Applying a manifest to a claim that exists can change only its size and its attributes.
void KeepBinding(const kube::Record& manifest) {
  auto* claim = ObjectIn<engine::Claim>(&manifest);
  if (claim == nullptr) return;
  const engine::Claim wanted =
      std::exchange(*claim, *ObjectIn<engine::Claim>(manifest.replaced.get()));
  claim->bytes = wanted.bytes;
  if (!wanted.attributes_class.empty()) claim->attributes_class = wanted.attributes_class;
}

engine::Volume Provision(const engine::Claim& claim, const engine::StorageClass& storage_class) {
  const std::string name = fmt::format("pvc/{}/{}", claim.id.namespace_name, claim.id.name);
  return {.id = {.name = name},
          .storage_class = claim.storage_class,
          .access_modes = claim.access_modes,
          .block = claim.block,
          .bytes = claim.bytes,
          .node_affinity = storage_class.allowed_topologies,
          .csi_driver = storage_class.provisioner,
          .csi_handle = name};
}

}  // namespace

NewClaims::NewClaims(kube::Inventory& inventory) : inventory_(inventory) {
  for (const kube::Record& record : inventory.records()) {
    if (record.is_default_class) default_class_ = record.id.name;
    if (!record.stored && record.replaced) KeepBinding(record);
    auto* volume = ObjectIn<engine::Volume>(&record);
    if (volume == nullptr || volume->deleting) continue;
    if (volume->claim && volume->claim_uid.empty()) {
      reserved_.emplace(*volume->claim, volume);
    } else if (!volume->claim && volume->available) {
      free_[volume->storage_class].emplace(volume->bytes, volume);
    }
  }
}

engine::Claim NewClaims::FromTemplate(kube::Field claim_template) const {
  engine::Claim claim = kube::DecodeClaimTemplate(claim_template);
  if (kube::WantsDefaultClass(claim_template)) claim.storage_class = default_class_;
  return claim;
}

void NewClaims::Create(engine::Claim claim) {
  if (Exists(claim.id)) return;
  const engine::ObjectName id = claim.id;
  created_.emplace(id, std::move(claim));
}

bool NewClaims::Exists(const engine::ObjectName& id) const {
  return created_.contains(id) ||
         inventory_.Find("PersistentVolumeClaim", id.namespace_name, id.name) != nullptr;
}

void NewClaims::Settle(std::vector<engine::Object>& objects) {
  // Claims that name their volume go first, so that no other takes it.
  for (const bool named : {true, false}) {
    for (const kube::Record& record : inventory_.records()) {
      auto* claim = ObjectIn<engine::Claim>(&record);
      if (claim == nullptr || claim->bind_completed || claim->volume_name.empty() == named)
        continue;
      if ((record.stored || record.replaced) && !named) continue;
      if (record.wants_default_class && !named) claim->storage_class = default_class_;
      Settle(*claim, objects);
    }
  }
  for (auto& [id, claim] : created_) {
    Settle(claim, objects);
    objects.emplace_back(claim);
  }
}

engine::Volume* NewClaims::ChooseVolume(const engine::Claim& claim, bool waits) {
  if (!claim.volume_name.empty()) {
    auto* named =
        ObjectIn<engine::Volume>(inventory_.Find("PersistentVolume", "", claim.volume_name));
    return named != nullptr && named->claim.value_or(claim.id) == claim.id ? named : nullptr;
  }
  if (const auto reserved = reserved_.find(claim.id); reserved != reserved_.end())
    return reserved->second;
  if (waits) return nullptr;
  auto& by_size = free_[claim.storage_class];
  for (auto entry = by_size.lower_bound(claim.bytes); entry != by_size.end(); ++entry) {
    engine::Volume* volume = entry->second;
    if (!Suits(*volume, claim)) continue;
    by_size.erase(entry);
    return volume;
  }
  return nullptr;
}

void NewClaims::Settle(engine::Claim& claim, std::vector<engine::Object>& objects) {
  const auto* storage_class =
      ObjectIn<engine::StorageClass>(inventory_.Find("StorageClass", "", claim.storage_class));
  const bool waits = storage_class != nullptr && storage_class->wait_for_consumer;
  if (engine::Volume* volume = ChooseVolume(claim, waits)) return Bind(claim, *volume);
  if (waits || !claim.volume_name.empty()) return;

  const std::string name =
      fmt::format("PersistentVolumeClaim {}/{}", claim.id.namespace_name, claim.id.name);
  if (storage_class == nullptr) {
    inventory_.Warn(
        {"classless",
         name + ": the input has no StorageClass or volume for it, so its pod cannot be placed"});
  } else if (storage_class->provisioner != "kubernetes.io/no-provisioner") {
    engine::Volume volume = Provision(claim, *storage_class);
    Bind(claim, volume);
    objects.emplace_back(std::move(volume));
    inventory_.Warn({"provisioned", name + ": its volume is made before its pod is placed, and is "
                                           "assumed to be reachable wherever its class allows"});
  }
}

}  // namespace stowage::whatif
