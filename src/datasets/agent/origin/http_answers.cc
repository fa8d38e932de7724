#include "datasets/agent/origin/http_answers.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <curl/curl.h>
#include <fmt/format.h>

#include "api/text.h"

namespace stowage::datasets {
namespace {

constexpr std::string_view kHtmlSpace = " \t\r\n\f";

struct ContentRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t size = 0;
};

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

/// Reads what stands between "&" and ";".
std::optional<char32_t> CharacterOfReference(std::string_view name) {
  static const std::map<std::string_view, char32_t> named = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  if (const auto found = named.find(name); found != named.end()) return found->second;
  if (!name.starts_with('#')) return std::nullopt;
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  const char* const end = name.data() + name.size();
  std::uint32_t code = 0;
  const auto read = std::from_chars(name.data() + (hex ? 2 : 1), end, code, hex ? 16 : 10);
  if (read.ptr != end || code == 0 || code > 0x10FFFF) return std::nullopt;
  return code;
}

std::string WithoutReferences(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end = text[at] == '&' ? text.find(';', at) : std::string_view::npos;
    const auto character = end == std::string_view::npos
                               ? std::nullopt
                               : CharacterOfReference(text.substr(at + 1, end - at - 1));
    if (character) {
      api::AppendCharacter(plain, *character);
      at = end;
    } else {
      plain += text[at];
    }
  }
  return plain;
}

/// Removes and returns the start of `text`.
std::string_view TakeUpTo(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return taken;
}

/// Reads a tag's attributes up to its ">".
std::string TakeHref(std::string_view& text) {
  std::string href;
  const auto skip_space = [&] { TakeUpTo(text, text.find_first_not_of(kHtmlSpace)); };
  for (skip_space(); !text.empty() && text[0] != '>'; skip_space()) {
    const std::string name(TakeUpTo(text, text.find_first_of(" \t\r\n\f=>")));
    skip_space();
    if (!text.starts_with('=')) continue;
    text.remove_prefix(1);
    skip_space();
    std::string_view value;
    if (text.starts_with('"') || text.starts_with('\'')) {
      value = TakeUpTo(text, text.find(text[0], 1)).substr(1);
      TakeUpTo(text, 1);
    } else {
      value = TakeUpTo(text, text.find_first_of(" \t\r\n\f>"));
    }
    if (absl::EqualsIgnoreCase(name, "href")) href = WithoutReferences(api::Trimmed(value));
  }
  return href;
}

std::vector<std::string> LinksIn(std::string_view page) {
  std::vector<std::string> links;
  for (TakeUpTo(page, page.find('<')); page.size() > 2; TakeUpTo(page, page.find('<'))) {
    if (page.starts_with("<!--")) {
      TakeUpTo(page, page.find("-->"));
    } else if (absl::ascii_tolower(page[1]) == 'a' && absl::ascii_isspace(page[2])) {
      page.remove_prefix(2);
      links.push_back(TakeHref(page));
    } else {
      page.remove_prefix(1);
    }
  }
  return links;
}

/// Where `link` leads from `url`, without escapes and fragment. Empty if it is no URL.
std::string TargetOfLink(const std::string& url, const std::string& link) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), &curl_url_cleanup);
  char* whole = nullptr;
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_set(parts.get(), CURLUPART_URL, link.c_str(), CURLU_ALLOW_SPACE) != CURLUE_OK ||
      curl_url_get(parts.get(), CURLUPART_URL, &whole, CURLU_NO_DEFAULT_PORT) != CURLUE_OK) {
    return {};
  }
  const std::unique_ptr<char, decltype(&curl_free)> owner(whole, &curl_free);
  const std::string_view target = whole;
  return Unescape(target.substr(0, target.find('#')));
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

std::optional<Version> VersionIn(const ResponseHead& head) {
  const auto range = ContentRangeIn(head);
  if (head.status == 206 ? !range : !head.length) return std::nullopt;
  const std::string modified = HeaderOf(head.headers, "last-modified");
  const std::string tag = HeaderOf(head.headers, "etag");
  return Version{
      .size = head.status == 206 ? range->size : *head.length,
      .tag = tag.starts_with("W/") ? tag.substr(2) : tag,
      .modified = std::max<std::int64_t>(0, curl_getdate(modified.c_str(), nullptr)),
      .html = IsHtml(head),
      .seekable = head.status == 206 || HeaderOf(head.headers, "accept-ranges") == "bytes"};
}

Result<OriginStream> OpenRange(const std::string& base, StreamRequest request, std::int64_t offset,
                               std::int64_t length, const Limits& limits) {
  request.headers["range"] = fmt::format("bytes={}-{}", offset, offset + length - 1);
  OriginStream stream{.download = STOWAGE_TRY(Download::Start(base, request, limits))};
  const ResponseHead& head = stream.download->head();
  if (head.status != 200 && head.status != 206) return ErrorOfStatus(head.status);
  stream.version = VersionIn(head);
  if (!stream.version) return Error{ErrorCode::kConflict, "the origin's answer gives no size"};
  stream.end = stream.version->size;
  if (head.status == 206) {
    const ContentRange range = *ContentRangeIn(head);
    stream.position = range.first;
    stream.end = range.last + 1;
  }
  if (stream.position > offset || stream.end <= offset)
    return Error{ErrorCode::kConflict, "the origin sent another part of the file"};
  return stream;
}

Entries EntriesInPage(std::string_view page, const std::string& url) {
  const std::string folder = TargetOfLink(url, url);
  Entries entries;
  for (const std::string& link : LinksIn(page)) {
    // Those with a query sort the listing.
    if (link.empty() || link.starts_with('#') || link.find('?') != std::string::npos) continue;
    const std::string target = TargetOfLink(url, link);
    if (!target.starts_with(folder)) continue;
    Entry entry{.name = target.substr(folder.size()), .folder = target.ends_with('/')};
    if (entry.name.ends_with('/')) entry.name.pop_back();
    entries.push_back(std::move(entry));
  }
  return Sorted(std::move(entries));
}

}  // namespace stowage::datasets
