#pragma once

#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/manager.h>

// An operator's objects, which all take its name.
namespace stowage::runtime {

/// One entry for each resource and set of names, with its verbs together, in a fixed order.
std::vector<Permission> MergePermissions(const std::vector<Permission>& permissions);

/// Adds to `permissions` those of the manager's own Lease, metrics and certificate.
std::vector<boost::json::value> RbacFor(const ManagerOptions& options,
                                        std::vector<Permission> permissions, bool has_webhooks);

std::vector<boost::json::value> WebhookConfigurationsFor(
    const ManagerOptions& options, const std::vector<detail::WebhookSpec>& webhooks,
    const std::string& url);

}  // namespace stowage::runtime
