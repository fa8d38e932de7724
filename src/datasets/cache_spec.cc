#include "datasets/cache_spec.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "api/text.h"
#include "datasets/agent/address_rule.h"
#include "datasets/engine.h"

namespace stowage::datasets {
namespace {

// With "-worker" and the hash of a revision, a name must still fit a label's 63 characters.
constexpr std::size_t kMaxNameLength = 45;

constexpr const char* kPullSecretsField = "imagePullSecrets";
constexpr const char* kQuotasField = "quotaList";
constexpr const char* kServiceAccountField = "serviceAccountName";

/// Besides these, which any engine serves: http, https, s3, oss, pvc and local.
constexpr std::array<std::string_view, 10> kAlluxioSchemes = {
    "hdfs", "gs", "cos", "cosn", "obs", "swift", "abfs", "abfss", "wasb", "wasbs"};

constexpr std::array<std::string_view, 3> kCredentialOptions = {
    "access_key_id", "secret_access_key", "session_token"};
constexpr std::array<std::string_view, 4> kHarmlessS3Options = {"endpoint", "region", "provider",
                                                                "force_path_style"};

/// rclone's name for an option that Alluxio has a name for.
std::string RcloneOption(const std::string& name) {
  static const TextMap aliases = {{"alluxio.underfs.s3.endpoint", "endpoint"},
                                  {"alluxio.underfs.s3.endpoint.region", "region"},
                                  {"alluxio.underfs.s3.region", "region"},
                                  {"alluxio.underfs.s3.disable.dns.buckets", "force_path_style"},
                                  {"aws.accessKeyId", "access_key_id"},
                                  {"s3a.accessKeyId", "access_key_id"},
                                  {"aws.secretKey", "secret_access_key"},
                                  {"s3a.secretKey", "secret_access_key"},
                                  {"fs.oss.endpoint", "endpoint"},
                                  {"fs.oss.accessKeyId", "access_key_id"},
                                  {"fs.oss.accessKeySecret", "secret_access_key"}};
  const auto alias = aliases.find(name);
  return alias == aliases.end() ? name : alias->second;
}

bool IsCredential(const std::string& option) {
  static const RE2 of_alluxio(R"((?i)^fs\..*(secret|password|access\.?key|account\.key))");
  return std::ranges::count(kCredentialOptions, option) > 0 ||
         RE2::PartialMatch(option, of_alluxio);
}

bool HasControls(std::string_view text) {
  while (!text.empty()) {
    const std::optional<char32_t> character = api::TakeCharacter(text);
    if (!character || api::IsControl(*character)) return true;
  }
  return false;
}

bool IsAtOrBelow(const std::vector<std::string>& path, const std::vector<std::string>& root) {
  return root.size() <= path.size() && std::equal(root.begin(), root.end(), path.begin());
}

std::string JoinPath(std::span<const std::string> folders) {
  return fmt::format("/{}", fmt::join(folders, "/"));
}

/// A path on a node, split where the administrator's part of it ends.
struct HostPath {
  std::string allowed;
  std::string below;
};

Result<HostPath> AllowedHostPath(std::string_view path, const Settings& settings) {
  const std::vector<std::string> folders = STOWAGE_TRY(SplitPath(path));
  const std::vector<std::string> mounts = STOWAGE_TRY(SplitPath(settings.mount_root));
  if (std::ranges::count(folders, kCacheFolder) > 0 || IsAtOrBelow(folders, mounts))
    return Invalid(api::Quoted(path) + " is where Stowage keeps other datasets");
  // The nearest, so that an administrator can open a folder inside a private one.
  std::optional<std::size_t> depth;
  for (const std::string& allowed : settings.host_paths) {
    const std::vector<std::string> root = STOWAGE_TRY(SplitPath(allowed));
    if (IsAtOrBelow(folders, root)) depth = std::max(depth.value_or(0), root.size());
  }
  if (depth)
    return HostPath{JoinPath(std::span(folders).first(*depth)),
                    JoinPath(std::span(folders).subspan(*depth))};
  return Invalid(fmt::format(
      "{} is not among the allowed host paths ({}); an administrator can add it with "
      "--dataset-host-path",
      api::Quoted(path),
      settings.host_paths.empty() ? "none" : fmt::to_string(fmt::join(settings.host_paths, ", "))));
}

Result<> CheckName(const std::string& name) {
  if (name.size() <= kMaxNameLength && name.find('.') == std::string::npos &&
      std::isalpha(static_cast<unsigned char>(name[0])) != 0) {
    return {};
  }
  return Invalid(fmt::format(
      "metadata.name must start with a letter, have no dot and be at most {} characters long",
      kMaxNameLength));
}

Result<> Locate(std::string_view mount_point, const Settings& settings, Origin& origin,
                CacheSpec& cache) {
  const std::size_t scheme_end = mount_point.find("://");
  if (scheme_end == std::string_view::npos || HasControls(mount_point)) {
    return Invalid("expected a URL such as https://host/folder/ or s3://bucket/prefix");
  }
  const std::string_view scheme = mount_point.substr(0, scheme_end);
  const std::string_view rest = mount_point.substr(scheme_end + 3);
  if (scheme == "local") {
    origin.backend = "local";
    origin.location = fmt::format("/origins/{}", cache.origins.size());
    // The kubelet would follow a link in the tenant's part of the path, so the pod walks that.
    const HostPath path = STOWAGE_TRY(AllowedHostPath(rest, settings));
    cache.host_origins[origin.location] = path.allowed;
    if (IsAtOrBelow(STOWAGE_TRY(SplitPath(settings.mount_root)),
                    STOWAGE_TRY(SplitPath(path.allowed)))) {
      return Invalid(
          fmt::format("the allowed host path {} holds the mounts of other datasets; an "
                      "administrator can add a narrower one with --dataset-host-path",
                      api::Quoted(path.allowed)));
    }
    origin.subpath = path.below;
    origin.writable = false;
    return {};
  }
  if (scheme == "pvc") {
    const std::vector<std::string> folders = STOWAGE_TRY(SplitPath("/" + std::string(rest)));
    if (folders.empty()) return Invalid("names no claim");
    if (folders[0] == cache.id.name) return Invalid("names the dataset's own claim");
    origin.backend = "local";
    origin.location = "/claims/" + folders[0];
    origin.subpath = JoinPath(std::span(folders).subspan(1));
    cache.claim_origins[origin.location] = folders[0];
    return {};
  }
  const std::string_view host = rest.substr(0, rest.find('/'));
  if (host.empty()) return Invalid("names no host or bucket");
  const bool of_alluxio = std::ranges::count(kAlluxioSchemes, scheme) > 0;
  // Azure's URLs have the container where others have a user.
  if (const std::size_t at = host.find('@');
      at != host.npos && (!of_alluxio || host.find(':') < at)) {
    return Invalid("holds credentials, which would show in logs; use encryptOptions");
  }
  if (scheme == "s3" || scheme == "s3a" || scheme == "oss" || of_alluxio) {
    origin.backend = scheme == "s3a" ? "s3" : scheme;
    origin.location =
        fmt::to_string(fmt::join(STOWAGE_TRY(SplitPath("/" + std::string(rest))), "/"));
    return origin.location.empty() ? Result<>(Invalid("names no bucket")) : Result<>();
  }
  if (scheme != "http" && scheme != "https") {
    return Invalid(api::Quoted(scheme) + " is not served; use http, https, s3, oss, pvc or local");
  }
  if (rest.find_first_of("?# ") != std::string_view::npos) {
    return Invalid("must be a folder's URL, without a query, a fragment or a space");
  }
  origin.backend = "http";
  origin.writable = false;
  origin.location = std::string(mount_point) + (rest.ends_with('/') ? "" : "/");
  return CheckOriginHost(origin.location);
}

/// Gives an origin the options that are allowed, under rclone's names where it has them.
struct OptionReader {
  Result<> Read(const TextMap& plain, const std::vector<SecretOption>& secret, bool shared) {
    for (const auto& [name, value] : plain) {
      const std::string option = STOWAGE_TRY(Admit(name, shared));
      if (option.empty()) continue;
      if (IsCredential(option)) {
        return Invalid(api::Quoted(name) +
                       " is a credential; give it in encryptOptions, from a Secret");
      }
      if (option != kAuthoritiesOption && HasControls(value))
        return Invalid(api::Quoted(name) + " holds a control character");
      origin.options[option] = value;
      origin.secret_options.erase(option);
    }
    for (const SecretOption& entry : secret) {
      const std::string option = STOWAGE_TRY(Admit(entry.name, shared));
      if (option.empty()) continue;
      const std::string variable = kSecretVariablePrefix + std::to_string(cache.secrets.size());
      cache.secrets[variable] = entry.value_from.secret_key_ref;
      origin.secret_options[option] = variable;
    }
    return {};
  }

