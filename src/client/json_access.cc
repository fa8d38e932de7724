#include "client/json_access.h"

namespace stowage::client {

const boost::json::value& At(const boost::json::value& value, JsonPath path) {
  static const boost::json::value kNull;
  const boost::json::value* current = &value;
  for (const std::string_view key : path) {
    current = current->is_object() ? current->get_object().if_contains(key) : nullptr;
    if (current == nullptr) return kNull;
  }
  return *current;
}

std::string TextAt(const boost::json::value& value, JsonPath path) {
  const auto* text = At(value, path).if_string();
  return text != nullptr ? std::string(text->data(), text->size()) : std::string();
}

std::int64_t IntAt(const boost::json::value& value, JsonPath path) {
  const auto* number = At(value, path).if_int64();
  return number != nullptr ? *number : 0;
}

const boost::json::array& ArrayAt(const boost::json::value& value, JsonPath path) {
  static const boost::json::array kEmpty;
  const auto* array = At(value, path).if_array();
  return array != nullptr ? *array : kEmpty;
}

const boost::json::object& ObjectAt(const boost::json::value& value, JsonPath path) {
  static const boost::json::object kEmpty;
  const auto* object = At(value, path).if_object();
  return object != nullptr ? *object : kEmpty;
}

boost::json::object& ObjectIn(boost::json::object& parent, std::string_view key) {
  boost::json::value& member = parent[key];
  return member.is_object() ? member.get_object() : member.emplace_object();
}

}  // namespace stowage::client
