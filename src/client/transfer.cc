#include "client/transfer.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include <absl/strings/match.h>
#include <curl/curl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "client/status.h"
#include "client/url.h"
#include "client/waiting.h"
#include "client/warnings.h"

namespace stowage::client {
namespace {

constexpr std::size_t kMaxResponseBytes = std::size_t{1} << 30;

void InitializeCurl() {
  static std::once_flag once;
  std::call_once(once, [] { curl_global_init(CURL_GLOBAL_DEFAULT); });
}

void* NewEasyHandle() {
  InitializeCurl();
  return curl_easy_init();
}

std::string UrlPart(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, flags) != CURLUE_OK) return "";
  std::string copy = text;
  curl_free(text);
  return copy;
}

bool IsLoopback(std::string_view host) {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

/// The proxy that libcurl would take from the environment.
std::string ProxyFromEnvironment(std::string_view scheme) {
  const bool secure = scheme == "https";
  for (const char* name : {secure ? "https_proxy" : "http_proxy",
                           secure ? "HTTPS_PROXY" : "http_proxy", "all_proxy", "ALL_PROXY"}) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

/// For kubectl a socks5:// proxy resolves the server's name, which libcurl spells socks5h://.
std::string ResolvingRemotely(std::string proxy) {
  if (absl::StartsWithIgnoreCase(proxy, "socks5://")) proxy.insert(proxy.find(':'), "h");
  return proxy;
}

/// libcurl knows only where Debian keeps the system's authorities, and the program runs elsewhere.
void UseSystemAuthorities(CURL* easy) {
  if (const char* folder = std::getenv("SSL_CERT_DIR"))
    curl_easy_setopt(easy, CURLOPT_CAPATH, folder);
  const char* const files[] = {
      std::getenv("SSL_CERT_FILE"),       "/etc/ssl/certs/ca-certificates.crt",
      "/etc/pki/tls/certs/ca-bundle.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
      "/etc/ssl/ca-bundle.pem",           "/etc/ssl/cert.pem"};
  const auto found = std::ranges::find_if(
      files, [](const char* file) { return file != nullptr && access(file, R_OK) == 0; });
  curl_easy_setopt(easy, CURLOPT_CAINFO, found != std::end(files) ? *found : nullptr);
}

void SetBlob(CURL* easy, CURLoption option, const std::string& pem) {
  if (pem.empty()) return;
  curl_blob blob{const_cast<char*>(pem.data()), pem.size(), CURL_BLOB_COPY};
  curl_easy_setopt(easy, option, &blob);
}

void AppendHeader(curl_slist*& headers, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  std::string line = fmt::format("{}: {}", name, value);
  std::ranges::replace_if(line, [](char c) { return c == '\r' || c == '\n' || c == '\0'; }, ' ');
  headers = curl_slist_append(headers, line.c_str());
}

long ToMilliseconds(Duration duration) {
  return std::max<long>(1, std::chrono::ceil<std::chrono::milliseconds>(duration).count());
}

}  // namespace

void MultiDeleter::operator()(void* multi) const { curl_multi_cleanup(multi); }

MultiHandle NewMultiHandle() {
  InitializeCurl();
  return MultiHandle(curl_multi_init());
}

Result<std::unique_ptr<Transfer>> Transfer::Make(const Config& config, IdentityPtr identity,
                                                 Mode mode) {
  std::unique_ptr<Transfer> transfer(new Transfer(config, std::move(identity), mode));
  STOWAGE_TRY(transfer->SetRoute());
  transfer->SetTls();
  return transfer;
}

Transfer::Transfer(const Config& config, IdentityPtr identity, Mode mode)
    : config_(config), identity_(std::move(identity)), mode_(mode), easy_(NewEasyHandle()) {
  static_assert(sizeof(error_) >= CURL_ERROR_SIZE);
  curl_easy_setopt(easy_, CURLOPT_ERRORBUFFER, error_.data());
  curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, &OnBody);
  curl_easy_setopt(easy_, CURLOPT_WRITEDATA, this);
  curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, &OnHeader);
  curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, &OnSend);
  curl_easy_setopt(easy_, CURLOPT_PREREQDATA, this);
  curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy_, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy_, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(easy_, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy_, CURLOPT_CONNECTTIMEOUT, 15L);
  // The API server closes a connection after 90 idle seconds, and load balancers often after 60.
  curl_easy_setopt(easy_, CURLOPT_MAXAGE_CONN, 50L);
  curl_easy_setopt(easy_, CURLOPT_UPLOAD_BUFFERSIZE, 16384L);
  // A stream has its connection to itself, so HTTP/2 would add only framing.
  curl_easy_setopt(easy_, CURLOPT_HTTP_VERSION,
                   long{mode == Mode::kStream ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS});
}

Transfer::~Transfer() {
  Abandon();
  curl_easy_cleanup(easy_);
  curl_slist_free_all(headers_);
  curl_slist_free_all(route_);
}