  /// rclone's name for the option, or nothing if it is to be passed over.
  Result<std::string> Admit(const std::string& name, bool shared) {
    std::string option = RcloneOption(name);
    const std::string full = origin.backend + "." + option;
    const bool of_s3 = std::ranges::count(kHarmlessS3Options, option) +
                           std::ranges::count(kCredentialOptions, option) >
                       0;
    const bool of_tls = option == kAuthoritiesOption;
    if ((of_s3 && (origin.backend == "s3" || origin.backend == "oss")) ||
        (of_tls && origin.backend != "local") ||
        std::ranges::count(settings.backend_options, full) > 0) {
      return option;
    }
    if ((of_s3 || of_tls) && shared) return std::string();
    if (IsAlluxioOption(name)) return name;
    return Invalid(
        fmt::format("the option {} is not allowed; an administrator can add it with "
                    "--dataset-backend-option {}",
                    api::Quoted(name), api::Quoted(full)));
  }

  const Settings& settings;
  Origin& origin;
  CacheSpec& cache;
};

Result<> PlaceInTree(const Mount& mount, const std::vector<Origin>& others, Origin& origin) {
  const bool has_path = !mount.path.value_or("").empty();
  const std::string path = has_path ? *mount.path : "/" + mount.name.value_or("");
  origin.name = mount.name.value_or("").empty() ? path : *mount.name;
  origin.path = STOWAGE_TRY(SplitPath(path));
  if (path.find('=') != std::string::npos) return Invalid("a path cannot hold \"=\"");
  for (const Origin& other : others) {
    if (IsAtOrBelow(origin.path, other.path) || IsAtOrBelow(other.path, origin.path)) {
      return Invalid(fmt::format("{} overlaps mount {}; give each a folder of its own",
                                 api::Quoted(path), api::Quoted(other.name)));
    }
  }
  return {};
}

Result<> AddOrigin(const Mount& mount, const DatasetSpec& dataset, const Settings& settings,
                   CacheSpec& cache) {
  Origin origin{.writable = cache.writable() && !mount.read_only.value_or(false)};
  if (const auto located = Locate(mount.mount_point, settings, origin, cache); !located) {
    return located.error().In("mountPoint");
  }
  STOWAGE_TRY(PlaceInTree(mount, cache.origins, origin));
  OptionReader reader{settings, origin, cache};
  STOWAGE_TRY(reader.Read(dataset.shared_options, dataset.shared_encrypt_options, true));
  STOWAGE_TRY(reader.Read(mount.options, mount.encrypt_options, false));
  if (const auto endpoint = origin.options.find("endpoint");
      endpoint != origin.options.end() && !endpoint->second.empty()) {
    const auto allowed = CheckOriginHost(endpoint->second);
    if (!allowed) return allowed.error().In("endpoint");
  }
  cache.origins.push_back(std::move(origin));
  return {};
}

Result<> ReadDataset(const DatasetSpec& dataset, const Settings& settings, CacheSpec& cache) {
  if (!dataset.access_modes.empty()) cache.access_modes = dataset.access_modes;
  if (dataset.mounts.empty()) return Invalid("spec.mounts: needs at least one mount");
  for (std::size_t i = 0; i < dataset.mounts.size(); ++i) {
    if (const auto added = AddOrigin(dataset.mounts[i], dataset, settings, cache); !added) {
      return added.error().In(fmt::format("spec.mounts[{}]", i));
    }
  }
  cache.exclusive = dataset.placement != "Shared";
  cache.tolerations = dataset.tolerations;
  cache.required_nodes = dataset.node_affinity.required;
  NameFields(dataset.rest, "Dataset spec", cache.ignored);
  return {};
}

Result<CacheTier> ReadTier(const Tier& level, const Settings& settings) {
  CacheTier tier{.medium = level.mediumtype.value_or("SSD"),
                 .in_memory = level.mediumtype == "MEM",
                 .quota = level.quota.value_or(Quantity()).Value()};
  if (tier.quota <= 0 || tier.quota > (std::int64_t{1} << 60)) {
    return Invalid("quota: expected a size such as 2Gi");
  }
  double high = 0.95;
  if (level.high &&
      (!absl::SimpleAtod(*level.high, &high) || std::isnan(high) || high <= 0 || high > 1)) {
    return Invalid("high: expected a number above 0 and at most 1, such as \"0.95\"");
  }
  tier.evict_above =
      std::max<std::int64_t>(1, static_cast<std::int64_t>(static_cast<double>(tier.quota) * high));
  if (level.volume_type == "emptyDir") return tier;
  if (!level.path) return Invalid("path: expected a folder, or volumeType: emptyDir");
  const auto folders = SplitPath(*level.path);
  if (!folders) return folders.error().In("path");
  // An emptyDir gives the same memory without any of the node's.
  if (IsAtOrBelow(*folders, {"dev", "shm"})) {
    tier.in_memory = true;
    return tier;
  }
  if (const auto path = AllowedHostPath(*level.path, settings); !path)
    return path.error().In("path");
  tier.host_path = JoinPath(*folders);
  return tier;
}

/// A level may list several paths, which share its `quota` or have a `quotaList`.
Result<> ReadLevel(const Tier& level, const Settings& settings, CacheSpec& cache) {
  if (!level.path || level.path->find(',') == std::string::npos) {
    cache.tiers.push_back(STOWAGE_TRY(ReadTier(level, settings)));
    return {};
  }
  const std::vector<std::string> paths = absl::StrSplit(*level.path, ',');
  const std::vector<std::string> quotas = absl::StrSplit(
      STOWAGE_TRY(FieldOf<std::string>(level.rest, kQuotasField)), ',', absl::SkipEmpty());
  if (!quotas.empty() && quotas.size() != paths.size())
    return Invalid("quotaList: expected a size for each path");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Tier part = level;
    part.path = api::Trimmed(paths[i]);
    part.quota = Quantity::Of(level.quota.value_or(Quantity()).Value() / std::ssize(paths));
    if (!quotas.empty()) part.quota = STOWAGE_TRY(Quantity::Parse(api::Trimmed(quotas[i])));
    cache.tiers.push_back(STOWAGE_TRY(ReadTier(part, settings)));
  }
  return {};
}

/// Pages in a tmpfs count as the memory of the container that wrote them.
Result<> ReserveMemory(std::int64_t quota, Resources& resources) {
  const Quantity needed = Quantity::Of(quota, Quantity::Format::kBinary);
  const auto limit = resources.limits.find("memory");
  if (limit != resources.limits.end() && limit->second <= needed) {
    return Invalid("spec.worker.resources.limits.memory must be above the MEM tier's quota of " +
                   needed.ToString());
  }
  resources.requests["memory"] = std::max(resources.requests["memory"], needed);
  return {};
}

/// Those that the runtime names for any of its pods, since they share their images.
Result<PullSecrets> PullSecretsOf(const RuntimeSpec& runtime) {
  PullSecrets all;
  for (const auto* rest :
       {&runtime.rest, &runtime.master.rest, &runtime.worker.rest, &runtime.fuse.rest}) {
    for (const PullSecret& secret : STOWAGE_TRY(FieldOf<PullSecrets>(*rest, kPullSecretsField))) {
      if (std::ranges::count(all, secret.name, &PullSecret::name) == 0) all.push_back(secret);
    }
  }
  return all;
}

Result<> ReadRuntime(const RuntimeSpec& runtime, CacheSpec& cache) {
  cache.replicas = runtime.replicas;
  cache.master = runtime.master;
  cache.worker = runtime.worker;
  cache.fuse = runtime.fuse;
  cache.pull_secrets = STOWAGE_TRY(PullSecretsOf(runtime));
  cache.service_account = STOWAGE_TRY(FieldOf<std::string>(runtime.rest, kServiceAccountField));
  NameFields(runtime.master.rest, "spec.master", cache.ignored);
  NameFields(runtime.worker.rest, "spec.worker", cache.ignored);
  NameFields(runtime.fuse.rest, "spec.fuse", cache.ignored);
  NameFields(runtime.rest, "spec", cache.ignored);
  std::erase(cache.ignored, fmt::format("spec.{}", kServiceAccountField));
  for (const char* part : {"spec", "spec.master", "spec.worker", "spec.fuse"})
    std::erase(cache.ignored, fmt::format("{}.{}", part, kPullSecretsField));
  return {};
}

}  // namespace

