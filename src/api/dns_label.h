#pragma once

#include <string_view>

namespace stowage::api {

/// Whether the text is a label by RFC 1123, as a namespace's name must be.
inline bool IsDnsLabel(std::string_view text) {
  return !text.empty() && text.size() <= 63 && text.front() != '-' && text.back() != '-' &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == text.npos;
}

}  // namespace stowage::api
