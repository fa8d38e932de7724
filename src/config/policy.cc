#include "config/policy.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "api/file.h"
#include "config/policy_formats.h"
#include "config/source.h"

namespace stowage::config {

namespace {

Result<PolicyFile> ReadPolicy(Source& source, bool announce) {
  const Field root(source);
  root["apiVersion"].RequiredText();
  const auto read =
      root["kind"].Choice(&ReadNativePolicy, {{"ConsolidationPolicy", &ReadNativePolicy},
                                              {"DeschedulerPolicy", &ReadDeschedulerPolicy},
                                              {"Provisioner", &ReadProvisioner},
                                              {"NodePool", &ReadNodePool}});
  moves::Policy policy = read(root);
  if (announce && read != &ReadNativePolicy) {
    root["kind"].Warn(fmt::format(
        "{} is converted to a ConsolidationPolicy, which by default keeps Jobs' pods and a "
        "workload's only replica in place; `stowage check -o yaml` prints it",
        root["kind"].Text()));
    if (read != &ReadDeschedulerPolicy) NameWhatKarpenterWouldEvict(root);
  }
  if (source.error) return *source.error;
  return PolicyFile{std::move(policy), std::move(source.warnings)};
}

bool IsPool(const Source& source) {
  const boost::json::value& kind = source.document.value.at("kind");
  return kind == "NodePool" || kind == "Provisioner";
}

}  // namespace

Result<PolicyFile> ParsePolicy(std::string_view bytes) {
  std::vector<Source> sources = STOWAGE_TRY(FindDocuments(
      bytes, {"ConsolidationPolicy", "DeschedulerPolicy", "Provisioner", "NodePool"}));
  if (sources.size() == 1) return ReadPolicy(sources[0], true);
  if (!std::ranges::all_of(sources, IsPool)) return SecondDocument(sources[1]);
  PolicyFile all;
  for (Source& source : sources) {
    PolicyFile one = STOWAGE_TRY(ReadPolicy(source, all.policy.pools.empty()));
    all.policy.pools.push_back(static_cast<const moves::PoolPolicy&>(one.policy));
    std::ranges::move(one.warnings, std::back_inserter(all.warnings));
  }
  return all;
}

Result<PolicyFile> LoadPolicy(const std::filesystem::path& path) {
  if (path.empty()) return PolicyFile{};
  Result<PolicyFile> file = ParsePolicy(STOWAGE_TRY(api::ReadFile(path)));
  if (!file) return file.error().In(path.string());
  PrefixWithPath(path, file->warnings);
  return file;
}

}  // namespace stowage::config
