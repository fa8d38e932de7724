#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/json/value.hpp>
#include <boost/mp11/algorithm.hpp>

#include <stowage/detail/shape.h>
#include <stowage/result.h>

// Structs to and from JSON. A struct takes part through BOOST_DESCRIBE_STRUCT, which turns the
// member `time_zone` into the field "timeZone", or through a member function
// `void Describe(stowage::Schema&) const`, or both. docs/sdk-types.md has the rules.
namespace stowage {

/// What a CRD says about one field. It belongs to its `Schema`.
class FieldSchema {
 public:
  /// The name in JSON, where it is not the member's in camel case: "podIP".
  FieldSchema& Name(std::string name);
  FieldSchema& Description(std::string_view text) {
    return Set("description", boost::json::value(text));
  }

  FieldSchema& Required();
  /// The server fills the field in when it is left out.
  FieldSchema& Default(boost::json::value value) { return Set("default", std::move(value)); }
  /// For a plain member whose zero means the same as absence: it is neither written nor required.
  FieldSchema& OmitEmpty();

  FieldSchema& Minimum(std::int64_t bound) { return Set("minimum", bound); }
  FieldSchema& Maximum(std::int64_t bound) { return Set("maximum", bound); }
  FieldSchema& MinLength(int bound) { return Set("minLength", bound); }
  FieldSchema& MaxLength(int bound) { return Set("maxLength", bound); }
  FieldSchema& MinItems(int bound) { return Set("minItems", bound); }
  FieldSchema& MaxItems(int bound) { return Set("maxItems", bound); }
  FieldSchema& Pattern(std::string_view regex) { return Set("pattern", boost::json::value(regex)); }
  FieldSchema& OneOf(const std::vector<std::string>& values);
  /// Makes a list a map with these keys, whose entries different writers can apply.
  FieldSchema& ListKeys(const std::vector<std::string>& keys);
  /// A CEL expression over `self` and `oldSelf` that must hold.
  FieldSchema& Rule(std::string_view expression, std::string_view message);
  FieldSchema& Immutable() { return Rule("self == oldSelf", "cannot be changed"); }
  /// Any other keyword of a CRD's schema.
  FieldSchema& Set(std::string_view keyword, boost::json::value value);

 private:
  friend class Schema;
  detail::Field field_;
};

/// Given, once, to `Describe` of a default-constructed struct. Arguments named `member` are that
/// struct's own members; anything else throws `std::logic_error`.
class Schema {
 public:
  /// Adds a member that BOOST_DESCRIBE_STRUCT does not list.
  template <typename T>
  FieldSchema& Field(std::string_view name, const T& member) {
    return Add(name, &member, &detail::ShapeOf<T>);
  }

  /// A member that it does list.
  template <typename T>
  FieldSchema& Of(const T& member) {
    return Find(&member, &detail::ShapeOf<T>);
  }

  /// Collects in `member` every field that no other member takes.
  void Rest(const boost::json::object& member);
  /// Drops the field when reading.
  void Ignore(std::string name);
  /// For an object that is cached and never updated: it keeps no copy of the fields that its
  /// struct lacks, so it is small, and an update would erase them.
  void DropUnknown() { layout_.drops_unknown = true; }
  void Description(std::string_view text);
  void Rule(std::string_view expression, std::string_view message);

  // The rest apply to a custom resource itself. Paths look like ".spec.replicas".

  /// A column of `kubectl get`, of type string, integer, number, boolean or date.
  void Column(std::string_view name, std::string_view type, std::string_view path);
  /// A column that only `-o wide` shows.
  void WideColumn(std::string_view name, std::string_view type, std::string_view path);
  void Scale(std::string_view spec_replicas, std::string_view status_replicas,
             std::string_view selector = {});
  void Category(std::string_view name);

 private:
  template <typename T>
  friend const detail::Layout& detail::LayoutOf();

  Schema(const void* sample, std::size_t size);
  FieldSchema& Add(std::string_view name, const void* member, detail::ShapeFunction shape);
  FieldSchema& Find(const void* member, detail::ShapeFunction shape);
  std::size_t OffsetOf(const void* member) const;
  detail::Layout Finish();

