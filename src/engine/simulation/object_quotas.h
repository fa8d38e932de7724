#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/devices/devices.h"
#include "engine/objects/objects.h"

namespace stowage::engine {

/// What an object other than a pod takes of quotas, by the names that they have for it.
struct ObjectCharge {
  /// For one object of any kind. `group` is empty for the core API.
  static ObjectCharge Of(std::string namespace_name, std::string_view group, std::string_view kind);
  static ObjectCharge Of(const Claim& claim);
  /// For a ResourceClaim.
  static ObjectCharge Of(std::string namespace_name, const ClaimSpec& spec);

  std::string namespace_name;
  Resources amounts;
  /// Only a volume's claim can be in a scope.
  std::optional<Labels> scopes;
};

/// The API server's quotas on storage, devices and the number of objects. A plain value.
struct ObjectQuotas {
  struct Quota {
    std::string name;
    Selector scopes;
    Resources hard;
    Resources used;
  };

  /// Adds the charge whatever the limits say, or with `sign` -1 takes it off.
  void Count(const ObjectCharge& charge, int sign = 1);
  /// Charges an object, which took `before` if it is changed, or else says why a quota refuses it,
  /// as the API server does.
  std::optional<std::string> Admit(const ObjectCharge& charge, const ObjectCharge& before = {});

  std::multimap<std::string, Quota> quotas;  ///< By namespace.
  /// The claims that are made with their pods, and have yet to be charged.
  std::set<ObjectName> unmade_claims;
  /// Why each object of the input is refused. They are named like "Service/web".
  std::map<ObjectName, std::string> refused;
};

}  // namespace stowage::engine
