#include "client/exec_plugin.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <map>
#include <system_error>
#include <vector>

#include <boost/json/serialize.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/json.h"
#include "client/json_access.h"

namespace stowage::client {
namespace {

std::vector<std::string> PluginEnvironment(const ExecConfig& exec, bool interactive) {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t split = text.find('=');
    if (split != text.npos) variables.emplace(text.substr(0, split), text.substr(split + 1));
  }
  for (const auto& [name, value] : exec.env) variables[name] = value;
  boost::json::object spec{{"interactive", interactive}};
  if (exec.cluster) spec["cluster"] = *exec.cluster;
  variables["KUBERNETES_EXEC_INFO"] = boost::json::serialize(boost::json::object{
      {"apiVersion", exec.api_version}, {"kind", "ExecCredential"}, {"spec", spec}});

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

Result<pid_t> SpawnPlugin(const ExecConfig& exec, bool interactive, int output) {
  std::vector<std::string> arguments = exec.args;
  arguments.insert(arguments.begin(), exec.command);
  std::vector<std::string> environment = PluginEnvironment(exec, interactive);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!interactive) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, exec.command.c_str(), &actions, nullptr, NullTerminated(arguments).data(),
                   NullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return pid;
  return Failure(std::generic_category().message(error) +
                 (exec.install_hint.empty() ? "" : ". " + exec.install_hint));
}

Result<std::string> ReadPluginOutput(int pipe) {
  // Long enough for someone to sign in through a browser.
  constexpr int kPatienceMs = 5 * 60 * 1000;
  constexpr std::size_t kLimit = 1 << 20;
  std::string output;
  while (output.size() <= kLimit) {
    pollfd readable{pipe, POLLIN, 0};
    const int ready = poll(&readable, 1, kPatienceMs);
    if (ready == 0) return Failure("it printed nothing for 5 minutes");
    if (ready < 0) continue;
    std::array<char, 4096> buffer;
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size > 0) {
      output.append(buffer.data(), size);
    } else if (size == 0 || errno != EINTR) {
      return output;
    }
  }
  return Failure("it printed more than 1 MiB");
}

Result<std::string> CapturePlugin(const ExecConfig& exec) {
  const bool interactive = exec.interactive_mode != "Never" && isatty(STDIN_FILENO) != 0;
  if (exec.interactive_mode == "Always" && !interactive) return Failure("it needs a terminal");
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Failure(std::generic_category().message(errno));
  const auto pid = SpawnPlugin(exec, interactive, ends[1]);
  close(ends[1]);
  auto output = pid ? ReadPluginOutput(ends[0]) : pid.error();
  close(ends[0]);
  if (!pid) return output;

  if (!output) kill(*pid, SIGKILL);
  int status = 0;
  while (waitpid(*pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (!output || status == 0) return output;
  return Failure(WIFEXITED(status) ? fmt::format("it exited with code {}", WEXITSTATUS(status))
                                   : fmt::format("it was ended by signal {}", WTERMSIG(status)));
}

Result<ExecCredential> ObtainCredential(const ExecConfig& exec) {
  const std::string output = STOWAGE_TRY(CapturePlugin(exec));
  const auto reply = api::ParseJson(output);
  if (!reply || TextAt(*reply, {"apiVersion"}) != exec.api_version) {
    return Failure("it did not print an ExecCredential of " + exec.api_version);
  }
  const auto& status = At(*reply, {"status"});
  ExecCredential credential{TextAt(status, {"token"}), TextAt(status, {"clientCertificateData"}),
                            TextAt(status, {"clientKeyData"})};
  if (credential.token.empty() && (credential.certificate.empty() || credential.key.empty())) {
    return Failure("it printed neither a token nor a certificate with its key");
  }
  if (const std::string expires = TextAt(status, {"expirationTimestamp"}); !expires.empty()) {
    credential.expires = STOWAGE_TRY(ParseTime(expires));
  }
  return credential;
}

}  // namespace

Result<ExecCredential> RunExecPlugin(const ExecConfig& exec) {
  auto credential = ObtainCredential(exec);
  if (credential) return credential;
  return Error{ErrorCode::kUnauthorized,
               fmt::format("credential plugin {}: {}", exec.command, credential.error().message)};
}

}  // namespace stowage::client
