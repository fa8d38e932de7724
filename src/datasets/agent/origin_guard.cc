#include "datasets/agent/origin_guard.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "client/waiting.h"
#include "datasets/agent/fetch.h"

namespace stowage::datasets {
namespace {

constexpr std::int64_t kNoEnd = std::numeric_limits<std::int64_t>::max();

struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = kNoEnd;  ///< Just past the last byte.
};

/// Reads "bytes=5-9", "bytes=5-" and "bytes 5-9/100".
std::optional<ByteRange> RangeIn(const Headers& headers, const std::string& name) {
  constexpr std::size_t kNumberAt = std::string_view("bytes=").size();
  const auto header = headers.find(name);
  if (header == headers.end() || header->second.size() <= kNumberAt) return std::nullopt;
  const char* const end = header->second.data() + header->second.size();
  ByteRange range;
  const auto first = std::from_chars(header->second.data() + kNumberAt, end, range.begin);
  if (first.ec != std::errc() || range.begin < 0 || first.ptr == end) return std::nullopt;
  if (std::int64_t last = 0; std::from_chars(first.ptr + 1, end, last).ec == std::errc()) {
    range.end = std::min(last, kNoEnd - 1) + 1;
  }
  return range;
}

/// The size of the whole file that an answer is part of.
std::optional<std::int64_t> FileSizeIn(const ResponseHead& head) {
  if (head.status != 206) return head.length;
  const auto header = head.headers.find("content-range");
  std::int64_t size = 0;
  if (header == head.headers.end() ||
      !absl::SimpleAtoi(header->second.substr(header->second.rfind('/') + 1), &size)) {
    return std::nullopt;
  }
  return size;
}

/// Passes on the wanted part of an answer, whichever part the origin chose to send.
class RangeCutter {
 public:
  RangeCutter(std::optional<ByteRange> wanted, Reply& reply) : wanted_(wanted), reply_(reply) {}

  bool Head(ResponseHead head) {
    if (head.status >= 300) return open_ = reply_.Begin(head);
    // Without a size, rclone stops waiting for the download and reads zeros from its cache.
    const auto size = FileSizeIn(head);
    if (!size) return Refuse(502, "the origin does not give the file's size");
    const auto sent =
        head.status == 206 ? RangeIn(head.headers, "content-range") : ByteRange{0, *size};
    if (!wanted_ && head.status != 206) return open_ = reply_.Begin(head);
    if (!wanted_ || !sent || sent->begin > wanted_->begin) {
      return Refuse(502, "the origin sent another part of the file");
    }
    const std::int64_t end = std::min(sent->end, wanted_->end);
    if (end <= wanted_->begin) return Refuse(416, "");
    skip_ = wanted_->begin - sent->begin;
    left_ = end - wanted_->begin;
    ends_early_ = end < sent->end;
    head.status = 206;
    head.headers["content-range"] = fmt::format("bytes {}-{}/{}", wanted_->begin, end - 1, *size);
    head.length = left_;
    return open_ = reply_.Begin(head);
  }

  bool Piece(std::string_view piece) {
    const std::int64_t skipped = std::min(skip_, std::ssize(piece));
    skip_ -= skipped;
    piece = piece.substr(skipped, left_);
    left_ -= std::ssize(piece);
    open_ = reply_.Write(piece);
    return open_ && (left_ > 0 || !ends_early_);
  }

  void Finish() {
    if (open_) reply_.Finish();
  }

 private:
  bool Refuse(int status, std::string_view why) {
    reply_.Send(status, why);
    return false;
  }

  const std::optional<ByteRange> wanted_;
  Reply& reply_;
  std::int64_t skip_ = 0;
  std::int64_t left_ = kNoEnd;
  bool ends_early_ = false;
  bool open_ = false;
};

bool IsPassingFault(const Result<WholeResponse>& response) {
  return !response || response->head.status >= 500 || response->head.status == 429;
}

}  // namespace

Result<std::unique_ptr<OriginGuard>> OriginGuard::Start(const std::string& url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string::npos || !url.ends_with('/') || url.ends_with("://")) {
    return Invalid("an origin's URL must be that of a folder");
  }
  const std::size_t path_at = url.find('/', scheme_end + 3);
  auto guard = std::make_unique<OriginGuard>();
  guard->base_ = url.substr(0, path_at);
  guard->path_ = url.substr(path_at);
  guard->server_ =
      STOWAGE_TRY(StreamServer::Start(std::bind_front(&OriginGuard::Relay, guard.get())));
  return guard;
}

bool OriginGuard::TakeRecovery(const std::stop_token& stop) {
  if (!missed_a_file_) return false;
  if (IsPassingFault(FetchWhole(base_, {.method = "HEAD", .target = path_}, stop))) return false;
  return missed_a_file_.exchange(false);
}

void OriginGuard::Relay(const StreamRequest& request, Reply& reply, const std::stop_token& stop) {
  const Result<> relayed = request.method == "HEAD"        ? RelayHead(request, reply, stop)
                           : request.target.ends_with('/') ? RelayListing(request, reply, stop)
                                                           : RelayFile(request, reply, stop);
  if (!relayed) reply.Send(502, relayed.error().message);
}

Result<> OriginGuard::RelayHead(const StreamRequest& request, Reply& reply,
                                const std::stop_token& stop) {
  auto response = FetchWhole(base_, request, stop);
  for (int retry = 1; retry <= 3 && IsPassingFault(response); ++retry) {
    client::SleepFor(retry * std::chrono::milliseconds(200), stop);
    response = FetchWhole(base_, request, stop);
  }
  if (IsPassingFault(response)) missed_a_file_ = true;
  if (!response) return response.error();
  if (reply.Begin(response->head)) reply.Finish();
  return {};
}

Result<> OriginGuard::RelayListing(const StreamRequest& request, Reply& reply,
                                   const std::stop_token& stop) {
  const WholeResponse response = STOWAGE_TRY(FetchWhole(base_, request, stop));
  // rclone passes over links to other hosts, and to it the origin is one.
  reply.Send(response.head.status, absl::StrReplaceAll(response.body, {{base_ + "/", "/"}}),
             response.head.headers);
  return {};
}

Result<> OriginGuard::RelayFile(const StreamRequest& request, Reply& reply,
                                const std::stop_token& stop) {
  const auto wanted = RangeIn(request.headers, "range");
  if (!wanted && request.headers.contains("range")) return Invalid("the range has no start");
  RangeCutter cutter(wanted, reply);
  STOWAGE_TRY(Fetch(
      base_, request,
      {std::bind_front(&RangeCutter::Head, &cutter), std::bind_front(&RangeCutter::Piece, &cutter)},
      stop));
  cutter.Finish();
  return {};
}

}  // namespace stowage::datasets
