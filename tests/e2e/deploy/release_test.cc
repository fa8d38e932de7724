// What scripts/release writes. The images and the chart run on a real kubelet, in tests/e2e/node.

#include <filesystem>
#include <memory>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <stowage/testing.h>

#include "api/file.h"
#include "api/yaml.h"
#include "client/config.h"
#include "client/json_access.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

using testing::HasSubstr;

class Release : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    folder = std::make_unique<TempDir>();
    plane = Must(ControlPlane::Start());
    Must(ChildProcess::Run(
        {SourcePath("scripts/release"), "--from", BuildPath(""), "--to", folder->path() / "dist"}));
    Must(
        plane->Apply("{apiVersion: v1, kind: Node, metadata: {name: idle}, status: {capacity: "
                     "{cpu: '4', memory: 8Gi, pods: '9'}}}"));
  }
  static void TearDownTestSuite() {
    plane.reset();
    folder.reset();
  }

  void SetUp() override { Shell("tar -C $0 -xf dist/stowage-[0-9]*-linux-*.tar.gz"); }

  /// Runs beside dist/, with the unpacked archive as $0.
  std::string Shell(const std::string& script) const {
    return Must(
        ChildProcess::Run({"sh", "-ec", script, root_.path()}, {.directory = folder->path()}));
  }

  /// Runs the program with nothing but the archive and the test's files: not even /proc or /dev.
  Result<std::string> InRoot(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"env", "-i", "unshare", "--map-root-user", "--root",
                                         root_.path(), "/bin/stowage"});
    return ChildProcess::Run(arguments);
  }

  static std::string Kubeconfig(const std::string& host, const std::string& user) {
    return fmt::format(
        "{{current-context: c, contexts: [{{name: c, context: {{cluster: k, user: u}}}}], "
        "clusters: [{{name: k, cluster: {{server: 'https://{}:{}', tls-server-name: "
        "localhost}}}}], users: [{{name: u, user: {}}}]}}",
        host, plane->port(), user);
  }
  static client::Config Admin() { return Must(client::LoadConfig({plane->kubeconfig()})); }
  static std::string Authority() {
    const client::Source source = Admin().certificate_authority;
    return source.file.empty() ? source.data : Must(api::ReadFile(source.file));
  }

  static inline std::unique_ptr<TempDir> folder;
  static inline std::unique_ptr<ControlPlane> plane;
  const TempDir root_;
};

TEST_F(Release, TheArchivePlansTheDemoInAnEmptyRoot) {
  EXPECT_EQ(Must(InRoot({"plan", "-f", "/share/stowage/demo/cluster", "-o=json"})),
            Must(ChildProcess::Run({BuildPath("stowage"), "plan", "-f",
                                    SourcePath("examples/demo/cluster"), "-o=json"})));
}

TEST_F(Release, TheArchivePlansAClusterWithTheHostsNamesAndAuthorities) {
  root_.Write("etc/nsswitch.conf", "hosts: myhostname files\n");
  root_.Write("etc/hosts", "127.0.0.1 api.invalid\n");
  root_.Write("config", Kubeconfig("api.invalid", "{token: " + Admin().token.data + "}"));
  EXPECT_THAT(ErrorOf(InRoot({"plan", "--kubeconfig=/config"})), HasSubstr("certificate"));
  // Where Amazon Linux and Fedora keep them.
  root_.Write("etc/pki/tls/certs/ca-bundle.crt", Authority());
  EXPECT_THAT(Must(InRoot({"plan", "--kubeconfig=/config", "-o=json"})), HasSubstr("idle"));
}

TEST_F(Release, ACredentialPluginRunsOnTheHostsLibraries) {
  const auto plugin = root_.Write("plugin", fmt::format(R"(#!/bin/sh
! grep lib/stowage /proc/$$/maps && [ -z "$LD_LIBRARY_PATH" ] &&
  echo '{{"apiVersion": "client.authentication.k8s.io/v1", "status": {{"token": "{}"}}}}'
)",
                                                        Admin().token.data));
  std::filesystem::permissions(plugin, std::filesystem::perms::owner_all);
  root_.Write(
      "config",
      Kubeconfig("127.0.0.1",
                 "{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin}}"));
  root_.Write("ca.crt", Authority());
  // Through a link, as krew installs it.
  EXPECT_THAT(Shell("ln -s $0/bin/stowage $0/kubectl-stowage; unset LD_LIBRARY_PATH; "
                    "SSL_CERT_FILE=$0/ca.crt PATH=$0:$KUBEBUILDER_ASSETS:$PATH kubectl stowage "
                    "plan --kubeconfig $0/config -o json"),
              HasSubstr("idle"));
}

