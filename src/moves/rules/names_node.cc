#include <fmt/format.h>

#include "moves/rule.h"

namespace stowage::moves::rules {
namespace {

Objection CheckNamesNode(Facts& /*facts*/, const Subject& subject) {
  if (subject.replacement->pinned_node.empty()) return {};
  return fmt::format("has a template whose nodeName is {}, so its replacement can go nowhere else",
                     subject.replacement->pinned_node);
}

}  // namespace

const Rule kNamesNode = {
    .reason = {"NamesNode", "{} whose template names a node", "remove nodeName from the template"},
    .of_pod = CheckNamesNode};

}  // namespace stowage::moves::rules
