#include "engine/node_set.h"

namespace stowage::engine {

NodeSet& NodeSet::operator|=(const NodeSet& other) {
  Grow(other.blocks());
  for (std::size_t i = 0; i < other.blocks(); ++i) words_[i] |= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator&=(const NodeSet& other) {
  for (std::size_t i = 0; i < blocks(); ++i) words_[i] &= other.word(i);
  return *this;
}

NodeSet& NodeSet::operator-=(const NodeSet& other) {
  for (std::size_t i = 0; i < blocks(); ++i) words_[i] &= ~other.word(i);
  return *this;
}

bool NodeSet::operator==(const NodeSet& other) const {
  for (std::size_t i = 0; i < std::max(blocks(), other.blocks()); ++i) {
    if (word(i) != other.word(i)) return false;
  }
  return true;
}

bool NodeSet::empty() const {
  return std::ranges::all_of(words_, [](std::uint64_t bits) { return bits == 0; });
}

std::size_t NodeSet::size() const {
  std::size_t members = 0;
  for (const std::uint64_t bits : words_) members += std::popcount(bits);
  return members;
}

bool NodeSet::Intersects(const NodeSet& other) const {
  for (std::size_t i = 0; i < blocks(); ++i) {
    if ((words_[i] & other.word(i)) != 0) return true;
  }
  return false;
}

}  // namespace stowage::engine
