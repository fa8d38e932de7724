#include "runtime/delegated_auth.h"

#include <absl/strings/match.h>
#include <boost/json/serialize.hpp>

#include <stowage/log.h>

#include "client/json_access.h"

namespace stowage::runtime {

std::optional<HttpResponse> DelegatedAuth::Refusal(const HttpRequest& request) {
  constexpr std::size_t kMaxVerdicts = 256;
  constexpr std::size_t kPrefix = sizeof("Bearer ") - 1;
  if (!absl::StartsWithIgnoreCase(request.authorization, "Bearer ")) {
    return HttpResponse{401, "Unauthorized\n"};
  }
  const std::pair key(request.authorization.substr(kPrefix), request.path);
  const auto now = std::chrono::steady_clock::now();

  std::unique_lock lock(mutex_);
  const auto known = verdicts_.find(key);
  Verdict verdict = known != verdicts_.end() ? known->second : Verdict();
  if (now >= verdict.expires) {
    lock.unlock();
    const auto status = Review(key.first, key.second);
    if (!status) {
      LogWarning("Cannot review a request's credentials", {{"error", status.error().message}});
      return HttpResponse{503, "The request's credentials cannot be checked now\n"};
    }
    verdict = {*status, now + std::chrono::seconds(10)};
    lock.lock();
    if (verdicts_.size() >= kMaxVerdicts) verdicts_.clear();
    verdicts_[key] = verdict;
  }
  if (verdict.status == 200) return std::nullopt;
  return HttpResponse{verdict.status, verdict.status == 401 ? "Unauthorized\n" : "Forbidden\n"};
}

Result<int> DelegatedAuth::Review(const std::string& token, const std::string& path) const {
  const auto ask = [this](const char* url, const boost::json::object& spec) {
    return client_.SendForJson({.method = "POST",
                                .path = url,
                                .body = boost::json::serialize(boost::json::object{{"spec", spec}}),
                                .timeout = std::chrono::seconds(5),
                                .retries = 0});
  };
  const auto identity =
      STOWAGE_TRY(ask("/apis/authentication.k8s.io/v1/tokenreviews", {{"token", token}}));
  if (client::At(identity, {"status", "authenticated"}) != true) return 401;

  const auto& user = client::At(identity, {"status", "user"});
  const auto access =
      STOWAGE_TRY(ask("/apis/authorization.k8s.io/v1/subjectaccessreviews",
                      {{"user", client::TextAt(user, {"username"})},
                       {"uid", client::TextAt(user, {"uid"})},
                       {"groups", client::ArrayAt(user, {"groups"})},
                       {"extra", client::ObjectAt(user, {"extra"})},
                       {"nonResourceAttributes", {{"path", path}, {"verb", "get"}}}}));
  return client::At(access, {"status", "allowed"}) == true ? 200 : 403;
}

}  // namespace stowage::runtime
