#pragma once

#include <string_view>

#include <stowage/resource.h>
#include <stowage/result.h>

namespace stowage::client {

/// The error for an HTTP status whose body is a Status object or plain text.
Error ErrorFromStatus(int http_status, std::string_view body);

/// If the server does not know the path of `kind` at all, says so; else the same error.
Error NameMissingKind(Error error, const Resource& kind);

}  // namespace stowage::client
