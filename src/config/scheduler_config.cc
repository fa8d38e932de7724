#include "config/scheduler_config.h"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "api/file.h"
#include "config/field.h"
#include "config/profile_draft.h"
#include "config/source.h"
#include "plugins/builtins.h"

namespace stowage::config {
namespace {

constexpr std::string_view kCurrentApiVersion = "kubescheduler.config.k8s.io/v1";
constexpr std::string_view kSchedulerConfigKind = "KubeSchedulerConfiguration";
constexpr std::string_view kUpstreamProfileName = "default-scheduler";

ConfigVersion ReadConfigVersion(const Field& field) {
  field.RequiredText();
  const ConfigVersion version = field.Choice(
      ConfigVersion::kV1, {{kCurrentApiVersion, ConfigVersion::kV1},
                           {"kubescheduler.config.k8s.io/v1beta3", ConfigVersion::kV1beta3},
                           {"kubescheduler.config.k8s.io/v1beta2", ConfigVersion::kV1beta2},
                           {"kubescheduler.config.k8s.io/v1beta1", ConfigVersion::kV1beta1}});
  if (version != ConfigVersion::kV1) {
    field.Warn(fmt::format(
        "{} was removed from Kubernetes; converted to v1, which `stowage check -o yaml` prints",
        field.Text()));
  }
  return version;
}

void NoteUnusedSettings(const Field& root) {
  root["percentageOfNodesToScore"].Int(0, 0, 100);
  root["percentageOfNodesToScore"].Ignore("every node is scored");
  root["parallelism"].Int(1, 1);
  root["parallelism"].Ignore("every node is scored, on one thread");
  for (const char* key : {"enableProfiling", "enableContentionProfiling"}) {
    if (root[key].Flag()) root[key].Ignore("there is no Go profiler to serve");
  }
  if (root["delayCacheUntilActive"].Flag()) {
    root["delayCacheUntilActive"].Ignore("a standby keeps its caches warm");
  }
  for (const char* key : {"healthzBindAddress", "metricsBindAddress"}) {
    root[key].Ignore("health and metrics are served on --secure-port");
  }
}

void ReadBackoff(const Field& root, SchedulerConfig& config) {
  config.initial_backoff = std::chrono::seconds(root["podInitialBackoffSeconds"].Int(1, 1));
  config.max_backoff = std::chrono::seconds(root["podMaxBackoffSeconds"].Int(10, 1));
  if (config.max_backoff < config.initial_backoff) {
    root["podMaxBackoffSeconds"].Fail("must be at least podInitialBackoffSeconds");
  }
}

ClientConnection ReadClientConnection(const Field& field) {
  field.Allow({"kubeconfig", "acceptContentTypes", "contentType", "qps", "burst"});
  for (const char* key : {"acceptContentTypes", "contentType"}) {
    if (!field[key].Text().empty()) field[key].Ignore("Stowage chooses its own encoding");
  }
  ClientConnection client{.kubeconfig = field["kubeconfig"].Text(),
                          .qps = std::max(field["qps"].Number(0, -1e12, 1e12), 0.0)};
  if (const std::int32_t burst = field["burst"].Int(0); burst > 0) client.burst = burst;
  return client;
}

// A profile's name may hold characters that a Lease's cannot.
std::string LeaseNameFor(std::string_view profile) {
  std::string name;
  for (const char c : profile) name += absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '-';
  name.erase(0, name.find_first_not_of('-'));
  name.erase(name.find_last_not_of('-') + 1);
  return name.empty() ? "stowage" : name;
}

LeaderElection ReadLeaderElection(const Field& field, std::string_view profile) {
  field.Allow({"leaderElect", "leaseDuration", "renewDeadline", "retryPeriod", "resourceLock",
               "resourceName", "resourceNamespace"});
  LeaderElection election;
  const auto read_span = [&](std::string_view key, Duration& span) {
    if (const Duration given = field[key].Span({}); given > Duration::zero()) span = given;
  };
  const auto read_name = [&](std::string_view key, std::string& name) {
    if (std::string given = field[key].Text(); !given.empty()) name = std::move(given);
  };
  election.enabled = field["leaderElect"].Flag(true);
  election.name = LeaseNameFor(profile);
  read_name("resourceName", election.name);
  read_name("resourceNamespace", election.namespace_name);
  read_span("leaseDuration", election.lease_duration);
  read_span("renewDeadline", election.renew_deadline);
  read_span("retryPeriod", election.retry_period);
  if (const std::string lock = field["resourceLock"].Text(); !lock.empty() && lock != "leases") {
    field["resourceLock"].Warn("only Leases are used as locks; converted to \"leases\"");
  }
  if (election.enabled && (election.lease_duration <= election.renew_deadline ||
                           election.renew_deadline <= election.retry_period)) {
    field.Fail("leaseDuration must exceed renewDeadline, and renewDeadline retryPeriod");
  }
  return election;
}

std::string ReadBase64(const Field& field) {
  std::string bytes;
  if (!absl::Base64Unescape(field.Text(), &bytes)) field.Fail("must be PEM, encoded in base64");
  return bytes;
}

ExtenderTls ReadExtenderTls(const Field& extender) {
  const Field field = extender["tlsConfig"];
  field.Allow(
      {"insecure", "serverName", "certFile", "keyFile", "caFile", "certData", "keyData", "caData"});
  ExtenderTls tls{field["insecure"].Flag(),      field["serverName"].Text(),
                  field["caFile"].Text(),        field["certFile"].Text(),
                  field["keyFile"].Text(),       ReadBase64(field["caData"]),
                  ReadBase64(field["certData"]), ReadBase64(field["keyData"])};
  if (extender["enableHTTPS"].Flag() && tls.ca_file.empty() && tls.ca_pem.empty() &&
      !tls.insecure) {
    extender["enableHTTPS"].Warn(
        "as in kube-scheduler, the extender's certificate goes unchecked; set tlsConfig.caFile");
    tls.insecure = true;
  }
  return tls;
}

Extender ReadExtender(const Field& field, std::vector<std::string>& ignored_resources) {
  field.Allow({"urlPrefix", "filterVerb", "preemptVerb", "prioritizeVerb", "weight", "bindVerb",
               "enableHTTPS", "tlsConfig", "httpTimeout", "nodeCacheCapable", "managedResources",
               "ignorable"});
  Extender extender{.url_prefix = field["urlPrefix"].Text(),
                    .filter_verb = field["filterVerb"].Text(),
                    .prioritize_verb = field["prioritizeVerb"].Text(),
                    .preempt_verb = field["preemptVerb"].Text(),
                    .bind_verb = field["bindVerb"].Text(),
                    .weight = field["weight"].Int(0, 0, 100'000),
                    .tls = ReadExtenderTls(field),
                    .node_cache_capable = field["nodeCacheCapable"].Flag(),
                    .ignorable = field["ignorable"].Flag()};
  if (const Duration timeout = field["httpTimeout"].Span({}); timeout > Duration::zero()) {
    extender.timeout = timeout;
  }
  const bool called = !(extender.filter_verb + extender.prioritize_verb + extender.preempt_verb +
                        extender.bind_verb)
                           .empty();
  if (called && !extender.url_prefix.starts_with("http://") &&
      !extender.url_prefix.starts_with("https://")) {
    field["urlPrefix"].Fail("must start with http:// or https://");
  }
  if (!extender.prioritize_verb.empty() && extender.weight == 0) {
    field["weight"].Fail("must be 1 or more for an extender with a prioritizeVerb");
  }
  for (const Field& resource : field["managedResources"].Items()) {
    resource.Allow({"name", "ignoredByScheduler"});
    extender.managed_resources.push_back(resource["name"].RequiredText());
    if (resource["ignoredByScheduler"].Flag()) ignored_resources.push_back(resource["name"].Text());
  }
  return extender;
}

void ReadExtenders(const Field& list, SchedulerConfig& config) {
  std::vector<std::string> ignored;
  bool has_binder = false;
  for (const Field& item : list.Items()) {
    config.extenders.push_back(ReadExtender(item, ignored));
    if (!config.extenders.back().bind_verb.empty() && std::exchange(has_binder, true)) {
      item["bindVerb"].Fail("only one extender can bind; remove this or the earlier one");
    }
  }
  std::ranges::stable_partition(config.extenders, [](const Extender& e) { return !e.ignorable; });
  if (ignored.empty()) return;
  // kube-scheduler replaces the profile's own list too.
  for (plugins::ProfileSpec& profile : config.profiles) profile.fit.ignored_resources = ignored;
}

void CheckAgainstEarlier(const ProfileDraft& draft, const plugins::ProfileSpec& spec,
                         const std::vector<plugins::ProfileSpec>& earlier) {
  if (std::ranges::count(earlier, spec.name, &plugins::ProfileSpec::name) != 0) {
    draft.origin["schedulerName"].Fail(fmt::format("two profiles are named {}", spec.name));
  }
  const auto sorter = [](const plugins::ProfileSpec& profile) {
    const auto& sorters = profile.at(plugins::Point::kQueueSort);
    return sorters.empty() ? "" : sorters[0].name;
  };
  if (!earlier.empty() && sorter(earlier[0]) != sorter(spec)) {
    draft.origin["plugins"]["queueSort"].Fail(
        fmt::format("all profiles share one queue; use {} here too", sorter(earlier[0])));
  }
}

boost::json::array ReadProfiles(const Field& list, ConfigVersion version, const Registry& registry,
                                SchedulerConfig& config) {
  const boost::json::value unset;
  std::vector<Field> items = list.Items();
  if (items.empty()) items.push_back(list.Holding(unset));
  boost::json::array documents;
  for (const Field& item : items) {
    ProfileDraft draft = ReadProfileDraft(item);
    if (draft.name.empty() && items.size() > 1) {
      item["schedulerName"].Fail("is required where there are several profiles");
    }
    if (draft.name.empty()) draft.name = kUpstreamProfileName;
    UpgradeToV1(draft, version);
    plugins::ProfileSpec spec = ResolveProfile(draft, registry);
    CheckAgainstEarlier(draft, spec, config.profiles);
    AdviseOnProfile(draft, spec);
    config.profiles.push_back(std::move(spec));
    documents.emplace_back(ToDocument(draft));
  }
  return documents;
}

void WarnOfCollisions(const Field& root, const SchedulerConfig& config) {
  const std::vector<Field> items = root["profiles"].Items();
  for (std::size_t i = 0; i < config.profiles.size(); ++i) {
    if (config.profiles[i].name != kUpstreamProfileName) continue;
    (items.empty() ? root["profiles"] : items[i]["schedulerName"])
        .Warn(
            "default-scheduler is also the cluster's own scheduler, and the two would race for "
            "every pod; set another schedulerName unless Stowage replaces it");
  }
  if (config.election.enabled && config.election.name == "kube-scheduler" &&
      config.election.namespace_name == "kube-system") {
    root["leaderElection"]["resourceName"].Warn(
        "kube-scheduler is also the lease of the cluster's own scheduler, and only one of the two "
        "would run; set another name unless Stowage replaces it");
  }
}

boost::json::object AsV1(boost::json::object document, boost::json::array profiles) {
  boost::json::object v1 = {{"apiVersion", kCurrentApiVersion}, {"kind", kSchedulerConfigKind}};
  for (auto& entry : document) {
    if (entry.key() == "healthzBindAddress" || entry.key() == "metricsBindAddress") continue;
    if (entry.key() == "metadata" || entry.value().is_null()) continue;
    v1.emplace(entry.key(), std::move(entry.value()));
  }
  if (boost::json::value* election = v1.if_contains("leaderElection")) {
    if (auto* lock = election->get_object().if_contains("resourceLock")) *lock = "leases";
  }
  v1["profiles"] = std::move(profiles);
  return v1;
}

}  // namespace

SchedulerConfig DefaultSchedulerConfig(std::string profile_name) {
  SchedulerConfig config{.profiles = {plugins::StowageProfile()}};
  config.profiles[0].name = std::move(profile_name);
  config.election.name = LeaseNameFor(config.profiles[0].name);
  return config;
}

Result<SchedulerConfig> ParseSchedulerConfig(std::string_view bytes, const Registry& registry) {
  Source source = STOWAGE_TRY(FindDocument(bytes, {kSchedulerConfigKind}));
  const Field root(source);
  const ConfigVersion version = ReadConfigVersion(root["apiVersion"]);
  if (root["schedulerName"]) root["schedulerName"].Fail("belongs in an entry of profiles");
  root.Allow({"apiVersion", "kind", "metadata", "profiles", "extenders", "leaderElection",
              "clientConnection", "parallelism", "percentageOfNodesToScore",
              "podInitialBackoffSeconds", "podMaxBackoffSeconds", "enableProfiling",
              "enableContentionProfiling", "delayCacheUntilActive", "healthzBindAddress",
              "metricsBindAddress"});
  NoteUnusedSettings(root);

  SchedulerConfig config;
  ReadBackoff(root, config);
  boost::json::array profiles = ReadProfiles(root["profiles"], version, registry, config);
  ReadExtenders(root["extenders"], config);
  config.client = ReadClientConnection(root["clientConnection"]);
  config.election = ReadLeaderElection(root["leaderElection"], config.profiles[0].name);
  if (source.error) return *source.error;

  config.warnings = std::exchange(source.warnings, {});
  WarnOfCollisions(root, config);
  config.live_warnings = std::move(source.warnings);
  config.as_v1 = AsV1(root.json().get_object(), std::move(profiles));
  return config;
}

Result<SchedulerConfig> LoadSchedulerConfig(const std::filesystem::path& path,
                                            const Registry& registry) {
  if (path.empty()) return DefaultSchedulerConfig();
  Result<SchedulerConfig> config = ParseSchedulerConfig(STOWAGE_TRY(api::ReadFile(path)), registry);
  if (!config) return config.error().In(path.string());
  PrefixWithPath(path, config->warnings);
  PrefixWithPath(path, config->live_warnings);
  return config;
}

}  // namespace stowage::config
