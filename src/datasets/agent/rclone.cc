#include "datasets/agent/rclone.h"

#include <csignal>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/file.h"
#include "api/text.h"
#include "client/waiting.h"
#include "datasets/agent/agent.h"

namespace stowage::datasets {
namespace {

std::string OptionVariable(const std::string& remote, const std::string& option) {
  return absl::AsciiStrToUpper("RCLONE_CONFIG_" + remote + "_" + option);
}

/// Defines `remote` as the folder at `depth` above the origins `members`, and returns its address.
/// A combine remote is one level deep, so each folder needs its own.
std::string DefineFolder(const std::vector<Origin>& origins,
                         const std::vector<std::size_t>& members, std::size_t depth,
                         const std::string& remote, Environment& environment) {
  if (origins[members.front()].path.size() == depth) return RemoteOf(origins, members.front());
  std::map<std::string, std::vector<std::size_t>> children;
  for (const std::size_t member : members)
    children[origins[member].path.at(depth)].push_back(member);
  std::vector<std::string> upstreams;
  for (const auto& [name, below] : children) {
    const std::string child = fmt::format("{}x{}", remote, upstreams.size());
    upstreams.push_back(name + "=" + DefineFolder(origins, below, depth + 1, child, environment));
  }
  for (std::string& entry : upstreams)
    entry = '"' + absl::StrReplaceAll(entry, {{"\"", "\"\""}}) + '"';
  environment[OptionVariable(remote, "type")] = "combine";
  environment[OptionVariable(remote, "upstreams")] = fmt::to_string(fmt::join(upstreams, " "));
  return remote + ":";
}

class CapturedOutput {
 public:
  CapturedOutput() = default;
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput() { close(fd_); }

  int fd() const { return fd_; }
  Result<std::string> Read() const { return api::ReadFile(fmt::format("/proc/self/fd/{}", fd_)); }

 private:
  const int fd_ = memfd_create("rclone", MFD_CLOEXEC);
};

/// A server may quote the credentials that it refuses.
std::string WithoutSecrets(std::string text) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with(kSecretVariablePrefix)) continue;
    const std::string secret(api::Trimmed(variable.substr(variable.find('=') + 1)));
    if (!secret.empty()) absl::StrReplaceAll({{secret, "(secret)"}}, &text);
  }
  return text;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

std::string RemoteOf(const std::vector<Origin>& origins, std::size_t index) {
  const Origin& origin = origins[index];
  return fmt::format("origin{}:{}", index, origin.backend == "http" ? "" : origin.location);
}

Environment RemotesFor(const std::vector<Origin>& origins) {
  Environment environment;
  std::vector<Origin> rooted = origins;
  std::vector<std::size_t> all;
  for (Origin& origin : rooted) {
    const std::string remote = fmt::format("origin{}", all.size());
    for (const auto& [name, value] : origin.options)
      environment[OptionVariable(remote, name)] = value;
    for (const auto& [name, variable] : origin.secret_options) {
      environment[OptionVariable(remote, name)] = api::Trimmed(Variable(variable));
    }
    environment[OptionVariable(remote, "type")] = origin.backend;
    if (origin.backend == "http") environment[OptionVariable(remote, "url")] = origin.location;
    origin.path.insert(origin.path.begin(), kDataFolder);
    all.push_back(all.size());
  }
  if (!all.empty()) DefineFolder(rooted, all, 0, "tree", environment);
  // A local origin above a tier's path would show other datasets' caches.
  environment["RCLONE_EXCLUDE"] = fmt::format("{}/**", kCacheFolder);
  return environment;
}

Environment GatewayRemote(const std::string& url) {
  // By default rclone keeps to 100 WebDAV requests a second.
  return {{"RCLONE_WEBDAV_URL", url}, {"RCLONE_WEBDAV_PACER_MIN_SLEEP", "0"}};
}

Result<std::unique_ptr<Rclone>> Rclone::Start(const std::vector<std::string>& arguments,
                                              const Environment& environment) {
  auto rclone = std::make_unique<Rclone>();
  STOWAGE_TRY(rclone->Spawn(arguments, environment, STDOUT_FILENO, STDERR_FILENO));
  return rclone;
}

Result<std::string> Rclone::Run(const std::vector<std::string>& arguments,
                                const Environment& environment, const std::stop_token& stop) {
  const CapturedOutput output;
  const CapturedOutput errors;
  Rclone rclone;
  STOWAGE_TRY(rclone.Spawn(arguments, environment, output.fd(), errors.fd()));
  while (!rclone.Wait(std::chrono::hours(1), stop)) {
    if (stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
  }
  if (rclone.exit_code_ == 0) return output.Read();
  const std::string log(api::Trimmed(STOWAGE_TRY(errors.Read())));
  if (log.empty()) return Failure(fmt::format("rclone exited with code {}", *rclone.exit_code_));
  return Failure(WithoutSecrets(log.substr(log.rfind('\n') + 1)));
}

Rclone::~Rclone() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Rclone::Signal(int signal) const {
  if (const int pid = pid_; pid != 0) kill(pid, signal);
}

std::optional<int> Rclone::Wait(Duration timeout, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!exit_code_) {
    if (int status = 0; waitpid(pid_, &status, WNOHANG) == pid_) {
      pid_ = 0;
      exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (std::chrono::steady_clock::now() >= deadline ||
               !client::SleepFor(std::chrono::milliseconds(50), stop)) {
      break;
    }
  }
  return exit_code_;
}

Result<> Rclone::Spawn(std::vector<std::string> arguments, const Environment& environment,
                       int output, int errors) {
  // Nothing else of this process's environment may configure rclone.
  std::vector<std::string> variables = {"PATH=" + Variable("PATH"), "HOME=/",
                                        "RCLONE_CONFIG=/dev/null", "RCLONE_LOG_FORMAT=nolevel"};
  for (const auto& [name, value] : environment) variables.push_back(name + "=" + value);
  arguments.insert(arguments.begin(), "rclone");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, "rclone", &actions, nullptr, NullTerminated(arguments).data(),
                   NullTerminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Failure("cannot start rclone: " + std::system_category().message(error));
  pid_ = pid;
  return {};
}

}  // namespace stowage::datasets
