#pragma once

#include <string>
#include <vector>

#include <stowage/result.h>

namespace stowage::runtime {

/// In PEM. A plain value.
struct KeyPair {
  std::string certificate;
  std::string key;

  bool operator==(const KeyPair&) const = default;
};

/// A new P-256 key and a certificate that is its own authority, good for ten years for loopback
/// and for `hosts`, which are names or addresses.
Result<KeyPair> IssueCertificate(const std::vector<std::string>& hosts,
                                 const std::string& common_name = "stowage");

}  // namespace stowage::runtime
