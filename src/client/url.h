#pragma once

#include <string>
#include <string_view>

namespace stowage::client {

/// Percent-encodes one segment of a path, or one value of a query.
std::string Escape(std::string_view text);

/// Appends `name=value` to the query of `url`, unless the value is empty.
void AddParameter(std::string& url, std::string_view name, std::string_view value);

/// "host:port", with an IPv6 address in brackets.
std::string JoinHostPort(std::string_view host, std::string_view port);

}  // namespace stowage::client
