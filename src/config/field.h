#pragma once

// Strict reading of configuration documents. Readers ask for what they expect and carry on with a
// default where it is not there; the Source remembers the first mistake.

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/labels.h>
#include <stowage/result.h>
#include <stowage/time.h>

#include "api/yaml.h"

namespace stowage::config {

using Words = std::vector<std::string_view>;

/// A document, and what reading it has found.
struct Source {
  api::Document document;
  int line_offset = 0;  ///< For a document inside a ConfigMap.
  std::optional<Error> error;
  std::vector<std::string> warnings;
};

/// A place in a Source, where there may be a value. Borrows both.
class Field {
 public:
  static constexpr std::int32_t kMaxInt = std::numeric_limits<std::int32_t>::max();
  static constexpr std::int32_t kMinInt = std::numeric_limits<std::int32_t>::min();

  explicit Field(Source& source) : source_(&source), value_(&source.document.value) {}

  /// False where the value is missing or null.
  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
  /// Only for a field that is there.
  const boost::json::value& json() const { return *value_; }
  /// Another value, for whose faults this place is blamed.
  Field Holding(const boost::json::value& value) const { return {source_, &value, path_}; }

  Field operator[](std::string_view key) const;
  std::vector<Field> Items() const;
  std::vector<std::pair<std::string, Field>> Entries() const;
  /// Refuses every other key.
  void Allow(const Words& keys) const;

  std::string Text(std::string_view otherwise = {}) const;
  std::string RequiredText() const;
  std::vector<std::string> Texts() const;
  bool Flag(bool otherwise = false) const;
  double Number(double otherwise, double min, double max) const;
  std::int32_t Int(std::int32_t otherwise, std::int32_t min = 0, std::int32_t max = kMaxInt) const;
  Duration Span(Duration otherwise) const;

  /// Which of the words this field has; nothing if it is not there, or has another.
  std::optional<std::size_t> IndexIn(const Words& words) const;
  /// The value that goes with the word in this field.
  template <typename T>
  T Choice(T otherwise, std::initializer_list<std::pair<std::string_view, T>> choices) const {
    Words words;
    for (const auto& choice : choices) words.push_back(choice.first);
    const std::optional<std::size_t> index = IndexIn(words);
    return index ? choices.begin()[*index].second : otherwise;
  }

  void Fail(std::string_view message) const;
  void Warn(std::string_view message) const;
  /// Warns if the field is there.
  void Ignore(std::string_view why) const;

 private:
  Field(Source* source, const boost::json::value* value, std::string path)
      : source_(source), value_(value), path_(std::move(path)) {}

  bool Is(bool of_kind, std::string_view expected) const;
  std::string Locate(std::string_view message) const;

  Source* source_;
  const boost::json::value* value_;
  std::string path_;
};

/// "did you mean X?", or else "use one of X, Y".
std::string SuggestWord(std::string_view word, const Words& words);

/// A list of `{key, operator, values}`.
Selector ReadRequirements(const Field& list);
/// `matchLabels` and `matchExpressions`, a plain map of labels, or kubectl's syntax in a string.
Selector ReadSelector(const Field& field);

}  // namespace stowage::config
