#include "datasets/agent/cache/webdav.h"

#include <algorithm>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "datasets/agent/parallel.h"
#include "datasets/agent/protocol.h"

namespace stowage::datasets {
namespace {

/// `target` is the whole path, with the data folder.
std::string Properties(const std::string& target, const Entry& entry) {
  return fmt::format(
      "<D:response><D:href>{}{}</D:href><D:propstat><D:prop>"
      "<D:resourcetype>{}</D:resourcetype><D:getcontentlength>{}</D:getcontentlength>"
      "<D:getlastmodified>{:%a, %d %b %Y %H:%M:%S} GMT</D:getlastmodified>"
      "</D:prop><D:status>HTTP/1.1 200 OK</D:status></D:propstat></D:response>",
      EscapePath(target), entry.folder ? "/" : "", entry.folder ? "<D:collection/>" : "",
      entry.version ? entry.version->size : 0,
      fmt::gmtime(static_cast<std::time_t>(entry.version ? entry.version->modified : 0)));
}

/// WebDAV lists each file with its size, so one whose size the origin refuses is left out.
Result<Entries> EntriesWithVersions(Catalog& catalog, const std::string& path) {
  Entries entries = STOWAGE_TRY(catalog.List(path).get()).entries;
  STOWAGE_TRY(InParallel(entries.size(), [&](std::size_t i) -> Result<> {
    if (entries[i].folder || entries[i].version) return {};
    const Result<Entry> found = catalog.Stat(path + "/" + entries[i].name).get();
    if (found) entries[i] = *found;
    if (found || found.error().code != ErrorCode::kUnavailable) return {};
    return found.error();
  }));
  std::erase_if(entries, [](const Entry& entry) { return !entry.folder && !entry.version; });
  return entries;
}

void SendProperties(const std::string& target, const Entry& entry, const Entries& children,
                    Reply& reply) {
  std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?><D:multistatus xmlns:D="DAV:">)";
  xml += Properties(target, entry);
  for (const Entry& child : children) xml += Properties(target + "/" + child.name, child);
  reply.Send(207, xml + "</D:multistatus>", {{"content-type", "text/xml; charset=utf-8"}});
}

Result<> SendFile(BlockCache& cache, const File& file, const std::string& range, Reply& reply) {
  const std::int64_t size = file.version.size;
  std::int64_t at = 0;
  std::int64_t last = size - 1;
  ResponseHead head;
  if (!range.empty()) {
    const std::vector<std::string> words = absl::StrSplit(range, absl::ByAnyChar("=-"));
    if (words.size() != 3 || !absl::SimpleAtoi(words[1], &at) ||
        (!words[2].empty() && !absl::SimpleAtoi(words[2], &last)) || at > last || at >= size) {
      reply.Send(416, "");
      return {};
    }
    last = std::min(last, size - 1);
    head = {206, {{"content-range", fmt::format("bytes {}-{}/{}", at, last, size)}}};
  }
  head.length = last + 1 - at;
  while (at <= last) {
    const std::int64_t offset = at % kBlockSize;
    const std::int64_t length = std::min(kBlockSize - offset, last + 1 - at);
    const auto answer = cache.Read(file, at / kBlockSize, offset, length, Admission::kAlways);
    const auto* flight = std::get_if<Flight<std::string>>(&answer);
    if (flight != nullptr && !flight->get()) return flight->get().error();
    const std::string_view bytes = flight != nullptr
                                       ? std::string_view(*flight->get()).substr(offset, length)
                                       : std::get<std::string>(answer);
    if ((!reply.begun() && !reply.Begin(head)) || !reply.Write(bytes)) return {};
    at += length;
  }
  if (reply.begun() || reply.Begin(head)) reply.Finish();
  return {};
}

}  // namespace

Result<> AnswerWebDav(Catalog& catalog, BlockCache& cache, const StreamRequest& request,
                      Reply& reply) {
  const std::string data = std::string("/") + kDataFolder;
  std::string target = Unescape(request.target);
  if (target.ends_with('/')) target.pop_back();
  if (!target.empty() && target != data && !target.starts_with(data + "/"))
    return Error{ErrorCode::kNotFound};
  const std::string path = target.substr(std::min(data.size(), target.size()));
  const Entry entry = path.empty() ? Entry{.folder = true} : STOWAGE_TRY(catalog.Stat(path).get());

  if (request.method == "PROPFIND") {
    Entries children;
    if (entry.folder && HeaderOf(request.headers, "depth") != "0") {
      children = target.empty() ? Entries{{.name = kDataFolder, .folder = true}}
                                : STOWAGE_TRY(EntriesWithVersions(catalog, path));
    }
    SendProperties(target, entry, children, reply);
    return {};
  }
  if (request.method != "GET" || entry.folder) {
    reply.Send(405, "");
    return {};
  }
  Result<> sent =
      SendFile(cache, {path, *entry.version}, HeaderOf(request.headers, "range"), reply);
  // The client's next listing then has the new version.
  if (!sent && sent.error().code == ErrorCode::kConflict) catalog.Stat(path, entry.version);
  return sent;
}

}  // namespace stowage::datasets
