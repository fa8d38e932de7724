#include "origin/http_origin.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "support/results.h"

namespace stowage::test {

std::string Noise(std::size_t size, unsigned seed) {
  std::string bytes(size + sizeof(std::uint64_t), '\0');
  std::uint64_t state = seed;
  for (std::size_t at = 0; at < size; at += sizeof state) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    std::memcpy(bytes.data() + at, &state, sizeof state);
  }
  bytes.resize(size);
  return bytes;
}

HttpOrigin::HttpOrigin(std::map<std::string, std::string> files, const std::string& address,
                       std::chrono::milliseconds latency)
    : files_(std::move(files)) {
  const auto answer = [this, latency](const datasets::StreamRequest& request,
                                      datasets::Reply& reply, const std::stop_token&) {
    std::this_thread::sleep_for(latency);
    if (mood_ == Mood::kDown) return;
    if (request.target.ends_with('/')) return List(request.target, reply);
    const auto found = files_.find(request.target);
    if (found == files_.end()) return reply.Send(404, "");
    SendFile(request, found->second, reply);
  };
  server_ = Must(datasets::StreamServer::Start(answer, address));
}

void HttpOrigin::List(const std::string& folder, datasets::Reply& reply) const {
  std::set<std::string> links;
  for (const auto& entry : files_) {
    const std::string& path = entry.first;
    if (!path.starts_with(folder)) continue;
    const std::size_t slash = path.find('/', folder.size());
    // Servers write links in either way.
    links.insert(slash == std::string::npos ? path.substr(folder.size())
                                            : url() + path.substr(0, slash + 1));
  }
  std::string page;
  for (const std::string& link : links) page += fmt::format("<a href=\"{}\">link</a>\n", link);
  reply.Send(links.empty() ? 404 : 200, page, {{"content-type", "text/html"}});
}

void HttpOrigin::SendFile(const datasets::StreamRequest& request, std::string_view content,
                          datasets::Reply& reply) {
  if (request.method == "GET") ++downloads_;
  datasets::ResponseHead head{.headers = {{"last-modified", "Mon, 01 Jan 2024 00:00:00 GMT"}}};
  const auto range = request.headers.find("range");
  if (range != request.headers.end() && mood_ != Mood::kIgnoresRange && mood_ != Mood::kHidesSize) {
    const std::string& text = range->second;
    const std::size_t first =
        std::stoul(text.substr(text.find('=') + 1)) + (mood_ == Mood::kSendsLaterRange ? 1 : 0);
    if (first >= content.size()) return reply.Send(416, "");
    const std::size_t last = std::min(
        content.size() - 1,
        text.ends_with('-') ? content.size() : std::stoul(text.substr(text.find('-') + 1)));
    head.status = 206;
    head.headers["content-range"] = fmt::format("bytes {}-{}/{}", first, last, content.size());
    content = content.substr(first, last + 1 - first);
  }
  if (mood_ != Mood::kHidesSize) head.length = std::ssize(content);
  if (mood_ == Mood::kBreaksOff) content = content.substr(0, content.size() / 2);
  if (reply.Begin(head) && reply.Write(content)) reply.Finish();
}

}  // namespace stowage::test
