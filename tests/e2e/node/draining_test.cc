#include <csignal>
#include <string>
#include <vector>

#include "e2e/support/stage.h"
#include "e2e/support/webhook.h"
#include "fixture.h"
#include "lone_server.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

class DrainingOnNodes : public testing::Test {
 protected:
  ControlPlane& plane_ = SharedNode().plane();
  const LoneServer server_{SharedNode(), "default-scheduler"};
};

TEST_F(DrainingOnNodes, ALoneWebServerMissesNoAnswerUnlessTheGuardIsKilled) {
  EXPECT_EQ(server_.MissesThrough({BuildPath("stowage"), "drain", "--soak=1s"}), 0);

  const int port = FreePort();
  const std::string webhook = AddGuardWebhook(plane_, "default", port);
  const auto policy = plane_.folder().Write("guard.yaml", R"(
apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec: {guardEvictions: true, consolidateAfter: Never, soak: 1s}
)");
  const auto stowage = Must(ChildProcess::Start(
      {BuildPath("stowage"), "run", "--kubeconfig", plane_.kubeconfig(), "--policy", policy,
       "--leader-elect=false", "-v=2", "--webhook-service=default/default",
       "--secure-port=" + std::to_string(port)}));
  EXPECT_TRUE(Logs(*stowage, "Planned") && GuardAnswers(plane_, "default")) << stowage->Errors();
  const std::vector<std::string> kubectl = {"kubectl", "drain", "--pod-selector=app=lone"};
  EXPECT_EQ(server_.MissesThrough(kubectl), 0) << stowage->Errors();

  stowage->Signal(SIGKILL);
  stowage->Wait();
  EXPECT_GT(server_.MissesThrough(kubectl), 0);
  Must(plane_.client().Send({"DELETE", webhook}));
}

}  // namespace
}  // namespace stowage::test
