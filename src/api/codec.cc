#include "api/codec.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <stowage/object.h>

#include "api/json.h"

namespace stowage {
namespace {

using detail::Field;
using detail::Layout;
using detail::Shape;

const void* Offset(const void* base, std::size_t bytes) {
  return static_cast<const char*>(base) + bytes;
}
void* Offset(void* base, std::size_t bytes) { return static_cast<char*>(base) + bytes; }

bool IsIgnored(const Layout& layout, std::string_view name) {
  return std::ranges::find(layout.ignored, name) != layout.ignored.end();
}

/// The field that makes a struct an object, or null.
const Field* MetadataField(const Shape& shape) {
  const Field* field = shape.form == Shape::kStruct ? shape.layout().Find("metadata") : nullptr;
  return field != nullptr && field->shape == &detail::ShapeOf<ObjectMeta> ? field : nullptr;
}

/// Whether writing the field's member would leave out what the JSON spells out.
bool IsSpeltOutEmpty(const Field& field, const boost::json::value& json) {
  return field.shape().form != Shape::kOptional && !json.is_null() && api::IsHollow(json);
}

boost::json::value EncodeValue(const Shape& shape, const void* value);

boost::json::object EncodeStruct(const Layout& layout, const void* value) {
  boost::json::object json;
  if (layout.rest) json = *static_cast<const boost::json::object*>(Offset(value, *layout.rest));
  for (const Field& field : layout.fields) {
    if (auto member = api::EncodeField(field, value); !member.is_null())
      json[field.name] = std::move(member);
  }
  return json;
}

boost::json::array EncodeList(const Shape& shape, const void* value) {
  const auto [data, count] = shape.view(value);
  boost::json::array json;
  for (std::size_t i = 0; i < count; ++i)
    json.push_back(EncodeValue(shape.element(), Offset(data, i * shape.stride)));
  return json;
}

boost::json::object EncodeMap(const Shape& shape, const void* value) {
  std::pair<const Shape*, boost::json::object> state(&shape.element(), {});
  const auto add = [](void* context, const std::string& key, const void* entry) {
    auto& [element, json] = *static_cast<decltype(state)*>(context);
    json[key] = EncodeValue(*element, entry);
  };
  shape.each(value, add, &state);
  return std::move(state.second);
}

boost::json::value EncodeValue(const Shape& shape, const void* value) {
  switch (shape.form) {
    case Shape::kScalar:
      return shape.write(value);
    case Shape::kOptional:
      return shape.view(value).count == 0 ? nullptr
                                          : EncodeValue(shape.element(), shape.view(value).data);
    case Shape::kList:
      return EncodeList(shape, value);
    case Shape::kMap:
      return EncodeMap(shape, value);
    case Shape::kStruct:
      return EncodeStruct(shape.layout(), value);
  }
  return nullptr;
}

class ShapeDecoder {
 public:
  /// Whether the JSON says something that the struct cannot.
  bool lossy() const { return lossy_; }
  /// After a failure, where it was.
  const std::string& path() const { return path_; }

  Result<> Read(const Shape& shape, const boost::json::value& json, void* value,
                bool root = false) {
    if (json.is_null()) return {};
    if (shape.form == Shape::kScalar) return shape.read(json, value);
    if (shape.form == Shape::kOptional) return Read(shape.element(), json, shape.reset(value, 1));
    if (shape.form == Shape::kList)
      return json.is_array() ? ReadList(shape, json.get_array(), value)
                             : Invalid("expected a list");
    if (!json.is_object()) return Invalid("expected an object");
    if (shape.form == Shape::kMap) return ReadMap(shape, json.get_object(), value);
    return ReadStruct(shape.layout(), json.get_object(), value, root);
  }

 private:
  Result<> ReadList(const Shape& shape, const boost::json::array& json, void* value) {
    void* data = shape.reset(value, json.size());
    for (std::size_t i = 0; i < json.size(); ++i) {
      auto read = Read(shape.element(), json[i], Offset(data, i * shape.stride));
      if (read) continue;
      path_.insert(0, fmt::format("[{}]", i));
      return read;
    }
    return {};
  }

  Result<> ReadMap(const Shape& shape, const boost::json::object& json, void* value) {
    shape.reset(value, 0);
    for (const auto& entry : json)
      STOWAGE_TRY(ReadMember(shape.element(), entry, shape.insert(value, entry.key())));
    return {};
  }

  Result<> ReadStruct(const Layout& layout, const boost::json::object& json, void* value,
                      bool root) {
    for (const auto& entry : json) {
      if (const Field* field = layout.Find(entry.key())) {
        lossy_ |= IsSpeltOutEmpty(*field, entry.value());
        STOWAGE_TRY(ReadMember(field->shape(), entry, Offset(value, field->offset)));
      } else if (layout.rest) {
        (*static_cast<boost::json::object*>(Offset(value, *layout.rest)))[entry.key()] =
            entry.value();
      } else if (!root || (entry.key() != "apiVersion" && entry.key() != "kind")) {
        lossy_ |= !IsIgnored(layout, entry.key());
      }
    }
    return {};
  }

  Result<> ReadMember(const Shape& shape, const boost::json::key_value_pair& entry, void* value) {
    auto read = Read(shape, entry.value(), value);
    if (!read) path_.insert(0, "." + std::string(entry.key()));
    return read;
  }

