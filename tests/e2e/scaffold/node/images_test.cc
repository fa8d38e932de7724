// From a release's archives to a scheduler and an operator that run on a real kubelet.

#include <fmt/format.h>

#include "e2e/node/fixture.h"
#include "e2e/scaffold/outside.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;

class ScaffoldedImages : public OutsideTheCheckout {
 protected:
  void SetUp() override {
    Run({SourcePath("scripts/release"), "--from", BuildPath(""), "--to", "dist", "archive", "sdk"});
    Run({"sh", "-ec", "mkdir prefix; for file in dist/*.tar.gz; do tar -C prefix -xf $file; done"});
  }

  void TearDown() override {
    if (HasFailure()) ADD_FAILURE() << SharedNode({"chart"}).Diagnosis();
  }

  static std::string Kubectl(const std::vector<std::string>& arguments) {
    return Must(SharedNode({"chart"}).plane().Kubectl(arguments));
  }

  void Deploy(const std::string& name, const std::string& manifests) const {
    Run({"ctr", "-n", "k8s.io", "images", "import", "--snapshotter=native",
         fmt::format("{0}/build/{0}.oci.tar", name)});
    Kubectl({"apply", "-k", folder_.path() / manifests});
    Kubectl({"rollout", "status", "-n", name + "-system", "deployment/" + name, "--timeout=3m"});
  }
};

TEST_F(ScaffoldedImages, APluginAndAnOperatorRunUnderTheirOwnManifests) {
  Stowage({"new", "plugin", "rack-aware"});
  Stowage({"new", "operator", "shop"});
  Stowage({"new", "api", "-d", "shop", "--kind", "Widget", "--group", "shop.example.com"});
  Stowage({"new", "webhook", "-d", "shop", "--kind", "Widget"});
  for (const char* project : {"rack-aware", "shop"}) {
    Configure(project, {});
    Build(project, "image");
    EXPECT_THAT(Run({"ninja", "-C", std::string(project) + "/build", "-t", "commands", project}),
                HasSubstr(" -O3 "));
  }
  Kubectl({"taint", "node", RealNode::kName, "hbase-"});
  ControlPlane& plane = SharedNode().plane();

  Deploy("rack-aware", "rack-aware");
  Must(plane.Apply(fmt::format(R"(
apiVersion: v1
kind: Pod
metadata: {{name: picky}}
spec: {{schedulerName: rack-aware, containers: [{{name: a, image: "{}"}}]}})",
                               RealNode::kBusybox)));
  ASSERT_TRUE(Soon([] {
    return Kubectl({"get", "pod/picky", "-o=jsonpath={.status.conditions[*].message}"})
               .find("didn't have the label rack-aware=true") != std::string::npos;
  }));
  EXPECT_EQ(Kubectl({"get", "pod/picky", "-o=jsonpath={.spec.nodeName}"}), "");
  Kubectl({"label", "node", RealNode::kName, "rack-aware=true"});
  Kubectl({"wait", "pod/picky", "--for=condition=Ready", "--timeout=2m"});

  Deploy("shop", "shop/config/base");
  ASSERT_TRUE(Soon(
      [&] { return plane.Kubectl({"apply", "-f", folder_.path() / "shop/config/samples"}).ok(); }));
  Kubectl({"wait", "widget/sample", "--for=condition=Ready", "--timeout=2m"});
  EXPECT_EQ(Kubectl({"get", "widget/sample", "-o=jsonpath={.metadata.annotations.created-by}"}),
            "admin");
  for (const std::string name : {"rack-aware", "shop"}) {
    EXPECT_THAT(Kubectl({"logs", "-n", name + "-system", "deployment/" + name}),
                ::testing::Not(::testing::ContainsRegex("forbidden|permission")));
  }
}

}  // namespace
}  // namespace stowage::test