TEST_F(Release, EveryBundledLibraryHasItsLicence) {
  EXPECT_EQ(Shell(R"(cd $0/lib/stowage; owners=$(dpkg -S '*-linux-gnu/*.so*' | grep -v ^diversion)
  for library in lib*; do
    package=$(echo "$owners" | grep "/$library$" | head -n 1 | cut -d: -f1)
    test -f "../../share/doc/stowage/licenses/$package" || echo "$library"
  done)"),
            "");
}

TEST_F(Release, TheDebIsTheArchiveAndNeedsNothing) {
  EXPECT_EQ(Shell("dpkg-deb -x dist/*.deb deb; diff -r --no-dereference deb/usr $0; dpkg-deb -f "
                  "dist/*.deb Depends")
                .find_first_not_of('\n'),
            std::string::npos);
  EXPECT_EQ(Shell("deb/usr/bin/stowage plan -f deb/usr/share/stowage/demo/cluster -o=json"),
            Must(InRoot({"plan", "-f", "/share/stowage/demo/cluster", "-o=json"})));
  EXPECT_THAT(Shell("deb/usr/bin/kubectl-stowage --help"), HasSubstr("Usage: kubectl-stowage"));
  EXPECT_THAT(Shell("cat deb/usr/share/bash-completion/completions/stowage"),
              HasSubstr("complete -o default"));
}

TEST_F(Release, TheChecksumsAndTheKrewManifestMatch) {
  EXPECT_THAT(
      Shell("cd dist; sha256sum --check SHA256SUMS"),
      testing::ContainsRegex(
          R"(oci.tar: OK.*tar.gz: OK.*tgz: OK.*datasets.*oci.tar: OK.*sdk.*OK.*yaml: OK.*deb: OK)"));
  EXPECT_EQ(Shell("find $0 -type l"), "") << "krew refuses links";
  const auto manifest = Must(api::ParseYaml(Shell("cat dist/stowage.yaml"))).at(0).value;
  const auto& platform = manifest.at("spec").at("platforms").at(0);
  EXPECT_THAT(Shell("cat dist/SHA256SUMS"), HasSubstr(client::TextAt(platform, {"sha256"}) + "  " +
                                                      client::TextAt(platform, {"uri"})));
  EXPECT_TRUE(std::filesystem::exists(root_.path() / client::TextAt(platform, {"bin"})));
  EXPECT_THAT(Shell("tar -tf dist/stowage-sdk-*"),
              testing::AllOf(HasSubstr("StowageConfig.cmake"), HasSubstr("libstowage_sdk.a"),
                             HasSubstr("stowage/api.h")));
}

TEST_F(Release, TheSdksReferenceHasItsCommentsAndTheApisDescriptionsAsText) {
  Shell("tar -C $0 -xf dist/stowage-sdk-* share/doc/stowage/reference");
  const auto page = [&](const std::string& name) {
    return Shell("cat $0/share/doc/stowage/reference/" + name + ".html");
  };
  EXPECT_THAT(page("index"), HasSubstr("classstowage_1_1Manager.html"));
  EXPECT_THAT(page("classstowage_1_1Pods"), HasSubstr("Runs a command to its end"));
  const std::string container = page("structstowage_1_1k8s_1_1core_1_1v1_1_1Container");
  EXPECT_THAT(container, HasSubstr("Container image name"));
  EXPECT_THAT(container, HasSubstr("$(VAR_NAME)"));
  EXPECT_THAT(page("structstowage_1_1k8s_1_1core_1_1v1_1_1EnvVarSource"), HasSubstr("&lt;KEY&gt;"));
  EXPECT_THAT(page("classstowage_1_1Pods"), HasSubstr("&lt; void &gt;"));
  EXPECT_EQ(Shell("grep -rlF -e 'href=\"/' -e '" + SourcePath("docs").string() +
                  "' $0/share/doc/stowage/reference || true"),
            "");
}

TEST_F(Release, TheTestsOnTheKubeletGetTheseVeryImages) {
  Must(ChildProcess::Run({SourcePath("scripts/release"), "--from", BuildPath(""), "--to",
                          root_.path() / "again", "images"}));
  EXPECT_EQ(Shell("grep oci.tar dist/SHA256SUMS"), Shell("cat $0/again/SHA256SUMS"));
}

}  // namespace
}  // namespace stowage::test
