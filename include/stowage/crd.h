#pragma once

#include <boost/json/value.hpp>

#include <stowage/object.h>

namespace stowage {

namespace detail {
Result<boost::json::value> MakeCrd(const Resource& resource, const Shape& shape);
}

/// The CustomResourceDefinition of `K`, which has the status subresource if `K` has a `status`.
/// Fails if a struct in `K` contains itself, which a CRD cannot express.
template <Object K>
Result<boost::json::value> CrdOf() {
  return detail::MakeCrd(K::Kind(), detail::ShapeOf<K>());
}

}  // namespace stowage
