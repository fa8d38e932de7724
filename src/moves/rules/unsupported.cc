#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckUnsupported(Facts& /*facts*/, const Subject& subject) {
  if (subject.replacement->unsupported.empty()) return {};
  return fmt::format("needs {}, which Stowage does not support", subject.replacement->unsupported);
}

}  // namespace

const Rule kUnsupported = {.reason = {"Unsupported"}, .of_pod = CheckUnsupported};

}  // namespace stowage::moves::rules
