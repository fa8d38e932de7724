#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckPodOptOut(Facts& facts, const Subject& subject) {
  const std::string_view key = subject.pod->OptOutAt(facts.circumstances.now);
  if (key.empty()) return {};
  return fmt::format("opts out with {}", key);
}

}  // namespace

const Rule kPodOptOut = {
    .reason = {"PodOptOut", "{} opted out of eviction", "remove the annotation"},
    .of_pod = CheckPodOptOut,
    .tells_replicas_apart = true};

}  // namespace stowage::moves::rules
