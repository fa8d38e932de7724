#include "codegen/names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "client/json_access.h"

namespace stowage::codegen {
namespace {

// Keywords, lower-case macros, and the names that generated code itself uses.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq errno linux stderr stdin stdout unix boost std stowage"
    " Describe Kind ";

bool StartsWord(std::string_view name, std::size_t at) {
  if (at == 0 || !absl::ascii_isupper(name[at])) return false;
  if (!absl::ascii_isupper(name[at - 1])) return true;
  // The last capital of "HTTPGet" starts a word, but not that of the plural in "podIPs".
  const auto lower = [&](std::size_t i) { return i < name.size() && absl::ascii_islower(name[i]); };
  return lower(at + 1) && (name[at + 1] != 's' || lower(at + 2));
}

}  // namespace

std::string SnakeCase(std::string_view name) {
  std::string snake;
  bool gap = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    gap |= !absl::ascii_isalnum(name[i]) || StartsWord(name, i);
    if (!absl::ascii_isalnum(name[i])) continue;
    if (gap && !snake.empty()) snake += '_';
    snake += absl::ascii_tolower(name[i]);
    gap = false;
  }
  return snake;
}

std::string UpperCamelCase(std::string_view name) {
  std::string camel;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isalnum(name[i])) continue;
    camel += i == 0 || !absl::ascii_isalnum(name[i - 1]) ? absl::ascii_toupper(name[i]) : name[i];
  }
  return camel;
}

std::string Identifier(std::string name) {
  if (name.empty() || absl::ascii_isdigit(name.front())) return "x" + name;
  if (kReserved.find(" " + name + " ") != kReserved.npos) name += '_';
  return name;
}

std::string Literal(std::string_view text) { return '"' + absl::CEscape(std::string(text)) + '"'; }

std::string ScalarTypeName(const boost::json::value& schema) {
  const std::string type = client::TextAt(schema, {"type"});
  const std::string format = client::TextAt(schema, {"format"});
  if (client::At(schema, {"x-kubernetes-int-or-string"}) == true) return "stowage::IntOrString";
  if (type == "boolean") return "bool";
  if (type == "number") return "double";
  if (type == "integer") return format == "int32" ? "std::int32_t" : "std::int64_t";
  if (type != "string") return {};
  return format == "byte"        ? "stowage::Bytes"
         : format == "date-time" ? "stowage::Time"
                                 : "std::string";
}

std::string Plural(std::string_view kind) {
  std::string word = absl::AsciiStrToLower(std::string(kind));
  for (const std::string_view ending : {"s", "x", "z", "ch", "sh"}) {
    if (word.ends_with(ending)) return word + "es";
  }
  if (word.size() > 1 && word.ends_with('y') &&
      std::string_view("aeiou").find(word[word.size() - 2]) == word.npos) {
    return word.substr(0, word.size() - 1) + "ies";
  }
  return word + "s";
}

}  // namespace stowage::codegen
