#include <algorithm>
#include <limits>
#include <utility>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <stowage/detail/shape.h>

#include "api/json.h"
#include "api/text.h"

namespace stowage::detail {
namespace {

Error NotA(std::string_view expected, const boost::json::value& json) {
  return Invalid(fmt::format("expected {}, not {}", expected,
                             api::Printable(api::ToJson(json).substr(0, 60))));
}

Result<std::string_view> TextOfScalar(const boost::json::value& json) {
  if (!json.is_string()) return NotA("a string", json);
  return std::string_view(json.get_string());
}

boost::json::object Typed(std::string_view type, std::string_view format = {}) {
  boost::json::object schema{{"type", type}};
  if (!format.empty()) schema["format"] = format;
  return schema;
}

}  // namespace

Result<std::int64_t> ReadInteger(const boost::json::value& json, std::int64_t min,
                                 std::uint64_t max) {
  boost::json::error_code error;
  const auto number = json.to_number<std::int64_t>(error);
  if (error) return NotA("an integer", json);
  if (number < min || std::cmp_greater(number, max))
    return NotA(fmt::format("{} to {}", min, max), json);
  return number;
}

boost::json::object IntegerSchema(std::int64_t min, std::uint64_t max) {
  constexpr std::uint64_t kMax32 = std::numeric_limits<std::int32_t>::max();
  boost::json::object schema = Typed("integer", max <= kMax32 ? "int32" : "int64");
  // The server does not hold a value to its format, and one out of range could not be read.
  if (max < std::numeric_limits<std::int64_t>::max())
    schema["maximum"] = static_cast<std::int64_t>(max);
  if (min > std::numeric_limits<std::int64_t>::min()) schema["minimum"] = min;
  return schema;
}

Result<std::int64_t> ReadEnum(const boost::json::value& json, const Enumerators& enumerators) {
  for (const auto& [name, value] : enumerators) {
    if (json.is_string() && json.get_string() == name) return value;
  }
  return NotA("one of " + api::ToJson(EnumSchema(enumerators)["enum"]), json);
}

boost::json::value WriteEnum(std::int64_t value, const Enumerators& enumerators) {
  const auto found = std::ranges::find(enumerators, value, &Enumerators::value_type::second);
  return found != enumerators.end() ? boost::json::value(found->first) : boost::json::value(value);
}

boost::json::object EnumSchema(const Enumerators& enumerators) {
  boost::json::array names;
  for (const auto& enumerator : enumerators) names.emplace_back(enumerator.first);
  return {{"type", "string"}, {"enum", names}};
}

Result<> ReadScalar(const boost::json::value& json, bool* value) {
  if (!json.is_bool()) return NotA("true or false", json);
  *value = json.get_bool();
  return {};
}
boost::json::value WriteScalar(const bool* value) { return *value; }
boost::json::object ScalarSchema(const bool*) { return Typed("boolean"); }

Result<> ReadScalar(const boost::json::value& json, double* value) {
  if (!json.is_number()) return NotA("a number", json);
  *value = json.to_number<double>();
  return {};
}
boost::json::value WriteScalar(const double* value) { return *value; }
boost::json::object ScalarSchema(const double*) { return Typed("number"); }

Result<> ReadScalar(const boost::json::value& json, std::string* value) {
  *value = STOWAGE_TRY(TextOfScalar(json));
  return {};
}
boost::json::value WriteScalar(const std::string* value) { return boost::json::string(*value); }
boost::json::object ScalarSchema(const std::string*) { return Typed("string"); }

Result<> ReadScalar(const boost::json::value& json, Time* value) {
  *value = STOWAGE_TRY(ParseTime(STOWAGE_TRY(TextOfScalar(json))));
  return {};
}
boost::json::value WriteScalar(const Time* value) {
  return boost::json::string(FormatTime(*value));
}
boost::json::object ScalarSchema(const Time*) { return Typed("string", "date-time"); }

Result<> ReadScalar(const boost::json::value& json, MicroTime* value) {
  return ReadScalar(json, &value->time);
}
boost::json::value WriteScalar(const MicroTime* value) {
  return boost::json::string(FormatMicroTime(value->time));
}
boost::json::object ScalarSchema(const MicroTime*) { return Typed("string", "date-time"); }

Result<> ReadScalar(const boost::json::value& json, Duration* value) {
  *value = STOWAGE_TRY(ParseDuration(STOWAGE_TRY(TextOfScalar(json))));
  return {};
}
boost::json::value WriteScalar(const Duration* value) {
  return boost::json::string(FormatDuration(*value));
}
boost::json::object ScalarSchema(const Duration*) {
  return {{"type", "string"}, {"pattern", R"(^[-+]?(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$)"}};
}

Result<> ReadScalar(const boost::json::value& json, Quantity* value) {
  const std::string text =
      json.is_number() ? api::ToJson(json) : std::string(STOWAGE_TRY(TextOfScalar(json)));
  *value = STOWAGE_TRY(Quantity::Parse(text));
  return {};
}
boost::json::value WriteScalar(const Quantity* value) {
  return boost::json::string(value->ToString());
}
boost::json::object ScalarSchema(const Quantity*) {
  return {
      {"x-kubernetes-int-or-string", true},
      {"pattern", R"(^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$)"}};
}

Result<> ReadScalar(const boost::json::value& json, IntOrString* value) {
  using Limits = std::numeric_limits<std::int32_t>;
  if (json.is_string()) {
    *value = std::string(json.get_string());
  } else {
    *value =
        static_cast<std::int32_t>(STOWAGE_TRY(ReadInteger(json, Limits::min(), Limits::max())));
  }
  return {};
}
boost::json::value WriteScalar(const IntOrString* value) {
  return std::visit([](const auto& either) { return boost::json::value(either); }, *value);
}
boost::json::object ScalarSchema(const IntOrString*) {
  return {{"x-kubernetes-int-or-string", true}};
}

Result<> ReadScalar(const boost::json::value& json, Bytes* value) {
  const std::string_view text = STOWAGE_TRY(TextOfScalar(json));
  // The text may be a secret, so it stays out of the message.
  if (!absl::Base64Unescape({text.data(), text.size()}, &value->data))
    return Invalid("expected base64");
  return {};
}
boost::json::value WriteScalar(const Bytes* value) {
  return boost::json::string(absl::Base64Escape(value->data));
}
boost::json::object ScalarSchema(const Bytes*) { return Typed("string", "byte"); }

Result<> ReadScalar(const boost::json::value& json, Labels* value) {
  if (!json.is_object()) return NotA("an object", json);
  *value = {};
  for (const auto& label : json.get_object()) {
    value->Set(label.key(), label.value().is_null()
                                ? ""
                                : std::string(STOWAGE_TRY(TextOfScalar(label.value()))));
  }
  return {};
}
boost::json::value WriteScalar(const Labels* value) {
  boost::json::object json;
  for (const auto& [key, text] : *value) json[key] = text;
  return json;
}
boost::json::object ScalarSchema(const Labels*) {
  return {{"type", "object"}, {"additionalProperties", Typed("string")}};
}

Result<> ReadScalar(const boost::json::value& json, std::vector<bool>* value) {
  if (!json.is_array()) return NotA("a list", json);
  value->clear();
  for (const auto& item : json.get_array()) {
    if (!item.is_bool()) return NotA("true or false", item);
    value->push_back(item.get_bool());
  }
  return {};
}
boost::json::value WriteScalar(const std::vector<bool>* value) {
  boost::json::array list;
  for (const bool item : *value) list.emplace_back(item);
  return list;
}
boost::json::object ScalarSchema(const std::vector<bool>*) {
  return {{"type", "array"}, {"items", Typed("boolean")}};
}

Result<> ReadScalar(const boost::json::value& json, boost::json::value* value) {
  *value = json;
  return {};
}
boost::json::value WriteScalar(const boost::json::value* value) { return *value; }
boost::json::object ScalarSchema(const boost::json::value*) {
  return {{"x-kubernetes-preserve-unknown-fields", true}};
}

Result<> ReadScalar(const boost::json::value& json, boost::json::object* value) {
  if (!json.is_object()) return NotA("an object", json);
  *value = json.get_object();
  return {};
}
boost::json::value WriteScalar(const boost::json::object* value) { return *value; }
boost::json::object ScalarSchema(const boost::json::object*) {
  return {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
}

}  // namespace stowage::detail
