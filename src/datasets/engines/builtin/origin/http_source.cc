#include "datasets/engines/builtin/origin/http_source.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "api/csv.h"
#include "datasets/engines/builtin/origin/http_answers.h"
#include "datasets/engines/builtin/parallel.h"

namespace stowage::datasets {
namespace {

/// Reads names and values that take turns in one line of CSV.
Result<Headers> HeadersOfOption(std::string_view line) {
  const std::vector<api::CsvRecord> records = api::ParseCsv(line);
  if (records.empty()) return Headers();
  const std::vector<std::string>& fields = records[0].fields;
  if (records.size() > 1 || fields.size() % 2 != 0)
    return Invalid("headers: expected name,value,name,value");
  Headers headers;
  for (std::size_t i = 0; i < fields.size(); i += 2)
    headers[absl::AsciiStrToLower(fields[i])] = fields[i + 1];
  return headers;
}

constexpr std::size_t kMostLinksInAStandIn = 32;
/// The files that web servers send in place of a listing, by default.
constexpr std::array kIndexPages = {"index.html", "index.htm", "default.htm"};

class HttpSource final : public Source {
 public:
  HttpSource(const std::string& url, Headers headers, Reach reach, bool folders_lack_slash)
      : base_(BaseOf(url)),
        root_(url.substr(base_.size(), url.size() - base_.size() - 1)),
        headers_(std::move(headers)),
        reach_(std::move(reach)),
        folders_lack_slash_(folders_lack_slash) {}

  Result<Listing> List(const std::string& path, const Limits& limits) override {
    const WholeResponse response = STOWAGE_TRY(PageOf(path, limits));
    const std::string& page = response.body;
    Listing listing{EntriesOf(path, response)};
    if (folders_lack_slash_) STOWAGE_TRY(FindFolders(path, listing.entries, limits));
    if (absl::StrContains(page, "<title>Index of ")) return listing;

    if (STOWAGE_TRY(IsSentForAnyName(path, std::ssize(page), limits))) return StandInPage();
    for (const std::string name : kIndexPages) {
      const ResponseHead index = STOWAGE_TRY(Head(path + "/" + name, limits));
      if (index.status != 200 || index.length != std::ssize(page)) continue;
      listing.gap = "the server sends its " + name + ", so only what that links to is seen";
      break;
    }
    // The server may have come back between the page and the check.
    if (listing.entries.size() <= kMostLinksInAStandIn &&
        !std::ranges::equal(listing.entries, EntriesOf(path, STOWAGE_TRY(PageOf(path, limits))), {},
                            &Entry::name, &Entry::name))
      return StandInPage();
    return listing;
  }

  Result<Version> Stat(const std::string& path, const std::optional<Version>& known,
                       const Limits& limits) override {
    Version version = STOWAGE_TRY(Describe(path, limits));
    if (known && version.SameAs(*known)) return version;
    if (known && known->has_validator() && !version.has_validator()) return StandInPage();
    if (!known && !version.html && version.has_validator()) return version;

    // A server in trouble may send a page with status 200. To pass for a file, HTML must fit the
    // file's name or past, and no answer may be what the server sends for any name.
    const std::string name = absl::AsciiStrToLower(std::string(NameOf(path)));
    const bool may_be_html = known ? known->html
                                   : absl::StrContains(name, "htm") ||
                                         (!absl::StrContains(name, '.') && version.has_validator());
    if ((version.html && !may_be_html) ||
        STOWAGE_TRY(IsSentForAnyName(std::string(ParentOf(path)), version.size, limits))) {
      return StandInPage();
    }
    // The server may have come back before the check.
    if (version.html && !STOWAGE_TRY(Describe(path, limits)).SameAs(version)) return StandInPage();
    return version;
  }

  Result<OriginStream> Open(const std::string& path, std::int64_t offset, std::int64_t length,
                            const Limits& limits) override {
    return StreamFrom(STOWAGE_TRY(GetRange(path, offset, length, limits)), offset);
  }

 private:
  FetchRequest RequestFor(std::string method, const std::string& path) const {
    return {std::move(method), root_ + EscapePath(path), headers_, "", reach_};
  }

