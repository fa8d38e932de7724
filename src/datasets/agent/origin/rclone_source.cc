#include "datasets/agent/origin/rclone_source.h"

#include <algorithm>
#include <regex>
#include <utility>

#include "client/json_access.h"
#include "datasets/agent/protocol.h"

namespace stowage::datasets {
namespace {

/// A local origin above a tier's path must not show other datasets' caches, whose names start
/// with a runtime's UID.
bool IsCacheOfWorker(std::string_view parent, const std::string& name) {
  static const std::regex pattern("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\\..*");
  return NameOf(parent) == kCacheFolder && std::regex_match(name, pattern);
}

class RcloneSource final : public Source {
 public:
  RcloneSource(const Rclone& rclone, std::string remote, bool local)
      : rclone_(rclone), remote_(std::move(remote)), local_(local) {}

  Result<Listing> List(const std::string& path, const Limits& limits) override {
    // rclone is silent until it has every page of a listing, and times each by itself.
    const auto answer = STOWAGE_TRY(rclone_.Call(
        "operations/list", Arguments(path, false),
        {.silence = std::chrono::hours(1), .deadline = limits.deadline, .stop = limits.stop}));
    Entries entries;
    for (const auto& item : client::ArrayAt(answer, {"list"})) {
      Entry entry{.name = client::TextAt(item, {"Name"}),
                  .folder = client::At(item, {"IsDir"}) == true};
      if (local_ && IsCacheOfWorker(path, entry.name)) continue;
      if (!entry.folder) entry.version = STOWAGE_TRY(VersionOf(item));
      entries.push_back(std::move(entry));
    }
    return Listing{Sorted(std::move(entries))};
  }

  Result<Version> Stat(const std::string& path, const std::optional<Version>& /*known*/,
                       const Limits& limits) override {
    const auto answer = STOWAGE_TRY(rclone_.Call("operations/stat", Arguments(path, true), limits));
    const boost::json::value& item = client::At(answer, {"item"});
    if (item.is_null()) return Error{ErrorCode::kNotFound, "the origin has no such file"};
    return VersionOf(item);
  }

  Result<OriginStream> Open(const std::string& path, std::int64_t offset, std::int64_t length,
                            const Limits& limits) override {
    auto stream = rclone_.Open(remote_, path, offset, length, limits);
    if (stream) {
      // rclone writes the head before it opens the file, so the head proves nothing.
      return OriginStream{std::move(stream->download), stream->position, stream->end};
    }
    if (stream.error().http_status == 0) return stream.error();
    // Its status does not tell a refusal from a fault.
    STOWAGE_TRY(Stat(path, std::nullopt, limits));
    if (local_ && stream.error().code == ErrorCode::kNotFound)
      return Error{ErrorCode::kForbidden, "the file cannot be opened"};
    return Error{ErrorCode::kConflict, "the origin did not send the file"};
  }

 private:
  boost::json::value Arguments(const std::string& path, bool files_only) const {
    return {{"fs", remote_},
            {"remote", path.empty() ? "" : path.substr(1)},
            {"opt", {{"noMimeType", true}, {"filesOnly", files_only}}}};
  }

  Result<Version> VersionOf(const boost::json::value& item) const {
    const std::string text = client::TextAt(item, {"ModTime"});
    const Time modified = STOWAGE_TRY(ParseTime(text));
    // S3 gives fractions of a second in a listing, but not for one object.
    return Version{
        .size = std::max<std::int64_t>(0, client::IntAt(item, {"Size"})),
        .tag = local_ ? text : "",
        .modified = std::chrono::floor<std::chrono::seconds>(modified).time_since_epoch().count()};
  }

  const Rclone& rclone_;
  const std::string remote_;
  const bool local_;
};

}  // namespace

std::unique_ptr<Source> MakeRcloneSource(const Rclone& rclone, std::string remote, bool local) {
  return std::make_unique<RcloneSource>(rclone, std::move(remote), local);
}

}  // namespace stowage::datasets
