#pragma once

// Each reads one sort of input to its end, and leaves the intake drained.

#include <string>
#include <string_view>
#include <vector>

#include <stowage/client.h>
#include <stowage/result.h>

#include "input/intake.h"
#include "input/source.h"
#include "kube/inventory/inventory.h"

namespace stowage::input {

/// `name` starts each message about it.
Result<> ReadSource(Source& source, const std::string& name, bool in_folder, Intake& intake);
/// A file, "-" for standard input, or a folder with all the YAML and JSON below it.
Result<> ReadPath(const std::string& path, Intake& intake);
/// What `kustomize build`, or else `kubectl kustomize`, makes of a folder.
Result<> ReadKustomization(const std::string& folder, Intake& intake);
/// Only lists. Without access to a kind other than nodes and pods, it warns and goes on.
Result<> ReadCluster(const Client& client, bool for_purchases, Intake& intake,
                     kube::Inventory& inventory);

/// Fetches only the objects' metadata.
Result<std::vector<std::string>> ListNames(const Client& client, std::string_view api_version,
                                           std::string_view resource,
                                           std::string_view namespace_name);

}  // namespace stowage::input
