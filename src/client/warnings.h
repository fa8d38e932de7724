#pragma once

#include <string_view>

namespace stowage::client {

/// Logs the text of a `Warning` header, unless this process has done so before. Thread-safe.
void LogServerWarning(std::string_view header);

}  // namespace stowage::client
