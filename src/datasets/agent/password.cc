#include "datasets/agent/password.h"

#include <array>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

namespace stowage::datasets {

Result<std::string> NewPassword() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1)
    return Failure("no random bytes for a password");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string AuthorizationFor(const std::string& password) {
  return "Basic " + absl::Base64Escape(kPasswordUser + (":" + password));
}

bool IsSameSecret(std::string_view given, std::string_view expected) {
  return given.size() == expected.size() &&
         CRYPTO_memcmp(given.data(), expected.data(), expected.size()) == 0;
}

}  // namespace stowage::datasets