  std::size_t size_;
  detail::Layout layout_;
  std::deque<FieldSchema> fields_;
};

/// An object also gets its `apiVersion` and `kind`, and the unknown fields that it was read with.
template <typename T>
boost::json::value ToJson(const T& value) {
  boost::json::value json = detail::Encode(detail::ShapeOf<T>(), &value);
  if constexpr (requires { T::Kind(); }) {
    json.get_object()["apiVersion"] = T::Kind().api_version;
    json.get_object()["kind"] = T::Kind().kind;
  }
  return json;
}

/// Absent and null fields keep their members' initial values. An error names the field.
template <typename T>
Result<T> FromJson(const boost::json::value& json) {
  T value{};
  if (auto decoded = detail::Decode(detail::ShapeOf<T>(), json, &value); !decoded)
    return decoded.error();
  return value;
}

namespace detail {

template <typename T>
const Layout& LayoutOf() {
  constexpr bool kListed = boost::describe::has_describe_members<T>::value;
  constexpr bool kDescribes = requires(const T& value, Schema& schema) { value.Describe(schema); };
  static_assert(kListed || kDescribes,
                "this type needs BOOST_DESCRIBE_STRUCT or a Describe function");
  static const T sample{};
  static const Layout layout = [] {
    Schema schema(&sample, sizeof(T));
    if constexpr (kListed) {
      using Members = boost::describe::describe_members<T, boost::describe::mod_public |
                                                               boost::describe::mod_inherited>;
      boost::mp11::mp_for_each<Members>(
          [&](auto member) { schema.Field(FieldName(member.name), sample.*member.pointer); });
    }
    if constexpr (kDescribes) sample.Describe(schema);
    return schema.Finish();
  }();
  return layout;
}

template <typename T>
struct ShapeFor {
  static constexpr Shape kShape{.form = Shape::kStruct, .layout = &LayoutOf<T>};
};

template <typename T>
  requires requires(const boost::json::value& json, T* value) { ReadScalar(json, value); }
struct ShapeFor<T> {
  static constexpr Shape kShape{
      .form = Shape::kScalar,
      .read = [](const boost::json::value& json,
                 void* value) { return ReadScalar(json, static_cast<T*>(value)); },
      .write = [](const void* value) { return WriteScalar(static_cast<const T*>(value)); },
      .schema = [] { return ScalarSchema(static_cast<const T*>(nullptr)); }};
};

template <typename T>
  requires(std::integral<T> && !std::same_as<T, bool>)
struct ShapeFor<T> {
  static Result<> Read(const boost::json::value& json, void* value) {
    const auto number =
        ReadInteger(json, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    if (!number) return number.error();
    *static_cast<T*>(value) = static_cast<T>(*number);
    return {};
  }
  static constexpr Shape kShape{
      .form = Shape::kScalar,
      .read = &Read,
      .write = [](const void* value) { return boost::json::value(*static_cast<const T*>(value)); },
      .schema =
          [] {
            return IntegerSchema(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
          }};
};

template <typename T>
  requires std::is_enum_v<T>
struct ShapeFor<T> {
  static_assert(boost::describe::has_describe_enumerators<T>::value,
                "this enum needs BOOST_DESCRIBE_ENUM");
  static const Enumerators& All() {
    static const Enumerators all = [] {
      Enumerators list;
      boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto entry) {
        list.emplace_back(EnumeratorName(entry.name), static_cast<std::int64_t>(entry.value));
      });
      return list;
    }();
    return all;
  }
  static Result<> Read(const boost::json::value& json, void* value) {
    const auto number = ReadEnum(json, All());
    if (!number) return number.error();
    *static_cast<T*>(value) = static_cast<T>(*number);
    return {};
  }
  static constexpr Shape kShape{
      .form = Shape::kScalar,
      .read = &Read,
      .write =
          [](const void* value) {
            return WriteEnum(static_cast<std::int64_t>(*static_cast<const T*>(value)), All());
          },
      .schema = [] { return EnumSchema(All()); }};
};

template <typename Holder, typename T>
struct OptionalShape {
  static void* Reset(void* self, std::size_t count) {
    auto& optional = *static_cast<Holder*>(self);
    optional.reset();
    return count == 0 ? nullptr : &optional.emplace();
  }
  static Elements View(const void* self) {
    const auto& optional = *static_cast<const Holder*>(self);
    return optional ? Elements{&*optional, 1} : Elements{};
  }
  static constexpr Shape kShape{
      .form = Shape::kOptional, .element = &ShapeOf<T>, .reset = &Reset, .view = &View};
};

template <typename T>
struct ShapeFor<std::optional<T>> : OptionalShape<std::optional<T>, T> {};
template <typename T>
struct ShapeFor<Boxed<T>> : OptionalShape<Boxed<T>, T> {};

template <typename T>
  requires(!std::same_as<T, bool>)
struct ShapeFor<std::vector<T>> {
  static void* Reset(void* self, std::size_t count) {
    auto& list = *static_cast<std::vector<T>*>(self);
    std::vector<T>(count).swap(list);
    return list.data();
  }
  static Elements View(const void* self) {
    const auto& list = *static_cast<const std::vector<T>*>(self);
    return {list.data(), list.size()};
  }
  static constexpr Shape kShape{.form = Shape::kList,
                                .element = &ShapeOf<T>,
                                .stride = sizeof(T),
                                .reset = &Reset,
                                .view = &View};
};

template <typename T>
struct ShapeFor<std::map<std::string, T>> {
  using Map = std::map<std::string, T>;
  static void* Reset(void* self, std::size_t) {
    static_cast<Map*>(self)->clear();
    return nullptr;
  }
  static void* Insert(void* self, const std::string& key) {
    return &(*static_cast<Map*>(self))[key];
  }
  static void Each(const void* self, EntryVisitor visit, void* context) {
    for (const auto& entry : *static_cast<const Map*>(self))
      visit(context, entry.first, &entry.second);
  }
  static constexpr Shape kShape{.form = Shape::kMap,
                                .element = &ShapeOf<T>,
                                .reset = &Reset,
                                .insert = &Insert,
                                .each = &Each};
};

template <typename T>
const Shape& ShapeOf() {
  return ShapeFor<T>::kShape;
}

}  // namespace detail
}  // namespace stowage