  bool lossy_ = false;
  std::string path_;
};

void RestoreUnknown(const Shape& shape, const boost::json::value& original,
                    boost::json::value& json);

/// Whether `original` has all that `json` has.
bool Includes(const boost::json::value& original, const boost::json::value& json) {
  if (original.is_array() && json.is_array())
    return std::ranges::equal(original.get_array(), json.get_array(), Includes);
  if (!original.is_object() || !json.is_object()) return original == json;
  return std::ranges::all_of(json.get_object(), [&](const auto& entry) {
    const auto* other = original.get_object().if_contains(entry.key());
    return other != nullptr ? Includes(*other, entry.value()) : api::IsZero(entry.value());
  });
}

const boost::json::value* ItemIdentity(const boost::json::value& item) {
  if (!item.is_object()) return nullptr;
  const auto* name = item.get_object().if_contains("name");
  return name != nullptr ? name : item.get_object().if_contains("type");
}

/// Items may have moved. Each is paired with an original that it equals, else one of its name or
/// type, else, if it has neither and the length is the same, the one in its place.
void RestoreItems(const Shape& element, const boost::json::array& originals,
                  boost::json::array& items) {
  std::vector<bool> taken(originals.size());
  std::vector<bool> paired(items.size());
  const auto pair_up = [&](const auto& matches) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      for (std::size_t step = 0; !paired[i] && step < originals.size(); ++step) {
        const std::size_t j = (i + step) % originals.size();
        if (taken[j] || !matches(i, j)) continue;
        paired[i] = taken[j] = true;
        RestoreUnknown(element, originals[j], items[i]);
      }
    }
  };
  pair_up([&](std::size_t i, std::size_t j) { return Includes(originals[j], items[i]); });
  pair_up([&](std::size_t i, std::size_t j) {
    const auto* now = ItemIdentity(items[i]);
    const auto* before = ItemIdentity(originals[j]);
    if (now != nullptr || before != nullptr)
      return now != nullptr && before != nullptr && *now == *before;
    return i == j && items.size() == originals.size();
  });
}

void RestoreFields(const Layout& layout, const boost::json::object& original,
                   boost::json::object& json) {
  for (const auto& entry : original) {
    const Field* field = layout.Find(entry.key());
    if (field == nullptr) {
      if (!layout.rest && !IsIgnored(layout, entry.key())) json.emplace(entry.key(), entry.value());
    } else if (auto* member = json.if_contains(entry.key())) {
      RestoreUnknown(field->shape(), entry.value(), *member);
    } else if (IsSpeltOutEmpty(*field, entry.value())) {
      json.emplace(entry.key(), entry.value());
    } else if (field->shape().form == Shape::kStruct) {
      boost::json::value unknown = boost::json::object();
      RestoreUnknown(field->shape(), entry.value(), unknown);
      if (!api::IsHollow(unknown)) json.emplace(entry.key(), std::move(unknown));
    }
  }
}

void RestoreUnknown(const Shape& shape, const boost::json::value& original,
                    boost::json::value& json) {
  if (shape.form == Shape::kScalar || original.kind() != json.kind() || !json.is_structured())
    return;
  if (shape.form == Shape::kOptional) return RestoreUnknown(shape.element(), original, json);
  if (shape.form == Shape::kStruct)
    return RestoreFields(shape.layout(), original.get_object(), json.get_object());
  if (shape.element().form == Shape::kScalar) return;
  if (shape.form == Shape::kList)
    return RestoreItems(shape.element(), original.get_array(), json.get_array());
  for (auto& entry : json.get_object()) {
    if (const auto* before = original.get_object().if_contains(entry.key()))
      RestoreUnknown(shape.element(), *before, entry.value());
  }
}

}  // namespace

bool api::IsHollow(const boost::json::value& json) {
  return json.is_null() || (json.is_object() && json.get_object().empty()) ||
         (json.is_array() && json.get_array().empty());
}

bool api::IsZero(const boost::json::value& json) {
  return IsHollow(json) || json == false || json == 0 || json == 0.0 || json == "";
}

boost::json::value api::EncodeField(const Field& field, const void* parent) {
  const Shape& shape = field.shape();
  boost::json::value json = EncodeValue(shape, Offset(parent, field.offset));
  if (shape.form != Shape::kOptional && (field.omit_empty ? IsZero(json) : IsHollow(json)))
    return nullptr;
  return json;
}

boost::json::value detail::Encode(const Shape& shape, const void* value) {
  boost::json::value json = EncodeValue(shape, value);
  if (const Field* field = MetadataField(shape)) {
    const Original& original =
        static_cast<const ObjectMeta*>(Offset(value, field->offset))->original;
    // Metadata may have been copied from an object of another kind.
    if (original.shape != &shape) return json;
    if (const auto parsed = api::ParseJson(*original.json)) RestoreUnknown(shape, *parsed, json);
  }
  return json;
}

Result<> detail::Decode(const Shape& shape, const boost::json::value& json, void* value) {
  ShapeDecoder decoder;
  if (const auto read = decoder.Read(shape, json, value, true); !read) {
    const std::string_view path = decoder.path();
    return path.empty() ? read.error()
                        : read.error().In(path.substr(path.starts_with('.') ? 1 : 0));
  }
  const Field* field = decoder.lossy() ? MetadataField(shape) : nullptr;
  if (field != nullptr && !shape.layout().drops_unknown) {
    boost::json::value kept = json;
    if (auto* metadata = kept.get_object()["metadata"].if_object())
      metadata->erase("managedFields");
    static_cast<ObjectMeta*>(Offset(value, field->offset))->original = {
        &shape, std::make_shared<const std::string>(api::ToJson(kept))};
  }
  return {};
}

}  // namespace stowage
