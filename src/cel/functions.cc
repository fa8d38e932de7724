#include "cel/functions.h"

#include <algorithm>

#include <fmt/format.h>

namespace stowage::cel {

bool Overload::Accepts(Arguments arguments) const {
  return std::ranges::equal(signature, arguments, [](char letter, const Value& argument) {
    const auto wanted = static_cast<Type>(letter);
    return letter == '*' || argument.type() == wanted ||
           (wanted == Type::kRegex && argument.type() == Type::kString);
  });
}

std::vector<const Overload*> FindOverloads(std::string_view name, Style style, std::size_t arity) {
  std::vector<const Overload*> found;
  for (const auto part : {Operators(), Conversions(), StringFunctions(), CollectionFunctions(),
                          KubernetesFunctions()}) {
    for (const Overload& overload : part) {
      if (overload.name == name && overload.signature.size() == arity &&
          (overload.style == style || overload.style == Style::kEither)) {
        found.push_back(&overload);
      }
    }
  }
  return found;
}

Error NoSuchOverload(std::string_view name, Arguments arguments) {
  std::vector<std::string_view> types;
  for (const Value& argument : arguments) types.push_back(argument.type_name());
  return Invalid(fmt::format("no such overload: {}({})", name, fmt::join(types, ", ")));
}

}  // namespace stowage::cel
