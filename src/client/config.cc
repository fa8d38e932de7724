#include "client/config.h"

#include <cstdlib>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/file.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "client/url.h"

namespace stowage::client {
namespace {

namespace fs = std::filesystem;

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A named cluster, user or context, and the file that defined it.
struct KubeconfigEntry {
  boost::json::value body;
  fs::path file;
  std::string label;

  std::string Text(std::string_view key) const { return TextAt(body, {key}); }
  bool Flag(std::string_view key) const { return At(body, {key}) == true; }
  fs::path Path(std::string_view key) const {
    return Text(key).empty() ? fs::path() : fs::absolute(file).parent_path() / Text(key);
  }
  Error Fault(std::string_view problem) const {
    return Invalid(fmt::format("{}: {}: {}", file.string(), label, problem));
  }
};

/// Several files as one: the first to define something wins, whole.
class MergedKubeconfig {
 public:
  Result<> Add(const fs::path& file) {
    const auto documents = api::ParseYaml(STOWAGE_TRY(api::ReadFile(file)));
    if (!documents) return documents.error().In(file.string());
    if (documents->empty()) return {};
    const boost::json::value& root = documents->front().value;
    const std::string kind = TextAt(root, {"kind"});
    if (!root.is_object() || (!kind.empty() && kind != "Config")) {
      return Invalid(file.string() + ": not a kubeconfig");
    }
    if (current_context_.empty()) current_context_ = TextAt(root, {"current-context"});
    for (const std::string type : {"cluster", "user", "context"}) {
      for (const auto& item : ArrayAt(root, {type + "s"})) {
        const std::string name = TextAt(item, {"name"});
        entries_[type].try_emplace(
            name, KubeconfigEntry{At(item, {type}), file, fmt::format("{} \"{}\"", type, name)});
      }
    }
    return {};
  }

  Result<KubeconfigEntry> Find(const std::string& type, const std::string& name) {
    if (name.empty()) return KubeconfigEntry{};
    const auto& entries = entries_[type];
    if (const auto found = entries.find(name); found != entries.end()) return found->second;
    std::vector<std::string> known;
    for (const auto& entry : entries) known.push_back(entry.first);
    return Invalid(fmt::format("the kubeconfig has no {} \"{}\"; it has [{}]", type, name,
                               fmt::join(known, ", ")));
  }

  bool HasContexts() { return !entries_["context"].empty(); }
  const std::string& current_context() const { return current_context_; }

