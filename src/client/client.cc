#include <future>
#include <utility>

#include <stowage/client.h>

#include "api/json.h"
#include "client/config.h"
#include "client/json_access.h"
#include "client/session.h"

namespace stowage {

Result<Client> Client::Connect(const ClientOptions& options) {
  return Client(STOWAGE_TRY(client::LoadConfig(options)));
}

Client::Client(client::Config config)
    : session_(std::make_shared<client::Session>(
          std::make_shared<client::Credentials>(std::move(config)))) {}

Result<std::string> Client::Send(Request request) const {
  if (session_->dispatcher.OnOwnThread())
    return Failure("Send would block its client's own thread");
  const auto promise = std::make_shared<std::promise<Result<std::string>>>();
  auto future = promise->get_future();
  SendAsync(std::move(request),
            [promise](Result<std::string> result) { promise->set_value(std::move(result)); });
  return future.get();
}

Result<boost::json::value> Client::SendForJson(Request request) const {
  auto value = api::ParseJson(STOWAGE_TRY(Send(std::move(request))));
  if (!value)
    return Error{ErrorCode::kUnavailable,
                 "the server's answer is not JSON: " + value.error().message};
  return value;
}

void Client::SendAsync(Request request, Callback done) const {
  session_->dispatcher.Submit(std::move(request), may_write_, std::move(done));
}

Result<> Client::Stream(const Request& request,
                        const std::function<Result<>(std::string_view)>& consume) const {
  if (request.method != "GET") return Invalid("only a GET can be streamed");
  return session_->streamer.Run(request, consume);
}

Client Client::WithOwnConnection() const {
  Client other = *this;
  other.session_ = std::make_shared<client::Session>(session_->credentials);
  return other;
}

Client Client::WithWriteGuard(std::function<bool()> may_write) const {
  Client other = *this;
  other.may_write_ = std::make_shared<const std::function<bool()>>(
      [earlier = may_write_, added = std::move(may_write)] {
        return (!earlier || (*earlier)()) && added();
      });
  return other;
}

const std::string& Client::server() const { return session_->credentials->config().server; }

const std::string& Client::user_agent() const { return session_->credentials->config().user_agent; }

const std::string& Client::default_namespace() const {
  return session_->credentials->config().default_namespace;
}

}  // namespace stowage
