#include <filesystem>
#include <string>
#include <vector>

#include "e2e/scaffold/outside.h"

namespace stowage::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Scaffold : public OutsideTheCheckout {
 protected:
  Scaffold() { Run({CMAKE_PROGRAM, "--install", BuildPath(""), "--prefix", prefix_}); }

  /// Optimising would only slow the test.
  void BuildQuickly(const std::string& project) const {
    Configure(project, {"-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="});
    Build(project);
  }

  void BuildAndTestInstalled(const std::string& project) const {
    BuildQuickly(project);
    Run({CTEST_PROGRAM, "--test-dir", project + "/build", "--output-on-failure",
         "--no-tests=error"});
  }

  /// The URL of a repository of its own, since the checkout may have changes or no history.
  std::string Repository() const {
    const fs::path repository = folder_.path() / "repository";
    fs::create_directory(repository);
    for (const char* entry :
         {"CMakeLists.txt", "LICENSE", "cmake", "deploy", "examples", "include", "scripts", "src"})
      fs::copy(SourcePath(entry), repository / entry, fs::copy_options::recursive);
    Run({"git", "init", "--initial-branch=main", repository});
    Run({"git", "-C", repository, "add", "."});
    Run({"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c",
         "commit.gpgsign=false", "commit", "-m", "Test"});
    return "file://" + repository.string();
  }
};

TEST_F(Scaffold, AnOperatorPassesItsOwnTestsAndItsOverlayApplies) {
  Stowage({"new", "operator", "shop"});
  Stowage({"new", "api", "-d", "shop", "--kind", "Widget", "--group", "shop.example.com"});
  Stowage({"new", "api", "-d", "shop", "--kind", "PricePolicy", "--group", "shop.example.com",
           "--cluster-scoped"});
  // The tests have a cluster and a base class of their own.
  for (const char* kind : {"Cluster", "Test"})
    Stowage({"new", "api", "-d", "shop", "--kind", kind, "--group", "shop.example.com"});
  Stowage({"new", "webhook", "-d", "shop", "--kind", "Widget"});
  Stowage({"new", "webhook", "-d", "shop", "--kind", "Pod"});
  Stowage({"new", "api", "-d", "shop", "--kind", "Widget", "--group", "shop.example.com",
           "--version", "v2"});
  // A webhook that was registered twice would fail the set-up.
  folder_.Write("shop/src/audit.cc", R"(#include <stowage/manager.h>
#include "price_policy_types.h"
void SetUpAuditOf(stowage::Manager& manager) {
  manager.Validate<PricePolicy>([](auto&) { return stowage::Result<>(); });
}
void SetUpAudit(stowage::Manager& manager) { SetUpAuditOf(manager); }
)");

  // Structs generated from a CRD with awkward names must compile too.
  Stowage({"generate", "-f", SourcePath("tests/e2e/scaffold/awkward_crd.yaml"), "-d",
           "shop/src/generated"});
  Stowage({"generate", "--sdk-types", "-f", SourcePath("tests/e2e/scaffold/embedding_crd.yaml"),
           "-d", "shop/src/generated"});
  BuildAndTestInstalled("shop");
  EXPECT_THAT(Run({folder_.path() / "shop/build/shop", "manifests"}),
              HasSubstr("/validate-shop-example-com-v1-pricepolicy"));

  const auto plane = Must(ControlPlane::Start());
  folder_.Write("renamed/kustomization.yaml",
                "{resources: [../shop/config/overlays/production], namePrefix: eu-}");
  const std::string applied = Must(plane->Kubectl({"apply", "-k", folder_.path() / "renamed"}));
  EXPECT_EQ(Must(plane->Kubectl(
                {"get", "clusterrole", "eu-shop", "-o=jsonpath={.rules[*].resourceNames[*]}"})),
            "eu-shop eu-shop widgets.shop.example.com");
  EXPECT_THAT(Must(plane->Kubectl({"get", "mutatingwebhookconfiguration", "eu-shop", "-o=yaml"})),
              HasSubstr("/mutate--v1-pod"));
  EXPECT_THAT(applied, HasSubstr("pricepolicies.shop.example.com created"));
  EXPECT_THAT(applied, HasSubstr("deployment.apps/eu-shop created"));
}

