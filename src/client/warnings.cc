#include "client/warnings.h"

#include <iomanip>
#include <mutex>
#include <set>
#include <sstream>
#include <string>

#include <stowage/log.h>

namespace stowage::client {
namespace {

bool IsNewWarning(const std::string& text) {
  // A warning may name its object, so there is no end to them.
  constexpr std::size_t kRemembered = 4096;
  static std::mutex mutex;
  // Never destroyed, since requests may finish while the process exits.
  static auto* const seen = new std::set<std::size_t>;
  const std::size_t hash = std::hash<std::string>()(text);
  const std::lock_guard lock(mutex);
  if (seen->size() == kRemembered && !seen->contains(hash)) seen->clear();
  return seen->insert(hash).second;
}

}  // namespace

void LogServerWarning(std::string_view header) {
  // Each is `299 - "text"`, and a proxy may have joined several with commas.
  std::istringstream fields{std::string(header)};
  std::string agent, text;
  for (int code = 0; fields >> code >> agent >> std::quoted(text); fields.ignore()) {
    if (code == 299 && IsNewWarning(text)) LogWarning("The API server warns", {{"warning", text}});
  }
}

}  // namespace stowage::client
