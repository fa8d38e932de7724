#include "plugins/factories.h"

namespace stowage::plugins {

bool PrioritySort(const engine::Pod& a, const engine::Pod& b) {
  return a.shape->priority > b.shape->priority;
}

}  // namespace stowage::plugins
