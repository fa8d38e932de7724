#include "client/credentials.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "api/file.h"

namespace stowage::client {
namespace {

Result<std::string> ReadSource(const Source& source) {
  if (source.file.empty()) return source.data;
  auto content = api::ReadFile(source.file);
  if (content && content->empty()) content = Invalid(source.file.string() + " is empty");
  if (content) return content;
  if (!source.data.empty()) return source.data;
  return Error{ErrorCode::kUnauthorized, content.error().message};
}

}  // namespace

Result<IdentityPtr> Credentials::Current(std::chrono::steady_clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (now >= reload_at_ || (!failure_ && PluginExpired())) Reload(now);
  if (failure_) return *failure_;
  return identity_;
}

bool Credentials::Renew(const IdentityPtr& refused) {
  const std::lock_guard lock(mutex_);
  if (identity_ == refused && !failure_) {
    from_plugin_.reset();
    Reload(std::chrono::steady_clock::now());
  }
  return identity_ != refused;
}

void Credentials::Reload(std::chrono::steady_clock::time_point now) {
  auto identity = Read();
  failure_.reset();
  // A failure is remembered briefly, so that a queue of requests does not run a plugin each.
  reload_at_ = now + std::chrono::seconds(identity ? 60 : 1);
  if (identity) {
    if (!identity_ || *identity_ != *identity) {
      identity_ = std::make_shared<const Identity>(*std::move(identity));
    }
  } else if (!identity_ || (config_.exec && !from_plugin_)) {
    // Otherwise a file was caught in the middle of its rotation, and the old content serves.
    failure_ = identity.error();
  }
}

Result<Identity> Credentials::Read() {
  Identity identity;
  identity.authority = STOWAGE_TRY(ReadSource(config_.certificate_authority));
  identity.certificate = STOWAGE_TRY(ReadSource(config_.client_certificate));
  identity.key = STOWAGE_TRY(ReadSource(config_.client_key));
  std::string token = STOWAGE_TRY(ReadSource(config_.token));

  // As with kubectl, static credentials beside a plugin win.
  if (config_.exec && token.empty() && identity.certificate.empty() && config_.username.empty()) {
    if (PluginExpired()) from_plugin_.reset();
    if (!from_plugin_) from_plugin_ = STOWAGE_TRY(RunExecPlugin(*config_.exec));
    token = from_plugin_->token;
    identity.certificate = from_plugin_->certificate;
    identity.key = from_plugin_->key;
  }
  absl::StripAsciiWhitespace(&token);
  if (!token.empty()) {
    identity.authorization = "Bearer " + token;
  } else if (!config_.username.empty()) {
    identity.authorization =
        "Basic " + absl::Base64Escape(config_.username + ":" + config_.password);
  }
  return identity;
}

bool Credentials::PluginExpired() const {
  return from_plugin_ && from_plugin_->expires &&
         std::chrono::system_clock::now() >= *from_plugin_->expires;
}

}  // namespace stowage::client