Result<std::vector<std::string>> SplitPath(std::string_view path) {
  std::vector<std::string> folders = absl::StrSplit(std::string(path), '/', absl::SkipEmpty());
  std::erase(folders, ".");
  if (!path.starts_with('/') || HasControls(path) || std::ranges::count(folders, "..") > 0) {
    return Invalid(api::Quoted(path) +
                   " must be an absolute path without \"..\" or control characters");
  }
  return folders;
}

Result<> ReadTiers(const RuntimeSpec& runtime, std::size_t count, const Settings& settings,
                   CacheSpec& cache) {
  const std::vector<Tier>& levels = runtime.tieredstore.levels;
  if (levels.empty())
    return ReadLevel({.volume_type = "emptyDir", .quota = Quantity::Of(1 << 30)}, settings, cache);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::string field = fmt::format("spec.tieredstore.levels[{}]", i);
    if (i >= count) {
      cache.ignored.push_back(field);
      continue;
    }
    const std::size_t before = cache.tiers.size();
    if (const auto read = ReadLevel(levels[i], settings, cache); !read)
      return read.error().In(field).In("AlluxioRuntime");
    NameFields(levels[i].rest, field, cache.ignored);
    if (cache.tiers.size() > before + 1) std::erase(cache.ignored, field + "." + kQuotasField);
  }
  std::int64_t memory = 0;
  std::int64_t total = 0;
  std::set<std::string> paths;
  for (const CacheTier& tier : cache.tiers) {
    if ((total += tier.quota) > (std::int64_t{1} << 61) ||
        (!tier.host_path.empty() && !paths.insert(tier.host_path).second)) {
      return Invalid(
          "AlluxioRuntime: spec.tieredstore: a path is named twice, or the quotas are too large");
    }
    if (tier.medium == "MEM") memory += tier.quota;
  }
  const auto reserved = memory > 0 ? ReserveMemory(memory, cache.worker.resources) : Result<>();
  return reserved ? reserved : reserved.error().In("AlluxioRuntime");
}

