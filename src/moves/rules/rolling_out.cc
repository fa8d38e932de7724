#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckRollingOut(Facts& /*facts*/, const Subject& subject) {
  if (subject.workload == nullptr || !subject.workload->health.rolling_out) return {};
  return fmt::format("belongs to {}, which is in the middle of a rollout",
                     engine::DescribeWorkload(subject.workload->view.id()));
}

}  // namespace

const Rule kRollingOut = {.reason = {"RollingOut", "{} in the middle of a rollout",
                                     "finish the rollout, or undo it", true},
                          .of_pod = CheckRollingOut};

}  // namespace stowage::moves::rules
