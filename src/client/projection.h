#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <stowage/result.h>

// Kubernetes' protobuf costs an API server far less than JSON. A projection turns chosen fields of
// a message into the JSON that the server would have sent, so that one decoder serves both.
namespace stowage::client {

struct ProtobufField;

/// The fields of a message that are wanted: at most 64. Borrows them.
using Projection = std::span<const ProtobufField>;

/// A plain value.
struct ProtobufField {
  enum class Type {
    kString,
    kInteger,
    kBool,
    kTime,
    kQuantity,
    kMessage,
    kInline,   ///< A message whose fields are its parent's in JSON.
    kSkipped,  ///< Known, and not wanted.
    /// Last in a projection, stands for every number that is not listed. Each is written as
    /// `"#44":true`, unless it is empty or zero, as a server writes a field that nobody has set.
    kUnknown,
  };
  enum class Count { kOne, kList, kMap };

  std::uint32_t number = 0;
  std::string_view name;
  Type type = Type::kString;
  Count count = Count::kOne;
  const ProtobufField* fields = nullptr;  ///< Of a message.
  std::size_t field_count = 0;

  Projection projection() const { return {fields, field_count}; }
};

constexpr ProtobufField MessageField(std::uint32_t number, std::string_view name, Projection fields,
                                     ProtobufField::Count count = ProtobufField::Count::kOne) {
  return {number, name, ProtobufField::Type::kMessage, count, fields.data(), fields.size()};
}

/// Appends a JSON object. Empty strings and times are left out, as the server leaves them out.
Result<> Project(std::string_view message, Projection fields, std::string& json);

/// The bytes of a message's string or message with this number; empty if it has none.
Result<std::string_view> ProtobufMember(std::string_view message, std::uint32_t number);

Error MalformedProtobuf();

}  // namespace stowage::client
