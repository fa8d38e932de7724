#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <stowage/discovery.h>

#include "client/json_access.h"

namespace stowage {
namespace {

Result<std::vector<Resource>> ResourcesIn(const Client& client, const std::string& api_version) {
  const bool core = api_version.find('/') == std::string::npos;
  const auto reply =
      STOWAGE_TRY(client.SendForJson({.path = (core ? "/api/" : "/apis/") + api_version}));
  std::vector<Resource> resources;
  for (const auto& entry : client::ArrayAt(reply, {"resources"})) {
    Resource resource{
        api_version, client::TextAt(entry, {"kind"}), client::TextAt(entry, {"name"}),
        client::At(entry, {"namespaced"}) == true ? Scope::kNamespaced : Scope::kCluster};
    if (resource.plural.find('/') != std::string::npos) continue;
    for (const auto& name : client::ArrayAt(entry, {"shortNames"})) {
      resource.short_names.push_back(client::TextAt(name));
    }
    resources.push_back(std::move(resource));
  }
  return resources;
}

bool AnswersTo(const Resource& resource, const std::string& name) {
  std::vector<std::string> names = resource.short_names;
  names.insert(names.end(), {resource.plural, absl::AsciiStrToLower(resource.kind)});
  return std::ranges::any_of(names, [&](const std::string& own) {
    return name == own || name == own + "." + resource.group();
  });
}

}  // namespace

struct Discovery::State {
  explicit State(Client given) : client(std::move(given)) {}

  const Client client;
  std::mutex mutex;
  std::map<std::pair<std::string, std::string>, Resource> known;
};

Discovery::Discovery(Client client) : state_(std::make_shared<State>(std::move(client))) {}

Result<Resource> Discovery::ForKind(std::string_view api_version, std::string_view kind) const {
  const std::pair<std::string, std::string> key(api_version, kind);
  const std::lock_guard lock(state_->mutex);
  if (!state_->known.contains(key)) {
    const auto resources = ResourcesIn(state_->client, key.first);
    if (!resources && resources.error().code != ErrorCode::kNotFound) return resources.error();
    for (const Resource& resource : resources ? *resources : std::vector<Resource>()) {
      state_->known[{resource.api_version, resource.kind}] = resource;
    }
  }
  if (const auto found = state_->known.find(key); found != state_->known.end())
    return found->second;
  return Error{ErrorCode::kNotFound,
               fmt::format("the server has no kind {} in {}", kind, api_version)};
}

Result<Resource> Discovery::ForName(std::string_view name) const {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  for (Resource& resource : STOWAGE_TRY(All())) {
    if (AnswersTo(resource, lower)) return std::move(resource);
  }
  return Error{ErrorCode::kNotFound, fmt::format("the server has no resource \"{}\"", name)};
}

Result<std::vector<Resource>> Discovery::All() const {
  std::vector<std::string> versions = {"v1"};
  const auto groups = STOWAGE_TRY(state_->client.SendForJson({.path = "/apis"}));
  for (const auto& group : client::ArrayAt(groups, {"groups"})) {
    // The server lists a group's versions in its order of preference.
    for (const auto& version : client::ArrayAt(group, {"versions"})) {
      versions.push_back(client::TextAt(version, {"groupVersion"}));
    }
  }
  std::vector<Resource> all;
  std::set<std::pair<std::string, std::string>> seen;
  for (const std::string& version : versions) {
    auto resources = ResourcesIn(state_->client, version);
    if (!resources && resources.error().http_status == 0) return resources.error();
    if (!resources) continue;
    for (Resource& resource : *resources) {
      if (seen.emplace(resource.group(), resource.plural).second)
        all.push_back(std::move(resource));
    }
  }
  return all;
}

}  // namespace stowage
