#include <memory>
#include <string>
#include <vector>

#include "fixture.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

constexpr const char* kOldConfigHead =
    "apiVersion: kubescheduler.config.k8s.io/v1beta3\nkind: KubeSchedulerConfiguration\n";

std::unique_ptr<ChildProcess> Finished(std::vector<std::string> arguments,
                                       std::string_view program = "stowage") {
  arguments.insert(arguments.begin(), BuildPath(program));
  auto process = Must(ChildProcess::Start(arguments));
  process->Wait();
  return process;
}

TEST(CheckCommand, PrintsBothFilesInAFormThatItReadsWithoutWarnings) {
  const TempDir folder;
  const auto config = folder.Write(
      "config.yaml", kOldConfigHead + std::string("profiles: [{schedulerName: mine}]"));
  const auto policy = folder.Write(
      "policy.yaml",
      "{apiVersion: karpenter.sh/v1alpha5, kind: Provisioner, spec: {ttlSecondsAfterEmpty: 30}}");
  const auto check = Finished({"check", "--config", config, "--policy", policy, "-o", "yaml"});
  EXPECT_EQ(check->Wait(), 0);
  EXPECT_THAT(check->Errors(), HasSubstr("config.yaml: line 1: apiVersion"));
  EXPECT_THAT(check->Output(), HasSubstr("onlyEmptyNodes: true"));

  const auto both = folder.Write("both.yaml", check->Output());
  const auto again = Finished({"check", "--config", both, "--policy", both, "-o", "yaml"});
  EXPECT_EQ(again->Output(), check->Output());
  EXPECT_EQ(again->Errors(), "");
}

TEST(CheckCommand, BadInputExitsWith2BeforeAnyClusterIsReached) {
  const TempDir folder;
  const auto config =
      folder.Write("config.yaml", kOldConfigHead + std::string("profiles:\n- name: mine\n"));
  for (const char* command : {"check", "run"}) {
    const auto process =
        Finished({command, "--config", config, "--kubeconfig", folder.path() / "none"});
    EXPECT_EQ(process->Wait(), 2);
    EXPECT_THAT(process->Errors(), HasSubstr("config.yaml: line 4: profiles[0].name"));
    EXPECT_EQ(process->Output(), "");
  }
}

TEST(CheckCommand, KnowsAPluginOnlyInAProgramThatRegistersIt) {
  const std::vector<std::string> arguments = {"check", "--config",
                                              SourcePath("examples/label-scheduler/config.yaml")};
  EXPECT_THAT(Finished(arguments)->Errors(), HasSubstr("unknown plugin \"labelAB\""));
  EXPECT_EQ(Finished(arguments, "examples/label-scheduler")->Wait(), 0);
}

}  // namespace
}  // namespace stowage::test
