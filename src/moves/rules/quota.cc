#include "moves/quota.h"

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckQuota(Facts& facts, const Subject& subject) {
  const std::optional<std::string> refusal = QuotaRefusal(facts, subject, subject.method);
  if (!refusal) return {};
  return "would not be replaced: " + *refusal;
}

}  // namespace

const Rule kQuota = {.reason = {"Quota", "{} over their quota", "raise the quota"},
                     .of_pod = CheckQuota};

}  // namespace stowage::moves::rules
