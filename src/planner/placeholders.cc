#include "planner/placeholders.h"

#include <memory>
#include <utility>

#include <fmt/format.h>

namespace stowage::planner {

Placeholders::~Placeholders() {
  for (const engine::PodId id : pods_) cluster_.ErasePod(id);
}

engine::PodId Placeholders::Add(engine::Pod pod) {
  pod.name = fmt::format("~{}-{}", purpose_, pods_.size());  // No real pod's name has a tilde.
  pod.placeholder = true;
  return pods_.emplace_back(cluster_.SetPod(std::make_shared<const engine::Pod>(std::move(pod))));
}

}  // namespace stowage::planner
