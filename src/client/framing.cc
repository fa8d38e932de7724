#include "client/framing.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace stowage::client {
namespace {

constexpr std::size_t kNoEnd = std::string_view::npos;

void SkipAny(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(characters)));
}

/// Removes the first value from `text` and returns it.
std::string_view TakeValue(std::string_view& text) {
  const bool scalar = !text.starts_with('"') && !text.starts_with('{') && !text.starts_with('[');
  const std::size_t size = scalar ? text.find_first_of(",}] \t\r\n") : Nesting().Close(text);
  if (size == kNoEnd) return text = {};
  const std::string_view value = text.substr(0, size);
  text.remove_prefix(size);
  return value;
}

constexpr std::size_t kBlockBytes = 64;

/// One bit for each byte of a block.
struct BlockMasks {
  std::uint64_t quotes = 0;
  std::uint64_t backslashes = 0;
  std::uint64_t opening = 0;
  std::uint64_t closing = 0;
};

#ifdef __SSE2__
std::optional<BlockMasks> MasksOf(const char* block) {
  BlockMasks masks;
  for (std::size_t offset = 0; offset < kBlockBytes; offset += 16) {
    const auto where = [offset](__m128i bytes, char wanted) {
      const int bits = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
      return static_cast<std::uint64_t>(bits) << offset;
    };
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + offset));
    const __m128i braces = _mm_or_si128(bytes, _mm_set1_epi8(0x20));  // Makes [ a { and ] a }.
    masks.quotes |= where(bytes, '"');
    masks.backslashes |= where(bytes, '\\');
    masks.opening |= where(braces, '{');
    masks.closing |= where(braces, '}');
  }
  return masks;
}
#else
std::optional<BlockMasks> MasksOf(const char* /*block*/) { return std::nullopt; }
#endif

/// Moves past a whole block at once, unless it has escapes or may hold the end.
bool SkipBlock(const char* block, Nesting& nesting) {
  if (nesting.escaped || nesting.depth <= 0) return false;
  const std::optional<BlockMasks> masks = MasksOf(block);
  if (!masks || masks->backslashes != 0) return false;
  // A byte is in a string if an odd number of quotes come before it.
  std::uint64_t quoted = masks->quotes;
  for (int shift = 1; shift < 64; shift *= 2) quoted ^= quoted << shift;
  if (nesting.in_string) quoted = ~quoted;
  int depth = nesting.depth;
  for (std::uint64_t bits = (masks->opening | masks->closing) & ~quoted; bits != 0;
       bits &= bits - 1) {
    depth += (masks->opening >> std::countr_zero(bits) & 1) != 0 ? 1 : -1;
    if (depth == 0) return false;
  }
  nesting.depth = depth;
  nesting.in_string = quoted >> 63 != 0;
  return true;
}

std::size_t CloseByteByByte(std::string_view text, Nesting& nesting) {
  auto& [depth, in_string, escaped] = nesting;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (escaped) {
      escaped = false;
      ++at;
    } else if (in_string) {
      while (at != end && *at != '"' && *at != '\\') ++at;
      if (at == end) break;
      escaped = in_string = *at++ == '\\';
      if (!in_string && depth == 0) return at - text.data();
    } else if (const char c = *at++; c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at - text.data();
    }
  }
  return kNoEnd;
}

}  // namespace

Error Oversized() { return {ErrorCode::kUnavailable, "the server sent an object of over 64 MiB"}; }

std::size_t Nesting::Close(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    if (text.size() - at >= kBlockBytes && SkipBlock(text.data() + at, *this)) continue;
    const std::size_t size = CloseByteByByte(text.substr(at, kBlockBytes), *this);
    if (size != kNoEnd) return at + size;
  }
  return kNoEnd;
}

std::string_view RawMember(std::string_view object, std::string_view key) {
  SkipAny(object, " \t\r\n");
  if (!object.starts_with('{')) return {};
  object.remove_prefix(1);
  while (true) {
    SkipAny(object, ", \t\r\n");
    if (!object.starts_with('"')) return {};
    const std::string_view name = TakeValue(object);
    SkipAny(object, ": \t\r\n");
    const std::string_view value = TakeValue(object);
    if (name.size() == key.size() + 2 && name.substr(1, key.size()) == key) return value;
  }
}

std::string_view RawString(std::string_view object, std::string_view key) {
  const std::string_view value = RawMember(object, key);
  return value.starts_with('"') ? value.substr(1, value.size() - 2) : std::string_view();
}

Result<> LineSplitter::Feed(std::string_view piece,
                            const std::function<Result<>(std::string_view)>& on_line) {
  for (std::size_t end = 0; (end = piece.find('\n')) != kNoEnd; piece.remove_prefix(end + 1)) {
    const std::string_view line =
        partial_.empty() ? piece.substr(0, end) : partial_.append(piece, 0, end);
    if (!line.empty()) STOWAGE_TRY(on_line(line));
    partial_.clear();
  }
  partial_.append(piece);
  if (partial_.size() > kMaxObjectBytes) return Oversized();
  return {};
}

Result<> ItemSplitter::Feed(std::string_view piece,
                            const std::function<void(std::string_view)>& on_item) {
  while (!piece.empty()) {
    if (item_.empty() && (!in_items_ || piece.front() != '{')) {
      FeedEnvelope(piece.front());
      piece.remove_prefix(1);
      continue;
    }
    const std::size_t size = inner_.Close(piece);
    if (size == kNoEnd) {
      item_.append(piece);
      break;
    }
    on_item(item_.empty() ? piece.substr(0, size) : item_.append(piece, 0, size));
    item_.clear();
    piece.remove_prefix(size);
  }
  if (std::max(item_.size(), envelope_.size()) > kMaxObjectBytes) return Oversized();
  return {};
}

void ItemSplitter::FeedEnvelope(char c) {
  if (in_items_ && c != ']') return;
  envelope_ += c;
  const bool was_in_string = outer_.in_string;
  outer_.Close({&c, 1});
  if (!was_in_string && outer_.in_string) last_string_.clear();
  if (was_in_string && outer_.in_string) last_string_ += c;
  in_items_ = c == '[' && !was_in_string && outer_.depth == 2 && last_string_ == "items";
}

}  // namespace stowage::client
