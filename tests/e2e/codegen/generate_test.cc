#include <cstdlib>

#include <gmock/gmock.h>

#include "api/file.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/version.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

SharedPlane& generating_plane = SharedPlane::Register();

Result<std::string> Generate(std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {BuildPath("stowage"), "generate", "--kubeconfig", generating_plane->kubeconfig()});
  return ChildProcess::Run(flags);
}

// With STOWAGE_REGENERATE set, this test writes the SDK's structs instead.
TEST(Generate, TheSdksStructsAreThoseOfTheServer) {
  const TempDir scratch;
  const bool rewrite = std::getenv("STOWAGE_REGENERATE") != nullptr;
  const auto root = rewrite ? SourcePath("") : scratch.path();
  Must(Generate({"-d", root / "src/sdk/generated", "--header-directory",
                 root / "include/stowage/generated", "--include-prefix", "stowage/generated",
                 "--cpp-namespace", "stowage::k8s"}));
  EXPECT_THAT(Must(api::ReadFile(root / "include/stowage/generated/apps_v1.h")),
              ::testing::HasSubstr("std::optional<std::int32_t> replicas;"));

  // Other releases have other fields.
  if (!IsReferenceRelease(generating_plane->client())) return;
  for (const auto& file : std::filesystem::recursive_directory_iterator(scratch.path())) {
    if (!file.is_regular_file()) continue;
    const std::string name = file.path().lexically_relative(root);
    EXPECT_TRUE(Must(api::ReadFile(file)) == Must(api::ReadFile(SourcePath(name)))) << name;
  }
}

TEST(Generate, ReferencesToBuiltInTypesAreTheSdks) {
  const TempDir folder;
  Must(Generate({"--sdk-types", "--api", "batch/v1", "-d", folder.path()}));
  EXPECT_THAT(Must(api::ReadFile(folder.path() / "batch_v1.h")),
              ::testing::HasSubstr("stowage::k8s::core::v1::PodTemplateSpec template_;"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "core_v1.h"));
}

std::string CrdNamed(const std::string& kind, const std::string& group) {
  return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {group: " +
         group + ", names: {kind: " + kind +
         ", plural: things}, versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]}}";
}

TEST(Generate, GroupsWithOneFirstLabelKeepTheirOwnFiles) {
  const TempDir folder;
  const auto pools = folder.Write("crds/pools.yaml", CrdNamed("NodePool", "karpenter.sh"));
  const auto claims = folder.Write("crds/more/claims.yml", CrdNamed("NodeClaim", "karpenter.sh"));
  const auto classes =
      folder.Write("crds/classes.yaml", CrdNamed("EC2NodeClass", "karpenter.k8s.aws"));
  folder.Write("crds/README.md", "Not: [YAML");
  const auto warnings_of = [&](const std::filesystem::path& input) {
    const auto run = Must(ChildProcess::Start(
        {BuildPath("stowage"), "generate", "-f", input, "-d", folder.path() / "out"}));
    EXPECT_EQ(run->Wait(), 0);
    return run->Errors();
  };
  for (const auto& input : {pools, classes, pools, classes, folder.path() / "crds"}) {
    EXPECT_EQ(warnings_of(input), "");
    EXPECT_THAT(Must(api::ReadFile(folder.path() / "out/karpenter_v1.h")),
                ::testing::HasSubstr("struct NodePool"));
  }
  EXPECT_THAT(Must(api::ReadFile(folder.path() / "out/karpenter_k8s_aws_v1.h")),
              ::testing::HasSubstr("struct EC2NodeClass"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path() / "out"), {}), 4);
  EXPECT_THAT(warnings_of(claims), ::testing::HasSubstr("karpenter_v1.cc no longer has NodePool"));
  EXPECT_THAT(warnings_of(SourcePath("tests/e2e/scaffold/embedding_crd.yaml")),
              ::testing::HasSubstr("5 of the 11 structs repeat built-in types"));
}

TEST(Generate, NamesAnApiThatTheServerLacks) {
  EXPECT_THAT(ErrorOf(Generate({"--api", "fruit.example.com/v1"})),
              ::testing::HasSubstr("has no API \"fruit.example.com/v1\""));
}

}  // namespace
}  // namespace stowage::test
