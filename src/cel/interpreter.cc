#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "api/text.h"
#include "cel/expression.h"

namespace stowage::cel {
namespace {

// For compiling a pattern that is not a constant.
constexpr std::int64_t kRegexCost = 10'000;

Error WrongType(std::string_view wanted, const Value& value) {
  return Invalid(fmt::format("no such overload: expected {}, not {}", wanted, value.type_name()));
}

Error NotFound(const Value& container, const Value& key) {
  std::string shown(key.type_name());
  if (key.type() == Type::kString) shown = api::Printable(key.AsString());
  if (key.type() == Type::kInt) shown = std::to_string(key.AsInt());
  return Invalid((container.type() == Type::kList ? "index out of bounds: " : "no such key: ") +
                 shown);
}

// Null if the container lacks it.
Result<const Value*> Element(const Value& container, const Value& key) {
  static const Value kEmptyMap{Map()};
  if (container.type() == Type::kMap) {
    const Value* found = container.AsMap().Find(key);
    return found == nullptr && container.AsMap().defaults_to_empty ? &kEmptyMap : found;
  }
  if (container.type() != Type::kList) return WrongType("a list or a map", container);
  double index = NAN;
  if (key.type() == Type::kInt) index = static_cast<double>(key.AsInt());
  if (key.type() == Type::kUint) index = static_cast<double>(key.AsUint());
  if (key.type() == Type::kDouble) index = key.AsDouble();
  if (index != std::floor(index)) return WrongType("a whole number", key);
  const List& list = container.AsList();
  if (index < 0 || index >= static_cast<double>(list.size())) return nullptr;
  return &list[static_cast<std::size_t>(index)];
}

std::int64_t CostOf(Cost cost, Arguments arguments) {
  std::int64_t total = cost == Cost::kProduct;
  for (const Value& argument : arguments) {
    if (cost == Cost::kSum) total += argument.weight();
    if (cost == Cost::kProduct) total = std::min(total * argument.weight(), kCostLimit);
  }
  return total;
}

class Interpreter {
 public:
  explicit Interpreter(std::span<const Value> variables)
      : scope_(variables.begin(), variables.end()) {}

  Result<Value> Run(const Expression& node) {
    using enum Expression::Kind;
    STOWAGE_TRY(Spend(1));
    switch (node.kind) {
      case kConstant:
        return node.constant;
      case kVariable:
        return scope_[node.slot];
      case kCall:
        return Call(node);
      case kList:
        return Charged(MakeList(node));
      case kMap:
        return Charged(MakeMap(node));
      case kSelect:
      case kIndex:
      case kHas:
        return Access(node);
      case kAnd:
      case kOr:
        return Logic(node.kind == kOr, node.operands.size(),
                     [&](std::size_t i) { return Test(node.operands[i]); });
      case kConditional:
        return Run(node.operands[STOWAGE_TRY(Test(node.operands[0])) ? 1 : 2]);
      case kBind:
        return RunWith({Run(node.operands[0])}, node.operands[1]);
      case kOrOptional:
      case kOrValue:
      case kOptMap:
      case kOptFlatMap:
        return OnOptional(node);
      default:
        return Comprehension(node);
    }
  }

 private:
  // A variable may hold an error, which counts only if it is read.
  using Variables = std::vector<Result<Value>>;

  Result<> Spend(std::int64_t cost) {
    spent_ += cost;
    if (spent_ > kCostLimit) return Invalid("operation cancelled: actual cost limit exceeded");
    return {};
  }

  // Paying for a value's weight bounds its size, though its parts be shared.
  Result<Value> Charged(Result<Value> value) {
    if (value) STOWAGE_TRY(Spend(value->weight()));
    return value;
  }

  static Result<bool> Truth(const Result<Value>& value) {
    if (!value) return value.error();
    if (value->type() != Type::kBool) return WrongType("a bool", *value);
    return value->AsBool();
  }
  Result<bool> Test(const Expression& node) { return Truth(Run(node)); }

  Result<Value> RunWith(const Variables& variables, const Expression& body) {
    scope_.insert(scope_.end(), variables.begin(), variables.end());
    Result<Value> result = Run(body);
    scope_.erase(scope_.end() - std::ssize(variables), scope_.end());
    return result;
  }

  Result<Value> RunOptional(const Expression& node) {
    Result<Value> value = Run(node);
    if (value && value->type() != Type::kOptional) return WrongType("an optional", *value);
    return value;
  }

  // One term that is `decisive` settles it, whatever errors the others give.
  template <typename Term>
  Result<Value> Logic(bool decisive, std::size_t terms, const Term& term) {
    std::optional<Error> error;
    for (std::size_t i = 0; i < terms; ++i) {
      const Result<bool> truth = term(i);
      STOWAGE_TRY(Spend(0));
      if (truth && *truth == decisive) return Value(decisive);
      if (!truth && !error) error = truth.error();
    }
    if (error) return *error;
    return Value(!decisive);
  }

  Result<Value> Call(const Expression& node) {
    List arguments;
    for (const Expression& operand : node.operands) arguments.push_back(STOWAGE_TRY(Run(operand)));
    const auto found = std::ranges::find_if(
        node.overloads, [&](const Overload* overload) { return overload->Accepts(arguments); });
    if (found == node.overloads.end()) return NoSuchOverload(node.overloads[0]->name, arguments);
    const Overload& overload = **found;
    const std::size_t at = overload.signature.find(static_cast<char>(Type::kRegex));
    if (at != std::string_view::npos && arguments[at].type() == Type::kString) {
      STOWAGE_TRY(Spend(kRegexCost));
      arguments[at] = STOWAGE_TRY(Value::Regex(arguments[at].AsString()));
    }
    STOWAGE_TRY(Spend(CostOf(overload.cost, arguments)));
    Result<Value> result = overload.call(arguments);
    return overload.cost == Cost::kProduct ? Charged(std::move(result)) : result;
  }

