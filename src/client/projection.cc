#include "client/projection.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <protozero/pbf_reader.hpp>

#include <stowage/time.h>

#include "api/json.h"

namespace stowage::client {
namespace {

using Reader = protozero::pbf_reader;
using FieldType = ProtobufField::Type;
using FieldCount = ProtobufField::Count;

// protozero throws on bad input, so the checks here do too. Nothing leaves this file that way.
void Demand(bool holds) {
  if (!holds) throw protozero::exception();
}

std::string_view TakeBytes(Reader& reader) {
  Demand(reader.wire_type() == protozero::pbf_wire_type::length_delimited);
  const protozero::data_view view = reader.get_view();
  return {view.data(), view.size()};
}

std::int64_t TakeInteger(Reader& reader) {
  Demand(reader.wire_type() == protozero::pbf_wire_type::varint);
  return reader.get_int64();
}

Reader ReaderOf(std::string_view message) { return {message.data(), message.size()}; }

std::string_view BytesAt(std::string_view message, std::uint32_t number) {
  Reader reader = ReaderOf(message);
  return reader.next(number) ? TakeBytes(reader) : std::string_view();
}

const ProtobufField* FindField(Projection fields, std::uint32_t number) {
  const auto found = std::ranges::find_if(fields, [&](const ProtobufField& field) {
    return field.number == number || field.type == FieldType::kUnknown;
  });
  return found == fields.end() ? nullptr : &*found;
}

// Whether the value is other than zero, empty, or a message of such values.
bool TakeIsSet(Reader& reader, int depth = 0) {
  constexpr int kDeepest = 8;
  using enum protozero::pbf_wire_type;
  if (reader.wire_type() == varint) return reader.get_int64() != 0;
  if (reader.wire_type() == fixed32) return reader.get_fixed32() != 0;
  if (reader.wire_type() == fixed64) return reader.get_fixed64() != 0;
  const std::string_view bytes = TakeBytes(reader);
  try {
    for (Reader inner = ReaderOf(bytes); inner.next();) {
      if (depth == kDeepest || TakeIsSet(inner, depth + 1)) return true;
    }
    return false;
  } catch (const protozero::exception&) {
    return true;  // It is text.
  }
}

class Projector {
 public:
  explicit Projector(std::string& json) : json_(json) {}

  void WriteObject(std::string_view message, Projection fields) {
    json_ += '{';
    WriteMembers(message, fields);
    Close('}');
  }

 private:
  void WriteMembers(std::string_view message, Projection fields) {
    const ProtobufField* open = nullptr;
    std::uint64_t written = 0;
    std::uint32_t last_unknown = 0;
    for (Reader reader = ReaderOf(message); reader.next();) {
      const ProtobufField* field = FindField(fields, reader.tag());
      if (field == nullptr || field->type == FieldType::kSkipped) {
        reader.skip();
        continue;
      }
      if (field->type == FieldType::kUnknown) {
        CloseCollection(std::exchange(open, nullptr));
        const std::uint32_t number = reader.tag();
        if (TakeIsSet(reader) && std::exchange(last_unknown, number) != number) {
          json_.append("\"#").append(std::to_string(number)) += "\":true,";
        }
        continue;
      }
      if (field != open) {
        CloseCollection(std::exchange(open, nullptr));
        // A server writes a list's entries together. Were they apart, JSON would lose some.
        const std::uint64_t bit = std::uint64_t{1} << (field - fields.data());
        Demand((std::exchange(written, written | bit) & bit) == 0);
      }
      if (field->count == FieldCount::kOne) {
        WriteSingle(reader, *field);
        continue;
      }
      if (std::exchange(open, field) == nullptr) {
        WriteName(*field);
        json_ += field->count == FieldCount::kMap ? '{' : '[';
      }
      WriteEntry(TakeBytes(reader), *field);
    }
    CloseCollection(open);
  }

  void WriteSingle(Reader& reader, const ProtobufField& field) {
    if (field.type == FieldType::kInteger) {
      WriteName(field);
      json_ += std::to_string(TakeInteger(reader));
    } else if (field.type == FieldType::kBool) {
      WriteName(field);
      json_ += TakeInteger(reader) != 0 ? "true" : "false";
    } else if (const std::string_view bytes = TakeBytes(reader); field.type == FieldType::kInline) {
      return WriteMembers(bytes, field.projection());
    } else if (bytes.empty() && field.type != FieldType::kMessage) {
      return;
    } else {
      WriteName(field);
      WriteValue(bytes, field);
    }
    json_ += ',';
  }

  void WriteEntry(std::string_view bytes, const ProtobufField& field) {
    if (field.count == FieldCount::kMap) {
      api::AppendJsonString(json_, BytesAt(bytes, 1));
      json_ += ':';
      bytes = BytesAt(bytes, 2);
    }
    WriteValue(bytes, field);
    json_ += ',';
  }

  void WriteValue(std::string_view bytes, const ProtobufField& field) {
    if (field.type == FieldType::kMessage) return WriteObject(bytes, field.projection());
    if (field.type == FieldType::kTime) return WriteTime(bytes);
    api::AppendJsonString(json_, field.type == FieldType::kQuantity ? BytesAt(bytes, 1) : bytes);
  }

  void WriteTime(std::string_view bytes) {
    constexpr std::int64_t kYear10000 = 253'402'300'800;
    Reader reader = ReaderOf(bytes);
    const std::int64_t seconds = reader.next(1) ? TakeInteger(reader) : 0;
    const Time time{std::chrono::seconds(std::clamp(seconds, -kYear10000, kYear10000))};
    api::AppendJsonString(json_, FormatTime(time));
  }

  void WriteName(const ProtobufField& field) { json_.append(1, '"').append(field.name) += "\":"; }

  void CloseCollection(const ProtobufField* field) {
    if (field == nullptr) return;
    Close(field->count == FieldCount::kMap ? '}' : ']');
    json_ += ',';
  }

  void Close(char bracket) {
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
  }

  std::string& json_;
};

}  // namespace

Error MalformedProtobuf() {
  return {ErrorCode::kUnavailable, "the server sent malformed protobuf"};
}

Result<> Project(std::string_view message, Projection fields, std::string& json) {
  try {
    Projector(json).WriteObject(message, fields);
    return {};
  } catch (const protozero::exception&) {
    return MalformedProtobuf();
  }
}

Result<std::string_view> ProtobufMember(std::string_view message, std::uint32_t number) {
  try {
    return BytesAt(message, number);
  } catch (const protozero::exception&) {
    return MalformedProtobuf();
  }
}

}  // namespace stowage::client
