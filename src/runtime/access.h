#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/client.h>
#include <stowage/permission.h>

// Permissions: asking the server about them, and the RBAC objects that grant them.
namespace stowage::runtime {

/// "list, watch csinodes.storage.k8s.io, needed to place pods that have volumes".
std::string Describe(const Permission& permission);

/// One entry for each resource, namespace and set of names, with its verbs together, in a fixed
/// order.
std::vector<Permission> MergePermissions(const std::vector<Permission>& permissions);

/// A role and its binding, both called `name`, for the cluster and for each namespace in use.
std::vector<boost::json::value> RolesFor(const std::vector<Permission>& permissions,
                                         const std::string& name,
                                         const boost::json::object& subject);

/// The client's user, as the subject of a binding.
Result<boost::json::object> SubjectOf(const Client& client, const std::stop_token& stop = {});

struct AccessReport {
  std::vector<Permission> missing;  ///< Each with only the verbs that are denied.
  std::string grant;                ///< Manifests that grant them, in YAML; empty if none is.
};

/// Asks the API server which of the permissions the client's user lacks.
Result<AccessReport> ReviewAccess(const Client& client, const std::vector<Permission>& wanted,
                                  const std::stop_token& stop = {});

}  // namespace stowage::runtime
