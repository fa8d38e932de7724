#pragma once

#include <array>
#include <string>

#include <stowage/manager.h>

#include "runtime/certificates.h"

namespace stowage::runtime {

inline constexpr std::array kWebhookConfigurations = {"mutatingwebhookconfigurations",
                                                      "validatingwebhookconfigurations"};

inline std::string CertificateSecretName(const ManagerOptions& options) {
  return options.name + "-tls";
}

/// The certificate of the operator's Service. The first replica to ask issues it.
Result<KeyPair> SharedCertificate(const Client& client, const ManagerOptions& options);

/// Makes those of the operator's webhook configurations that exist trust `certificate`.
Result<> PublishAuthority(const Client& client, const ManagerOptions& options,
                          const std::string& certificate);

}  // namespace stowage::runtime
