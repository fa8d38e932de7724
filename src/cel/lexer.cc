#include "cel/lexer.h"

#include <charconv>

#include <fmt/format.h>
#include <re2/re2.h>

#include "api/text.h"

namespace stowage::cel {
namespace {

struct TokenPattern {
  Token::Kind kind;
  RE2 pattern;  // Its one group is the token's text.
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text), rest_(text.data(), text.size()) {}

  Result<Token> Next() {
    using enum Token::Kind;
    static const RE2 kBlank(R"((?:[ \t\r\n\f]|//[^\n]*)*)", RE2::Latin1);
    static const RE2 kOpeningQuote(R"(([bB]?)([rR]?)("""|'''|"|'))");
    static const TokenPattern kPatterns[] = {
        {kDouble, R"((\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+))"},
        {kUint, R"((0x[[:xdigit:]]+|\d+)[uU])"},
        {kInt, R"((0x[[:xdigit:]]+|\d+))"},
        {kWord, R"((\w+))"},
        {kQuotedName, R"(`([\w./ -]+)`)"},
        {kSymbol, R"((&&|\|\||[<>=!]=|[-+*/%!<>?:.,(){}\[\]]))"},
    };
    RE2::Consume(&rest_, kBlank);
    Token token{.offset = Offset()};
    if (rest_.empty()) return token;
    if (std::string bytes, raw, quote; RE2::Consume(&rest_, kOpeningQuote, &bytes, &raw, &quote)) {
      if (!bytes.empty()) return Unsupported("bytes");
      return Token{kString, STOWAGE_TRY(StringUpTo(quote, !raw.empty())), token.offset};
    }
    for (const auto& [kind, pattern] : kPatterns) {
      token.kind = kind;
      if (RE2::Consume(&rest_, pattern, &token.text)) return token;
    }
    return SyntaxError(token.offset, "unexpected " + api::Quoted(Rest()));
  }

 private:
  std::size_t Offset() const { return text_.size() - rest_.size(); }
  std::string_view Rest() const { return text_.substr(Offset()); }

  Result<std::string> StringUpTo(std::string_view quote, bool raw) {
    std::string string;
    while (!Rest().starts_with(quote)) {
      if (rest_.empty() || (quote.size() == 1 && (rest_[0] == '\n' || rest_[0] == '\r'))) {
        return SyntaxError(Offset(), "the string does not end");
      }
      if (rest_[0] == '\\' && !raw) {
        api::AppendCharacter(string, STOWAGE_TRY(Escape()));
        continue;
      }
      // Every kind of line end reads as a line feed.
      if (!Rest().starts_with("\r\n")) string += rest_[0] == '\r' ? '\n' : rest_[0];
      rest_.remove_prefix(1);
    }
    rest_.remove_prefix(quote.size());
    return string;
  }

  Result<char32_t> Escape() {
    constexpr std::string_view kLetters = "abfnrtv\\?\"'`";
    constexpr std::u32string_view kMeanings = U"\a\b\f\n\r\t\v\\?\"'`";
    static const RE2 kCode(
        R"(\\([0-3][0-7]{2}|[xX][[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}))");
    const std::size_t start = Offset();
    if (rest_.size() > 1 && kLetters.find(rest_[1]) != kLetters.npos) {
      rest_.remove_prefix(2);
      return kMeanings[kLetters.find(text_[start + 1])];
    }
    if (std::string code; RE2::Consume(&rest_, kCode, &code)) {
      const bool octal = code[0] <= '3';
      std::uint32_t point = 0;
      std::from_chars(code.data() + !octal, code.data() + code.size(), point, octal ? 8 : 16);
      if (point < 0xD800 || (point > 0xDFFF && point <= 0x10FFFF)) return char32_t{point};
    }
    return SyntaxError(start, "invalid escape");
  }

  std::string_view text_;
  re2::StringPiece rest_;
};

}  // namespace

Result<std::vector<Token>> Tokenize(std::string_view expression) {
  Lexer lexer(expression);
  std::vector<Token> tokens;
  do {
    tokens.push_back(STOWAGE_TRY(lexer.Next()));
  } while (tokens.back().kind != Token::Kind::kEnd);
  return tokens;
}

Error SyntaxError(std::size_t offset, std::string_view problem) {
  return Invalid(fmt::format("syntax error at byte {}: {}", offset + 1, problem));
}

Error Unsupported(std::string_view what) {
  return Invalid(fmt::format("Stowage's CEL does not support {}", what));
}

}  // namespace stowage::cel
