#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <absl/strings/escaping.h>
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <fmt/format.h>
#include <yaml.h>

#include "api/input_limits.h"
#include "api/json.h"
#include "api/text.h"
#include "api/yaml.h"
#include "api/yaml_scalar.h"

namespace stowage::api {
namespace {

// What a value counts for against the limits, besides its text. Without it, a megabyte of "[],"
// would pass for small.
constexpr std::size_t kBytesPerValue = 24;

std::string_view YamlText(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

Error AtLine(std::size_t line, std::string_view message) {
  return Invalid(fmt::format("line {}: {}", line, message));
}

// libyaml's events, one at a time.
class YamlEvents {
 public:
  explicit YamlEvents(const ByteSource& source) : source_(source) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input(&parser_, Read, this);
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  const yaml_event_t& current() const { return event_; }
  int line() const { return static_cast<int>(event_.start_mark.line + 1); }

  Result<yaml_event_type_t> Next() {
    yaml_event_delete(&event_);
    bytes_since_event_ = 0;
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    return source_error_ ? *source_error_ : SyntaxError();
  }

 private:
  static int Read(void* data, unsigned char* buffer, std::size_t size, std::size_t* count) {
    auto& self = *static_cast<YamlEvents*>(data);
    if (self.bytes_since_event_ > kMaxObjectBytes) {
      self.source_error_ = AtLine(
          self.parser_.mark.line + 1,
          fmt::format("a value is larger than the limit of {} MiB", kMaxObjectBytes / kMebibyte));
      return 0;
    }
    const Result<std::size_t> read = self.source_({reinterpret_cast<char*>(buffer), size});
    if (!read) {
      self.source_error_ = read.error();
      return 0;
    }
    self.bytes_since_event_ += * count = *read;
    return 1;
  }

  Error SyntaxError() const {
    const std::string_view problem = parser_.problem == nullptr ? "out of memory" : parser_.problem;
    if (parser_.error == YAML_READER_ERROR) {
      // The reader runs ahead of the mark, and has decoded everything up to the bad byte.
      const auto ahead = std::count(parser_.buffer.pointer, parser_.buffer.last, '\n');
      return AtLine(parser_.mark.line + ahead + 1,
                    fmt::format("not text ({}); save the file as UTF-8", problem));
    }
    std::string message = fmt::format("not valid YAML: {}", problem);
    if (parser_.context != nullptr && parser_.context_mark.line != parser_.problem_mark.line) {
      message += fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1);
    }
    return AtLine(parser_.problem_mark.line + 1, message + LikelyFix());
  }

  // For what pasting from an editor, a chat or a web page leaves behind.
  const char* LikelyFix() const {
    const std::string_view held(reinterpret_cast<const char*>(parser_.buffer.start),
                                parser_.buffer.last - parser_.buffer.start);
    const std::string_view ahead = held.substr(parser_.buffer.pointer - parser_.buffer.start);
    if (ahead.starts_with('\t')) return "; indent with spaces, not tabs";
    if (ahead.starts_with("```")) return "; remove the Markdown fence";
    return held.find("\u00a0") == std::string_view::npos
               ? ""
               : "; replace the no-break spaces near it with plain ones";
  }

  const ByteSource& source_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::size_t bytes_since_event_ = 0;
  std::optional<Error> source_error_;
};

// Builds values from events. Each Read function starts on its value's first event and ends on its
// last.
class YamlReader {
 public:
  YamlReader(const ByteSource& source, const YamlSink& sink, const YamlOptions& options)
      : events_(source), sink_(sink), options_(options) {}

  Result<void> Run() {
    for (;;) {
      const yaml_event_type_t type = STOWAGE_TRY(events_.Next());
      if (type == YAML_STREAM_END_EVENT) return {};
      if (type == YAML_DOCUMENT_START_EVENT) STOWAGE_TRY(ReadDocument());
    }
  }

 private:
  using Value = boost::json::value;

  struct Anchored {
    Value value;
    std::size_t bytes = 0;
    std::size_t height = 0;
  };

  Result<void> ReadDocument() {
    anchors_.clear();
    lines_.clear();
    object_bytes_ = anchored_bytes_ = 0;
    STOWAGE_TRY(events_.Next());
    const int line = events_.line();
    Value value = STOWAGE_TRY(ReadValue(0));
    if (value.is_null()) return {};
    return sink_.document({std::move(value), line, std::move(lines_)});
  }

