#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "api/text.h"
#include "cel/expression.h"
#include "cel/lexer.h"

namespace stowage::cel {
namespace {

using Kind = Expression::Kind;

// A method whose first arguments declare variables, or whose argument is evaluated only if needed.
struct Macro {
  std::string_view name;
  std::size_t variables;
  std::size_t bodies;
  Kind kind;
};

constexpr Macro kMacros[] = {
    {"all", 1, 1, Kind::kAll},
    {"all", 2, 1, Kind::kAll},
    {"exists", 1, 1, Kind::kExists},
    {"exists", 2, 1, Kind::kExists},
    {"exists_one", 1, 1, Kind::kExistsOne},
    {"exists_one", 2, 1, Kind::kExistsOne},
    {"existsOne", 1, 1, Kind::kExistsOne},
    {"existsOne", 2, 1, Kind::kExistsOne},
    {"filter", 1, 1, Kind::kFilter},
    {"map", 1, 1, Kind::kTransformList},
    {"map", 1, 2, Kind::kTransformList},
    {"transformList", 2, 1, Kind::kTransformList},
    {"transformList", 2, 2, Kind::kTransformList},
    {"transformMap", 2, 1, Kind::kTransformMap},
    {"transformMap", 2, 2, Kind::kTransformMap},
    {"optMap", 1, 1, Kind::kOptMap},
    {"optFlatMap", 1, 1, Kind::kOptFlatMap},
    {"or", 0, 1, Kind::kOrOptional},
    {"orValue", 0, 1, Kind::kOrValue},
};

// 0 for what is not a binary operator.
int Precedence(const Token& token) {
  constexpr std::pair<std::string_view, int> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<", 3}, {"<=", 3}, {">", 3},
      {">=", 3}, {"in", 3}, {"+", 4},  {"-", 4},  {"*", 5}, {"/", 5},  {"%", 5}};
  if (token.kind != Token::Kind::kSymbol && token.kind != Token::Kind::kWord) return 0;
  for (const auto& [text, precedence] : kOperators) {
    if (token.text == text) return precedence;
  }
  return 0;
}

Error TooDeep() { return Invalid(fmt::format("nested more than {} levels deep", kDepthLimit)); }

Expression Constant(Value value) { return {.constant = std::move(value)}; }

Result<> Adopt(Expression& parent, Result<Expression> operand) {
  if (!operand) return operand.error();
  parent.depth = std::max(parent.depth, operand->depth + 1);
  parent.operands.push_back(*std::move(operand));
  if (parent.depth > kDepthLimit) return TooDeep();
  return {};
}

// Makes `node` the first operand of a new node, which takes its place.
Result<> Wrap(Expression& node, Kind kind) {
  return Adopt(node, std::exchange(node, {.kind = kind}));
}

Result<> Resolve(Expression& call, std::string_view name, Style style) {
  call.overloads = FindOverloads(name, style, call.operands.size());
  if (call.overloads.empty()) {
    const std::size_t written = call.operands.size() - (style == Style::kMember);
    return Unsupported(
        fmt::format("the function {} with {}", name, api::Counted(written, "argument")));
  }
  // A constant pattern is compiled once.
  const std::size_t at = call.overloads[0]->signature.find(static_cast<char>(Type::kRegex));
  if (at != std::string_view::npos && call.operands[at].constant.type() == Type::kString) {
    Value& pattern = call.operands[at].constant;
    pattern = STOWAGE_TRY(Value::Regex(pattern.AsString()));
  }
  return {};
}

template <typename T>
std::optional<Value> IntegerOf(std::string_view digits, int base) {
  T number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number, base).ec != std::errc()) return {};
  return Value(number);
}

// One that is too small is zero.
std::optional<Value> DoubleOf(const std::string& digits) {
  double number = 0;
  if (!absl::SimpleAtod(digits, &number) || std::isinf(number)) return {};
  return Value(number);
}

Result<Expression> Number(const Token& token, const std::string& sign) {
  const int base = token.text.starts_with("0x") ? 16 : 10;
  const std::string digits = sign + token.text.substr(base == 16 ? 2 : 0);
  const auto number = token.kind == Token::Kind::kDouble ? DoubleOf(digits)
                      : token.kind == Token::Kind::kUint ? IntegerOf<std::uint64_t>(digits, base)
                                                         : IntegerOf<std::int64_t>(digits, base);
  if (!number) return SyntaxError(token.offset, "the number is out of range");
  return Constant(*number);
}

class Parser {
 public:
  Parser(std::vector<Token> tokens, std::vector<std::string> variables)
      : tokens_(std::move(tokens)), scope_(std::move(variables)) {}

