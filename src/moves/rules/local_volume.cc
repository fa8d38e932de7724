#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckLocalVolume(Facts& facts, engine::NodeIndex index) {
  const engine::Volume* volume = facts.VolumeTiedTo(index);
  if (volume == nullptr) return {};
  return fmt::format("holds the local volume {}, which is bound to the claim {}/{}",
                     volume->id.name, volume->claim->namespace_name, volume->claim->name);
}

}  // namespace

const Rule kLocalVolume = {.reason = {"LocalVolume", "{} with a bound local volume",
                                      "move the data, and delete the claim"},
                           .of_node = CheckLocalVolume};

}  // namespace stowage::moves::rules
