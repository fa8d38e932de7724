#include "datasets/engines/builtin/origin/s3_source.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include <absl/strings/ascii.h>

#include "api/text.h"
#include "client/json_access.h"
#include "datasets/engines/builtin/origin/http_answers.h"

namespace stowage::datasets {
namespace {

class S3Source final : public Source {
 public:
  S3Source(const Rclone& rclone, Bucket bucket) : rclone_(rclone), bucket_(std::move(bucket)) {}

  /// rclone gives an ETag only if it is an MD5, and asks S3 about each object whose ETag is not. So
  /// large objects, which are uploaded in parts, are left to `Stat`.
  Result<Listing> List(const std::string& path, const Limits& limits) override {
    auto all = STOWAGE_TRY(ListItems(path, false, limits));
    // rclone takes any page with status 200 for an empty listing.
    if (client::ArrayAt(all, {"list"}).empty()) {
      STOWAGE_TRY(CheckForStandIn(limits));
      all = STOWAGE_TRY(ListItems(path, false, limits));
    }
    Entries entries;
    bool any_small = false;
    for (const auto& item : client::ArrayAt(all, {"list"})) {
      // The folder between two slashes of a key has no name, and rclone gives it its parent's.
      entries.push_back({std::string(NameOf(client::TextAt(item, {"Path"}))),
                         client::At(item, {"IsDir"}) == true});
      any_small |= !entries.back().folder && client::IntAt(item, {"Size"}) <= kBlockSize;
    }
    const std::size_t count = entries.size();
    Listing listing{Sorted(std::move(entries))};
    if (listing.entries.size() < count)
      listing.gap = "some keys are no file's name, or a folder's too";
    if (!any_small) return listing;
    const auto small = STOWAGE_TRY(ListItems(path, true, limits));
    for (const auto& item : client::ArrayAt(small, {"list"})) {
      Entry* entry = FindEntry(listing.entries, client::TextAt(item, {"Name"}));
      if (entry != nullptr && !entry->folder) entry->version = VersionOf(item);
    }
    return listing;
  }

  Result<Version> Stat(const std::string& path, const std::optional<Version>& known,
                       const Limits& limits) override {
    const Version version = STOWAGE_TRY(Describe(path, limits));
    if ((!version.html && !version.tag.empty()) || (known && known->SameAs(OfObject(version))))
      return OfObject(version);
    STOWAGE_TRY(CheckForStandIn(limits));
    if (!STOWAGE_TRY(Describe(path, limits)).SameAs(version)) return StandInPage();
    return OfObject(version);
  }

  Result<OriginStream> Open(const std::string& path, std::int64_t offset, std::int64_t length,
                            const Limits& limits) override {
    auto download = STOWAGE_TRY(Get(path, {{"range", ByteRange(offset, length)}}, limits));
    OriginStream stream = STOWAGE_TRY(StreamFrom(std::move(download), offset));
    stream.version = OfObject(*stream.version);
    return stream;
  }

 private:
  Result<Version> Describe(const std::string& path, const Limits& limits) {
    // A URL is signed for GET alone. An empty object has no first byte, so it is asked for whole.
    ResponseHead head = STOWAGE_TRY(Get(path, {{"range", ByteRange(0, 1)}}, limits))->head();
    if (head.status == 416 || (head.status < 300 && !VersionIn(head)))
      head = STOWAGE_TRY(Get(path, {}, limits))->head();
    if (head.status != 200 && head.status != 206) return ErrorOfStatus(head.status);
    if (const auto version = VersionIn(head)) return *version;
    return Unavailable("the origin's answer gives no size");
  }

  /// S3 sends no maintenance pages, but a proxy before it may. It can come back just before this
  /// check, so ask again afterwards.
  Result<> CheckForStandIn(const Limits& limits) {
    if (STOWAGE_TRY(Get(kNoSuchFile, {}, limits))->head().status == 200) return StandInPage();
    return {};
  }

