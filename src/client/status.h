#pragma once

#include <string_view>

#include <stowage/result.h>

namespace stowage::client {

/// The error for an HTTP status whose body is a Status object or plain text.
Error ErrorFromStatus(int http_status, std::string_view body);

}  // namespace stowage::client
