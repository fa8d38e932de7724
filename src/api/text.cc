#include "api/text.h"

#include <cstdint>
#include <cstring>
#include <iterator>

#include <boost/nowide/utf/convert.hpp>
#include <fmt/format.h>

namespace stowage::api {
namespace {

using Utf8 = boost::nowide::utf::utf_traits<char>;

}  // namespace

std::optional<char32_t> TakeCharacter(std::string_view& text) {
  const auto* next = text.begin();
  const char32_t character = Utf8::decode(next, text.end());
  const bool valid = boost::nowide::utf::is_valid_codepoint(character);
  text.remove_prefix(valid ? next - text.begin() : 1);
  return valid ? std::optional(character) : std::nullopt;
}

void AppendCharacter(std::string& text, char32_t character) {
  Utf8::encode(character, std::back_inserter(text));
}

bool IsControl(char32_t character) {
  const auto between = [&](char32_t low, char32_t high) {
    return character >= low && character <= high;
  };
  return character < 0x20 || between(0x7f, 0xa0) || character == 0x61c || between(0x200e, 0x200f) ||
         between(0x2028, 0x202e) || between(0x2066, 0x2069);
}

std::string WithoutPasswords(std::string_view text) {
  std::string hidden;
  for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://")) {
    hidden += text.substr(0, at + 3);
    text.remove_prefix(at + 3);
    const std::size_t host = text.substr(0, text.find_first_of("/ \n\"")).rfind('@');
    if (host == std::string_view::npos) continue;
    hidden += "***";
    text.remove_prefix(host);
  }
  return hidden.append(text);
}

std::string Printable(std::string_view text) {
  std::string hidden;
  if (text.find('@') != std::string_view::npos) text = hidden = WithoutPasswords(text);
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
  const std::string hidden = WithoutPasswords(text);
  std::string_view rest = text = hidden;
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
    utf16_ = start.front() == '\xfe' ? std::endian::big : std::endian::little;
  } else if (start.size() >= 2 && (start[0] == 0) != (start[1] == 0)) {
    utf16_ = start[0] == 0 ? std::endian::big : std::endian::little;
  }
}

// Not iconv, which loads modules that a program bundled with its own glibc lacks.
std::string Transcoder::Convert(std::string_view bytes) {
  if (!utf16_) return std::string(bytes);
  pending_ += bytes;
  std::u16string units(pending_.size() / 2, 0);
  std::memcpy(units.data(), pending_.data(), units.size() * 2);
  if (utf16_ != std::endian::native) {
    for (char16_t& unit : units) unit = std::rotl(static_cast<std::uint16_t>(unit), 8);
  }
  if (!units.empty() && boost::nowide::utf::utf_traits<char16_t>::trail_length(units.back()) > 0) {
    units.pop_back();
  }
  pending_.erase(0, units.size() * 2);
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

std::string ToUtf8(std::string_view bytes) {
  Transcoder transcoder(bytes);
  return transcoder.Convert(bytes.substr(transcoder.mark_size()));
}

}  // namespace stowage::api
