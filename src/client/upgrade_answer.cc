#include "client/upgrade_answer.h"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "client/status.h"

namespace stowage::client {

Result<std::optional<std::string>> TakeUpgradeAnswer(std::string& received, bool closed) {
  namespace http = boost::beast::http;
  http::response_parser<http::string_body> parser;
  parser.eager(true);
  boost::beast::error_code error;
  const std::size_t used = parser.put(boost::asio::buffer(received), error);
  if (error && error != http::error::need_more)
    return Error{ErrorCode::kUnavailable, "the server's answer is not HTTP: " + error.message()};
  if (!parser.is_done() && !closed) return std::nullopt;
  if (!parser.is_header_done())
    return Error{ErrorCode::kUnavailable, "the connection broke before the answer came"};
  const auto& answer = parser.get();
  if (answer.result() != http::status::switching_protocols)
    return ErrorFromStatus(static_cast<int>(answer.result_int()), answer.body());
  received.erase(0, used);
  return std::string(answer[http::field::sec_websocket_protocol]);
}

}  // namespace stowage::client