bool IsAlluxioOption(const std::string& option) {
  return option.starts_with("alluxio.") || option.starts_with("fs.");
}

void IgnoreOptions(Origin& origin, CacheSpec& cache,
                   const std::function<bool(const std::string&)>& is_ignored) {
  for (TextMap* options : {&origin.options, &origin.secret_options}) {
    std::erase_if(*options, [&](const auto& option) {
      if (!is_ignored(option.first)) return false;
      cache.ignored.push_back("Dataset option " + option.first);
      if (options == &origin.secret_options) cache.secrets.erase(option.second);
      return true;
    });
  }
}

Labels CacheSpec::labels() const {
  Labels all = id.labels();
  all.Set(kEngineLabel, engine->name());
  return all;
}

std::int64_t CacheSpec::quota() const {
  std::int64_t total = 0;
  for (const CacheTier& tier : tiers) total += tier.quota;
  return total;
}

bool CacheSpec::writable() const {
  return std::ranges::count(access_modes, "ReadOnlyMany") < std::ssize(access_modes);
}

bool CacheSpec::uses_cloud_role() const {
  return std::ranges::any_of(origins, &Origin::UsesCloudRole);
}

void NameFields(const boost::json::object& fields, const std::string& prefix,
                std::vector<std::string>& names) {
  for (const auto& field : fields) names.push_back(prefix + "." + std::string(field.key()));
}

