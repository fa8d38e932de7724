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

/// Whether a certificate in PEM is good for this DNS name.
bool CertificateNames(const std::string& certificate, const std::string& host);

}  // namespace stowage::runtime
