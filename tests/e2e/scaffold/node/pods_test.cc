// Logs, commands and forwarded ports, through the real API server and kubelet.

#include <random>
#include <thread>

#include <fmt/format.h>

#include <stowage/pods.h>

#include "e2e/node/fixture.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;

class PodsOnNode : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    ControlPlane& plane = SharedNode({"chart"}).plane();
    const std::string pod = fmt::format(R"(
apiVersion: v1
kind: Pod
metadata: {{name: two}}
spec:
  nodeName: {0}
  containers:
    - name: talker
      image: "{1}"
      command: [/bin/busybox, sh, -c, "echo one; echo two; exec /bin/busybox nc -ll -p 7 -e /bin/busybox cat"]
      readinessProbe: {{tcpSocket: {{port: 7}}, periodSeconds: 1}}
    - {{name: sleeper, image: "{1}"}})",
                                        RealNode::kName, RealNode::kBusybox);
    // The namespace's service account may be yet to come.
    ASSERT_TRUE(Soon([&] { return plane.Apply(pod).ok(); }));
    Must(plane.Kubectl({"wait", "pod/two", "--for=condition=Ready", "--timeout=2m"}));
  }

  Result<ExecResult> Shell(const std::string& script, ExecOptions options = {}) const {
    options.container = "talker";
    return pods_.Exec("two", {"/bin/busybox", "sh", "-c", script, "sh", "", "a b&c"}, options);
  }

  /// More than any buffer on the way holds.
  static std::string Noise() {
    std::mt19937 random(1);
    std::string noise(3 << 20, '\0');
    for (char& byte : noise) byte = static_cast<char>(random());
    return noise;
  }

  ControlPlane& plane_ = SharedNode().plane();
  const Pods pods_{plane_.client()};
};

TEST_F(PodsOnNode, ALogIsReadAndFollowed) {
  EXPECT_EQ(Must(pods_.Logs("two", {.container = "talker"})), "one\ntwo\n");
  EXPECT_EQ(Must(pods_.Logs("two", {.container = "talker", .tail_lines = 1})), "two\n");
  EXPECT_THAT(ErrorOf(pods_.Logs("two")), HasSubstr("a container name must be specified"));

  std::stop_source enough;
  std::string followed;
  Must(pods_.StreamLogs("two", {.container = "talker", .follow = true, .stop = enough.get_token()},
                        [&](std::string_view piece) {
                          followed += piece;
                          if (followed.ends_with("two\n")) Must(Shell("echo three >/proc/1/fd/1"));
                          if (followed.ends_with("three\n")) enough.request_stop();
                          return Result<>();
                        }));
  EXPECT_EQ(followed, "one\ntwo\nthree\n");
}

TEST_F(PodsOnNode, ACommandGetsItsArgumentsAndInputAndGivesItsOutputAndCode) {
  const ExecResult result = Must(Shell(R"(echo "$#$2"; echo oops >&2; exit 3)"));
  EXPECT_EQ(result.output, "2a b&c\n");
  EXPECT_EQ(result.errors, "oops\n");
  EXPECT_EQ(result.exit_code, 3);

  std::string echoed;
  const ExecResult streamed = Must(
      Shell("/bin/busybox cat",
            {.input = Noise(), .on_output = [&](std::string_view piece) { echoed += piece; }}));
  EXPECT_EQ(streamed.exit_code, 0);
  EXPECT_EQ(streamed.output, "");
  EXPECT_TRUE(echoed == Noise()) << echoed.size();
}

TEST_F(PodsOnNode, ACommandThatCannotRunOrDoesNotEndIsAnError) {
  EXPECT_EQ(pods_.Exec("none", {"true"}).error().code, ErrorCode::kNotFound);
  EXPECT_THAT(ErrorOf(pods_.Exec("two", {"/nothing"}, {.container = "sleeper"})),
              HasSubstr("no such file"));
  EXPECT_THAT(ErrorOf(Shell("/bin/busybox sleep 600", {.timeout = std::chrono::seconds(1)})),
              HasSubstr("did not end in 1s"));
  const Client stranger =
      Must(Client::Connect({.kubeconfig = plane_.kubeconfig(), .impersonate_user = "ada"}));
  EXPECT_EQ(Pods(stranger).Exec("two", {"true"}).error().code, ErrorCode::kForbidden);
  const Client deposed = plane_.client().WithWriteGuard([] { return false; });
  EXPECT_THAT(ErrorOf(Pods(deposed).Exec("two", {"true"})), HasSubstr("may not write"));
}

TEST_F(PodsOnNode, AForwardedPortCarriesConnectionsSideBySide) {
  std::optional<PortForward> forward = Must(pods_.Forward("two", 7));
  const int port = forward->local_port();
  const auto echo = [port](const std::string& text) {
    const auto run = ChildProcess::Run(
        {"bash", "-ec", "exec 3<>/dev/tcp/127.0.0.1/$0; head -c $1 <&3 & cat >&3; wait",
         std::to_string(port), std::to_string(text.size())},
        {.input = text});
    return run && *run == text;
  };
  {
    const std::jthread other([&] { EXPECT_TRUE(echo("hello")); });
    EXPECT_TRUE(echo(Noise()));
  }
  EXPECT_THAT(ErrorOf(pods_.Forward("two", 7, port)), HasSubstr("in use"));
  EXPECT_EQ(pods_.Forward("none", 7).error().code, ErrorCode::kNotFound);
  forward.reset();
  EXPECT_FALSE(echo("hello"));
}

}  // namespace
}  // namespace stowage::test
