#pragma once

#include "api/yaml.h"

namespace stowage::codegen {

/// Fails at the line of the first misspelt field or unknown type in a CustomResourceDefinition, or
/// in a List of them. A field that resembles no known one may be a later Kubernetes', and passes.
/// The document must have its lines.
Result<> CheckCrds(const api::Document& document);

}  // namespace stowage::codegen
