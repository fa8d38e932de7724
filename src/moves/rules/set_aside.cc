#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckSetAside(Facts& facts, const Subject& subject) {
  if (subject.workload == nullptr) return {};
  const auto until = facts.circumstances.set_aside.find(subject.workload->view.id());
  if (until == facts.circumstances.set_aside.end()) return {};
  return fmt::format("belongs to {}, whose last move failed; it is left alone until {}",
                     engine::DescribeWorkload(until->first), FormatTime(until->second));
}

}  // namespace

const Rule kSetAside = {.reason = {"SetAside"}, .of_pod = CheckSetAside};

}  // namespace stowage::moves::rules