TEST_F(OutsideTheCheckout, AnOperatorCallsEachSetUpThatItsCodeDoesNotUse) {
  folder_.Write("main.cc", R"code(/** SetUpAudit() records each change. */
void SetUpAudit(stowage::Manager& /*manager*/) { Log('"', "a \" SetUpAudit() ran", "pods/*"); }
void SetUpSpaced (stowage::Manager& manager) { Get("https://a"); SetUpCalled(manager); }
void SetUpCalled(stowage::Manager& manager) {}
/*
void SetUpRetired(stowage::Manager& manager) {}
*/
void SetUpWithFlags(stowage::Manager& manager) { SetUp(manager); }
int main(int argc, char** argv) { return OperatorMain(argc, argv, "shop", SetUpWithFlags); }
)code");
  folder_.Write("write.cmake", "include(${recipe})\nwrite_set_up(set_up.cc main.cc)");
  const fs::path recipe = SourcePath("src/codegen/templates/operator/cmake/set_up.cmake.in");
  Run({CMAKE_PROGRAM, "-Drecipe=" + recipe.string(), "-P", "write.cmake"});
  EXPECT_EQ(Run({"grep", "-F", "(manager)", "set_up.cc"}),
            "  SetUpAudit(manager);\n  SetUpSpaced(manager);\n");
}

TEST_F(Scaffold, APluginPassesItsOwnTest) {
  Stowage({"new", "plugin", "rack-aware"});
  BuildAndTestInstalled("rack-aware");
}

TEST_F(Scaffold, FetchContentOptimisesAndBuildsOnlyTheLayersThatAreLinked) {
  const std::string repository = Repository();
  const auto command_for_client = [&](const std::string& project) {
    return Run(
        {"sh", "-ec", "ninja -C $0/build -t commands stowage_client | grep -m 1 ' -c '", project});
  };
  folder_.Write("own/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(own CXX)
include(FetchContent)
FetchContent_Declare(Stowage GIT_TAG main GIT_REPOSITORY )" +
                                          repository + R"()
FetchContent_MakeAvailable(Stowage))");
  Configure("own", {});
  EXPECT_THAT(command_for_client("own"), HasSubstr(" -O2 "));

  Stowage({"new", "operator", "shop"});
  Configure("shop", {"-DSTOWAGE_REPOSITORY=" + repository, "-DBUILD_TESTING=OFF"});
  EXPECT_THAT(command_for_client("shop"), HasSubstr(" -O3 "));
  BuildQuickly("shop");
  Build("shop", "image");
  const fs::path build = folder_.path() / "shop/build";
  EXPECT_THAT(Run({build / "image-root/usr/local/bin/shop", "manifests"}),
              HasSubstr("kind: ClusterRole"));
  const fs::path layers = build / "_deps/stowage-build/src";
  EXPECT_TRUE(fs::exists(layers / "runtime/libstowage_runtime.a"));
  EXPECT_FALSE(fs::exists(layers / "engine/libstowage_engine.a"));
}

TEST_F(Scaffold, StowageFromAGitUrlPlansTheDemo) {
  Run({"git", "clone", Repository(), "clone"});
  // With this build's settings and its place in the checkout, ccache has every object.
  Run({"bash", "-ec", R"(
    mapfile -t settings < <(grep -E '^(CMAKE_(BUILD_TYPE|CX*_COMPILER|CXX_FLAGS\w*|UNITY\w*)|STOWAGE_(WERROR|SANITIZERS)):' "$1")
    "$0" -S clone -B clone/build/same -G Ninja -DSTOWAGE_DEVELOPER=OFF "${settings[@]/#/-D}"
    "$0" --build clone/build/same --parallel 1 --target stowage
    "$0" --install clone/build/same --component Runtime --prefix installed)",
       CMAKE_PROGRAM, BuildPath("CMakeCache.txt")});
  EXPECT_EQ(
      Run({folder_.path() / "installed/bin/stowage", "plan", "-f",
           "installed/share/stowage/demo/cluster", "-o=json"}),
      Run({BuildPath("stowage"), "plan", "-f", SourcePath("examples/demo/cluster"), "-o=json"}));
}

}  // namespace
}  // namespace stowage::test
