#pragma once

// Finds what would add pods or containers in a cluster and does not here, so that it can be named.

#include <string_view>

#include "kube/field.h"

namespace stowage::kube {

/// Why leaving out an object of a kind that is not read may surprise; empty if it will not.
std::string_view WhyIgnoringMatters(std::string_view api_version, std::string_view kind,
                                    Field object);

/// The label or annotation by which a pod or a namespace asks for a sidecar, as a constant; "false"
/// if one declines it; else empty.
std::string_view SidecarRequestOf(Field metadata);

}  // namespace stowage::kube
