#pragma once

#include <compare>
#include <concepts>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stowage/result.h>

namespace stowage {

/// An object's labels, sorted by key. They convert to and from the maps in generated structs, such
/// as `match_labels`. A plain value.
class Labels {
 public:
  using Entry = std::pair<std::string, std::string>;
  using Map = std::map<std::string, std::string>;

  /// What `labels[key]` gives. It is no `std::string&`, which adding a label would leave dangling.
  class Reference {
   public:
    Reference(const Reference&) = default;
    Reference& operator=(std::string_view value);
    Reference& operator=(const Reference& other) { return *this = std::string(other); }
    operator std::string() const { return std::string(std::as_const(labels_)[key_]); }
    bool operator==(std::string_view value) const { return std::as_const(labels_)[key_] == value; }
    bool operator==(const Reference& other) const { return *this == std::string(other); }

   private:
    friend class Labels;
    Reference(Labels& labels, std::string_view key) : labels_(labels), key_(key) {}

    Labels& labels_;
    std::string key_;
  };

  Labels() = default;
  Labels(std::initializer_list<Entry> entries);
  template <std::same_as<Map> Entries>
  Labels(const Entries& entries) : entries_(entries.begin(), entries.end()) {}
  operator Map() const;

  /// As in Go, a missing label reads as empty, and only an assignment adds it.
  Reference operator[](std::string_view key) { return {*this, key}; }
  std::string_view operator[](std::string_view key) const { return Get(key).value_or(""); }

  std::optional<std::string_view> Get(std::string_view key) const;
  void Set(std::string key, std::string value);
  void Erase(std::string_view key);

  std::vector<Entry>::const_iterator begin() const { return entries_.begin(); }
  std::vector<Entry>::const_iterator end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  bool operator==(const Labels&) const = default;

 private:
  std::vector<Entry> entries_;
};

/// One condition on a label. A plain value.
struct Requirement {
  enum class Operator { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };

  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;

  /// Whether a label with this value, or a missing one, meets the condition.
  bool Matches(std::optional<std::string_view> value) const;

  bool operator==(const Requirement&) const = default;
};

/// Conditions that must all hold; with none, everything matches. A plain value.
struct Selector {
  std::vector<Requirement> requirements;

  /// Reads kubectl's syntax: "app=web,tier in (a,b),!canary".
  static Result<Selector> Parse(std::string_view text);
  /// Requires each of the labels.
  static Selector Of(const Labels& labels);

  bool Matches(const Labels& labels) const;
  /// In the syntax that `Parse` and the API server read.
  std::string ToString() const;

  bool operator==(const Selector&) const = default;
};

}  // namespace stowage