  Result<ResponseHead> Head(const std::string& path, const Limits& limits) const {
    return STOWAGE_TRY(FetchWhole(base_, RequestFor("HEAD", path), limits)).head;
  }

  Result<std::unique_ptr<Download>> GetRange(const std::string& path, std::int64_t offset,
                                             std::int64_t length, const Limits& limits) const {
    FetchRequest request = RequestFor("GET", path);
    request.headers["range"] = ByteRange(offset, length);
    return Download::Start(base_, request, limits);
  }

  Result<WholeResponse> PageOf(const std::string& folder, Limits limits) const {
    // A server reads all of a large folder before it answers.
    limits.silence *= 4;
    auto response = STOWAGE_TRY(FetchWhole(base_, RequestFor("GET", folder + "/"), limits));
    if (response.head.status != 200) return ErrorOfStatus(response.head.status);
    if (!IsHtml(response.head)) return Unavailable("the origin's listing is not HTML");
    return response;
  }

  Entries EntriesOf(const std::string& folder, const WholeResponse& response) const {
    // After a redirect, absolute links may be under either URL.
    const std::string asked = base_ + RequestFor("GET", folder + "/").target;
    const std::string answered = response.head.url.substr(0, response.head.url.find('?'));
    Entries entries = EntriesInPage(response.body, asked);
    if (answered != asked && answered.ends_with('/'))
      std::ranges::move(EntriesInPage(response.body, answered), std::back_inserter(entries));
    return Sorted(std::move(entries));
  }

  Result<bool> IsSentForAnyName(const std::string& folder, std::int64_t size,
                                const Limits& limits) const {
    const auto other =
        STOWAGE_TRY(FetchWhole(base_, RequestFor("GET", folder + kNoSuchFile), limits));
    return other.head.status == 200 && std::ssize(other.body) == size;
  }

  Result<Version> Describe(const std::string& path, const Limits& limits) const {
    const ResponseHead head = STOWAGE_TRY(Head(path, limits));
    if (head.status == 200 && head.length) return *VersionIn(head);
    if (head.status != 200 && head.status != 403 && head.status != 405 && head.status != 501)
      return ErrorOfStatus(head.status);

    // Apache gives HEAD no length for an empty file, some servers know only GET, and a
    // redirect may lead to a URL that is signed for GET alone.
    const auto download = STOWAGE_TRY(GetRange(path, 0, 1, limits));
    ResponseHead got = download->head();
    if (got.status == 416) {
      got = {.headers = head.headers, .length = 0};
    } else if (got.status != 200 && got.status != 206) {
      return ErrorOfStatus(got.status);
    } else if (!got.length && STOWAGE_TRY(download->Read(1, limits)).empty()) {
      got.length = 0;
    }
    if (const auto version = VersionIn(got)) return *version;
    return IsHtml(got) ? StandInPage() : Invalid("the origin does not give the file's size");
  }

  Result<> FindFolders(const std::string& path, Entries& entries, const Limits& limits) const {
    return InParallel(entries.size(), [&](std::size_t i) -> Result<> {
      Entry& entry = entries[i];
      if (!entry.folder) entry.folder = IsHtml(STOWAGE_TRY(Head(path + "/" + entry.name, limits)));
      return {};
    });
  }

  const std::string base_;
  const std::string root_;  ///< Escaped, without its last slash.
  const Headers headers_;
  const Reach reach_;
  const bool folders_lack_slash_;
};

}  // namespace

Result<std::unique_ptr<Source>> MakeHttpSource(const std::string& url,
                                               const std::map<std::string, std::string>& options,
                                               Reach reach) {
  if (!absl::StrContains(url, "://") || !url.ends_with('/') || url.ends_with("://"))
    return Invalid("an origin's URL must be that of a folder");
  const auto headers = options.find("headers");
  const auto no_slash = options.find("no_slash");
  bool folders_lack_slash = false;
  if (no_slash != options.end() && !absl::SimpleAtob(no_slash->second, &folders_lack_slash))
    return Invalid("no_slash: expected true or false");
  return std::make_unique<HttpSource>(
      url, STOWAGE_TRY(HeadersOfOption(headers == options.end() ? "" : headers->second)),
      std::move(reach), folders_lack_slash);
}

}  // namespace stowage::datasets
