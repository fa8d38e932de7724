#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "api/text.h"
#include "cel/functions.h"

namespace stowage::cel {
namespace {

// Indices count code points.
std::u32string CodePoints(const Value& string) {
  std::u32string points;
  for (std::string_view rest = string.AsString(); !rest.empty();) {
    points += api::TakeCharacter(rest).value_or(U'\uFFFD');
  }
  return points;
}

Value FromCodePoints(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) api::AppendCharacter(text, point);
  return Value(std::move(text));
}

// The index in argument `at`, which may be the text's end.
Result<std::size_t> IndexArgument(Arguments a, std::size_t at, std::size_t size,
                                  std::size_t otherwise) {
  if (at >= a.size()) return otherwise;
  const std::int64_t index = a[at].AsInt();
  if (index < 0 || std::cmp_greater(index, size)) {
    return Invalid(fmt::format("index out of range: {}", index));
  }
  return static_cast<std::size_t>(index);
}

// A negative limit, or none, is no limit.
std::size_t LimitArgument(Arguments a, std::size_t at) {
  return at < a.size() && a[at].AsInt() >= 0 ? static_cast<std::size_t>(a[at].AsInt()) : SIZE_MAX;
}

Result<Value> CharAt(Arguments a) {
  const std::u32string text = CodePoints(a[0]);
  return FromCodePoints(text.substr(STOWAGE_TRY(IndexArgument(a, 1, text.size(), 0)), 1));
}

Result<Value> Substring(Arguments a) {
  const std::u32string text = CodePoints(a[0]);
  const std::size_t start = STOWAGE_TRY(IndexArgument(a, 1, text.size(), 0));
  const std::size_t end = STOWAGE_TRY(IndexArgument(a, 2, text.size(), text.size()));
  if (start > end) {
    return Invalid(fmt::format("invalid substring range. start: {}, end: {}", start, end));
  }
  return FromCodePoints(text.substr(start, end - start));
}

template <bool kLast>
Result<Value> IndexInString(Arguments a) {
  const std::u32string text = CodePoints(a[0]);
  const std::size_t from = STOWAGE_TRY(IndexArgument(a, 2, text.size(), kLast ? text.size() : 0));
  const std::size_t at =
      kLast ? text.rfind(CodePoints(a[1]), from) : text.find(CodePoints(a[1]), from);
  return Value(at == text.npos ? std::int64_t{-1} : static_cast<std::int64_t>(at));
}

// At most `most` pieces, which is not 0. An empty separator stands between characters.
std::vector<std::string_view> Pieces(std::string_view text, std::string_view separator,
                                     std::size_t most) {
  std::vector<std::string_view> pieces;
  while (pieces.size() + 1 < most && !text.empty()) {
    std::size_t end = text.find(separator);
    if (separator.empty()) {
      std::string_view rest = text;
      api::TakeCharacter(rest);
      end = rest.empty() ? text.npos : text.size() - rest.size();
    }
    if (end == text.npos) break;
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  if (!text.empty() || !separator.empty()) pieces.push_back(text);
  return pieces;
}

Result<Value> Split(Arguments a) {
  List list;
  if (const std::size_t most = LimitArgument(a, 2); most > 0) {
    for (const std::string_view piece : Pieces(a[0].AsString(), a[1].AsString(), most)) {
      list.emplace_back(std::string(piece));
    }
  }
  return Value(std::move(list));
}

Result<Value> Replace(Arguments a) {
  const std::string& old = a[1].AsString();
  std::vector<std::string_view> pieces = Pieces(a[0].AsString(), old, SIZE_MAX);
  if (old.empty()) {  // It also matches at both ends.
    pieces.emplace(pieces.begin());
    pieces.emplace_back();
  }
  const std::size_t most = LimitArgument(a, 3);
  std::string text(pieces[0]);
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    text.append(i <= most ? a[2].AsString() : old).append(pieces[i]);
  }
  return Value(std::move(text));
}

Result<Value> Join(Arguments a) {
  std::vector<std::string_view> pieces;
  for (const Value& piece : a[0].AsList()) {
    if (piece.type() != Type::kString) return NoSuchOverload("join", {&piece, 1});
    pieces.emplace_back(piece.AsString());
  }
  const std::string separator = a.size() > 1 ? a[1].AsString() : "";
  return Value(fmt::to_string(fmt::join(pieces, separator)));
}

Result<Value> Trim(Arguments a) {
  constexpr std::u32string_view kSpaces =
      U" \t\n\v\f\r\x85\xA0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A"
      U"\u2028\u2029\u202F\u205F\u3000";
  std::u32string text = CodePoints(a[0]);
  text.erase(text.find_last_not_of(kSpaces) + 1);
  text.erase(0, text.find_first_not_of(kSpaces));
  return FromCodePoints(text);
}

Result<Value> FirstMatch(Arguments a) {
  const std::string& text = a[0].AsString();
  re2::StringPiece match;
  if (!a[1].AsRegex().Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1)) {
    return Value(std::string());
  }
  return Value(std::string(match.data(), match.size()));
}

}  // namespace

std::span<const Overload> StringFunctions() {
  using enum Style;
  using enum Cost;
  using R = Result<Value>;
  static constexpr Overload kTable[] = {
      {"size", kEither, "s",
       [](Arguments a) -> R { return Value(std::int64_t{std::ssize(CodePoints(a[0]))}); }},
      {"contains", kMember, "ss",
       [](Arguments a) -> R {
         return Value(a[0].AsString().find(a[1].AsString()) != std::string::npos);
       },
       kProduct},
      {"startsWith", kMember, "ss",
       [](Arguments a) -> R { return Value(a[0].AsString().starts_with(a[1].AsString())); }},
      {"endsWith", kMember, "ss",
       [](Arguments a) -> R { return Value(a[0].AsString().ends_with(a[1].AsString())); }},
      {"lowerAscii", kMember, "s",
       [](Arguments a) -> R { return Value(absl::AsciiStrToLower(a[0].AsString())); }},
      {"upperAscii", kMember, "s",
       [](Arguments a) -> R { return Value(absl::AsciiStrToUpper(a[0].AsString())); }},
      {"matches", kEither, "sr",
       [](Arguments a) -> R { return Value(RE2::PartialMatch(a[0].AsString(), a[1].AsRegex())); },
       kProduct},
      {"find", kMember, "sr", FirstMatch, kProduct},
      {"charAt", kMember, "si", CharAt},
      {"substring", kMember, "si", Substring},
      {"substring", kMember, "sii", Substring},
      {"indexOf", kMember, "ss", IndexInString<false>, kProduct},
      {"indexOf", kMember, "ssi", IndexInString<false>, kProduct},
      {"lastIndexOf", kMember, "ss", IndexInString<true>, kProduct},
      {"lastIndexOf", kMember, "ssi", IndexInString<true>, kProduct},
      {"split", kMember, "ss", Split, kProduct},
      {"split", kMember, "ssi", Split, kProduct},
      {"replace", kMember, "sss", Replace, kProduct},
      {"replace", kMember, "sssi", Replace, kProduct},
      {"join", kMember, "l", Join},
      {"join", kMember, "ls", Join, kProduct},
      {"trim", kMember, "s", Trim},
  };
  return kTable;
}

}  // namespace stowage::cel
