#include "datasets/engine.h"

#include <filesystem>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "api/json.h"
#include "api/text.h"
#include "client/json_access.h"
#include "datasets/agent/password.h"

namespace stowage::datasets {
namespace {

constexpr const char* kNamesProperty = "alluxio.user.metadata.cache.max.size";
/// On workers since 0.3.0, whose versions of a file differ from those of 0.2.0.
constexpr const char* kWireAnnotation = "stowage.dev/cache-protocol";

Error OnlyAlluxioServes(const std::string& what) {
  return Invalid(fmt::format(
      "{} is served only by the Alluxio engine; create the runtime with spec.{} to get that", what,
      kVersionField));
}

Result<> AcceptOrigin(Origin& origin, CacheSpec& cache) {
  if (origin.backend == "oss") {
    if (!origin.Has("endpoint")) return Invalid("options: needs fs.oss.endpoint");
    origin.backend = "s3";
    origin.options.emplace("provider", "Alibaba");
  }
  if (origin.backend == "s3") {
    origin.options.emplace("provider", origin.Has("endpoint") ? "Other" : "AWS");
  } else if (origin.backend != "http" && origin.backend != "local") {
    return OnlyAlluxioServes("mountPoint: " + api::Quoted(origin.backend));
  }
  IgnoreOptions(origin, cache, &IsAlluxioOption);
  return {};
}

/// Reads "30s", "5min" or "1h". Alluxio's "0" (at every use) and "-1" (never) are not served.
std::optional<std::chrono::seconds> RefreshOf(const std::string& interval) {
  const auto read = ParseDuration(
      absl::StrReplaceAll(interval, {{"sec", "s"}, {"min", "m"}, {"hour", "h"}, {"hr", "h"}}));
  if (!read || *read < std::chrono::seconds(1)) return std::nullopt;
  return std::chrono::floor<std::chrono::seconds>(*read);
}

/// Call it before the pod gets privileges or other volumes, which the keeper needs not.
void AddKeeper(AgentPod& pod) {
  pod.Mount(pod.config.state_folder, "emptyDir", {{"medium", "Memory"}});
  boost::json::object keeper = pod.Helper("keeper", pod.config);
  // A quota or a class of service that the fuse container meets must not be lost through this one.
  const boost::json::object small = {{"cpu", "100m"}, {"memory", "64Mi"}};
  boost::json::object& resources = client::ObjectIn(keeper, "resources");
  for (const auto& kind : pod.container["resources"].as_object()) {
    for (const auto& amount : small) {
      if (kind.value().as_object().contains(amount.key()))
        client::ObjectIn(resources, kind.key())[amount.key()] = amount.value();
    }
  }
  pod.containers.emplace_back(std::move(keeper));
}

class Builtin final : public Engine {
 public:
  const char* name() const override { return "stowage"; }
  const char* summary() const override { return "served read-only by Stowage, not by Alluxio"; }
  bool loads_copies() const override { return true; }

  Result<> Accept(const RuntimeSpec& runtime, const Settings& settings,
                  CacheSpec& cache) const override {
    if (cache.writable())
      return OnlyAlluxioServes("Dataset: spec.accessModes: any mode but ReadOnlyMany");
    for (std::size_t i = 0; i < cache.origins.size(); ++i) {
      if (const auto accepted = AcceptOrigin(cache.origins[i], cache); !accepted)
        return accepted.error().In(fmt::format("Dataset: spec.mounts[{}]", i));
    }
    STOWAGE_TRY(ReadTiers(runtime, 1, settings, cache));
    if (cache.tiers.size() > 1)
      return OnlyAlluxioServes("AlluxioRuntime: spec.tieredstore.levels[0]: a list of paths");
    for (const auto& [property, value] : runtime.properties) {
      if (property == kRefreshProperty && (cache.refresh = RefreshOf(value))) continue;
      if (std::int64_t names = 0;
          property == kNamesProperty && absl::SimpleAtoi(value, &names) && names > 0) {
        cache.most_names = names;
      } else {
        cache.ignored.push_back("spec.properties." + property);
      }
    }
    return {};
  }

  void Equip(const CacheSpec& cache, const Settings& settings, AgentPod& pod) const override {
    if (pod.role != "master") pod.FromSecret(kPasswordVariable, {cache.id.guard(), "password"});
    if (cache.most_names) pod.config.most_names = *cache.most_names;
    if (pod.role == "fuse") {
      AddKeeper(pod);
      // Long enough for the next pod to pull its image and start.
      pod.config.handover_seconds = 80;
      pod.spec["terminationGracePeriodSeconds"] = pod.config.handover_seconds + 10;
      pod.annotations[kHandoverAnnotation] = "true";
      pod.MountOnNode(settings);
      pod.config.socket_folder = pod.config.folder + "/" + kSocketFolder;
    }
    if (pod.role == "fuse" || pod.role == "loader") {
      pod.config.workers_file = pod.Follow(kWorkersAnnotation);
      return;
    }
    pod.ReachOrigins(cache);
    if (pod.role == "master") return;

    pod.annotations[kWireAnnotation] = "2";
    pod.config.page_port = kPagePort;
    pod.config.folder = "/cache";
    pod.config.cache_bytes = cache.tiers.front().evict_above;
    pod.MountTier(cache.tiers.front(), pod.config.folder);
    if (cache.refresh) pod.config.refresh_seconds = cache.refresh->count();
    const std::string sockets = std::filesystem::path(settings.mount_root) / kSocketFolder;
    pod.Mount(pod.config.socket_folder, "hostPath",
              {{"path", sockets}, {"type", "DirectoryOrCreate"}}, {{"readOnly", true}});
  }

  Resource guard_kind() const override { return {"v1", "Secret", "secrets"}; }

  Result<boost::json::object> GuardContent(const Identity& /*id*/) const override {
    const std::string password = STOWAGE_TRY(NewPassword());
    return boost::json::object{{"immutable", true},
                               {"stringData", boost::json::object{{"password", password}}}};
  }

  Announcement Announce(const CacheState& state) const override {
    // The two releases refuse each other's versions, so readers pass from one to the other at once.
    std::vector<WorkerAddress> workers;
    std::vector<WorkerAddress> older;
    for (const auto& pod : state.worker_pods) {
      if (!pod->ready() || pod->status.pod_ip.empty()) continue;
      (pod->metadata.annotations.contains(kWireAnnotation) ? workers : older)
          .push_back({.ip = pod->status.pod_ip, .name = pod->metadata.name});
    }
    if (workers.empty()) workers = std::move(older);
    return {kWorkersAnnotation, api::ToJson(ToJson(workers)), state.client_pods()};
  }
};

}  // namespace

const Engine& BuiltinEngine() {
  static const Builtin engine;
  return engine;
}

}  // namespace stowage::datasets
