#include "datasets/agent/origin/rclone.h"

#include <algorithm>
#include <csignal>
#include <system_error>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/json.h"
#include "api/text.h"
#include "client/json_access.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/descriptor.h"
#include "datasets/agent/origin/http_answers.h"
#include "datasets/agent/password.h"

namespace stowage::datasets {
namespace {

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

/// rclone answers 500 for nearly every error, and tells a refusal only in words.
ErrorCode CodeOfRcloneError(int status, const std::string& words) {
  if (status == 404) return ErrorCode::kNotFound;
  if (absl::StrContains(words, "StatusCode: 403") || absl::StrContains(words, "permission denied"))
    return ErrorCode::kForbidden;
  return ErrorCode::kUnavailable;
}

Result<int> UnusedLoopbackPort() {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(*probe, generic, size) != 0 || getsockname(*probe, generic, &size) != 0)
    return SystemFailure("find a port for rclone");
  return ntohs(address.sin_port);
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

Result<std::unique_ptr<Rclone>> Rclone::Start(Environment environment, Duration silence,
                                              const std::stop_token& stop) {
  const std::string address = fmt::format("127.0.0.1:{}", STOWAGE_TRY(UnusedLoopbackPort()));
  const std::string password = STOWAGE_TRY(NewPassword());
  environment.insert({{"RCLONE_RC_ADDR", address},
                      {"RCLONE_RC_USER", kPasswordUser},
                      {"RCLONE_RC_PASS", password},
                      {"RCLONE_TIMEOUT", FormatDuration(silence)},
                      {"RCLONE_CONTIMEOUT", FormatDuration(silence / 3)}});
  auto rclone = std::make_unique<Rclone>();
  rclone->url_ = "http://" + address;
  rclone->authorization_ = AuthorizationFor(password);
  STOWAGE_TRY(rclone->Spawn(environment));
  while (!rclone->Call("rc/noop", boost::json::object(), {.stop = stop})) {
    STOWAGE_TRY(rclone->Check());
    if (!client::SleepFor(std::chrono::milliseconds(50), stop)) break;
  }
  return rclone;
}

Rclone::~Rclone() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Result<> Rclone::Check() {
  if (pid_ == 0) return Failure("rclone has exited");
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) != pid_) return {};
  pid_ = 0;
  return Failure(fmt::format("rclone exited with code {}",
                             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)));
}

Result<boost::json::value> Rclone::Call(const std::string& method,
                                        const boost::json::value& arguments,
                                        const Limits& limits) const {
  const Headers headers = {{"authorization", authorization_}, {"content-type", "application/json"}};
  const WholeResponse response = STOWAGE_TRY(
      FetchWhole(url_, {"POST", "/" + method, headers, api::ToJson(arguments)}, limits));
  boost::json::value answer = STOWAGE_TRY(api::ParseJson(response.body));
  if (response.head.status == 200) return answer;
  const std::string words = WithoutSecrets(client::TextAt(answer, {"error"}));
  return Error{CodeOfRcloneError(response.head.status, words), words};
}

Result<OriginStream> Rclone::Open(const std::string& remote, const std::string& path,
                                  std::int64_t offset, std::int64_t length,
                                  const Limits& limits) const {
  return OpenRange(url_,
                   {.target = EscapePath(fmt::format("/[{}]{}", remote, path)),
                    .headers = {{"authorization", authorization_}}},
                   offset, length, limits);
}

Result<> Rclone::Spawn(const Environment& environment) {
  // Nothing else of this process's environment may configure rclone.
  std::vector<std::string> variables = {"PATH=" + Variable("PATH"), "HOME=/",
                                        "RCLONE_CONFIG=/dev/null"};
  for (const auto& [name, value] : environment) variables.push_back(name + "=" + value);
  // Without --use-server-modtime, a listing of S3 would ask for each file's time. Errors come back
  // in its answers, which are logged without secrets.
  std::vector<std::string> arguments = {"rclone",
                                        "rcd",
                                        "--rc-serve",
                                        "--use-server-modtime",
                                        "--low-level-retries=2",
                                        "--log-level=CRITICAL",
                                        "--rc-server-write-timeout=24h"};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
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
