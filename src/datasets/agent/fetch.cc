#include "datasets/agent/fetch.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <curl/curl.h>

#include "datasets/agent/address_rule.h"

namespace stowage::datasets {
namespace {

/// libcurl keeps open connections in a multi handle.
struct CurlHandles {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              &curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy{curl_easy_init(), &curl_easy_cleanup};
};

class IdleHandles {
 public:
  static IdleHandles& OfProcess() {
    [[maybe_unused]] static const CURLcode initialized = curl_global_init(CURL_GLOBAL_DEFAULT);
    static IdleHandles idle;
    return idle;
  }

  CurlHandles Take(const std::string& base) {
    const std::lock_guard lock(mutex_);
    const auto found = by_base_.find(base);
    return found == by_base_.end() ? CurlHandles() : std::move(by_base_.extract(found).mapped());
  }

  void Keep(const std::string& base, CurlHandles handles) {
    constexpr std::size_t kForEachServer = 16;
    constexpr std::size_t kInAll = 256;
    const std::lock_guard lock(mutex_);
    // Among them are those of workers that have gone.
    if (by_base_.size() >= kInAll) by_base_.clear();
    if (by_base_.count(base) < kForEachServer) by_base_.emplace(base, std::move(handles));
  }

 private:
  std::mutex mutex_;
  std::multimap<std::string, CurlHandles> by_base_;
};

class CurlDownload final : public Download {
 public:
  /// A connection that was made without the address rule is never used under it.
  CurlDownload(const std::string& url, const FetchRequest& request)
      : pool_((request.reach.origins_only ? "origin " : "") + BaseOf(url)),
        handles_(IdleHandles::OfProcess().Take(pool_)),
        head_{.url = url} {
    for (const auto& [name, value] : request.headers)
      headers_ = curl_slist_append(headers_, (name + ": " + value).c_str());
    CURL* easy = handles_.easy.get();
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    if (std::string pem = request.reach.authorities; !pem.empty()) {
      curl_blob copied{pem.data(), pem.size(), CURL_BLOB_COPY};
      curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &copied);
    }
    if (request.reach.origins_only) {
      curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, &CurlDownload::OpenSocket);
      curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, this);
    }
    if (!request.reach.source.empty())
      curl_easy_setopt(easy, CURLOPT_INTERFACE, ("host!" + request.reach.source).c_str());
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "stowage");
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 128L << 10);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &CurlDownload::OnData);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
    curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    if (request.method == "HEAD") curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    if (!request.body.empty()) curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request.body.c_str());
    curl_multi_add_handle(handles_.multi.get(), easy);
  }
  CurlDownload(const CurlDownload&) = delete;
  CurlDownload& operator=(const CurlDownload&) = delete;

  ~CurlDownload() override {
    curl_multi_remove_handle(handles_.multi.get(), handles_.easy.get());
    curl_slist_free_all(headers_);
    IdleHandles::OfProcess().Keep(pool_, std::move(handles_));
  }

  /// The head is whole once the body begins, or is over.
  Result<> AwaitHead(const Limits& limits) {
    STOWAGE_TRY(Receive(1, limits));
    CURL* easy = handles_.easy.get();
    long status = 0;
    curl_off_t length = -1;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    head_.status = static_cast<int>(status);
    if (length >= 0) head_.length = length;
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(easy, CURLH_HEADER, -1, header)) != nullptr;) {
      head_.headers[absl::AsciiStrToLower(header->name)] = header->value;
    }
    return {};
  }

  /// Where the answer redirects to; empty if it does not.
  std::string Redirect() const {
    constexpr std::array kStatuses = {301, 302, 303, 307, 308};
    const std::string location = HeaderOf(head_.headers, "location");
    if (location.empty() || std::ranges::count(kStatuses, head_.status) == 0) return {};
    return ResolveUrl(head_.url, location);
  }

  const ResponseHead& head() const override { return head_; }

  Result<std::string> Read(std::size_t size, const Limits& limits) override {
    received_.reserve(std::min<std::size_t>(size, head_.length.value_or(0)));
    STOWAGE_TRY(Receive(size, limits));
    std::string bytes =
        std::exchange(received_, received_.substr(std::min(size, received_.size())));
    bytes.resize(std::min(size, bytes.size()));
    return bytes;
  }

 private:
  static curl_socket_t OpenSocket(void* self, curlsocktype /*purpose*/, curl_sockaddr* address) {
    Result<>& allowed = static_cast<CurlDownload*>(self)->allowed_;
    allowed = CheckOriginAddress(address->addr);
    if (!allowed) return CURL_SOCKET_BAD;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  }

  static std::size_t OnData(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<CurlDownload*>(self)->received_.append(data, size);
    return size;
  }

  Result<> Receive(std::size_t size, const Limits& limits) {
    CURLM* multi = handles_.multi.get();
    const std::stop_callback wake(limits.stop, [multi] { curl_multi_wakeup(multi); });
    Deadline heard = Now();
    while (!outcome_ && received_.size() < size) {
      const std::size_t before = received_.size();
      int count = 0;
      curl_multi_perform(multi, &count);
      if (const CURLMsg* done = curl_multi_info_read(multi, &count)) outcome_ = done->data.result;
      if (outcome_ || received_.size() >= size) break;
      if (received_.size() > before) heard = Now();
      if (limits.stop.stop_requested()) return Error{ErrorCode::kCancelled, "stopped"};
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(
          std::min(heard + limits.silence, limits.deadline) - Now());
      if (left.count() <= 0) return Error{ErrorCode::kUnavailable, "timed out"};
      curl_multi_poll(multi, nullptr, 0, static_cast<int>(left.count()), nullptr);
    }
    if (received_.size() >= size || outcome_ == CURLE_OK) return {};
    if (outcome_ == CURLE_COULDNT_CONNECT) STOWAGE_TRY(allowed_);
    return Error{ErrorCode::kUnavailable, curl_easy_strerror(*outcome_)};
  }

  const std::string pool_;
  CurlHandles handles_;
  curl_slist* headers_ = curl_slist_append(nullptr, "Expect:");
  ResponseHead head_;
  std::string received_;
  std::optional<CURLcode> outcome_;
  Result<> allowed_;  ///< Of the last address that was tried.
};

using ParsedUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

/// Empty if it has none.
std::string PartOf(const ParsedUrl& url, CURLUPart part, unsigned flags) {
  char* text = nullptr;
  if (curl_url_get(url.get(), part, &text, flags) != CURLUE_OK) return {};
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, &curl_free);
  return text;
}

/// The same scheme, host and port, or the same host once it is reached over TLS.
bool IsSameServer(const std::string& base, const std::string& other) {
  return absl::EqualsIgnoreCase(base, other) ||
         (base.starts_with("http://") && absl::EqualsIgnoreCase("https" + base.substr(4), other));
}

}  // namespace

std::string HeaderOf(const Headers& headers, const std::string& name) {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::string ResolveUrl(const std::string& url, const std::string& link) {
  const ParsedUrl parts(curl_url(), &curl_url_cleanup);
  if (curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_set(parts.get(), CURLUPART_URL, absl::StrReplaceAll(link, {{" ", "%20"}}).c_str(),
                   0) != CURLUE_OK) {
    return {};
  }
  const std::string target = PartOf(parts, CURLUPART_URL, CURLU_NO_DEFAULT_PORT);
  return target.substr(0, target.find('#'));
}

std::string BaseOf(const std::string& url) {
  return url.substr(0, url.find('/', url.find("://") + 3));
}

Result<Server> ServerOf(const std::string& url) {
  const ParsedUrl parts(curl_url(), &curl_url_cleanup);
  curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_DEFAULT_SCHEME);
  Server server{absl::AsciiStrToLower(PartOf(parts, CURLUPART_HOST, 0)),
                PartOf(parts, CURLUPART_PORT, CURLU_DEFAULT_PORT)};
  if (server.host.empty()) return Invalid("expected a URL with a host");
  std::erase_if(server.host, [](char c) { return c == '[' || c == ']'; });
  return server;
}

Result<std::unique_ptr<Download>> Download::Start(const std::string& base,
                                                  const FetchRequest& request,
                                                  const Limits& limits) {
  // libcurl would take a custom header along to any host.
  constexpr int kMostRedirects = 10;
  FetchRequest next = request;
  std::string url = base + request.target;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    auto download = std::make_unique<CurlDownload>(url, next);
    STOWAGE_TRY(download->AwaitHead(limits));
    url = download->Redirect();
    if (url.empty() || request.method == "POST") return download;
    if (!IsSameServer(BaseOf(ResolveUrl(base, "/")), BaseOf(url)))
      std::erase_if(next.headers, [](const auto& header) { return header.first != "range"; });
  }
  return Error{ErrorCode::kUnavailable, "too many redirects"};
}

Result<WholeResponse> FetchWhole(const std::string& base, const FetchRequest& request,
                                 const Limits& limits) {
  constexpr std::size_t kLimit = 256 << 20;
  const auto download = STOWAGE_TRY(Download::Start(base, request, limits));
  std::string body = STOWAGE_TRY(download->Read(kLimit, limits));
  if (body.size() == kLimit) return Invalid("the answer is longer than 256 MiB");
  return WholeResponse{download->head(), std::move(body)};
}

}  // namespace stowage::datasets
