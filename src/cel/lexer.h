#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <stowage/result.h>

namespace stowage::cel {

struct Token {
  enum class Kind { kEnd, kSymbol, kWord, kQuotedName, kInt, kUint, kDouble, kString };

  Kind kind = Kind::kEnd;
  std::string text;        ///< Without quotes, escapes or a number's suffix.
  std::size_t offset = 0;  ///< Where it starts in the expression.
};

/// The last token is a `kEnd`.
Result<std::vector<Token>> Tokenize(std::string_view expression);

Error SyntaxError(std::size_t offset, std::string_view problem);

/// For what is valid CEL, or may be, but is beyond the subset.
Error Unsupported(std::string_view what);

}  // namespace stowage::cel
