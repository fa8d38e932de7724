#include "client/apply.h"

#include <algorithm>
#include <span>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "api/codec.h"
#include "api/text.h"
#include "client/json_access.h"

namespace stowage::client {
namespace {

using detail::Shape;

bool HoldsOnlyZeros(const Shape& shape, const boost::json::value& json) {
  if (shape.form == Shape::kOptional) return false;
  if (shape.form != Shape::kStruct) return api::IsZero(json);
  return std::ranges::all_of(ObjectAt(json), [&](const auto& entry) {
    const detail::Field* field = shape.layout().Find(entry.key());
    return field != nullptr && HoldsOnlyZeros(field->shape(), entry.value());
  });
}

bool HasBlankRequiredString(const Shape& shape, const boost::json::value& json) {
  return shape.form == Shape::kStruct &&
         std::ranges::any_of(shape.layout().fields, [&](const detail::Field& field) {
           const boost::json::value& member = At(json, {field.name});
           return (field.required && member == "") || HasBlankRequiredString(field.shape(), member);
         });
}

bool HasField(const Shape& shape, std::span<const std::string> path) {
  if (path.empty()) return true;
  if (shape.form == Shape::kOptional) return HasField(shape.element(), path);
  if (shape.form == Shape::kMap) return true;
  if (shape.form == Shape::kList) return false;
  // Labels, and members that hold any JSON.
  if (shape.form == Shape::kScalar) {
    const boost::json::object schema = shape.schema();
    return schema.contains("additionalProperties") ||
           schema.contains("x-kubernetes-preserve-unknown-fields");
  }
  const detail::Field* field = shape.layout().Find(path.front());
  return field != nullptr ? HasField(field->shape(), path.subspan(1))
                          : shape.layout().rest.has_value();
}

/// Each prefix of the rest may be a key, since those of labels and annotations have dots.
void CopyField(const boost::json::value& from, std::string_view path, boost::json::object& to) {
  for (const auto& entry : ObjectAt(from)) {
    const std::string_view key = entry.key();
    if (path == key) {
      to[key] = entry.value();
    } else if (path.starts_with(key) && path[key.size()] == '.') {
      boost::json::object inner = to.contains(key) ? ObjectAt(to[key]) : boost::json::object();
      CopyField(entry.value(), path.substr(key.size() + 1), inner);
      if (!inner.empty()) to[key] = std::move(inner);
    }
  }
}

}  // namespace

void DropUntouched(const Shape& shape, boost::json::value& object) {
  if (shape.form == Shape::kOptional) return DropUntouched(shape.element(), object);
  if (shape.form != Shape::kStruct || !object.is_object()) return;
  for (const detail::Field& field : shape.layout().fields) {
    boost::json::value* member = object.get_object().if_contains(field.name);
    if (member == nullptr) continue;
    if (HoldsOnlyZeros(field.shape(), *member) && HasBlankRequiredString(field.shape(), *member)) {
      object.get_object().erase(field.name);
    } else {
      DropUntouched(field.shape(), *member);
    }
  }
}

Result<boost::json::object> PickFields(const Shape& shape, const boost::json::value& object,
                                       const std::vector<std::string>& fields) {
  boost::json::object picked;
  for (const char* identity : {"apiVersion", "kind", "metadata.name", "metadata.namespace",
                               "metadata.uid", "metadata.resourceVersion"}) {
    CopyField(object, identity, picked);
  }
  for (const std::string& field : fields) {
    // A field that is not sent is removed, so a misspelt name would do harm.
    const std::vector<std::string> path = absl::StrSplit(field, '.');
    if (!HasField(shape, path)) {
      return Invalid(
          fmt::format("there is no field {} to apply; name it as in JSON, and a list as a whole",
                      api::Quoted(field)));
    }
    CopyField(object, field, picked);
  }
  return picked;
}

}  // namespace stowage::client
