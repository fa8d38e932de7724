#pragma once

// A tenant chooses a dataset's origins, and must not reach through them what trusts a pod or a node
// for being local: loopback, link-local addresses, and clouds' metadata services.

#include <cstdint>
#include <string>

#include <sys/socket.h>

#include <stowage/result.h>

namespace stowage::datasets {

/// Errors have the code `kInvalid`. Nothing here dials.
Result<> CheckOriginAddress(const sockaddr& address);

/// Checks the host in `url`, which may lack a scheme, as it is written. Names are not resolved.
Result<> CheckOriginHost(const std::string& url);

/// Holds programs that know nothing of the rule to it: routing rules make the kernel refuse TCP to
/// those addresses, in this network namespace. Its own loopback is closed only to `user`, who can
/// still use it by binding to `kFencedLoopback`. UDP stays open, since some clusters' DNS is
/// link-local. Needs CAP_NET_ADMIN.
Result<> FenceNetwork(std::uint32_t user);

inline constexpr const char* kFencedLoopback = "127.0.0.2";

}  // namespace stowage::datasets
