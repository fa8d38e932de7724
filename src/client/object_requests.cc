#include "client/object_requests.h"

#include <array>

#include <fmt/format.h>

#include "api/text.h"
#include "client/json_access.h"
#include "client/url.h"

namespace stowage::client {
namespace {

Result<> CheckSegment(std::string_view what, std::string_view text) {
  // An empty name would address the whole collection, and a delete would then empty it.
  if (!text.empty() && text != "." && text != ".." && text.find_first_of("/%") == text.npos)
    return {};
  return Invalid(fmt::format("{} is not a valid {}", api::Quoted(text), what));
}

}  // namespace

Result<std::string> NamespaceFor(const detail::JsonApi& api, const std::string& own) {
  const std::string& chosen = !own.empty()              ? own
                              : !api.namespace_.empty() ? api.namespace_
                                                        : api.client.default_namespace();
  STOWAGE_TRY(CheckSegment("namespace", chosen));
  return chosen;
}

Result<std::string> ObjectPath(const detail::JsonApi& api, const ObjectKey& key,
                               std::string_view subresource) {
  STOWAGE_TRY(CheckSegment("name", key.name));
  std::string path = api.resource.Path(STOWAGE_TRY(NamespaceFor(api, key.namespace_)), key.name);
  if (!subresource.empty()) path.append("/").append(Escape(subresource));
  return path;
}

boost::json::object DeleteOptionsJson(const DeleteOptions& options) {
  constexpr std::array kPolicies = {"Background", "Foreground", "Orphan"};
  boost::json::object body{
      {"propagationPolicy", kPolicies.at(static_cast<std::size_t>(options.dependents))}};
  if (!options.uid.empty()) ObjectIn(body, "preconditions")["uid"] = options.uid;
  if (!options.resource_version.empty())
    ObjectIn(body, "preconditions")["resourceVersion"] = options.resource_version;
  if (options.grace_period_seconds) body["gracePeriodSeconds"] = *options.grace_period_seconds;
  if (options.dry_run) body["dryRun"].emplace_array().emplace_back("All");
  return body;
}

}  // namespace stowage::client
