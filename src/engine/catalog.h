#pragma once

#include <cstdint>
#include <map>
#include <ranges>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "engine/objects.h"

namespace stowage::engine {

/// The objects of one kind, in name order. Not thread-safe.
template <typename T>
class Table {
 public:
  /// Valid until that object is erased.
  const T* Find(std::string_view namespace_name, std::string_view name) const {
    const auto found = rows_.find(Name{namespace_name, name});
    return found == rows_.end() ? nullptr : &found->second;
  }
  const T* Find(std::string_view name) const { return Find({}, name); }

  auto All() const { return std::views::values(rows_); }
  auto In(std::string_view namespace_name) const {
    const auto [first, last] = rows_.equal_range(namespace_name);
    return std::views::values(std::ranges::subrange(first, last));
  }
  bool empty() const { return rows_.empty(); }
  /// Differs after every change.
  std::uint64_t version() const { return version_; }

  /// Returns whether anything changed.
  bool Set(T object) {
    const auto [row, added] = rows_.try_emplace(object.id);
    if (!added && row->second == object) return false;
    row->second = std::move(object);
    ++version_;
    return true;
  }
  bool Erase(const ObjectName& id) {
    if (rows_.erase(id) == 0) return false;
    ++version_;
    return true;
  }

 private:
  using Name = std::pair<std::string_view, std::string_view>;

  struct Order {
    using is_transparent = void;
    static Name Of(const ObjectName& id) { return {id.namespace_name, id.name}; }
    bool operator()(const ObjectName& a, const ObjectName& b) const { return Of(a) < Of(b); }
    bool operator()(const ObjectName& a, const Name& b) const { return Of(a) < b; }
    bool operator()(const Name& a, const ObjectName& b) const { return a < Of(b); }
    bool operator()(const ObjectName& a, std::string_view b) const { return a.namespace_name < b; }
    bool operator()(std::string_view a, const ObjectName& b) const { return a < b.namespace_name; }
  };

  std::map<ObjectName, T, Order> rows_;
  std::uint64_t version_ = 1;
};

template <typename Variant>
struct TablesOf;

template <typename... Kinds>
struct TablesOf<std::variant<Kinds...>> {
  using Type = std::tuple<Table<Kinds>...>;
};

/// One table for each kind of `Object`.
using Catalog = TablesOf<Object>::Type;

}  // namespace stowage::engine
