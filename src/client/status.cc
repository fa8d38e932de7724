#include "client/status.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/protobuf.h"

namespace stowage::client {
namespace {

ErrorCode CodeOfStatus(int http_status, std::string_view reason) {
  switch (http_status) {
    case 400:
    case 405:
    case 406:
    case 413:
    case 415:
    case 422:
      return ErrorCode::kInvalid;
    case 401:
      return ErrorCode::kUnauthorized;
    case 403:
      return ErrorCode::kForbidden;
    case 404:
      return ErrorCode::kNotFound;
    case 409:
      return reason == "AlreadyExists" ? ErrorCode::kAlreadyExists : ErrorCode::kConflict;
    case 410:
      return ErrorCode::kExpired;
    case 429:
      return ErrorCode::kThrottled;
    default:
      return http_status >= 500 || http_status == 408 ? ErrorCode::kUnavailable
                                                      : ErrorCode::kFailed;
  }
}

}  // namespace

Error ErrorFromStatus(int http_status, std::string_view body) {
  if (IsProtobuf(body)) {
    if (const auto json = StatusAsJson(body)) return ErrorFromStatus(http_status, *json);
  }
  const auto status = api::ParseJson(body);
  if (!status || TextAt(*status, {"message"}).empty()) {
    std::string text(body.substr(0, 500));
    absl::StripAsciiWhitespace(&text);
    return {CodeOfStatus(http_status, ""),
            fmt::format("the server answered {}{}{}", http_status, text.empty() ? "" : ": ", text),
            http_status};
  }
  Error error{CodeOfStatus(http_status, TextAt(*status, {"reason"})), TextAt(*status, {"message"}),
              http_status};
  // An apply with an unknown or mistyped field gets a 500, though no retry can help it.
  if (http_status == 500 && error.message.starts_with("failed to create typed patch object"))
    error.code = ErrorCode::kInvalid;
  for (const auto& cause : ArrayAt(*status, {"details", "causes"})) {
    const std::string reason = TextAt(cause, {"reason"});
    if (reason == "ResourceVersionTooLarge") error.code = ErrorCode::kExpired;
    // Only the cause names the budget that refused an eviction.
    if (reason == "DisruptionBudget") error.message.append(" ").append(TextAt(cause, {"message"}));
  }
  return error;
}

Error NameMissingKind(Error error, const Resource& kind) {
  // The first answers for an unknown group, the second for an unknown kind in a known one.
  if (error.code == ErrorCode::kNotFound &&
      (error.message.ends_with("404 page not found") ||
       error.message.ends_with("the server could not find the requested resource"))) {
    error.message = fmt::format("the server has no such path for the kind {} of {}", kind.kind,
                                kind.api_version);
    if (kind.group().find('.') != std::string::npos) {
      error.message +=
          fmt::format("; is the CustomResourceDefinition {}.{} installed, with this version?",
                      kind.plural, kind.group());
    }
  }
  return error;
}

}  // namespace stowage::client
