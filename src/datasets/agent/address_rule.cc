#include "datasets/agent/address_rule.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include <arpa/inet.h>
#include <linux/fib_rules.h>
#include <linux/rtnetlink.h>
#include <netdb.h>

#include "datasets/agent/descriptor.h"
#include "datasets/agent/fetch.h"

namespace stowage::datasets {
namespace {

/// IPv4 in its mapped form, with the length of the prefix in bits.
constexpr std::array<std::pair<const char*, int>, 9> kLocalNetworks = {
    {{"::ffff:0.0.0.0", 104},
     {"::ffff:127.0.0.0", 104},
     {"::ffff:169.254.0.0", 112},
     {"::ffff:100.100.100.200", 128},  // Alibaba Cloud's metadata.
     {"::ffff:168.63.129.16", 128},    // Azure's WireServer.
     {"::", 127},
     {"fe80::", 10},
     {"fd20:ce::254", 128},  // Compute Engine's metadata.
     {"fd00:ec2::", 32}}};   // EC2's metadata.

bool IsInNetwork(const in6_addr& address, const char* network, int bits) {
  in6_addr prefix{};
  inet_pton(AF_INET6, network, &prefix);
  for (int bit = 0; bit < bits; ++bit) {
    if (((address.s6_addr[bit / 8] ^ prefix.s6_addr[bit / 8]) & (0x80 >> bit % 8)) != 0)
      return false;
  }
  return true;
}

Error LocalOrigin() {
  return Invalid("a loopback, link-local or metadata address cannot be an origin");
}

/// A request to add or delete one of `ip rule`'s rules.
class RoutingRule {
 public:
  RoutingRule(std::uint8_t family, std::uint8_t action, std::uint32_t priority)
      : rule_{.family = family, .action = action} {
    With(FRA_PRIORITY, priority);
  }

  /// `network` is as in `kLocalNetworks`.
  static RoutingRule ProhibitTcpTo(const char* network, int bits, std::uint32_t priority) {
    in6_addr address{};
    inet_pton(AF_INET6, network, &address);
    const bool mapped = IN6_IS_ADDR_V4MAPPED(&address);
    RoutingRule rule(mapped ? AF_INET : AF_INET6, FR_ACT_PROHIBIT, priority);
    rule.rule_.dst_len = static_cast<std::uint8_t>(mapped ? bits - 96 : bits);
    rule.With(FRA_IP_PROTO, std::uint8_t{IPPROTO_TCP});
    return mapped ? rule.With(FRA_DST, address.s6_addr32[3]) : rule.With(FRA_DST, address);
  }

  RoutingRule& FromIpv4(std::uint32_t address) {
    rule_.src_len = 32;
    return With(FRA_SRC, htonl(address));
  }

  template <typename Value>
  RoutingRule& With(std::uint16_t type, const Value& value) {
    Append(attributes_, rtattr{RTA_LENGTH(sizeof value), type});
    Append(attributes_, value);
    return *this;
  }

  Result<> Add() const { return Send(RTM_NEWRULE, NLM_F_CREATE); }
  Result<> Delete() const { return Send(RTM_DELRULE, 0); }

 private:
  template <typename Value>
  static void Append(std::string& message, const Value& value) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
    message.resize(NLMSG_ALIGN(message.size()));
  }

  Result<> Send(std::uint16_t type, int flags) const {
    std::string message;
    Append(message,
           nlmsghdr{static_cast<std::uint32_t>(NLMSG_LENGTH(sizeof rule_ + attributes_.size())),
                    type, static_cast<std::uint16_t>(NLM_F_REQUEST | NLM_F_ACK | flags)});
    Append(message, rule_);
    message += attributes_;
    struct {
      nlmsghdr header;
      nlmsgerr outcome;
    } answer{};
    const Descriptor routes(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    if (send(*routes, message.data(), message.size(), 0) > 0 &&
        recv(*routes, &answer, sizeof answer, 0) > 0) {
      errno = -answer.outcome.error;
      // A kernel without IPv6 needs no rule for it, and an init container may run twice.
      if (errno == 0 || (errno == EAFNOSUPPORT && rule_.family == AF_INET6) ||
          (errno == ENOENT && type == RTM_DELRULE)) {
        return {};
      }
    }
    return SystemFailure("change the routing rules");
  }

  fib_rule_hdr rule_;
  std::string attributes_;
};

}  // namespace

Result<> FenceNetwork(std::uint32_t user) {
  enum Priority : std::uint8_t { kKernelsOwn, kLoopback, kOwnAddresses, kOthers };
  for (const auto& [network, bits] : kLocalNetworks)
    STOWAGE_TRY(RoutingRule::ProhibitTcpTo(network, bits, kOthers).Add());

  // A socket that chooses no source has 127.0.0.1 on all of loopback. Other users are sidecars.
  const fib_rule_uid_range users{user, user};
  STOWAGE_TRY(RoutingRule::ProhibitTcpTo("::ffff:127.0.0.0", 104, kLoopback)
                  .FromIpv4(INADDR_LOOPBACK)
                  .With(FRA_UID_RANGE, users)
                  .Add());
  STOWAGE_TRY(RoutingRule::ProhibitTcpTo("::1", 128, kLoopback).With(FRA_UID_RANGE, users).Add());
  // The kernel's rule for the pod's own addresses comes before all others, so it has to move.
  for (const std::uint8_t family : std::array<std::uint8_t, 2>{AF_INET, AF_INET6}) {
    constexpr std::uint32_t kTable = RT_TABLE_LOCAL;
    STOWAGE_TRY(RoutingRule(family, FR_ACT_TO_TBL, kOwnAddresses).With(FRA_TABLE, kTable).Add());
    STOWAGE_TRY(RoutingRule(family, FR_ACT_TO_TBL, kKernelsOwn).With(FRA_TABLE, kTable).Delete());
  }
  return {};
}

Result<> CheckOriginAddress(const sockaddr& address) {
  in6_addr mapped{};
  if (address.sa_family == AF_INET6) {
    mapped = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
  } else {
    mapped.s6_addr[10] = mapped.s6_addr[11] = 0xff;
    std::memcpy(&mapped.s6_addr[12], &reinterpret_cast<const sockaddr_in&>(address).sin_addr, 4);
  }
  const bool local = std::ranges::any_of(kLocalNetworks, [&](const auto& network) {
    return IsInNetwork(mapped, network.first, network.second);
  });
  return local ? LocalOrigin() : Result<>();
}

Result<> CheckOriginHost(const std::string& url) {
  std::string host = STOWAGE_TRY(ServerOf(url)).host;
  if (host.ends_with('.')) host.pop_back();
  if (("." + host).ends_with(".localhost")) return LocalOrigin();

  const addrinfo hints{.ai_flags = AI_NUMERICHOST};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, &freeaddrinfo);
  for (; found != nullptr; found = found->ai_next) STOWAGE_TRY(CheckOriginAddress(*found->ai_addr));
  return {};
}

}  // namespace stowage::datasets
