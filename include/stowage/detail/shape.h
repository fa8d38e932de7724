#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/result.h>
#include <stowage/values.h>

// Nothing in stowage::detail is for users, and any of it may change. Templates reduce each type
// to a table, and compiled code walks the tables, which keeps users' builds short.
namespace stowage::detail {

struct Shape;
using ShapeFunction = const Shape& (*)();

struct Field {
  std::string name;
  std::size_t offset = 0;
  ShapeFunction shape = nullptr;
  bool required = false;
  bool omit_empty = false;
  boost::json::object keywords;
};

/// A struct's fields.
struct Layout {
  const void* sample = nullptr;  // Default-constructed.
  std::vector<Field> fields;
  std::vector<std::string> ignored;
  bool drops_unknown = false;
  std::optional<std::size_t> rest;
  boost::json::object keywords;
  boost::json::array columns;
  boost::json::array categories;
  boost::json::object scale;

  const Field* Find(std::string_view name) const;
};

struct Elements {
  const void* data = nullptr;
  std::size_t count = 0;
};

using EntryVisitor = void (*)(void* context, const std::string& key, const void* value);

struct Shape {
  enum Form { kScalar, kOptional, kList, kMap, kStruct };

  Form form = kScalar;
  const Layout& (*layout)() = nullptr;

  Result<> (*read)(const boost::json::value&, void*) = nullptr;
  boost::json::value (*write)(const void*) = nullptr;
  boost::json::object (*schema)() = nullptr;

  ShapeFunction element = nullptr;
  std::size_t stride = 0;
  void* (*reset)(void*, std::size_t count) = nullptr;  // Returns the first of the new elements.
  Elements (*view)(const void*) = nullptr;
  void* (*insert)(void*, const std::string& key) = nullptr;
  void (*each)(const void*, EntryVisitor, void* context) = nullptr;
};

/// The JSON that an object was read from, kept only if it says more than the struct can.
struct Original {
  const Shape* shape = nullptr;
  std::shared_ptr<const std::string> json;

  bool operator==(const Original&) const { return true; }
};

template <typename T>
const Shape& ShapeOf();
template <typename T>
const Layout& LayoutOf();

boost::json::value Encode(const Shape& shape, const void* value);
Result<> Decode(const Shape& shape, const boost::json::value& json, void* value);

std::string FieldName(std::string_view member);
std::string EnumeratorName(std::string_view enumerator);

Result<std::int64_t> ReadInteger(const boost::json::value& json, std::int64_t min,
                                 std::uint64_t max);
boost::json::object IntegerSchema(std::int64_t min, std::uint64_t max);

using Enumerators = std::vector<std::pair<std::string, std::int64_t>>;
Result<std::int64_t> ReadEnum(const boost::json::value& json, const Enumerators& enumerators);
boost::json::value WriteEnum(std::int64_t value, const Enumerators& enumerators);
boost::json::object EnumSchema(const Enumerators& enumerators);

Result<> ReadScalar(const boost::json::value& json, bool* value);
boost::json::value WriteScalar(const bool* value);
boost::json::object ScalarSchema(const bool*);

Result<> ReadScalar(const boost::json::value& json, double* value);
boost::json::value WriteScalar(const double* value);
boost::json::object ScalarSchema(const double*);

Result<> ReadScalar(const boost::json::value& json, std::string* value);
boost::json::value WriteScalar(const std::string* value);
boost::json::object ScalarSchema(const std::string*);

Result<> ReadScalar(const boost::json::value& json, Time* value);
boost::json::value WriteScalar(const Time* value);
boost::json::object ScalarSchema(const Time*);

Result<> ReadScalar(const boost::json::value& json, MicroTime* value);
boost::json::value WriteScalar(const MicroTime* value);
boost::json::object ScalarSchema(const MicroTime*);

Result<> ReadScalar(const boost::json::value& json, Duration* value);
boost::json::value WriteScalar(const Duration* value);
boost::json::object ScalarSchema(const Duration*);

Result<> ReadScalar(const boost::json::value& json, Quantity* value);
boost::json::value WriteScalar(const Quantity* value);
boost::json::object ScalarSchema(const Quantity*);

Result<> ReadScalar(const boost::json::value& json, IntOrString* value);
boost::json::value WriteScalar(const IntOrString* value);
boost::json::object ScalarSchema(const IntOrString*);

Result<> ReadScalar(const boost::json::value& json, Bytes* value);
boost::json::value WriteScalar(const Bytes* value);
boost::json::object ScalarSchema(const Bytes*);

Result<> ReadScalar(const boost::json::value& json, Labels* value);
boost::json::value WriteScalar(const Labels* value);
boost::json::object ScalarSchema(const Labels*);

Result<> ReadScalar(const boost::json::value& json, std::vector<bool>* value);
boost::json::value WriteScalar(const std::vector<bool>* value);
boost::json::object ScalarSchema(const std::vector<bool>*);

Result<> ReadScalar(const boost::json::value& json, boost::json::value* value);
boost::json::value WriteScalar(const boost::json::value* value);
boost::json::object ScalarSchema(const boost::json::value*);

Result<> ReadScalar(const boost::json::value& json, boost::json::object* value);
boost::json::value WriteScalar(const boost::json::object* value);
boost::json::object ScalarSchema(const boost::json::object*);

}  // namespace stowage::detail
