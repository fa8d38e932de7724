#include "client/protobuf.h"

#include <array>

#include <protozero/varint.hpp>

#include "api/json.h"
#include "client/framing.h"

namespace stowage::client {
namespace {

// An object follows this, as field 2 of a wrapper.
constexpr std::string_view kMagic("k8s\0", 4);
constexpr std::uint32_t kWrapped = 2;

constexpr auto kCauseFields = std::to_array<ProtobufField>({{1, "reason"}, {2, "message"}});
constexpr std::array kDetailsFields = {
    MessageField(4, "causes", kCauseFields, ProtobufField::Count::kList)};
constexpr auto kStatusFields =
    std::to_array<ProtobufField>({{3, "message"},
                                  {4, "reason"},
                                  MessageField(5, "details", kDetailsFields),
                                  {6, "code", ProtobufField::Type::kInteger}});
constexpr auto kListMetaFields =
    std::to_array<ProtobufField>({{2, "resourceVersion"}, {3, "continue"}});

Result<> ProjectWrapped(std::string_view body, Projection fields, std::string& json) {
  if (!body.starts_with(kMagic)) return MalformedProtobuf();
  return Project(STOWAGE_TRY(ProtobufMember(body.substr(kMagic.size()), kWrapped)), fields, json);
}

/// What comes before the bytes of a string or a message.
struct FieldHead {
  std::size_t size = 0;  ///< 0 if it has not all come.
  std::uint64_t number = 0;
  std::uint64_t length = 0;
};

Result<FieldHead> ReadFieldHead(std::string_view bytes) {
  const char* at = bytes.data();
  try {
    const std::uint64_t key = protozero::decode_varint(&at, bytes.data() + bytes.size());
    if ((key & 7) != 2) return MalformedProtobuf();
    const std::uint64_t length = protozero::decode_varint(&at, bytes.data() + bytes.size());
    return FieldHead{static_cast<std::size_t>(at - bytes.data()), key >> 3, length};
  } catch (const protozero::end_of_buffer_exception&) {
    return FieldHead();
  } catch (const protozero::exception&) {
    return MalformedProtobuf();
  }
}

/// Gives `step` all that has come and is not used up, until it uses none.
Result<> Consume(std::string& pending, std::string_view piece,
                 const std::function<Result<std::size_t>(std::string_view)>& step) {
  std::string_view rest = pending.append(piece);
  while (const std::size_t used = STOWAGE_TRY(step(rest))) rest.remove_prefix(used);
  pending.erase(0, pending.size() - rest.size());
  return {};
}

}  // namespace

bool IsProtobuf(std::string_view start) { return start.starts_with(kMagic.front()); }

Result<std::string> StatusAsJson(std::string_view body) {
  std::string json;
  STOWAGE_TRY(ProjectWrapped(body, kStatusFields, json));
  return json;
}

Result<> ProtobufItemSplitter::Feed(std::string_view piece,
                                    const std::function<void(std::string_view)>& on_item) {
  return Consume(pending_, piece, [&](std::string_view bytes) { return Step(bytes, on_item); });
}

Result<std::size_t> ProtobufItemSplitter::Step(
    std::string_view bytes, const std::function<void(std::string_view)>& on_item) {
  if (!past_magic_) {
    if (bytes.size() < kMagic.size()) return 0;
    if (!bytes.starts_with(kMagic)) return MalformedProtobuf();
    past_magic_ = true;
    return kMagic.size();
  }
  const FieldHead head = STOWAGE_TRY(ReadFieldHead(bytes));
  if (head.size == 0) return 0;
  const bool in_list = left_in_list_ > 0;
  if (!in_list && head.number == kWrapped) {
    left_in_list_ = head.length;
    return head.size;
  }
  if (head.length > kMaxObjectBytes) return Oversized();
  const std::size_t size = head.size + head.length;
  if (bytes.size() < size) return 0;
  if (!in_list) return size;
  if (size > left_in_list_) return MalformedProtobuf();
  left_in_list_ -= size;

  const std::string_view message = bytes.substr(head.size, head.length);
  if (head.number == 1) {
    metadata_.clear();
    STOWAGE_TRY(Project(message, kListMetaFields, metadata_));
  } else if (head.number == 2) {
    json_.clear();
    STOWAGE_TRY(Project(message, item_, json_));
    on_item(json_);
  }
  return size;
}

Result<std::string> ProtobufItemSplitter::Finish() {
  if (metadata_.empty() || left_in_list_ > 0 || !pending_.empty()) return MalformedProtobuf();
  return std::move(metadata_);
}

Result<> ProtobufEventSplitter::Feed(std::string_view piece,
                                     const std::function<Result<>(std::string_view)>& on_event) {
  constexpr std::size_t kLengthBytes = 4;
  return Consume(pending_, piece, [&](std::string_view bytes) -> Result<std::size_t> {
    if (bytes.size() < kLengthBytes) return 0;
    std::size_t length = 0;
    for (const char byte : bytes.substr(0, kLengthBytes)) {
      length = length << 8 | static_cast<unsigned char>(byte);
    }
    if (length > kMaxObjectBytes) return Oversized();
    if (bytes.size() < kLengthBytes + length) return 0;

    const std::string_view event = bytes.substr(kLengthBytes, length);
    const std::string_view type = STOWAGE_TRY(ProtobufMember(event, 1));
    const std::string_view extension = STOWAGE_TRY(ProtobufMember(event, 2));
    json_ = R"({"type":)";
    api::AppendJsonString(json_, type);
    json_ += R"(,"object":)";
    STOWAGE_TRY(ProjectWrapped(STOWAGE_TRY(ProtobufMember(extension, 1)),
                               type == "ERROR" ? kStatusFields : object_, json_));
    STOWAGE_TRY(on_event(json_ += '}'));
    return kLengthBytes + length;
  });
}

}  // namespace stowage::client
