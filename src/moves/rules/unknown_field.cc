#include <algorithm>

#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

// Such a field may limit where the replacement can run, or say how the pod must be stopped.
Objection CheckUnknownField(Facts& facts, const Subject& subject) {
  for (const std::string& field : subject.replacement->unknown_fields) {
    if (std::ranges::count(facts.policy.harmless_fields, field) == 0) {
      return fmt::format("has the field {}, which Stowage does not know", field);
    }
  }
  return {};
}

}  // namespace

const Rule kUnknownField = {.reason = {"UnknownField", "{} with a field from a later Kubernetes",
                                       "upgrade Stowage, or list the field in `harmlessFields`"},
                            .of_pod = CheckUnknownField};

}  // namespace stowage::moves::rules
