#pragma once

#include <string_view>
#include <vector>

#include <stowage/webhook.h>

#include "runtime/http_server.h"

namespace stowage::runtime {

inline constexpr const char* kConversionPath = "/convert";

/// Answers the ConversionReview in `body`. Two further versions convert through the stored one.
HttpResponse ServeConversion(const std::vector<detail::ConversionSpec>& conversions,
                             std::string_view body);

}  // namespace stowage::runtime
