#include "engine/scorer.h"

namespace stowage::engine {

void Tally::StartOn(std::vector<std::int32_t>& totals, const NodeSet& nodes, Blocks blocks) {
  StartFrom(totals, nodes, blocks);
  writable_ = totals.data();
}

void Tally::StartFrom(const std::vector<std::int32_t>& totals, const NodeSet& nodes,
                      Blocks blocks) {
  nodes_ = &nodes;
  blocks_ = blocks;
  size_ = totals.size();
  shared_ = 0;
  totals_ = totals.data();
  writable_ = nullptr;
}

void Tally::SetWeight(std::int32_t weight) {
  weight_ = weight;
  scored_ = false;
}

double* Tally::ClearedRaw() {
  raw_.assign(size_, 0);
  return raw_.data();
}

kernels::Totals Tally::Out() {
  if (writable_ == nullptr) {
    copy_.assign(totals_, totals_ + size_);
    totals_ = writable_ = copy_.data();
  }
  scored_ = true;
  return {writable_, weight_, blocks_};
}

void Tally::AddToAll(std::int32_t score) {
  shared_ += std::int64_t{weight_} * score;
  scored_ = true;
}

void Tally::AddShareOfMax(const double* raw, bool reverse) {
  const double max = kernels::RangeOf(nodes(), raw).max;
  if (max == 0) return AddToAll(reverse ? kMaxScore : 0);
  const kernels::Scale scale = {
      .span = max, .base = reverse ? kMaxScore : 0.0, .slope = reverse ? -1.0 : 1.0};
  kernels::ScoreScaled(nodes(), raw, scale, Out());
}

}  // namespace stowage::engine
