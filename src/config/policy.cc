#include "config/policy.h"

#include <utility>

#include <fmt/format.h>

#include "api/file.h"
#include "config/policy_formats.h"
#include "config/source.h"

namespace stowage::config {

Result<PolicyFile> ParsePolicy(std::string_view bytes) {
  Source source = STOWAGE_TRY(
      FindDocument(bytes, {"ConsolidationPolicy", "DeschedulerPolicy", "Provisioner", "NodePool"}));
  const Field root(source);
  root["apiVersion"].RequiredText();
  const auto read =
      root["kind"].Choice(&ReadNativePolicy, {{"ConsolidationPolicy", &ReadNativePolicy},
                                              {"DeschedulerPolicy", &ReadDeschedulerPolicy},
                                              {"Provisioner", &ReadProvisioner},
                                              {"NodePool", &ReadNodePool}});
  moves::Policy policy = read(root);
  if (read != &ReadNativePolicy) {
    root["kind"].Warn(fmt::format(
        "{} is converted to a ConsolidationPolicy, which by default keeps Jobs' pods and a "
        "workload's only replica in place; `stowage check -o yaml` prints it",
        root["kind"].Text()));
  }
  if (source.error) return *source.error;
  return PolicyFile{std::move(policy), std::move(source.warnings)};
}

Result<PolicyFile> LoadPolicy(const std::filesystem::path& path) {
  if (path.empty()) return PolicyFile{};
  Result<PolicyFile> file = ParsePolicy(STOWAGE_TRY(api::ReadFile(path)));
  if (!file) return file.error().In(path.string());
  PrefixWithPath(path, file->warnings);
  return file;
}

}  // namespace stowage::config
