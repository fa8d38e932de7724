#pragma once

// Reading what a web server says of its files.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/engines/builtin/origin/source.h"

namespace stowage::datasets {

/// What a status other than success means, in the codes of `Source`.
Error ErrorOfStatus(int status);

bool IsHtml(const ResponseHead& head);

/// A server that has this path answers any request alike, as one under maintenance does.
inline constexpr const char* kNoSuchFile = "/stowage-no-such-file";
Error StandInPage();

/// The version of the file that an answer holds all or part of. Nothing if it gives no size.
std::optional<Version> VersionIn(const ResponseHead& head);

/// The value of a Range header.
std::string ByteRange(std::int64_t offset, std::int64_t length);
/// Checks that the answer to a request for a range holds its start.
Result<OriginStream> StreamFrom(std::unique_ptr<Download> download, std::int64_t offset);

/// The links in `page` that lead to something directly in the folder at `url`.
Entries EntriesInPage(std::string_view page, const std::string& url);

}  // namespace stowage::datasets