 private:
  std::string current_context_;
  std::map<std::string, std::map<std::string, KubeconfigEntry>> entries_;
};

Result<MergedKubeconfig> ReadKubeconfigs(const std::string& named) {
  MergedKubeconfig merged;
  if (!named.empty()) {
    STOWAGE_TRY(merged.Add(named));
    return merged;
  }
  std::vector<std::string> files =
      absl::StrSplit(Environment("KUBECONFIG"), ':', absl::SkipEmpty());
  if (files.empty()) files.push_back(Environment("HOME") + "/.kube/config");
  for (const std::string& file : files) {
    std::error_code error;
    if (fs::exists(file, error)) STOWAGE_TRY(merged.Add(file));
  }
  return merged;
}

std::vector<std::string> TextsOf(const boost::json::value& list) {
  std::vector<std::string> texts;
  for (const auto& item : ArrayAt(list)) texts.push_back(TextAt(item));
  return texts;
}

Result<Source> ReadPemSource(const KubeconfigEntry& entry, const std::string& key) {
  Source source;
  if (!absl::Base64Unescape(entry.Text(key + "-data"), &source.data)) {
    return entry.Fault(key + "-data is not base64");
  }
  if (!source.data.empty()) return source;
  source.file = entry.Path(key);
  if (source.file.empty()) return source;
  if (const auto read = api::ReadFile(source.file); !read) {
    return entry.Fault(key + ": " + read.error().message);
  }
  return source;
}

Result<> ReadCluster(const KubeconfigEntry& cluster, Config& config) {
  config.server = cluster.Text("server");
  config.proxy_url = cluster.Text("proxy-url");
  config.tls_server_name = cluster.Text("tls-server-name");
  config.insecure = cluster.Flag("insecure-skip-tls-verify");
  config.compress = !cluster.Flag("disable-compression");
  config.certificate_authority = STOWAGE_TRY(ReadPemSource(cluster, "certificate-authority"));
  if (config.insecure && !config.certificate_authority.empty()) {
    return cluster.Fault("set either certificate-authority or insecure-skip-tls-verify, not both");
  }
  return {};
}

Result<boost::json::object> ClusterInfo(const KubeconfigEntry& cluster, const Config& config) {
  boost::json::object info;
  for (const char* key : {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url",
                          "disable-compression"}) {
    if (const auto& value = At(cluster.body, {key}); !value.is_null()) info[key] = value;
  }
  const Source& authority = config.certificate_authority;
  if (!authority.empty()) {
    info["certificate-authority-data"] = absl::Base64Escape(
        authority.file.empty() ? authority.data : STOWAGE_TRY(api::ReadFile(authority.file)));
  }
  for (const auto& extension : ArrayAt(cluster.body, {"extensions"})) {
    if (TextAt(extension, {"name"}) == "client.authentication.k8s.io/exec") {
      info["config"] = At(extension, {"extension"});
    }
  }
  return info;
}

Result<ExecConfig> ReadExec(const KubeconfigEntry& user, const KubeconfigEntry& cluster,
                            const Config& config) {
  const KubeconfigEntry exec{At(user.body, {"exec"}), user.file, user.label};
  ExecConfig result{.api_version = exec.Text("apiVersion"),
                    .command = exec.Text("command"),
                    .args = TextsOf(At(exec.body, {"args"})),
                    .install_hint = exec.Text("installHint"),
                    .interactive_mode = exec.Text("interactiveMode")};
  if (result.command.empty()) return user.Fault("exec.command is missing");
  if (result.api_version != "client.authentication.k8s.io/v1" &&
      result.api_version != "client.authentication.k8s.io/v1beta1") {
    return user.Fault("exec.apiVersion must be client.authentication.k8s.io/v1 or v1beta1");
  }
  if (result.command.find('/') != std::string::npos) result.command = exec.Path("command");
  for (const auto& variable : ArrayAt(exec.body, {"env"})) {
    result.env.emplace_back(TextAt(variable, {"name"}), TextAt(variable, {"value"}));
  }
  if (exec.Flag("provideClusterInfo")) result.cluster = STOWAGE_TRY(ClusterInfo(cluster, config));
  return result;
}

Result<> ReadUser(const KubeconfigEntry& user, const KubeconfigEntry& cluster, Config& config) {
  config.client_certificate = STOWAGE_TRY(ReadPemSource(user, "client-certificate"));
  config.client_key = STOWAGE_TRY(ReadPemSource(user, "client-key"));
  if (config.client_certificate.empty() != config.client_key.empty()) {
    return user.Fault("client-certificate and client-key must be set together");
  }
  config.token = {user.Text("token"), user.Path("tokenFile")};
  config.username = user.Text("username");
  config.password = user.Text("password");
  if (At(user.body, {"auth-provider"}).is_object()) {
    return user.Fault("auth-provider is not supported; use an exec plugin such as kubelogin");
  }
  if (At(user.body, {"exec"}).is_object()) {
    config.exec = STOWAGE_TRY(ReadExec(user, cluster, config));
  }
  config.impersonate_user = user.Text("as");
  config.impersonate_uid = user.Text("as-uid");
  config.impersonate_groups = TextsOf(At(user.body, {"as-groups"}));
  for (const auto& extra : ObjectAt(user.body, {"as-user-extra"})) {
    for (std::string& value : TextsOf(extra.value())) {
      config.impersonate_extra.emplace_back(extra.key(), std::move(value));
    }
  }
  return {};
}

Result<Config> ReadContext(MergedKubeconfig& merged, const std::string& name) {
  const auto context = STOWAGE_TRY(merged.Find("context", name));
  const auto cluster = STOWAGE_TRY(merged.Find("cluster", context.Text("cluster")));
  const auto user = STOWAGE_TRY(merged.Find("user", context.Text("user")));
  Config config;
  if (!context.Text("namespace").empty()) config.default_namespace = context.Text("namespace");
  STOWAGE_TRY(ReadCluster(cluster, config));
  STOWAGE_TRY(ReadUser(user, cluster, config));
  return config;
}

Result<Config> FindConfig(const ClientOptions& options) {
  auto merged = STOWAGE_TRY(ReadKubeconfigs(options.kubeconfig));
  const std::string context = options.context.empty() ? merged.current_context() : options.context;
  if (!context.empty()) return ReadContext(merged, context);
  if (!options.server.empty()) return Config{};
  if (!options.kubeconfig.empty() || merged.HasContexts()) {
    return Invalid(
        "the kubeconfig has no current-context; choose one with kubectl config "
        "use-context");
  }
  if (!Environment("KUBERNETES_SERVICE_HOST").empty()) return InClusterConfig();
  return Error{ErrorCode::kNotFound,
               "no cluster is configured: pass --kubeconfig, set KUBECONFIG, or run in a pod"};
}

void DropCredentials(Config& config) {
  config.client_certificate = config.client_key = config.token = {};
  config.username = config.password = "";
  config.exec.reset();
}

}  // namespace

Result<Config> LoadConfig(const ClientOptions& options) {
  Config config = STOWAGE_TRY(FindConfig(options));
  if (!options.server.empty()) config.server = options.server;
  if (config.server.empty()) return Invalid("the kubeconfig's cluster has no server");
  if (config.server.find("://") == std::string::npos) config.server.insert(0, "https://");
  // As with kubectl, no secret travels in the clear.
  if (absl::StartsWithIgnoreCase(config.server, "http://")) DropCredentials(config);
  if (!options.impersonate_user.empty() || !options.impersonate_groups.empty()) {
    config.impersonate_user = options.impersonate_user;
    config.impersonate_groups = options.impersonate_groups;
    config.impersonate_uid.clear();
    config.impersonate_extra.clear();
  }
  config.user_agent = options.user_agent;
  return config;
}

Result<Config> InClusterConfig(const std::filesystem::path& folder) {
  const std::string host = Environment("KUBERNETES_SERVICE_HOST");
  const std::string port = Environment("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty()) {
    return Error{ErrorCode::kNotFound, "KUBERNETES_SERVICE_HOST and _PORT are not both set"};
  }
  if (const auto token = api::ReadFile(folder / "token"); !token) {
    return token.error().In("this pod has no service account token");
  }
  Config config;
  config.server = "https://" + JoinHostPort(host, port);
  config.token.file = folder / "token";
  config.certificate_authority.file = folder / "ca.crt";
  if (const auto name = api::ReadFile(folder / "namespace")) {
    config.default_namespace = std::string(absl::StripAsciiWhitespace(*name));
  }
  return config;
}

}  // namespace stowage::client
