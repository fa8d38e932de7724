#pragma once

#include <map>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/client.h>
#include <stowage/resource.h>

namespace stowage::codegen {

/// Schemas by their OpenAPI names, such as "io.k8s.api.apps.v1.Deployment". A plain value.
struct Catalog {
  std::map<std::string, boost::json::value> schemas;
  /// Those of the schemas that are kinds of object.
  std::map<std::string, Resource> kinds;

  /// Takes a CustomResourceDefinition, a List of them, or a document from /openapi/v3. Passes
  /// over other objects, as an operator's install file has them.
  Result<> Add(const boost::json::value& document);

  /// Reads the server's OpenAPI for `api_versions`, such as "apps/v1"; without any, for all the
  /// stable versions of Kubernetes's own groups.
  Result<> AddFromServer(const Client& client, std::vector<std::string> api_versions);
};

}  // namespace stowage::codegen