  Result<Value> ReadValue(std::size_t depth) {
    if (events_.current().type == YAML_ALIAS_EVENT) return ReadAlias(depth);
    std::string anchor(AnchorOf(events_.current()));
    if (anchor.empty()) return ReadSpeltOut(depth);

    const std::size_t bytes_before = object_bytes_;
    const std::size_t deepest_before = std::exchange(deepest_, depth);
    Value value = STOWAGE_TRY(ReadSpeltOut(depth));
    const std::size_t bytes = object_bytes_ - bytes_before;
    anchored_bytes_ += bytes;
    if (anchored_bytes_ > kMaxAliasBytes) return TooManyAliases();
    anchors_.insert_or_assign(std::move(anchor), Anchored{value, bytes, deepest_ - depth});
    deepest_ = std::max(deepest_, deepest_before);
    return value;
  }

  static std::string_view AnchorOf(const yaml_event_t& event) {
    if (event.type == YAML_SCALAR_EVENT) return YamlText(event.data.scalar.anchor);
    if (event.type == YAML_MAPPING_START_EVENT) return YamlText(event.data.mapping_start.anchor);
    return YamlText(event.data.sequence_start.anchor);
  }

  Result<Value> ReadAlias(std::size_t depth) {
    const std::string_view name = YamlText(events_.current().data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      return Here(
          "this alias has no anchor before it in this document; quote text that starts with *");
    }
    const Anchored& anchored = found->second;
    aliased_bytes_ += anchored.bytes;
    if (aliased_bytes_ > kMaxAliasBytes + kMaxAliasRatio * spelt_bytes_ ||
        object_bytes_ + anchored.bytes > kMaxObjectBytes) {
      return TooManyAliases();
    }
    STOWAGE_TRY(Count(anchored.bytes, depth + anchored.height));
    return anchored.value;
  }

  Result<Value> ReadSpeltOut(std::size_t depth) {
    const yaml_event_t& event = events_.current();
    const bool scalar = event.type == YAML_SCALAR_EVENT;
    const std::size_t bytes = kBytesPerValue + (scalar ? event.data.scalar.length : 0);
    spelt_bytes_ += bytes;
    STOWAGE_TRY(Count(bytes, depth));
    if (scalar) return ReadScalar();
    return event.type == YAML_MAPPING_START_EVENT ? ReadMapping(depth) : ReadSequence(depth);
  }

  Result<Value> ReadScalar() const {
    const auto& scalar = events_.current().data.scalar;
    std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = YamlText(scalar.tag);
    if (tag == "tag:yaml.org,2002:binary") {
      std::string bytes;
      if (!absl::Base64Unescape(std::string(text), &bytes)) return Here("!!binary needs base64");
      return Value(bytes);
    }
    const bool plain = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE;
    // Files that were joined by cat carry their byte-order marks along.
    if (plain && text.starts_with("\ufeff")) text.remove_prefix(3);
    if (plain || tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG ||
        tag == YAML_NULL_TAG) {
      if (std::optional<Value> value = ResolvePlainScalar(text)) {
        if (!value->is_double() || std::isfinite(value->get_double())) return *std::move(value);
        return Here(Quoted(text) + " is not a number that JSON can hold; quote it");
      }
    }
    return Value(text);
  }

  Result<Value> ReadSequence(std::size_t depth) {
    boost::json::array array;
    const std::size_t path_size = path_.size();
    while (STOWAGE_TRY(events_.Next()) != YAML_SEQUENCE_END_EVENT) {
      if (options_.keep_lines) STOWAGE_TRY(Enter(fmt::format("[{}]", array.size())));
      array.push_back(STOWAGE_TRY(ReadValue(depth + 1)));
      path_.resize(path_size);
    }
    return Value(std::move(array));
  }

  Result<Value> ReadMapping(std::size_t depth) {
    boost::json::object object;
    boost::json::object merged;
    const std::size_t path_size = path_.size();
    while (STOWAGE_TRY(events_.Next()) != YAML_MAPPING_END_EVENT) {
      const yaml_event_t& event = events_.current();
      const bool plain = event.type == YAML_SCALAR_EVENT && event.data.scalar.plain_implicit != 0;
      const std::string key = STOWAGE_TRY(ReadKey(depth + 1));
      if (plain && key == "<<") {
        STOWAGE_TRY(events_.Next());
        STOWAGE_TRY(Merge(STOWAGE_TRY(ReadValue(depth + 1)), object, merged));
        continue;
      }
      if (options_.refuse_duplicate_keys && object.contains(key) && merged.erase(key) == 0) {
        return Here(fmt::format("the key {} is given twice; keep one", Quoted(key)));
      }
      if (options_.keep_lines) STOWAGE_TRY(Enter(path_.empty() ? key : '.' + key));
      const bool sequence = STOWAGE_TRY(events_.Next()) == YAML_SEQUENCE_START_EVENT;
      const bool streamed = sequence && depth == 0 && key == "items" && sink_.item;
      object.insert_or_assign(key, STOWAGE_TRY(streamed ? StreamItems() : ReadValue(depth + 1)));
      path_.resize(path_size);
    }
    return Value(std::move(object));
  }

