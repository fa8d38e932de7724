#include "api/json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include <boost/json/parser.hpp>
#include <boost/json/stream_parser.hpp>
#include <fmt/format.h>

#include "api/input_limits.h"
#include "api/text.h"

namespace stowage::api {
namespace {

boost::json::parse_options JsonParseOptions() {
  boost::json::parse_options options;
  options.max_depth = kMaxDepth;
  return options;
}

Error JsonErrorAfter(std::string_view read, int first_line, boost::json::error_code error) {
  const std::string problem =
      error == boost::json::error::too_deep
          ? fmt::format("nested deeper than the limit of {} levels", kMaxDepth)
          : "not valid JSON: " + error.message();
  return Invalid(fmt::format("line {}: {}", first_line + std::ranges::count(read, '\n'), problem));
}

bool NeedsEscape(char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; }

void AppendSpecial(std::string& json, char32_t character) {
  if (character == '"' || character == '\\') {
    json += {'\\', static_cast<char>(character)};
  } else if (character == '\n') {
    json += "\\n";
  } else if (IsControl(character)) {
    json += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
  } else {
    AppendCharacter(json, character);
  }
}

class JsonWriter {
 public:
  explicit JsonWriter(bool pretty) : pretty_(pretty) {}

  std::string Finish(const boost::json::value& value) && {
    Write(value);
    NewLine();
    Flush();
    return std::move(text_);
  }

 private:
  void Write(const boost::json::value& value) {
    switch (value.kind()) {
      case boost::json::kind::object:
        return WriteEach(value.get_object(), '{', '}');
      case boost::json::kind::array:
        return WriteEach(value.get_array(), '[', ']');
      case boost::json::kind::string:
        return WriteString(value.get_string());
      case boost::json::kind::int64:
        return Put(fmt::format_int(value.get_int64()).c_str());
      case boost::json::kind::uint64:
        return Put(fmt::format_int(value.get_uint64()).c_str());
      case boost::json::kind::double_:
        return Put(std::isfinite(value.get_double()) ? fmt::to_string(value.get_double()) : "null");
      case boost::json::kind::bool_:
        return value.get_bool() ? Put("true") : Put("false");
      case boost::json::kind::null:
        return Put("null");
    }
  }

  void Write(const boost::json::key_value_pair& field) {
    WriteString(field.key());
    pretty_ ? Put(": ") : Put(":");
    Write(field.value());
  }

  void WriteString(std::string_view text) {
    if (std::ranges::any_of(text, [](char c) { return NeedsEscape(c); })) {
      Flush();
      return AppendJsonString(text_, text);
    }
    Put("\"");
    Put(text);
    Put("\"");
  }

  template <typename Container>
  void WriteEach(const Container& container, char open, char close) {
    Put({&open, 1});
    line_start_ += "  ";
    for (const auto& element : container) {
      if (&element != container.begin()) Put(",");
      NewLine();
      Write(element);
    }
    line_start_.resize(line_start_.size() - 2);
    if (!container.empty()) NewLine();
    Put({&close, 1});
  }

  void NewLine() {
    if (pretty_) Put(line_start_);
  }

  // A call into the string library for each of so many short pieces would take most of the time.
  [[gnu::always_inline]] void Put(std::string_view piece) {
    if (piece.size() > pending_.size() - used_) {
      Flush();
      text_ += piece;
      return;
    }
    std::memcpy(pending_.data() + used_, piece.data(), piece.size());
    used_ += piece.size();
  }

  void Flush() {
    // Room that is never written to costs nothing, while each copy of a long text does.
    if (!text_.empty() && text_.size() + used_ > text_.capacity()) text_.reserve(8 * text_.size());
    text_.append(pending_.data(), std::exchange(used_, 0));
  }

  bool pretty_;
  std::string line_start_ = "\n";
  std::array<char, 1024> pending_{};
  std::size_t used_ = 0;
  std::string text_;
};

}  // namespace

Result<boost::json::value> ParseJson(std::string_view text) {
  boost::json::parser parser({}, JsonParseOptions());
  boost::json::error_code error;
  const std::size_t read = parser.write(text.data(), text.size(), error);
  if (error) return JsonErrorAfter(text.substr(0, read), 1, error);
  return parser.release();
}

std::optional<Error> FindJsonError(std::string_view text, int first_line) {
  // A syntax error that makes an object run on shows near its start.
  text = text.substr(0, 2 * kMebibyte);
  boost::json::stream_parser parser({}, JsonParseOptions());
  boost::json::error_code error;
  const std::size_t read = parser.write(text.data(), text.size(), error);
  if (!error) return std::nullopt;
  return JsonErrorAfter(text.substr(0, read), first_line, error);
}

void AppendJsonString(std::string& json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return NeedsEscape(c); }) - text.begin());
    json += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) AppendSpecial(json, TakeCharacter(text).value_or(U'\ufffd'));
  }
  json += '"';
}

std::string ToJson(const boost::json::value& value) { return JsonWriter(false).Finish(value); }
std::string ToPrettyJson(const boost::json::value& value) { return JsonWriter(true).Finish(value); }

}  // namespace stowage::api