  // Nothing if it is left out.
  Result<std::optional<Value>> Entry(const Expression& node) {
    if (!node.omissible) return STOWAGE_TRY(Run(node));
    const Value optional = STOWAGE_TRY(RunOptional(node));
    if (optional.AsOptional() == nullptr) return std::nullopt;
    return *optional.AsOptional();
  }

  Result<Value> MakeList(const Expression& node) {
    List list;
    for (const Expression& operand : node.operands) {
      if (auto element = STOWAGE_TRY(Entry(operand))) list.push_back(*std::move(element));
    }
    return Value(std::move(list));
  }

  Result<Value> MakeMap(const Expression& node) {
    Map map;
    for (std::size_t i = 0; i < node.operands.size(); i += 2) {
      Value key = STOWAGE_TRY(Run(node.operands[i]));
      if (std::string_view("bius").find(static_cast<char>(key.type())) == std::string_view::npos) {
        return WrongType("a bool, an int, a uint or a string as a key", key);
      }
      STOWAGE_TRY(Spend(std::ssize(map.entries) / 8));
      if (map.Find(key) != nullptr) return Invalid("a map has the same key twice");
      if (auto value = STOWAGE_TRY(Entry(node.operands[i + 1]))) {
        map.entries.emplace_back(std::move(key), *std::move(value));
      }
    }
    return Value(std::move(map));
  }

  Result<Value> Access(const Expression& node) {
    const Value operand = STOWAGE_TRY(Run(node.operands[0]));
    const Value key = STOWAGE_TRY(Run(node.operands[1]));
    // What is read from an optional is optional.
    const bool chained = operand.type() == Type::kOptional;
    const Value* container = chained ? operand.AsOptional() : &operand;
    const Value* found = nullptr;
    if (container != nullptr) {
      if (container->type() == Type::kMap) {
        STOWAGE_TRY(Spend(std::ssize(container->AsMap().entries) * key.weight() / 8));
      }
      found = STOWAGE_TRY(Element(*container, key));
    }
    if (node.kind == Expression::Kind::kHas) return Value(found != nullptr);
    if (chained || node.optional) return found != nullptr ? Value::Some(*found) : Value::None();
    if (found == nullptr) return NotFound(operand, key);
    return *found;
  }

  Result<Value> OnOptional(const Expression& node) {
    using enum Expression::Kind;
    Value optional = STOWAGE_TRY(RunOptional(node.operands[0]));
    const Value* value = optional.AsOptional();
    const Expression& body = node.operands[1];
    if (node.kind == kOrValue) return value != nullptr ? *value : Run(body);
    if (node.kind == kOrOptional) return value != nullptr ? optional : RunOptional(body);
    if (value == nullptr) return optional;
    Value mapped = STOWAGE_TRY(RunWith({*value}, body));
    return node.kind == kOptMap ? Value::Some(std::move(mapped)) : mapped;
  }

  // With two variables: the index or key, and the element. With one: a list's element or a map's
  // key.
  static Variables VariablesAt(const Value& range, std::size_t i, std::size_t count) {
    if (range.type() == Type::kList) {
      if (count == 1) return {range.AsList()[i]};
      return {Value(static_cast<std::int64_t>(i)), range.AsList()[i]};
    }
    const auto& [key, value] = range.AsMap().entries[i];
    if (count == 1) return {key};
    return {key, value};
  }

  Result<Value> Comprehension(const Expression& node) {
    using enum Expression::Kind;
    const Value range = STOWAGE_TRY(Run(node.operands[0]));
    const bool is_list = range.type() == Type::kList;
    if (!is_list && range.type() != Type::kMap) return WrongType("a list or a map", range);
    const std::size_t size = is_list ? range.AsList().size() : range.AsMap().entries.size();
    const auto holds = [&](std::size_t i) {
      return Truth(RunWith(VariablesAt(range, i, node.variables), node.operands[1]));
    };
    if (node.kind == kAll || node.kind == kExists) return Logic(node.kind == kExists, size, holds);

    const bool transforms = node.kind == kTransformList || node.kind == kTransformMap;
    const bool has_predicate = !transforms || node.operands.size() == 3;
    List list;
    Map map;
    for (std::size_t i = 0; i < size; ++i) {
      if (has_predicate && !STOWAGE_TRY(holds(i))) continue;
      const Variables variables = VariablesAt(range, i, node.variables);
      Value element =
          STOWAGE_TRY(transforms ? RunWith(variables, node.operands.back()) : variables[0]);
      if (node.kind == kTransformMap) {
        map.entries.emplace_back(*variables[0], std::move(element));
      } else {
        list.push_back(std::move(element));
      }
    }
    if (node.kind == kExistsOne) return Value(list.size() == 1);
    return Charged(node.kind == kTransformMap ? Value(std::move(map)) : Value(std::move(list)));
  }

  Variables scope_;
  std::int64_t spent_ = 0;
};

}  // namespace

Result<Value> Evaluate(const Expression& expression, std::span<const Value> variables) {
  return Interpreter(variables).Run(expression);
}

}  // namespace stowage::cel