  Result<Expression> Whole() {
    Expression whole = STOWAGE_TRY(Conditional());
    if (Peek().kind != Token::Kind::kEnd) return Expected("an operator");
    if (undeclared_) return *undeclared_;
    return whole;
  }

 private:
  const Token& Peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& Take() { return tokens_[next_++]; }
  bool At(std::string_view symbol, std::size_t ahead = 0) const {
    return Peek(ahead).kind == Token::Kind::kSymbol && Peek(ahead).text == symbol;
  }
  bool Accept(std::string_view symbol) {
    if (!At(symbol)) return false;
    ++next_;
    return true;
  }
  Error Expected(std::string_view what) const {
    return SyntaxError(Peek().offset, fmt::format("expected {}", what));
  }
  Result<> Expect(std::string_view symbol) {
    if (!Accept(symbol)) return Expected(api::Quoted(symbol));
    return {};
  }
  Result<std::string> Word() {
    if (Peek().kind != Token::Kind::kWord) return Expected("a name");
    return Take().text;
  }

  Result<Expression> Conditional() {
    if (++nesting_ > kDepthLimit) return TooDeep();
    Expression node = STOWAGE_TRY(Binary(1));
    if (Accept("?")) {
      STOWAGE_TRY(Wrap(node, Kind::kConditional));
      STOWAGE_TRY(Adopt(node, Binary(1)));
      STOWAGE_TRY(Expect(":"));
      STOWAGE_TRY(Adopt(node, Conditional()));
    }
    --nesting_;
    return node;
  }

  Result<Expression> Binary(int lowest) {
    Expression node = STOWAGE_TRY(Unary());
    for (int precedence; (precedence = Precedence(Peek())) >= lowest;) {
      const std::string& name = Take().text;
      const Kind kind = name == "||" ? Kind::kOr : name == "&&" ? Kind::kAnd : Kind::kCall;
      if (kind == Kind::kCall || node.kind != kind) STOWAGE_TRY(Wrap(node, kind));
      STOWAGE_TRY(Adopt(node, Binary(precedence + 1)));
      if (kind == Kind::kCall) STOWAGE_TRY(Resolve(node, name, Style::kGlobal));
    }
    return node;
  }

  // The sign belongs to the number, since the lowest int has no positive counterpart.
  bool AtNegativeNumber() const {
    return At("-") && (Peek(1).kind == Token::Kind::kInt || Peek(1).kind == Token::Kind::kDouble);
  }

  Result<Expression> Unary() {
    const std::string_view name = At("!") ? "!" : "-";
    bool odd = false;
    while (!AtNegativeNumber() && Accept(name)) odd = !odd;
    Expression node = STOWAGE_TRY(Primary());
    while (At(".") || At("[")) STOWAGE_TRY(Suffix(node));
    if (odd) {
      STOWAGE_TRY(Wrap(node, Kind::kCall));
      STOWAGE_TRY(Resolve(node, name, Style::kGlobal));
    }
    return node;
  }

  Result<> Suffix(Expression& node) {
    if (Accept("[")) {
      STOWAGE_TRY(Wrap(node, Kind::kIndex));
      node.optional = Accept("?");
      STOWAGE_TRY(Adopt(node, Conditional()));
      return Expect("]");
    }
    Take();
    if (At("(", 1)) return Method(node, STOWAGE_TRY(Word()));
    STOWAGE_TRY(Wrap(node, Kind::kSelect));
    node.optional = Accept("?");
    std::string name = Peek().kind == Token::Kind::kQuotedName ? Take().text : STOWAGE_TRY(Word());
    if (At("{")) return Unsupported("the message " + name);
    return Adopt(node, Constant(Value(std::move(name))));
  }

  // Of the call whose opening parenthesis is next.
  std::size_t CountArguments() const {
    std::size_t commas = 0;
    int open = 1;
    for (std::size_t i = 1; open > 0 && Peek(i).kind != Token::Kind::kEnd; ++i) {
      open += (At("(", i) || At("[", i) || At("{", i)) - (At(")", i) || At("]", i) || At("}", i));
      commas += open == 1 && At(",", i);
    }
    return At(")", 1) ? 0 : commas + 1;
  }

  Result<> Method(Expression& node, const std::string& name) {
    const auto* macro = std::ranges::find_if(kMacros, [&](const Macro& candidate) {
      return candidate.name == name && candidate.variables + candidate.bodies == CountArguments();
    });
    if (macro == std::end(kMacros)) {
      STOWAGE_TRY(Wrap(node, Kind::kCall));
      return Call(node, name, Style::kMember);
    }
    STOWAGE_TRY(Wrap(node, macro->kind));
    Take();
    for (; node.variables < macro->variables; ++node.variables) {
      scope_.push_back(STOWAGE_TRY(Word()));
      STOWAGE_TRY(Expect(","));
    }
    STOWAGE_TRY(ArgumentsOf(node));
    scope_.resize(scope_.size() - node.variables);
    if (node.operands.size() != 1 + macro->bodies) return Expected("the arguments of " + name);
    return {};
  }

