#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include <absl/strings/ascii.h>

#include <stowage/schema.h>

namespace stowage {
namespace {

void AddRule(boost::json::object& keywords, std::string_view expression, std::string_view message) {
  boost::json::value& rules = keywords["x-kubernetes-validations"];
  if (!rules.is_array()) rules.emplace_array();
  rules.get_array().push_back(boost::json::object{{"rule", expression}, {"message", message}});
}

}  // namespace

FieldSchema& FieldSchema::Name(std::string name) {
  field_.name = std::move(name);
  return *this;
}

FieldSchema& FieldSchema::Required() {
  field_.required = true;
  return *this;
}

FieldSchema& FieldSchema::OmitEmpty() {
  field_.omit_empty = true;
  return *this;
}

FieldSchema& FieldSchema::OneOf(const std::vector<std::string>& values) {
  return Set("enum", boost::json::array(values.begin(), values.end()));
}

FieldSchema& FieldSchema::ListKeys(const std::vector<std::string>& keys) {
  Set("x-kubernetes-list-type", "map");
  return Set("x-kubernetes-list-map-keys", boost::json::array(keys.begin(), keys.end()));
}

FieldSchema& FieldSchema::Rule(std::string_view expression, std::string_view message) {
  AddRule(field_.keywords, expression, message);
  return *this;
}

FieldSchema& FieldSchema::Set(std::string_view keyword, boost::json::value value) {
  field_.keywords[keyword] = std::move(value);
  return *this;
}

Schema::Schema(const void* sample, std::size_t size) : size_(size) { layout_.sample = sample; }

void Schema::Rest(const boost::json::object& member) { layout_.rest = OffsetOf(&member); }
void Schema::Ignore(std::string name) { layout_.ignored.push_back(std::move(name)); }
void Schema::Description(std::string_view text) { layout_.keywords["description"] = text; }
void Schema::Category(std::string_view name) { layout_.categories.emplace_back(name); }

void Schema::Rule(std::string_view expression, std::string_view message) {
  AddRule(layout_.keywords, expression, message);
}

void Schema::Column(std::string_view name, std::string_view type, std::string_view path) {
  layout_.columns.push_back(
      boost::json::object{{"name", name}, {"type", type}, {"jsonPath", path}});
}

void Schema::WideColumn(std::string_view name, std::string_view type, std::string_view path) {
  Column(name, type, path);
  layout_.columns.back().get_object()["priority"] = 1;
}

void Schema::Scale(std::string_view spec_replicas, std::string_view status_replicas,
                   std::string_view selector) {
  layout_.scale = {{"specReplicasPath", spec_replicas}, {"statusReplicasPath", status_replicas}};
  if (!selector.empty()) layout_.scale["labelSelectorPath"] = selector;
}

FieldSchema& Schema::Add(std::string_view name, const void* member, detail::ShapeFunction shape) {
  fields_.emplace_back().field_ = {
      .name = std::string(name), .offset = OffsetOf(member), .shape = shape};
  return fields_.back();
}

FieldSchema& Schema::Find(const void* member, detail::ShapeFunction shape) {
  for (FieldSchema& known : fields_) {
    if (known.field_.offset == OffsetOf(member) && known.field_.shape == shape) return known;
  }
  throw std::logic_error("Schema::Of needs a member that BOOST_DESCRIBE_STRUCT lists");
}

std::size_t Schema::OffsetOf(const void* member) const {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(layout_.sample);
  if (offset >= size_) throw std::logic_error("Describe may name only members of its own struct");
  return offset;
}

detail::Layout Schema::Finish() {
  for (FieldSchema& field : fields_) layout_.fields.push_back(std::move(field.field_));
  return std::move(layout_);
}

const detail::Field* detail::Layout::Find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found != fields.end() ? &*found : nullptr;
}

std::string detail::FieldName(std::string_view member) {
  std::string name;
  for (std::size_t i = 0; i < member.size(); ++i) {
    if (member[i] == '_') continue;
    name += !name.empty() && member[i - 1] == '_' ? absl::ascii_toupper(member[i]) : member[i];
  }
  return name;
}

std::string detail::EnumeratorName(std::string_view enumerator) {
  const bool prefixed =
      enumerator.size() > 1 && enumerator[0] == 'k' && absl::ascii_isupper(enumerator[1]);
  return std::string(enumerator.substr(prefixed ? 1 : 0));
}

}  // namespace stowage
