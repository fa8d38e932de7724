#include "model/timeline.h"

namespace stowage::consolidator {

void Timeline::Pass(Duration span, const std::function<void()>& after_each) {
  const Instant end = now_ + span;
  while (!tasks_.empty() && tasks_.begin()->first <= end) {
    const auto task = tasks_.extract(tasks_.begin());
    now_ = task.key();
    task.mapped()();
    if (after_each) after_each();
  }
  now_ = end;
}

}  // namespace stowage::consolidator
