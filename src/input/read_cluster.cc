#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "client/list.h"
#include "client/url.h"
#include "input/readers.h"
#include "kube/kinds.h"

namespace stowage::input {
namespace {

Result<> ListInto(const Client& client, const kube::WatchedKind& kind, Intake& intake,
                  kube::Inventory& inventory) {
  const std::size_t size_before = inventory.records().size();
  Result<> taken;
  const auto add = [&](std::string_view json) {
    if (taken) taken = intake.Add(json, {});
  };
  const auto forget = [&] {
    if (taken) taken = intake.Drain();
    inventory.Truncate(size_before);
  };
  intake.Expect({kube::ApiVersionOf(kind), std::string(kind.kind)});
  const Result<std::string> listed = client::List(
      client, {.path = kind.Path(), .field_selector = kind.FieldSelector()}, add, forget);
  if (!listed) {
    forget();
    return listed.error();
  }
  STOWAGE_TRY(taken);
  return intake.Drain();
}

}  // namespace

Result<> ReadCluster(const Client& client, bool for_purchases, Intake& intake,
                     kube::Inventory& inventory) {
  std::vector<std::string_view> forbidden;
  // A kind's versions show the same objects, and come under the same permission.
  std::set<std::pair<std::string_view, std::string_view>> answered;
  for (const kube::WatchedKind& kind : kube::SnapshotKinds()) {
    if (answered.contains({kind.group, kind.plural})) continue;
    if (kind.kind.ends_with("NodeClass") && !for_purchases) continue;
    const Result<> listed = ListInto(client, kind, intake, inventory);
    if (listed || listed.error().code != ErrorCode::kNotFound)
      answered.emplace(kind.group, kind.plural);
    if (listed) continue;
    const ErrorCode code = listed.error().code;
    const bool essential = kind.kind == "Node" || kind.kind == "Pod";
    if (essential || (code != ErrorCode::kForbidden && code != ErrorCode::kNotFound)) {
      return Failure(fmt::format("cannot read the cluster at {}: {}", client.server(),
                                 listed.error().message));
    }
    // Each pod that lacks one of these is warned of.
    if (kind.use == kube::WatchedKind::Use::kDevices || kind.use == kube::WatchedKind::Use::kGangs)
      continue;
    if (code == ErrorCode::kForbidden) forbidden.push_back(kind.plural);
  }
  intake.Expect({});
  if (!forbidden.empty()) {
    inventory.Warn(
        {"forbidden", fmt::format("the result takes no account of {}: grant `list` on them",
                                  fmt::join(forbidden, ", "))});
  }
  return {};
}

Result<std::vector<std::string>> ListNames(const Client& client, std::string_view api_version,
                                           std::string_view resource,
                                           std::string_view namespace_name) {
  const std::size_t slash = api_version.find('/');
  const std::string root = slash == std::string_view::npos
                               ? "/api"
                               : "/apis/" + client::Escape(api_version.substr(0, slash));
  const client::ListQuery query = {
      .path =
          fmt::format("{}/{}/namespaces/{}/{}", root, client::Escape(api_version.substr(slash + 1)),
                      client::Escape(namespace_name), client::Escape(resource)),
      .metadata_only = true};
  std::vector<std::string> names;
  kube::JsonDocument document;
  const auto add = [&](std::string_view json) {
    if (const Result<kube::Field> object = document.Parse(json))
      names.push_back((*object)["metadata"]["name"].String());
  };
  STOWAGE_TRY(client::List(client, query, add, [&] { names.clear(); }));
  return names;
}

}  // namespace stowage::input
