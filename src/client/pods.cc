#include <chrono>

#include <absl/strings/numbers.h>

#include <stowage/pods.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/object_requests.h"
#include "client/url.h"
#include "client/websocket.h"

namespace stowage {
namespace {

enum ExecChannel : unsigned char { kStdin, kStdout, kStderr, kExecStatus, kCloseChannel = 255 };
constexpr std::string_view kExecWithClose = "v5.channel.k8s.io";

std::string LogUrl(std::string path, const LogOptions& options) {
  client::AddParameter(path, "container", options.container);
  if (options.follow) client::AddParameter(path, "follow", "true");
  if (options.previous) client::AddParameter(path, "previous", "true");
  if (options.timestamps) client::AddParameter(path, "timestamps", "true");
  if (options.tail_lines)
    client::AddParameter(path, "tailLines", std::to_string(*options.tail_lines));
  if (options.since) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(*options.since);
    client::AddParameter(path, "sinceSeconds", std::to_string(seconds.count()));
  }
  return path;
}

std::string ExecUrl(std::string path, const std::vector<std::string>& command,
                    const ExecOptions& options) {
  path += "?stdout=true&stderr=true";
  if (!options.input.empty()) client::AddParameter(path, "stdin", "true");
  client::AddParameter(path, "container", options.container);
  // An empty argument counts too.
  for (const std::string& word : command) path += "&command=" + client::Escape(word);
  return path;
}

Result<int> ExitCodeOf(const std::string& text) {
  const auto status = api::ParseJson(text);
  if (!status)
    return Error{ErrorCode::kUnavailable, "the connection broke before the command ended"};
  if (client::TextAt(*status, {"status"}) == "Success") return 0;
  for (const auto& cause : client::ArrayAt(*status, {"details", "causes"})) {
    int code = 0;
    if (client::TextAt(cause, {"reason"}) == "ExitCode" &&
        absl::SimpleAtoi(client::TextAt(cause, {"message"}), &code))
      return code;
  }
  return Failure(client::TextAt(*status, {"message"}));
}

}  // namespace

Pods::Pods(Client client, std::string namespace_)
    : json_{std::move(client), std::move(namespace_), {"v1", "Pod", "pods"}} {}

Result<std::string> Pods::Logs(std::string_view name, const LogOptions& options) const {
  std::string log;
  STOWAGE_TRY(StreamLogs(name, options, [&log](std::string_view piece) {
    log += piece;
    return Result<>();
  }));
  return log;
}

Result<> Pods::StreamLogs(std::string_view name, const LogOptions& options,
                          const std::function<Result<>(std::string_view)>& consume) const {
  const std::string path = STOWAGE_TRY(client::ObjectPath(json_, {{}, std::string(name)}, "log"));
  Request request{.path = LogUrl(path, options), .accept = "*/*", .stop = options.stop};
  // A container may be silent for any time.
  if (options.follow) request.timeout = std::chrono::years(10);
  Result<> ended = json_.client.Stream(request, consume);
  if (!ended && ended.error().code == ErrorCode::kCancelled && options.stop.stop_requested())
    return {};
  return ended;
}

Result<ExecResult> Pods::Exec(std::string_view name, const std::vector<std::string>& command,
                              const ExecOptions& options) const {
  if (command.empty()) return Invalid("there is no command to run");
  const auto started = std::chrono::steady_clock::now();
  const std::string path = STOWAGE_TRY(client::ObjectPath(json_, {{}, std::string(name)}, "exec"));
  auto socket = STOWAGE_TRY(
      client::WebSocket::Open(json_.client, ExecUrl(path, command, options),
                              std::string(kExecWithClose) + ", v4.channel.k8s.io", options.stop));
  socket.Send(kStdin, options.input);
  if (!options.input.empty() && socket.protocol() == kExecWithClose)
    socket.Send(kCloseChannel, std::string(1, kStdin));

  ExecResult result;
  std::string status;
  const client::WebSocket::Consumer consume = [&](unsigned char channel, std::string_view data) {
    if (channel == kExecStatus) status += data;
    if (data.empty() || (channel != kStdout && channel != kStderr)) return;
    if (const auto& handler = channel == kStdout ? options.on_output : options.on_errors)
      return handler(data);
    (channel == kStdout ? result.output : result.errors) += data;
  };
  while (STOWAGE_TRY(socket.Step(consume))) {
    if (options.stop.stop_requested()) return Error{ErrorCode::kCancelled, "cancelled"};
    if (options.timeout && std::chrono::steady_clock::now() - started > *options.timeout) {
      return Error{ErrorCode::kUnavailable,
                   "the command did not end in " + FormatDuration(*options.timeout)};
    }
  }
  result.exit_code = STOWAGE_TRY(ExitCodeOf(status));
  return result;
}

Result<> Pods::Evict(std::string_view name, const DeleteOptions& options) const {
  const std::string path =
      STOWAGE_TRY(client::ObjectPath(json_, {{}, std::string(name)}, "eviction"));
  boost::json::object eviction{{"apiVersion", "policy/v1"},
                               {"kind", "Eviction"},
                               {"deleteOptions", client::DeleteOptionsJson(options)}};
  client::ObjectIn(eviction, "metadata")["name"] = name;
  // A budget's refusal asks for a retry, which would hold the caller for minutes.
  STOWAGE_TRY(json_.client.Send(
      {.method = "POST", .path = path, .body = api::ToJson(eviction), .retries = 0}));
  return {};
}

}  // namespace stowage