Result<> Transfer::SetRoute() {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), &curl_url_cleanup);
  const bool parsed =
      curl_url_set(url.get(), CURLUPART_URL, config_.server.c_str(), 0) == CURLUE_OK;
  const std::string scheme = UrlPart(url.get(), CURLUPART_SCHEME);
  if (!parsed || (scheme != "https" && scheme != "http")) {
    return Invalid(fmt::format("\"{}\" is not an http or https address", config_.server));
  }
  const std::string host = UrlPart(url.get(), CURLUPART_HOST);
  const std::string port = UrlPart(url.get(), CURLUPART_PORT, CURLU_DEFAULT_PORT);
  base_url_ = config_.server;
  if (scheme == "https" && !config_.tls_server_name.empty()) {
    // libcurl verifies the URL's host, so the URL takes the name and the connection is diverted.
    base_url_ = "https://" + JoinHostPort(config_.tls_server_name, port) +
                UrlPart(url.get(), CURLUPART_PATH);
    route_ = curl_slist_append(nullptr, fmt::format("::{}:{}", host, port).c_str());
    curl_easy_setopt(easy_, CURLOPT_CONNECT_TO, route_);
  }
  while (base_url_.ends_with('/')) base_url_.pop_back();

  if (!config_.proxy_url.empty()) {
    curl_easy_setopt(easy_, CURLOPT_PROXY, ResolvingRemotely(config_.proxy_url).c_str());
    curl_easy_setopt(easy_, CURLOPT_NOPROXY, "");
  } else {
    const std::string proxy =
        IsLoopback(host) ? "" : ResolvingRemotely(ProxyFromEnvironment(scheme));
    curl_easy_setopt(easy_, CURLOPT_PROXY, proxy.c_str());
  }
  if (mode_ == Mode::kStream && config_.compress && !IsLoopback(host)) {
    curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, "gzip");
  }
  return {};
}

void Transfer::SetTls() {
  curl_easy_setopt(easy_, CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  if (config_.insecure) {
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYHOST, 0L);
  }
  if (identity_->authority.empty()) {
    UseSystemAuthorities(easy_);
  } else {
    // The cluster's authority replaces the system's; it does not add to them.
    curl_easy_setopt(easy_, CURLOPT_CAINFO, nullptr);
    curl_easy_setopt(easy_, CURLOPT_CAPATH, nullptr);
  }
  SetBlob(easy_, CURLOPT_CAINFO_BLOB, identity_->authority);
  SetBlob(easy_, CURLOPT_SSLCERT_BLOB, identity_->certificate);
  SetBlob(easy_, CURLOPT_SSLKEY_BLOB, identity_->key);
}

void Transfer::SetHeaders(const Request& request) {
  std::string types = request.content_type + '\n' + request.accept;
  if (types == header_types_) return;
  header_types_ = std::move(types);
  curl_slist_free_all(headers_);
  headers_ = curl_slist_append(nullptr, "Expect:");
  AppendHeader(headers_, "Content-Type", request.content_type);
  AppendHeader(headers_, "Accept", request.accept);
  AppendHeader(headers_, "User-Agent", config_.user_agent);
  AppendHeader(headers_, "Authorization", identity_->authorization);
  AppendHeader(headers_, "Impersonate-User", config_.impersonate_user);
  AppendHeader(headers_, "Impersonate-Uid", config_.impersonate_uid);
  for (const auto& group : config_.impersonate_groups) {
    AppendHeader(headers_, "Impersonate-Group", group);
  }
  for (const auto& [key, value] : config_.impersonate_extra) {
    AppendHeader(headers_, "Impersonate-Extra-" + Escape(key), value);
  }
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_);
}

void Transfer::Begin(void* multi, const Request& request, const std::function<bool()>* may_write) {
  may_write_ = may_write;
  fenced_ = false;
  received_.clear();
  error_[0] = '\0';
  sends_ = 0;
  is_read_ = request.method == "GET";
  SetHeaders(request);
  const bool rooted = request.path.empty() || request.path.starts_with('/');
  curl_easy_setopt(easy_, CURLOPT_URL, (base_url_ + (rooted ? "" : "/") + request.path).c_str());
  if (is_read_) {
    curl_easy_setopt(easy_, CURLOPT_HTTPGET, 1L);
  } else {
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE,
                     static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, request.body.data());
  }
  curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (mode_ == Mode::kRequest) {
    curl_easy_setopt(easy_, CURLOPT_TIMEOUT_MS, ToMilliseconds(request.timeout));
  }
  multi_ = multi;
  curl_multi_add_handle(multi_, easy_);
}