  /// `options` override those of the remote.
  boost::json::object Arguments(const std::string& path, boost::json::object options = {}) const {
    options["_name"] = bucket_.remote;
    options["_root"] = bucket_.location + "/";
    if (bucket_.proxy) options["override.http_proxy"] = bucket_.proxy->url();
    return {{"fs", std::move(options)}, {"remote", path.empty() ? "" : path.substr(1)}};
  }

  Result<boost::json::value> ListItems(const std::string& path, bool small_with_tags,
                                       Limits limits) const {
    // rclone is silent until it has every page of a listing, and times each by itself.
    limits.silence = std::chrono::hours(1);
    boost::json::object arguments = Arguments(path);
    arguments["opt"] = boost::json::object{
        {"noMimeType", true}, {"filesOnly", small_with_tags}, {"showHash", small_with_tags}};
    if (small_with_tags) arguments["_filter"] = boost::json::object{{"MaxSize", kBlockSize}};
    auto listed = rclone_.Call("operations/list", arguments, limits);
    if (listed || listed.error().code != ErrorCode::kUnavailable || !bucket_.proxy) return listed;
    return Unavailable(bucket_.proxy->refusal().value_or(listed.error().message));
  }

  Result<std::string> UrlOf(const std::string& path, const std::string& region,
                            const Limits& limits) const {
    // Without the first, signing costs a request.
    boost::json::object options = {{"no_head_object", "true"}};
    if (!region.empty()) options["region"] = region;
    // rclone makes no URL without a key, so it gets one whose signature is then cut off.
    if (bucket_.anonymous) options["access_key_id"] = options["secret_access_key"] = "none";
    boost::json::object arguments = Arguments(path, std::move(options));
    arguments["expire"] = "15m";
    const std::string url = client::TextAt(
        STOWAGE_TRY(rclone_.Call("operations/publiclink", arguments, limits)), {"url"});
    return bucket_.anonymous ? url.substr(0, url.find('?')) : url;
  }

  Result<std::unique_ptr<Download>> Get(const std::string& path, Headers headers,
                                        const Limits& limits) {
    std::unique_lock lock(mutex_);
    const std::string region = region_;
    lock.unlock();
    const std::string url = STOWAGE_TRY(UrlOf(path, region, limits));
    const std::string base = BaseOf(url);
    auto download = STOWAGE_TRY(Download::Start(
        base, {"GET", url.substr(base.size()), std::move(headers), "", bucket_.reach}, limits));
    const ResponseHead& head = download->head();
    const std::string actual = HeaderOf(head.headers, "x-amz-bucket-region");
    if ((head.status != 301 && head.status != 400) || actual.empty() || actual == region)
      return download;
    lock.lock();
    region_ = actual;
    return Unavailable("the bucket is in region " + api::Quoted(actual));
  }

  /// A listing does not tell an object's content type.
  static Version OfObject(Version version) {
    std::erase(version.tag, '"');
    absl::AsciiStrToLower(&version.tag);
    version.html = false;
    version.seekable = true;
    return version;
  }

  static std::optional<Version> VersionOf(const boost::json::value& item) {
    const auto modified = ParseTime(client::TextAt(item, {"ModTime"}));
    const std::string tag = client::TextAt(item, {"Hashes", "md5"});
    if (!modified || tag.empty()) return std::nullopt;
    return Version{
        .size = std::max<std::int64_t>(0, client::IntAt(item, {"Size"})),
        .tag = tag,
        .modified = std::chrono::floor<std::chrono::seconds>(*modified).time_since_epoch().count()};
  }

  const Rclone& rclone_;
  const Bucket bucket_;
  std::mutex mutex_;
  std::string region_;  ///< As S3 has named it, if the options name another.
};

}  // namespace

std::unique_ptr<Source> MakeS3Source(const Rclone& rclone, Bucket bucket) {
  return std::make_unique<S3Source>(rclone, std::move(bucket));
}

}  // namespace stowage::datasets
