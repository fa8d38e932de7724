#include <stowage/resource.h>

#include "client/url.h"

namespace stowage {

std::string Resource::group() const {
  const std::size_t slash = api_version.find('/');
  return slash == std::string::npos ? "" : api_version.substr(0, slash);
}

std::string Resource::version() const { return api_version.substr(api_version.find('/') + 1); }

std::string Resource::Path(std::string_view namespace_, std::string_view name) const {
  std::string path = (group().empty() ? "/api/" : "/apis/") + api_version;
  if (scope == Scope::kNamespaced && !namespace_.empty()) {
    path.append("/namespaces/").append(client::Escape(namespace_));
  }
  path.append("/").append(plural);
  if (!name.empty()) path.append("/").append(client::Escape(name));
  return path;
}

}  // namespace stowage
