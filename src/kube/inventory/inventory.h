#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <stowage/result.h>

#include "kube/inventory/record.h"

namespace stowage::kube {

/// The most objects that the input may hold, not counting unrelated kinds.
inline constexpr std::size_t kMaxObjects = 2'000'000;

/// The input's objects in their order, one for each name, and what to warn of. Not thread-safe.
class Inventory {
 public:
  /// A record takes the place of an earlier one of its kind and name, except that one from a
  /// cluster never replaces a manifest.
  Result<> Add(Record record);
  /// Forgets the records from the `size`th on.
  void Truncate(std::size_t size);
  std::deque<Record>& records() { return records_; }
  std::deque<UnreadObject>& unread() { return unread_; }
  const Record* Find(std::string_view kind, std::string_view namespace_name,
                     std::string_view name) const;
  Record* Find(std::string_view kind, std::string_view namespace_name, std::string_view name);

  void Warn(Warning warning);
  /// An error for an object in a file. For one that a cluster holds it is a warning, since the
  /// user may be unable to change it.
  Result<> Refuse(const Record& record, std::string_view problem, std::string_view outcome);
  std::vector<std::string> Warnings() const;

 private:
  /// It carries its hash, so that the table grows without visiting the names.
  struct Key {
    Key(std::string_view kind, std::string_view namespace_name, std::string_view name);
    bool operator==(const Key&) const = default;
    template <typename H>
    friend H AbslHashValue(H state, const Key& key) {
      return H::combine(std::move(state), key.hash);
    }

    std::size_t hash = 0;
    std::string text;
  };
  struct Topic {
    std::string first;
    std::size_t count = 0;
  };

  std::deque<Record> records_;
  std::deque<UnreadObject> unread_;
  absl::flat_hash_map<Key, std::size_t> positions_;
  std::vector<Topic> topics_;
  std::map<std::string, std::size_t> topic_positions_;
};

}  // namespace stowage::kube
