#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/objects/objects.h"
#include "kube/field.h"
#include "kube/inventory/inventory.h"

namespace stowage::whatif {

/// The claims that controllers would create, and what the cluster would do with new claims before
/// a scheduler sees them. Borrows the inventory. Not thread-safe.
class NewClaims {
 public:
  explicit NewClaims(kube::Inventory& inventory);

  /// A claim without a name, of the default class unless the template says otherwise.
  engine::Claim FromTemplate(kube::Field claim_template) const;
  /// Does nothing if a claim of that name exists.
  void Create(engine::Claim claim);
  bool Exists(const engine::ObjectName& id) const;
  const std::map<engine::ObjectName, engine::Claim>& created() const { return created_; }

  /// Binds the new claims that do not wait for a pod, to a volume that suits them or else to one
  /// that their class would provision. Changes the inventory's objects, and adds to `objects`.
  void Settle(std::vector<engine::Object>& objects);

 private:
  engine::Volume* ChooseVolume(const engine::Claim& claim, bool waits);
  void Settle(engine::Claim& claim, std::vector<engine::Object>& objects);

  kube::Inventory& inventory_;
  std::string default_class_;
  std::map<engine::ObjectName, engine::Claim> created_;
  std::map<engine::ObjectName, engine::Volume*> reserved_;  // By the claim that they name.
  std::map<std::string, std::multimap<std::int64_t, engine::Volume*>> free_;  // By class and size.
};

}  // namespace stowage::whatif
