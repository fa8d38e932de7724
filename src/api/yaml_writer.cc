#include <string>
#include <utility>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <yaml.h>

#include "api/json.h"
#include "api/text.h"
#include "api/yaml.h"
#include "api/yaml_scalar.h"

namespace stowage::api {
namespace {

// Dates and base-60 numbers are strings to kubectl, but not to other readers of YAML 1.1.
bool LooksLikeTime(std::string_view text) {
  return text.find_first_of("-:") != std::string_view::npos &&
         text.find_first_not_of("0123456789+-:._ TtZ") == std::string_view::npos;
}

yaml_scalar_style_t StyleFor(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t character = TakeCharacter(rest).value_or(0);
    if (character != '\n' && IsControl(character)) return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  }
  if (text.find('\n') != std::string_view::npos) return YAML_LITERAL_SCALAR_STYLE;
  const bool ambiguous =
      ResolvePlainScalar(text) || LooksLikeTime(text) || text == "<<" || text == "=";
  return ambiguous ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

// libyaml fails only on malformed UTF-8 and misplaced events, and is given neither.
class YamlWriter {
 public:
  YamlWriter() {
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_output(&emitter_, Append, &text_);
    yaml_emitter_set_width(&emitter_, -1);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string Finish(const boost::json::value& value) && {
    Emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    Emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    Write(value);
    Emit(yaml_document_end_event_initialize(&event_, 1));
    yaml_emitter_flush(&emitter_);
    return std::move(text_);
  }

 private:
  static int Append(void* text, unsigned char* bytes, std::size_t size) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void Write(const boost::json::value& value) {
    if (const boost::json::object* object = value.if_object()) {
      Emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for (const auto& field : *object) {
        WriteString(field.key());
        Write(field.value());
      }
      Emit(yaml_mapping_end_event_initialize(&event_));
    } else if (const boost::json::array* array = value.if_array()) {
      Emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for (const auto& element : *array) Write(element);
      Emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is_string()) {
      WriteString(value.get_string());
    } else {
      WriteScalar(ToJson(value), YAML_PLAIN_SCALAR_STYLE);
    }
  }

  void WriteString(std::string_view text) {
    std::string valid;
    while (!text.empty()) AppendCharacter(valid, TakeCharacter(text).value_or(U'\ufffd'));
    WriteScalar(valid, StyleFor(valid));
  }

  void WriteScalar(const std::string& text, yaml_scalar_style_t style) {
    Emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr,
                                      reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1, style));
  }

  void Emit(int initialized) {
    if (initialized != 0) yaml_emitter_emit(&emitter_, &event_);
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string text_;
};

}  // namespace

std::string ToYaml(const boost::json::value& value) { return YamlWriter().Finish(value); }

}  // namespace stowage::api
