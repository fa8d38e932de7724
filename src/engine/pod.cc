#include "engine/pod.h"

namespace stowage::engine {

std::string Pod::Key() const { return namespace_name() + '/' + name; }

bool Pod::BelongsToNode() const {
  return traits->mirror || (traits->controller && traits->controller->kind == "DaemonSet");
}

}  // namespace stowage::engine
