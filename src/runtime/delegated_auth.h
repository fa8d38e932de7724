#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <stowage/client.h>

#include "runtime/http_server.h"

namespace stowage::runtime {

/// Asks the API server whose bearer token a request carries, and whether they may get its path.
/// Needs `create` on tokenreviews and subjectaccessreviews. Thread-safe.
class DelegatedAuth {
 public:
  explicit DelegatedAuth(Client client) : client_(std::move(client)) {}

  /// The response that turns the request away, or nothing if it may go on. May block.
  std::optional<HttpResponse> Refusal(const HttpRequest& request);

 private:
  struct Verdict {
    int status = 0;
    std::chrono::steady_clock::time_point expires;
  };

  Result<int> Review(const std::string& token, const std::string& path) const;

  const Client client_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Verdict> verdicts_;  // By token and path.
};

}  // namespace stowage::runtime
