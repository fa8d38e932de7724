#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cel/functions.h"
#include "cel/value.h"

namespace stowage::cel {

/// The API server's limits for a device selector.
inline constexpr std::size_t kLongestExpression = 10 * 1024;
inline constexpr std::int64_t kCostLimit = 1'000'000;
/// Bounds recursion. A run of `&&` or of `||` is one level.
inline constexpr int kDepthLimit = 100;

/// A node of the syntax tree. Each kind's comment lists its operands.
struct Expression {
  enum class Kind {
    kConstant,
    kVariable,
    kCall,           ///< Arguments.
    kList,           ///< Elements.
    kMap,            ///< A key, its value, the next key, and so on.
    kSelect,         ///< `a.b`: a container, and the name as a constant.
    kIndex,          ///< `a[b]`: a container and a key.
    kHas,            ///< As `kSelect`.
    kAnd,            ///< Two or more.
    kOr,             ///< Two or more.
    kConditional,    ///< A condition and two branches.
    kOrOptional,     ///< An optional, and another to fall back on.
    kOrValue,        ///< An optional, and a value to fall back on.
    kBind,           ///< A value, and the body in which a variable stands for it.
    kOptMap,         ///< An optional, and the body in which a variable stands for its value.
    kOptFlatMap,     ///< As `kOptMap`.
    kAll,            ///< A list or map, and a predicate.
    kExists,         ///< As `kAll`.
    kExistsOne,      ///< As `kAll`.
    kFilter,         ///< As `kAll`.
    kTransformList,  ///< A list or map, perhaps a predicate, and the new element.
    kTransformMap,   ///< As `kTransformList`.
  };

  Kind kind = Kind::kConstant;
  std::vector<Expression> operands;
  Value constant;
  std::vector<const Overload*> overloads;  ///< Of a call; never empty.
  std::size_t slot = 0;                    ///< Of a variable: its place in scope, outermost first.
  std::size_t variables = 0;               ///< How many it declares for all operands but the first.
  bool optional = false;                   ///< `a.?b` or `a[?b]`.
  bool omissible = false;                  ///< `[?a]` or `{?k: a}`: an optional, left out if empty.
  int depth = 1;
};

/// Names are resolved here: an unknown variable or function is an error. Types are not checked.
Result<Expression> Parse(std::string_view text, std::vector<std::string> variables);

/// `variables` are the values of those named to `Parse`. Fails beyond `kCostLimit`.
Result<Value> Evaluate(const Expression& expression, std::span<const Value> variables);

}  // namespace stowage::cel