  Result<std::string> ReadKey(std::size_t depth) {
    const int line = events_.line();
    const Value key = STOWAGE_TRY(ReadValue(depth));
    if (key.is_string()) return std::string(key.get_string());
    if (key.is_primitive()) return ToJson(key);
    return AtLine(line, "a key must be a string; if this is a template, render it first");
  }

  // As with kubectl, a merge overrides the keys above it, and the first of several maps wins.
  Result<void> Merge(const Value& source, boost::json::object& object,
                     boost::json::object& merged) const {
    if (const boost::json::array* maps = source.if_array()) {
      for (auto map = maps->rbegin(); map != maps->rend(); ++map) {
        STOWAGE_TRY(Merge(*map, object, merged));
      }
      return {};
    }
    if (!source.is_object()) return Here("<< needs a map or a list of maps");
    for (const auto& field : source.get_object()) {
      object.insert_or_assign(field.key(), field.value());
      if (options_.refuse_duplicate_keys) merged[field.key()] = true;
    }
    return {};
  }

  Result<Value> StreamItems() {
    while (STOWAGE_TRY(events_.Next()) != YAML_SEQUENCE_END_EVENT) {
      const int line = events_.line();
      const std::size_t document_bytes = std::exchange(object_bytes_, 0);
      STOWAGE_TRY(sink_.item(STOWAGE_TRY(ReadValue(2)), line));
      object_bytes_ = document_bytes;
    }
    return Value(boost::json::array());
  }

  Result<void> Enter(std::string_view step) {
    path_ += step;
    lines_.insert_or_assign(path_, events_.line());
    return Count(path_.size(), 0);
  }

  Result<void> Count(std::size_t bytes, std::size_t depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth >= kMaxDepth) {
      return Here(fmt::format("nested deeper than the limit of {} levels", kMaxDepth));
    }
    object_bytes_ += bytes;
    if (object_bytes_ > kMaxObjectBytes) {
      return Here(
          fmt::format("an object is larger than the limit of {} MiB", kMaxObjectBytes / kMebibyte));
    }
    return {};
  }

  Error TooManyAliases() const { return Here("anchors and aliases expand beyond the limit"); }
  Error Here(std::string_view message) const { return AtLine(events_.line(), message); }

  YamlEvents events_;
  const YamlSink& sink_;
  const YamlOptions& options_;
  std::map<std::string, Anchored, std::less<>> anchors_;
  std::map<std::string, int, std::less<>> lines_;
  std::string path_;
  std::size_t object_bytes_ = 0;
  std::size_t anchored_bytes_ = 0;
  std::size_t aliased_bytes_ = 0;
  std::size_t spelt_bytes_ = 0;
  std::size_t deepest_ = 0;
};

}  // namespace

int Document::LineOf(std::string_view path) const {
  while (!path.empty()) {
    if (const auto found = lines.find(path); found != lines.end()) return found->second;
    const std::size_t parent = path.find_last_of(".[");
    path = path.substr(0, parent == std::string_view::npos ? 0 : parent);
  }
  return line;
}

Result<void> StreamYaml(const ByteSource& source, const YamlSink& sink,
                        const YamlOptions& options) {
  return YamlReader(source, sink, options).Run();
}

Result<std::vector<Document>> ParseYaml(std::string_view bytes, const YamlOptions& options) {
  if (bytes.size() > kMaxWholeFileBytes) {
    return AtLine(1,
                  fmt::format("larger than the limit of {} MiB", kMaxWholeFileBytes / kMebibyte));
  }
  const std::string text = ToUtf8(bytes);
  std::string_view rest = text;
  const auto source = [&](std::span<char> buffer) -> Result<std::size_t> {
    const std::size_t count = rest.copy(buffer.data(), buffer.size());
    rest.remove_prefix(count);
    return count;
  };
  std::vector<Document> documents;
  const auto keep = [&](Document document) -> Result<void> {
    documents.push_back(std::move(document));
    return {};
  };
  const Result<void> read = StreamYaml(source, {.document = keep}, options);
  if (read) return documents;

  // A little JSON, such as an escaped surrogate pair, is not YAML 1.1.
  if (!options.refuse_duplicate_keys && text.size() <= kMaxObjectBytes) {
    if (Result<boost::json::value> json = ParseJson(text)) {
      documents.clear();
      documents.push_back({.value = *std::move(json)});
      return documents;
    }
  }
  return read.error();
}

}  // namespace stowage::api
