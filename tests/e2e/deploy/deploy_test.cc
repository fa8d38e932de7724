#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "api/file.h"
#include "api/yaml.h"
#include "client/json_access.h"
#include "e2e/support/shared_plane.h"
#include "support/paths.h"

namespace stowage::test {
namespace {

using client::ArrayAt;
using testing::HasSubstr;
using Objects = std::map<std::string, boost::json::value>;

SharedPlane& deploy_plane = SharedPlane::Register();

Objects ByKindAndName(const std::string& yaml) {
  Objects objects;
  for (const auto& document : Must(api::ParseYaml(yaml))) {
    objects[client::TextAt(document.value, {"kind"}) + "/" +
            client::TextAt(document.value, {"metadata", "name"})] = document.value;
  }
  return objects;
}

Objects Chart(const std::string& values) {
  return ByKindAndName(
      Must(ChildProcess::Run({"helm", "template", "stowage", SourcePath("deploy/helm/stowage"),
                              "--namespace=stowage-system", "--values=-"},
                             {.input = values})));
}

/// One entry for each verb on each resource, however the rules group them.
std::set<std::string> Grants(const Objects& objects) {
  std::set<std::string> grants;
  for (const auto& entry : objects) {
    const std::string where = client::TextAt(entry.second, {"metadata", "namespace"});
    for (const auto& rule : ArrayAt(entry.second, {"rules"})) {
      for (const auto& resource : ArrayAt(rule, {"resources"})) {
        for (const auto& verb : ArrayAt(rule, {"verbs"})) {
          const auto& names = ArrayAt(rule, {"resourceNames"});
          grants.insert(fmt::format("{} {}.{} {} {}", client::TextAt(verb),
                                    client::TextAt(resource),
                                    client::TextAt(ArrayAt(rule, {"apiGroups"}).at(0)), where,
                                    names.empty() ? "" : client::TextAt(names[0])));
        }
      }
    }
  }
  return grants;
}

TEST(Kustomize, EachFolderEqualsTheChart) {
  for (const auto& [folder, values] : std::map<std::string, std::string>{
           {"base", "{}"},
           {"overlays/enforce", "consolidation: {policy: {mode: Enforce}}"},
           {"overlays/datasets", "datasets: {enabled: true}"}}) {
    Objects built = ByKindAndName(Must(
        ChildProcess::Run({"kubectl", "kustomize", SourcePath("deploy/kustomize/" + folder)})));
    EXPECT_EQ(built.erase("Namespace/stowage-system"), 1U);
    EXPECT_EQ(built, Chart(values)) << folder;
  }
}

TEST(Chart, GrantsExactlyWhatCheckAsksFor) {
  const auto config = deploy_plane->folder().Write(
      "config.yaml",
      "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
      "leaderElection: {resourceNamespace: stowage-system}\nprofiles: [{schedulerName: stowage}]");
  for (const auto& [policy, datasets] :
       std::map<std::string, bool>{{"mode: Observe", true},
                                   {"mode: Enforce", false},
                                   {"mode: Enforce, removal: DeleteNode", false}}) {
    const Objects chart = Chart(fmt::format(
        "consolidation: {{policy: {{{}}}}}\ndatasets: {{enabled: {}}}", policy, datasets));
    const auto file = deploy_plane->folder().Write(
        "policy.yaml", client::TextAt(chart.at("ConfigMap/stowage"), {"data", "policy.yaml"}));
    const auto check = Must(ChildProcess::Start(
        {BuildPath("stowage"), "check", "--kubeconfig", deploy_plane->kubeconfig(), "--as=nobody",
         "--config", config, "--policy", file, fmt::format("--datasets={}", datasets)}));
    ASSERT_EQ(check->Wait(), 1) << check->Errors();
    EXPECT_EQ(Grants(chart), Grants(ByKindAndName(check->Output()))) << policy;
  }
}

TEST(Dockerfile, InstallsEveryLibraryThatTheProgramLinks) {
  std::istringstream packages(Must(ChildProcess::Run({"sh", "-ec", R"(
    for library in $(readelf -d "$0" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
      dpkg -S "*-linux-gnu/$library" | cut -d: -f1 | head -n 1
    done)",
                                                      BuildPath("stowage")})));
  // Debian's base image has the first three, and libboost-json brings the last.
  const std::string installed = Must(api::ReadFile(SourcePath("Dockerfile"))) +
                                " libc6 libgcc-s1 libstdc++6 libboost-container1.81.0 ";
  int count = 0;
  for (std::string package; packages >> package; ++count)
    EXPECT_THAT(installed, HasSubstr(" " + package + " "));
  EXPECT_GT(count, 5);
}

TEST(Package, PlansTheDemoOutsideTheCheckout) {
  const TempDir folder;
  const auto shell = [&](const std::string& script) {
    return Must(ChildProcess::Run({"sh", "-ec", script, BuildPath("CPackConfig.cmake")},
                                  {.directory = folder.path()}));
  };
  EXPECT_THAT(
      shell(
          R"(cpack --config "$0" -B . && dpkg-deb -x stowage_*.deb root && dpkg-deb -f stowage_*.deb Depends)"),
      HasSubstr("libcurl4"));
  EXPECT_THAT(
      shell(
          R"(PATH=$PWD/root/usr/bin:$KUBEBUILDER_ASSETS:$PATH; kubectl stowage plan -f root/usr/share/stowage/demo/cluster -o json)"),
      HasSubstr("\"drains\""));
  EXPECT_THAT(shell("cat root/usr/share/bash-completion/completions/stowage"),
              HasSubstr("complete -o default"));
}

}  // namespace
}  // namespace stowage::test
