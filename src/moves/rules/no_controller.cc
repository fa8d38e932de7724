#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckNoController(Facts& /*facts*/, const Subject& subject) {
  if (subject.workload != nullptr) return {};
  return "has no controller to replace it";
}

}  // namespace

const Rule kNoController = {
    .reason = {"NoController", "bare {}", "run them under a Deployment or StatefulSet"},
    .of_pod = CheckNoController};

}  // namespace stowage::moves::rules
