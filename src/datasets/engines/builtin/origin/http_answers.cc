#include "datasets/engines/builtin/origin/http_answers.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <fmt/format.h>
#include <libxml/HTMLparser.h>

#include "api/text.h"

namespace stowage::datasets {
namespace {

struct ContentRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t size = 0;
};

/// Some S3 servers send a range with status 200.
bool IsPartial(const ResponseHead& head) {
  return head.status == 206 || head.headers.contains("content-range");
}

/// Reads "bytes 5-9/100".
std::optional<ContentRange> ContentRangeIn(const ResponseHead& head) {
  const std::vector<std::string> words =
      absl::StrSplit(HeaderOf(head.headers, "content-range"), absl::ByAnyChar(" -/"));
  ContentRange range;
  if (words.size() != 4 || !absl::SimpleAtoi(words[1], &range.first) ||
      !absl::SimpleAtoi(words[2], &range.last) || !absl::SimpleAtoi(words[3], &range.size) ||
      range.first > range.last || range.last >= range.size ||
      (head.length && *head.length != range.last + 1 - range.first)) {
    return std::nullopt;
  }
  return range;
}

void NoteLink(void* links, const xmlChar* element, const xmlChar** attributes) {
  const auto text = [](const xmlChar* characters) {
    return std::string_view(reinterpret_cast<const char*>(characters));
  };
  if (attributes == nullptr || text(element) != "a") return;
  for (; attributes[0] != nullptr; attributes += 2) {
    if (text(attributes[0]) == "href" && attributes[1] != nullptr)
      static_cast<std::vector<std::string>*>(links)->emplace_back(
          api::Trimmed(text(attributes[1])));
  }
}

std::vector<std::string> LinksIn(std::string_view page) {
  static std::once_flag initialized;
  std::call_once(initialized, &xmlInitParser);
  std::vector<std::string> links;
  htmlSAXHandler handler{};
  handler.startElement = &NoteLink;
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
      htmlCreatePushParserCtxt(&handler, &links, nullptr, 0, nullptr, XML_CHAR_ENCODING_UTF8),
      &htmlFreeParserCtxt);
  htmlCtxtUseOptions(parser.get(), HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                       HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
  htmlParseChunk(parser.get(), page.data(), static_cast<int>(page.size()), 1);
  return links;
}

}  // namespace

Error ErrorOfStatus(int status) {
  ErrorCode code = ErrorCode::kInvalid;
  if (status == 404 || status == 410) code = ErrorCode::kNotFound;
  if (status == 401 || status == 403) code = ErrorCode::kForbidden;
  if (status == 416) code = ErrorCode::kConflict;
  if (status == 408 || status == 429 || status >= 500) code = ErrorCode::kUnavailable;
  return {code, fmt::format("the origin answered with status {}", status), status};
}

bool IsHtml(const ResponseHead& head) {
  return absl::StartsWithIgnoreCase(HeaderOf(head.headers, "content-type"), "text/html");
}

Error StandInPage() {
  return Unavailable("the origin sent a page, such as one for maintenance, in its place");
}

std::optional<Version> VersionIn(const ResponseHead& head) {
  const auto range = ContentRangeIn(head);
  if (IsPartial(head) ? !range : !head.length) return std::nullopt;
  const std::string modified = HeaderOf(head.headers, "last-modified");
  const std::string tag = HeaderOf(head.headers, "etag");
  return Version{.size = IsPartial(head) ? range->size : *head.length,
                 .tag = tag.starts_with("W/") ? tag.substr(2) : tag,
                 .modified = std::max<std::int64_t>(0, curl_getdate(modified.c_str(), nullptr)),
                 .html = IsHtml(head),
                 .seekable = IsPartial(head) || HeaderOf(head.headers, "accept-ranges") == "bytes"};
}

std::string ByteRange(std::int64_t offset, std::int64_t length) {
  return fmt::format("bytes={}-{}", offset, offset + length - 1);
}

Result<OriginStream> StreamFrom(std::unique_ptr<Download> download, std::int64_t offset) {
  const ResponseHead& head = download->head();
  OriginStream stream{.body = std::move(download)};
  if (head.status != 200 && head.status != 206) return ErrorOfStatus(head.status);
  stream.version = VersionIn(head);
  if (!stream.version) return Error{ErrorCode::kConflict, "the origin's answer gives no size"};
  stream.end = stream.version->size;
  if (IsPartial(head)) {
    const ContentRange range = *ContentRangeIn(head);
    stream.position = range.first;
    stream.end = range.last + 1;
  }
  if (stream.position > offset || stream.end <= offset)
    return Error{ErrorCode::kConflict, "the origin sent another part of the file"};
  return stream;
}

Entries EntriesInPage(std::string_view page, const std::string& url) {
  const std::string folder = Unescape(ResolveUrl(url, url));
  Entries entries;
  for (const std::string& link : LinksIn(page)) {
    // Those with a query sort the listing.
    if (link.empty() || link.starts_with('#') || link.find('?') != std::string::npos) continue;
    const std::string target = Unescape(ResolveUrl(url, link));
    if (!target.starts_with(folder)) continue;
    Entry entry{.name = target.substr(folder.size()), .folder = target.ends_with('/')};
    if (entry.name.ends_with('/')) entry.name.pop_back();
    entries.push_back(std::move(entry));
  }
  return Sorted(std::move(entries));
}

}  // namespace stowage::datasets
