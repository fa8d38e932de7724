#include "datasets/engines/builtin/origin/origin_tree.h"

#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "api/text.h"
#include "datasets/agent/agent.h"
#include "datasets/engines/builtin/origin/http_source.h"
#include "datasets/engines/builtin/origin/local_source.h"
#include "datasets/engines/builtin/origin/s3_source.h"

namespace stowage::datasets {
namespace {

std::map<std::string, std::string> OptionsOf(const Origin& origin) {
  auto options = origin.options;
  for (const auto& [name, variable] : origin.secret_options)
    options[name] = api::Trimmed(Variable(variable));
  return options;
}

std::string RemoteName(std::size_t index) { return fmt::format("origin{}", index); }

/// Null if no origin needs it.
Result<std::unique_ptr<Rclone>> StartRclone(const AgentConfig& config,
                                            const std::stop_token& stop) {
  const std::vector<Origin>& origins = config.origins;
  Environment environment;
  std::string authorities;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (origins[i].backend != "s3") continue;
    auto options = OptionsOf(origins[i]);
    options["type"] = "s3";
    // That of rclone's own names, under which it leaves every key as it is.
    options.emplace("encoding", "Slash,Ctl,Del,Dot");
    authorities += options[kAuthoritiesOption] + "\n";
    options.erase(kAuthoritiesOption);
    for (const auto& [name, value] : options)
      environment[absl::AsciiStrToUpper("RCLONE_CONFIG_" + RemoteName(i) + "_" + name)] = value;
  }
  if (environment.empty()) return nullptr;
  return Rclone::Start(std::move(environment), authorities, config.origin_patience(), stop);
}

Result<std::unique_ptr<Source>> SourceOf(const Origin& origin, std::size_t index,
                                         const Rclone* rclone, Duration patience) {
  if (origin.backend == "local") return MakeLocalSource(origin.location, origin.subpath);
  auto options = OptionsOf(origin);
  const Reach reach{.origins_only = true, .authorities = options[kAuthoritiesOption]};
  if (origin.backend == "http") return MakeHttpSource(origin.location, options, reach);
  bool from_pod = false;
  if (options.contains(kCloudRoleOption) && !absl::SimpleAtob(options[kCloudRoleOption], &from_pod))
    return Invalid("env_auth: expected true or false");
  Bucket bucket{RemoteName(index), origin.location, !from_pod && options["access_key_id"].empty(),
                reach};
  if (const std::string& endpoint = options["endpoint"]; !endpoint.empty()) {
    const std::string name = origin.location.substr(0, origin.location.find('/'));
    // rclone must still be waiting, to hear why.
    bucket.proxy = STOWAGE_TRY(EndpointProxy::Start(endpoint, name, patience / 4));
  }
  return MakeS3Source(*rclone, std::move(bucket));
}

/// Two folders can hold different files of one size, time and ETag.
std::string IdentityOf(const Origin& origin) {
  return HashOf(fmt::format("{}\n{}\n{}", origin.backend, origin.location + origin.subpath,
                            OptionsOf(origin)["endpoint"]))
      .substr(0, 12);
}

bool IsBelow(const std::string& path, const std::string& folder) {
  return path.size() > folder.size() && path.starts_with(folder) && path[folder.size()] == '/';
}

}  // namespace

Result<std::unique_ptr<OriginTree>> OriginTree::Start(const AgentConfig& config,
                                                      const std::stop_token& stop) {
  auto tree = std::make_unique<OriginTree>();
  tree->rclone_ = STOWAGE_TRY(StartRclone(config, stop));
  for (const Origin& origin : config.origins) {
    auto source =
        SourceOf(origin, tree->branches_.size(), tree->rclone_.get(), config.origin_patience());
    if (!source) return source.error().In("mount " + origin.name);
    tree->branches_.push_back({PathOf(origin), IdentityOf(origin), *std::move(source)});
  }
  return tree;
}

Result<const OriginTree::Branch*> OriginTree::BranchOf(const std::string& path) const {
  for (const Branch& branch : branches_) {
    if (path == branch.path || IsBelow(path, branch.path)) return &branch;
  }
  return Error{ErrorCode::kNotFound, "no mount holds this path"};
}

Result<Listing> OriginTree::List(const std::string& path, const Limits& limits) {
  Entries above_mounts;
  for (const Branch& branch : branches_) {
    if (!IsBelow(branch.path, path)) continue;
    const std::string rest = branch.path.substr(path.size() + 1);
    above_mounts.push_back({.name = rest.substr(0, rest.find('/')), .folder = true});
  }
  if (!above_mounts.empty()) return Listing{Sorted(std::move(above_mounts))};
  const Branch* branch = STOWAGE_TRY(BranchOf(path));
  Listing listing = STOWAGE_TRY(branch->source->List(path.substr(branch->path.size()), limits));
  for (Entry& entry : listing.entries) {
    if (entry.version) entry.version->origin = branch->origin;
  }
  return listing;
}

Result<Version> OriginTree::Stat(const std::string& path, const std::optional<Version>& known,
                                 const Limits& limits) {
  const Branch* branch = STOWAGE_TRY(BranchOf(path));
  std::optional<Version> earlier = known && known->origin == branch->origin ? known : std::nullopt;
  if (earlier) earlier->origin.clear();
  Version version =
      STOWAGE_TRY(branch->source->Stat(path.substr(branch->path.size()), earlier, limits));
  version.origin = branch->origin;
  return version;
}

Result<OriginStream> OriginTree::Open(const std::string& path, std::int64_t offset,
                                      std::int64_t length, const Limits& limits) {
  const Branch* branch = STOWAGE_TRY(BranchOf(path));
  auto stream = branch->source->Open(path.substr(branch->path.size()), offset, length, limits);
  if (stream && stream->version) stream->version->origin = branch->origin;
  return stream;
}

}  // namespace stowage::datasets
