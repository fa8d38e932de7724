#include "datasets/engines/builtin/origin/rclone.h"

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "datasets/agent/agent.h"
#include "datasets/agent/password.h"
#include "datasets/agent/protocol.h"
#include "datasets/agent/sockets.h"

namespace stowage::datasets {

Result<std::unique_ptr<Rclone>> Rclone::Start(Environment environment, std::string_view authorities,
                                              Duration silence, const std::stop_token& stop) {
  // The port is free again once the listener has gone.
  const std::string address = STOWAGE_TRY(Listen("127.0.0.1", 0)).address;
  const std::string password = STOWAGE_TRY(NewPassword());
  environment.insert({{"HOME", "/"},
                      {"SSL_CERT_FILE", "/proc/self/fd/0"},
                      {"RCLONE_CONFIG", "/dev/null"},
                      {"RCLONE_RC_ADDR", address},
                      {"RCLONE_RC_USER", kPasswordUser},
                      {"RCLONE_RC_PASS", password},
                      {"RCLONE_TIMEOUT", FormatDuration(silence)},
                      {"RCLONE_CONTIMEOUT", FormatDuration(silence / 3)}});
  // A cloud's webhook tells a pod of its role in these.
  environment.merge(VariablesFrom("AWS_"));
  const auto certificates = STOWAGE_TRY(process::MemoryFile::Create(authorities));
  auto rclone = std::make_unique<Rclone>();
  rclone->url_ = "http://" + address;
  rclone->authorization_ = AuthorizationFor(password);
  // Without --use-server-modtime, a listing would ask for each file's time. Errors come back in its
  // answers, which are logged without secrets.
  rclone->process_ = STOWAGE_TRY(process::Process::Start(
      {"rclone", "rcd", "--use-server-modtime", "--low-level-retries=2", "--log-level=CRITICAL",
       "--rc-server-write-timeout=24h"},
      {.env = std::move(environment), .inherit_env = false, .input = certificates->fd()}));
  while (!rclone->Call("rc/noop", boost::json::object(), {.stop = stop})) {
    STOWAGE_TRY(rclone->Check());
    if (!client::SleepFor(std::chrono::milliseconds(50), stop)) break;
  }
  return rclone;
}

Result<> Rclone::Check() const {
  const std::optional<int> code = process_->Wait(Duration::zero());
  return code ? Failure(fmt::format("rclone exited with code {}", *code)) : Result<>();
}

Result<boost::json::value> Rclone::Call(const std::string& method,
                                        const boost::json::value& arguments,
                                        const Limits& limits) const {
  const Headers headers = {{"authorization", authorization_}, {"content-type", "application/json"}};
  const WholeResponse response = STOWAGE_TRY(
      FetchWhole(url_, {"POST", "/" + method, headers, api::ToJson(arguments)}, limits));
  boost::json::value answer = STOWAGE_TRY(api::ParseJson(response.body));
  if (response.head.status == 200) return answer;
  const std::string message = WithoutSecrets(client::TextAt(answer, {"error"}));
  return response.head.status == 404 ? Error{ErrorCode::kNotFound, message, 404}
                                     : Unavailable(message);
}

}  // namespace stowage::datasets
