#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/manager.h>

#include "runtime/secure_port.h"

// An operator's objects, which all take its name.
namespace stowage::runtime {

/// A service account, and the roles that grant it `permissions`.
std::vector<boost::json::value> RbacFor(const ManagerOptions& options,
                                        const std::vector<Permission>& permissions);

/// A selector in kubectl's syntax, as a manifest has it.
Result<boost::json::object> LabelSelectorOf(std::string_view text);

/// The webhook configurations, and without `url` the Service that they and conversions call.
std::vector<boost::json::value> WebhookManifestsFor(const ManagerOptions& options,
                                                    const ServingOptions& serving,
                                                    const std::string& url);

/// Has the server convert between a CRD's versions through the operator, if there are several.
void AddConversionWebhook(boost::json::value& crd, const ManagerOptions& options,
                          const std::string& url);

}  // namespace stowage::runtime
