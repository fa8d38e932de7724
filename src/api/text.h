#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace stowage::api {

/// Text from a cluster or a file, made safe for one line of a terminal or a log: control
/// characters, changes of direction and bytes that are not UTF-8 are spelt out, as in "\x1b".
/// It is also `WithoutPasswords`.
std::string Printable(std::string_view text);

/// With *** for the credentials in each URL.
std::string WithoutPasswords(std::string_view text);

/// A value as an error message shows it: printable, in quotes, and cut short if it is long.
std::string Quoted(std::string_view text);

/// Without ASCII white space at either end.
std::string_view Trimmed(std::string_view text);

/// "1 node", "1,200 nodes". `plural` defaults to `noun` with an "s".
std::string Counted(std::size_t count, std::string_view noun, std::string_view plural = {});
/// "1,200".
std::string WithCommas(std::size_t count);

/// Removes the first character from non-empty UTF-8. If it is malformed, removes one byte and
/// returns nothing.
std::optional<char32_t> TakeCharacter(std::string_view& text);
void AppendCharacter(std::string& text, char32_t character);
/// Whether a terminal would act on the character, or show it as if it were a plain space.
bool IsControl(char32_t character);

/// Turns a file into UTF-8 without a byte-order mark, piece by piece. It tells UTF-16 by the mark
/// or by the zero byte in the first character. Not thread-safe.
class Transcoder {
 public:
  /// `start` holds the file's first three bytes, or all of a shorter file.
  explicit Transcoder(std::string_view start);

  /// The length of the byte-order mark, which the caller skips.
  std::size_t mark_size() const { return mark_size_; }
  /// Whether the bytes after the mark are UTF-8 already.
  bool passes_through() const { return !utf16_; }
  /// Converts the next piece, which may end anywhere.
  std::string Convert(std::string_view bytes);

 private:
  std::size_t mark_size_ = 0;
  std::optional<std::endian> utf16_;
  std::string pending_;  // The start of a character that the last piece cut off.
};

/// A whole file through a Transcoder.
std::string ToUtf8(std::string_view bytes);

}  // namespace stowage::api
