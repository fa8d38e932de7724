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

TEST(Generate, NamesAnApiThatTheServerLacks) {
  EXPECT_THAT(ErrorOf(Generate({"--api", "fruit.example.com/v1"})),
              ::testing::HasSubstr("has no API \"fruit.example.com/v1\""));
}

}  // namespace
}  // namespace stowage::test
