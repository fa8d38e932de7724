#include "datasets/agent/fetch.h"

#include <memory>

#include <absl/strings/ascii.h>
#include <curl/curl.h>

namespace stowage::datasets {
namespace {

struct Download {
  /// Hands over the head of the last answer in a chain of redirects, once.
  bool Announce() {
    if (announced) return true;
    announced = true;
    long status = 0;
    curl_off_t length = -1;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    ResponseHead head{.status = static_cast<int>(status)};
    if (length >= 0) head.length = length;
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr;) {
      std::string name = absl::AsciiStrToLower(header->name);
      if (IsEndToEndHeader(name)) head.headers[std::move(name)] = header->value;
    }
    return sink.head(head);
  }

  static std::size_t OnData(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    auto& download = *static_cast<Download*>(self);
    download.declined = !download.Announce() || !download.sink.piece({data, size});
    return download.declined ? 0 : size;
  }

  static int OnProgress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Download*>(self)->stop.stop_requested() ? 1 : 0;
  }

  CURL* handle;
  const ResponseSink& sink;
  const std::stop_token& stop;
  bool announced = false;
  bool declined = false;
};

CURL* FreshHandleOfThread() {
  [[maybe_unused]] static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
  thread_local const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                               &curl_easy_cleanup);
  CURL* handle = owner.get();
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, 512L << 10);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 5L);
  // Tells a peer that vanished from one that is slow to list a large folder.
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPIDLE, 5L);
  curl_easy_setopt(handle, CURLOPT_TCP_KEEPINTVL, 2L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, 300L);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, &Download::OnProgress);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, &Download::OnData);
  return handle;
}

}  // namespace

Result<> Fetch(const std::string& base, const StreamRequest& request, const ResponseSink& sink,
               const std::stop_token& stop) {
  CURL* handle = FreshHandleOfThread();
  Download download{handle, sink, stop};
  curl_slist* headers = curl_slist_append(nullptr, "Expect:");
  for (const auto& [name, value] : request.headers) {
    headers = curl_slist_append(headers, (name + ": " + value).c_str());
  }
  curl_easy_setopt(handle, CURLOPT_URL, (base + request.target).c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &download);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &download);
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
  if (!request.body.empty()) curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.c_str());
  const CURLcode code = curl_easy_perform(handle);
  curl_slist_free_all(headers);
  if (download.declined) return {};
  if (code != CURLE_OK) return Error{ErrorCode::kUnavailable, curl_easy_strerror(code)};
  download.Announce();
  return {};
}

Result<WholeResponse> FetchWhole(const std::string& base, const StreamRequest& request,
                                 const std::stop_token& stop) {
  constexpr std::size_t kLimit = 256 << 20;
  WholeResponse response;
  const auto keep_head = [&](const ResponseHead& head) {
    response.head = head;
    return true;
  };
  const auto keep_piece = [&](std::string_view piece) {
    return response.body.append(piece).size() <= kLimit;
  };
  STOWAGE_TRY(Fetch(base, request, {keep_head, keep_piece}, stop));
  if (response.body.size() > kLimit) return Failure("the listing is longer than 256 MiB");
  return response;
}

}  // namespace stowage::datasets
