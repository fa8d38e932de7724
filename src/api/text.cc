#include "api/text.h"

#include <array>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

namespace stowage::api {
namespace {

constexpr char32_t kReplacementCharacter = 0xfffd;

bool IsSurrogate(char32_t unit) { return unit >= 0xd800 && unit <= 0xdfff; }

}  // namespace

std::optional<char32_t> TakeCharacter(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < more) return std::nullopt;
  char32_t character = lead & (0x3fU >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    character = character << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 4> kSmallest = {0, 0x80, 0x800, 0x10000};
  if (character < kSmallest[more] || character > 0x10ffff || IsSurrogate(character)) {
    return std::nullopt;
  }
  text.remove_prefix(more);
  return character;
}

void AppendCharacter(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xff80U >> more | character >> (6 * more));
  while (more-- > 0) text += static_cast<char>(0x80 | (character >> (6 * more) & 0x3f));
}

bool IsControl(char32_t character) {
  const auto between = [&](char32_t low, char32_t high) {
    return character >= low && character <= high;
  };
  return character < 0x20 || between(0x7f, 0xa0) || character == 0x61c || between(0x200e, 0x200f) ||
         between(0x2028, 0x202e) || between(0x2066, 0x2069);
}

std::string Printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::optional<char32_t> character = TakeCharacter(text);
    if (character && !IsControl(*character)) {
      AppendCharacter(shown, *character);
    } else if (byte == '\n') {
      shown += "\\n";
    } else if (character && *character >= 0x80) {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(*character));
    } else {
      shown += fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

std::string Quoted(std::string_view text) {
  constexpr int kLongest = 80;
  std::string_view rest = text;
  for (int i = 0; i < kLongest && !rest.empty(); ++i) TakeCharacter(rest);
  return fmt::format("\"{}{}\"", Printable(text.substr(0, text.size() - rest.size())),
                     rest.empty() ? "" : "...");
}

std::string_view Trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string WithCommas(std::size_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", WithCommas(count / 1000), count % 1000);
}

std::string Counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", WithCommas(count), noun);
  return fmt::format("{} {}", WithCommas(count), plural);
}

Transcoder::Transcoder(std::string_view start) {
  if (start.starts_with("\xef\xbb\xbf")) {
    mark_size_ = 3;
  } else if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    mark_size_ = 2;
    wide_ = true;
    big_endian_ = start.front() == '\xfe';
  } else if (start.size() >= 2 && (start[0] == 0) != (start[1] == 0)) {
    wide_ = true;
    big_endian_ = start[0] == 0;
  }
}

std::string Transcoder::Convert(std::string_view bytes) {
  if (!wide_) return std::string(bytes);
  std::string text;
  text.reserve(bytes.size() / 2);
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (!first_byte_) {
      first_byte_ = byte;
      continue;
    }
    const char32_t first = *std::exchange(first_byte_, std::nullopt);
    const char32_t unit = big_endian_ ? first << 8 | byte : char32_t{byte} << 8 | first;
    const char32_t high = std::exchange(high_surrogate_, 0);
    const bool low = IsSurrogate(unit) && unit >= 0xdc00;
    if (high != 0 && low) {
      AppendCharacter(text, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
      continue;
    }
    if (high != 0 || low) AppendCharacter(text, kReplacementCharacter);
    if (!IsSurrogate(unit)) {
      AppendCharacter(text, unit);
    } else if (!low) {
      high_surrogate_ = unit;
    }
  }
  return text;
}

std::string ToUtf8(std::string_view bytes) {
  Transcoder transcoder(bytes);
  return transcoder.Convert(bytes.substr(transcoder.mark_size()));
}

}  // namespace stowage::api