  // Up to and including the closing parenthesis.
  Result<> ArgumentsOf(Expression& node) {
    if (Accept(")")) return {};
    do {
      STOWAGE_TRY(Adopt(node, Conditional()));
    } while (Accept(","));
    return Expect(")");
  }

  Result<> Call(Expression& call, const std::string& name, Style style) {
    Take();
    STOWAGE_TRY(ArgumentsOf(call));
    return Resolve(call, name, style);
  }

  Result<Expression> Primary() {
    using enum Token::Kind;
    if (AtNegativeNumber()) {
      Take();
      return Number(Take(), "-");
    }
    const Token::Kind kind = Peek().kind;
    if (kind == kInt || kind == kUint || kind == kDouble) return Number(Take(), "");
    if (kind == kString) return Constant(Value(Take().text));
    if (kind == kWord) return Named(Take().text);
    if (Accept("[")) return Literal(Kind::kList, "]");
    if (Accept("{")) return Literal(Kind::kMap, "}");
    if (At(".")) return Unsupported("a name that starts with a dot");
    if (!Accept("(")) return Expected("a value");
    Expression inner = STOWAGE_TRY(Conditional());
    STOWAGE_TRY(Expect(")"));
    return inner;
  }

  Result<Expression> Literal(Kind kind, std::string_view closer) {
    Expression literal{.kind = kind};
    while (!At(closer)) {
      const bool omissible = Accept("?");
      if (kind == Kind::kMap) {
        STOWAGE_TRY(Adopt(literal, Conditional()));
        STOWAGE_TRY(Expect(":"));
      }
      STOWAGE_TRY(Adopt(literal, Conditional()));
      literal.operands.back().omissible = omissible;
      if (!Accept(",")) break;
    }
    STOWAGE_TRY(Expect(closer));
    return literal;
  }

  Result<Expression> Named(const std::string& name) {
    if (name == "true" || name == "false") return Constant(Value(name == "true"));
    if (name == "null") return Constant(Value());
    if (At("(")) return Global(name);
    if (At("{")) return Unsupported("the message " + name);
    for (std::size_t slot = scope_.size(); slot-- > 0;) {
      if (scope_[slot] == name) return Expression{.kind = Kind::kVariable, .slot = slot};
    }
    if (At(".") && At("(", 2)) {
      Take();
      return Global(name + "." + STOWAGE_TRY(Word()));
    }
    if (const auto type = TypeNamed(name)) return Constant(Value(*type));
    // It may be the variable of a macro beyond the subset, which is then the better thing to name.
    if (!undeclared_) undeclared_ = Invalid("undeclared reference to " + api::Quoted(name));
    return Constant(Value());
  }

  Result<Expression> Global(const std::string& name) {
    if (name == "has") return Has();
    if (name == "cel.bind") return Bind();
    Expression call{.kind = Kind::kCall};
    STOWAGE_TRY(Call(call, name, Style::kGlobal));
    return call;
  }

  Result<Expression> Has() {
    Take();
    Expression field = STOWAGE_TRY(Conditional());
    if (field.kind != Kind::kSelect || field.optional)
      return Expected("a field in has(), as in has(a.b)");
    field.kind = Kind::kHas;
    STOWAGE_TRY(Expect(")"));
    return field;
  }

  Result<Expression> Bind() {
    Take();
    Expression bind{.kind = Kind::kBind, .variables = 1};
    std::string variable = STOWAGE_TRY(Word());
    STOWAGE_TRY(Expect(","));
    STOWAGE_TRY(Adopt(bind, Conditional()));
    STOWAGE_TRY(Expect(","));
    scope_.push_back(std::move(variable));
    STOWAGE_TRY(Adopt(bind, Conditional()));
    scope_.pop_back();
    STOWAGE_TRY(Expect(")"));
    return bind;
  }

  const std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::vector<std::string> scope_;
  int nesting_ = 0;
  std::optional<Error> undeclared_;
};

}  // namespace

Result<Expression> Parse(std::string_view text, std::vector<std::string> variables) {
  if (text.size() > kLongestExpression) {
    return Invalid("longer than " + api::Counted(kLongestExpression, "byte"));
  }
  return Parser(STOWAGE_TRY(Tokenize(text)), std::move(variables)).Whole();
}

}  // namespace stowage::cel
