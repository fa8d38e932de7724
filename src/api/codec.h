#pragma once

#include <boost/json/value.hpp>

#include <stowage/detail/shape.h>

namespace stowage::api {

/// The JSON of one field of the struct at `parent`; null if the field is left out.
boost::json::value EncodeField(const detail::Field& field, const void* parent);

/// Null, or an empty object or array.
bool IsHollow(const boost::json::value& json);
/// Hollow, false, zero or "".
bool IsZero(const boost::json::value& json);

}  // namespace stowage::api