Result<std::string> Transfer::Connect(const std::string& path) {
  curl_easy_setopt(easy_, CURLOPT_URL, base_url_.c_str());
  curl_easy_setopt(easy_, CURLOPT_CONNECT_ONLY, 1L);
  curl_easy_setopt(easy_, CURLOPT_HTTPPROXYTUNNEL, 1L);
  if (const CURLcode code = curl_easy_perform(easy_); code != CURLE_OK) return Broken(code).result;

  const std::string address = base_url_.substr(base_url_.find("://") + 3);
  const std::string authority = address.substr(0, address.find('/'));
  std::string head =
      fmt::format("GET {}{} HTTP/1.1\r\nHost: {}\r\n", address.substr(authority.size()), path,
                  authority.substr(authority.find('@') + 1));
  SetHeaders({.content_type = "", .accept = "*/*"});
  for (const curl_slist* header = headers_; header != nullptr; header = header->next) {
    // One without a value only turns off libcurl's own.
    if (!std::string_view(header->data).ends_with(':')) head.append(header->data).append("\r\n");
  }
  return head;
}

void Transfer::Abandon() {
  if (multi_ != nullptr) curl_multi_remove_handle(multi_, easy_);
  multi_ = nullptr;
}

Outcome Transfer::Finish(int code) {
  Abandon();
  // The server refuses some requests unread and resets their streams, which can cost libcurl the
  // answer's body. The status still holds.
  if (code != CURLE_OK && status() < 400) return Broken(code);
  if (status() / 100 == 2) return {std::move(received_)};

  Outcome outcome{ErrorFromStatus(status(), received_)};
  curl_header* header = nullptr;
  if ((status() == 429 || status() >= 500) &&
      curl_easy_header(easy_, "Retry-After", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(easy_, CURLINFO_RETRY_AFTER, &seconds);
    outcome.retry_after = std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, 300));
  }
  return outcome;
}

Outcome Transfer::Broken(int code) const {
  if (fenced_) return {WriteFenced()};
  const char* cause = error_[0] != '\0' ? error_.data() : curl_easy_strerror(CURLcode(code));
  if (code == CURLE_ABORTED_BY_CALLBACK) cause = "the connection broke before the answer came";
  const bool misconfigured = code == CURLE_PEER_FAILED_VERIFICATION ||
                             code == CURLE_SSL_CERTPROBLEM || code == CURLE_SSL_CACERT_BADFILE ||
                             code == CURLE_URL_MALFORMAT;
  const ErrorCode kind =
      misconfigured && sends_ == 0 ? ErrorCode::kFailed : ErrorCode::kUnavailable;
  return {.result = Error{kind, fmt::format("{}: {}", config_.server, cause)},
          .broken = sends_ > 0 && code != CURLE_OPERATION_TIMEDOUT && code != CURLE_WRITE_ERROR};
}

int Transfer::status() const {
  long status = 0;
  curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}

bool Transfer::used_http1() const {
  long version = 0;
  curl_easy_getinfo(easy_, CURLINFO_HTTP_VERSION, &version);
  return version == CURL_HTTP_VERSION_1_0 || version == CURL_HTTP_VERSION_1_1;
}

std::size_t Transfer::OnHeader(char* data, std::size_t, std::size_t size, void*) {
  constexpr std::string_view kName = "warning:";
  if (absl::StartsWithIgnoreCase({data, size}, {kName.data(), kName.size()}))
    LogServerWarning(std::string_view(data, size).substr(kName.size()));
  return size;
}

std::size_t Transfer::OnBody(char* data, std::size_t, std::size_t size, void* self) {
  std::string& received = static_cast<Transfer*>(self)->received_;
  if (received.size() + size > kMaxResponseBytes) return 0;
  received.append(data, size);
  return size;
}

int Transfer::OnSend(void* self, char*, char*, int, int) {
  auto& transfer = *static_cast<Transfer*>(self);
  ++transfer.sends_;
  if (transfer.is_read_) return CURL_PREREQFUNC_OK;
  // When a reused connection dies, libcurl sends the request again unasked. The server may have
  // acted on the first copy of a write, and the answer to a second would then mislead.
  if (transfer.sends_ > 1) return CURL_PREREQFUNC_ABORT;
  // Waiting for a connection can outlast the right to write.
  transfer.fenced_ = transfer.may_write_ != nullptr && !(*transfer.may_write_)();
  return transfer.fenced_ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

std::optional<Duration> Retries::After(const Outcome& outcome, const Request& request,
                                       Credentials& credentials, const IdentityPtr& identity) {
  if (outcome.result) return std::nullopt;
  const Error& error = outcome.result.error();
  const bool is_read = request.method == "GET";
  if (!is_read && error.code == ErrorCode::kUnavailable) may_have_written_ = true;
  if (error.http_status == 401 && !renewed_) {
    renewed_ = true;
    if (credentials.Renew(identity)) return Duration::zero();
  }
  if (retries_ >= request.retries) return std::nullopt;
  const int earlier = retries_++;
  if (outcome.retry_after) return Jitter(*outcome.retry_after, 0.25);
  if (!outcome.broken || !is_read) return std::nullopt;
  return Jitter(Backoff(std::chrono::milliseconds(20), std::chrono::seconds(1), earlier), 0.25);
}

Error Retries::Final(Error error) const {
  if (may_have_written_) error.code = ErrorCode::kUnavailable;
  return error;
}

}  // namespace stowage::client
