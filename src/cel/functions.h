#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "cel/value.h"

namespace stowage::cel {

/// A receiver is the first argument.
using Arguments = std::span<const Value>;

/// Whether a function is written `f(x)`, `x.f()` or either way. Operators are global.
enum class Style { kGlobal, kMember, kEither };

/// How a call's cost follows from the weights of its arguments.
enum class Cost { kConstant, kSum, kProduct };

struct Overload {
  std::string_view name;
  Style style;
  /// A letter of `Type` for each argument, or `*` for any. A string is taken for a regex.
  std::string_view signature;
  Result<Value> (*call)(Arguments);
  Cost cost = Cost::kSum;

  bool Accepts(Arguments arguments) const;
};

/// Those that can be called in that way. Empty if the function is beyond the subset.
std::vector<const Overload*> FindOverloads(std::string_view name, Style style, std::size_t arity);

Error NoSuchOverload(std::string_view name, Arguments arguments);

// The parts of the table.
std::span<const Overload> Operators();
std::span<const Overload> Conversions();
std::span<const Overload> StringFunctions();
std::span<const Overload> CollectionFunctions();
std::span<const Overload> KubernetesFunctions();

}  // namespace stowage::cel
