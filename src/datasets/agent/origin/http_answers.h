#pragma once

// Reading what a web server says of its files.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/agent/origin/source.h"

namespace stowage::datasets {

/// What a status other than success means, in the codes of `Source`.
Error ErrorOfStatus(int status);

bool IsHtml(const ResponseHead& head);

/// The version of the file that an answer holds all or part of. Nothing if it gives no size.
std::optional<Version> VersionIn(const ResponseHead& head);

/// Asks for a range, and checks that the answer holds its start.
Result<OriginStream> OpenRange(const std::string& base, StreamRequest request, std::int64_t offset,
                               std::int64_t length, const Limits& limits);

/// The links in `page` that lead to something directly in the folder at `url`.
Entries EntriesInPage(std::string_view page, const std::string& url);

}  // namespace stowage::datasets
