// What Alluxio's pods can reach of their own loopback.

#include <array>
#include <future>

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "datasets/agent/address_rule.h"
#include "datasets/agent/sockets.h"
#include "fixture.h"

namespace stowage::test {
namespace {

using datasets::kFencedLoopback;

/// Runs `test` on a thread that has a network of its own, with nothing but loopback.
void InNewNetwork(const std::function<void()>& test) {
  std::async(std::launch::async, [&] {
    ASSERT_EQ(unshare(CLONE_NEWNET), 0);
    const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    ifreq loopback{.ifr_ifrn = {"lo"}, .ifr_ifru = {.ifru_flags = IFF_UP}};
    ASSERT_EQ(ioctl(*any, SIOCSIFFLAGS, &loopback), 0);
    test();
  }).get();
}

Result<Descriptor> ConnectToOwnServer(const char* ip) {
  const datasets::Listener server = Must(datasets::Listen(ip, 0));
  return datasets::Connect(ip, server.port, std::chrono::seconds(30));
}

constexpr std::array kLoopbacks = {"127.0.0.1", kFencedLoopback, "127.9.9.9",
                                   "0.0.0.0",   "::1",           "::ffff:127.0.0.1"};

TEST(Fence, ClosesLoopbackToItsUserAloneAndMayBeRaisedTwice) {
  InNewNetwork([] {
    Must(datasets::FenceNetwork(geteuid() + 1));
    for (const char* ip : kLoopbacks) EXPECT_TRUE(ConnectToOwnServer(ip).ok()) << ip;
    Must(datasets::FenceNetwork(geteuid()));
    for (const char* ip : kLoopbacks)
      EXPECT_THAT(ErrorOf(ConnectToOwnServer(ip)), testing::HasSubstr("Permission denied")) << ip;
  });
}

TEST(Fence, LetsOnlyAClientThatBindsReachAlluxiosWebServer) {
  InNewNetwork([] {
    Must(datasets::FenceNetwork(geteuid()));
    const HttpOrigin server({{"/info", "state"}}, kFencedLoopback);
    EXPECT_FALSE(datasets::FetchWhole(server.url(), {.target = "/info"}, {}).ok());
    const FetchRequest bound{.target = "/info", .reach = {.source = kFencedLoopback}};
    EXPECT_EQ(Must(datasets::FetchWhole(server.url(), bound, {})).body, "state");
  });
}

}  // namespace
}  // namespace stowage::test