Result<> CheckSettings(const Settings& settings) {
  if (settings.image.empty()) return Invalid("--dataset-image needs a name");
  if (std::ranges::count(settings.alluxio_images, "") > 0)
    return Invalid("--dataset-alluxio-image needs a name");
  for (const std::string& path : settings.host_paths) {
    if (const auto split = SplitPath(path); !split) return split.error().In("--dataset-host-path");
  }
  if (const auto split = SplitPath(settings.mount_root); !split)
    return split.error().In("--dataset-mount-root");
  for (const std::string& option : settings.backend_options) {
    if (option.starts_with("s3.") || option.starts_with("http.") || option.starts_with("local."))
      continue;
    return Invalid(
        "--dataset-backend-option: expected a backend and an option such as s3.env_auth, not " +
        api::Quoted(option));
  }
  return {};
}

Result<CacheSpec> ResolveCache(const Dataset& dataset, const AlluxioRuntime& runtime,
                               const Engine& engine, const Settings& settings) {
  CacheSpec cache{.id = Identity::OfRuntime(runtime.metadata), .engine = &engine};
  STOWAGE_TRY(CheckName(cache.id.name));
  if (const auto read = ReadDataset(dataset.spec, settings, cache); !read)
    return read.error().In("Dataset");
  if (const auto read = ReadRuntime(runtime.spec, cache); !read)
    return read.error().In("AlluxioRuntime");
  STOWAGE_TRY(engine.Accept(runtime.spec, settings, cache));
  std::ranges::sort(cache.ignored);
  cache.ignored.erase(std::unique(cache.ignored.begin(), cache.ignored.end()), cache.ignored.end());
  return cache;
}

}  // namespace stowage::datasets
