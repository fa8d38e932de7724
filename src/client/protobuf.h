#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <stowage/result.h>

#include "client/projection.h"

// The envelopes in which an API server sends protobuf, opened and turned into JSON.
namespace stowage::client {

/// For the Accept header. A server that answers in JSON is understood too.
inline constexpr std::string_view kProtobufOrJson =
    "application/vnd.kubernetes.protobuf,application/json";

/// Whether a list or a Status that starts like this is protobuf.
bool IsProtobuf(std::string_view start);

/// The JSON of a Status that a server sent as protobuf.
Result<std::string> StatusAsJson(std::string_view body);

/// Cuts a protobuf list, arriving in arbitrary pieces, into its items' JSON. Not thread-safe.
class ProtobufItemSplitter {
 public:
  explicit ProtobufItemSplitter(Projection item) : item_(item) {}

  Result<> Feed(std::string_view piece, const std::function<void(std::string_view)>& on_item);
  /// The JSON of the list's metadata, if the whole list has come.
  Result<std::string> Finish();

 private:
  /// Returns how many bytes it used, or 0 if more must come first.
  Result<std::size_t> Step(std::string_view bytes,
                           const std::function<void(std::string_view)>& on_item);

  Projection item_;
  std::string pending_;
  bool past_magic_ = false;
  std::uint64_t left_in_list_ = 0;
  std::string metadata_;
  std::string json_;
};

/// Cuts a protobuf watch, arriving in arbitrary pieces, into its events' JSON. Not thread-safe.
class ProtobufEventSplitter {
 public:
  explicit ProtobufEventSplitter(Projection object) : object_(object) {}

  Result<> Feed(std::string_view piece, const std::function<Result<>(std::string_view)>& on_event);

 private:
  Projection object_;
  std::string pending_;
  std::string json_;
};

}  // namespace stowage::client
