#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include <stowage/result.h>

// Finds objects in the API server's streams without parsing them. Nothing here validates JSON:
// malformed text gives an error or a piece that the consumer's parser then refuses.
namespace stowage::client {

/// Far above etcd's limit on one object.
inline constexpr std::size_t kMaxObjectBytes = 64 << 20;
Error Oversized();

/// The text of the member `key` of a JSON object, or nothing. Reads no further than that member.
std::string_view RawMember(std::string_view object, std::string_view key);

/// The same for a string, without its quotes and with its escapes left in.
std::string_view RawString(std::string_view object, std::string_view key);

/// Follows the nesting of JSON text across pieces. A plain value.
struct Nesting {
  int depth = 0;
  bool in_string = false;
  bool escaped = false;

  /// How much of `text` it takes to close the outermost string, object or array; npos if that is
  /// not enough.
  std::size_t Close(std::string_view text);
};

/// Cuts a watch, arriving in arbitrary pieces, into its events. Not thread-safe.
class LineSplitter {
 public:
  Result<> Feed(std::string_view piece, const std::function<Result<>(std::string_view)>& on_line);

 private:
  std::string partial_;
};

/// Cuts the objects in `items` out of a list that arrives in arbitrary pieces. Not thread-safe.
class ItemSplitter {
 public:
  Result<> Feed(std::string_view piece, const std::function<void(std::string_view)>& on_item);

  /// The list so far without its items, which leave an empty array.
  const std::string& envelope() const { return envelope_; }

 private:
  void FeedEnvelope(char c);

  std::string envelope_;
  Nesting outer_;
  std::string last_string_;
  bool in_items_ = false;
  std::string item_;
  Nesting inner_;
};

}  // namespace stowage::client
