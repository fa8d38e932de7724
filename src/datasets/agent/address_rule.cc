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

/// `ip rule add to NETWORK ipproto tcp prohibit`. Returns 0 or an errno.
int Prohibit(const Descriptor& routes, const char* network, int bits) {
  struct {
    nlmsghdr header{.nlmsg_type = RTM_NEWRULE,
                    .nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE};
    fib_rule_hdr rule{.action = FR_ACT_PROHIBIT};
    rtattr protocol_header{RTA_LENGTH(1), FRA_IP_PROTO};
    std::array<std::uint8_t, 4> protocol{IPPROTO_TCP};
    rtattr destination_header{.rta_type = FRA_DST};
    in6_addr destination{};
  } request;
  inet_pton(AF_INET6, network, &request.destination);
  const int skipped = IN6_IS_ADDR_V4MAPPED(&request.destination) ? 12 : 0;
  std::memmove(request.destination.s6_addr, request.destination.s6_addr + skipped, 16 - skipped);
  request.rule.family = skipped > 0 ? AF_INET : AF_INET6;
  request.rule.dst_len = static_cast<std::uint8_t>(bits - 8 * skipped);
  request.destination_header.rta_len = static_cast<std::uint16_t>(RTA_LENGTH(16 - skipped));
  request.header.nlmsg_len = static_cast<std::uint32_t>(sizeof request - skipped);

  struct {
    nlmsghdr header;
    nlmsgerr outcome;
  } answer{};
  if (send(*routes, &request, request.header.nlmsg_len, 0) < 0 ||
      recv(*routes, &answer, sizeof answer, 0) < 0) {
    return errno;
  }
  // A kernel without IPv6 needs no rule for it.
  return skipped == 0 && answer.outcome.error == -EAFNOSUPPORT ? 0 : -answer.outcome.error;
}

}  // namespace

Result<> FenceNetwork() {
  const Descriptor routes(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
  for (const auto& [network, bits] : kLocalNetworks) {
    errno = Prohibit(routes, network, bits);
    if (errno != 0) return SystemFailure("close the route to " + std::string(network));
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
