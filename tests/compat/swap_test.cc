// swap.json is a cluster in which 0.2.0 was stopped in the middle of a swap. It had bought the node
// "bought" and was draining "old". One of web's two pods had been evicted, and lone's only pod was
// being surged. Both replacements were bound, and neither was Ready.

#include "compat/fixture.h"

namespace stowage::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::IsSupersetOf;
using testing::Not;
using testing::SizeIs;

class StoredSwap : public OnCluster {
 protected:
  void SetUp() override {
    Must(plane->Apply(kSecond.Read("claims-crd.yaml")));
    Must(plane->Apply(kSecond.Read("pools-crd.yaml")));
    Kubectl("delete nodeclaims --all");
    Restore(kSecond.Read("swap.json"));
  }

  void TearDown() override {
    Kubectl("delete deployments,replicasets,nodeclaims,nodepools --all");
    OnCluster::TearDown();
  }

  void RunWith(const std::string& field) {
    const auto policy =
        plane->folder().Write("swap.yaml", kSecond.Read("swap-policy.yaml") + "  " + field);
    Run("--policy " + policy.string() + " --node-types " +
        (kSecond.folder() / "swap-types.csv").string());
  }

  /// That field of each object.
  static Words Get(const std::string& objects, const std::string& field) {
    return Split(Kubectl("get " + objects + " -o jsonpath={.items[*]." + field + "}"));
  }
  static Words PodsOn(const std::string& node) {
    return Get("pods --field-selector=spec.nodeName=" + node, "metadata.name");
  }
  static std::string Describe(const std::string& objects) {
    return Kubectl("get -o json " + objects);
  }
  /// The app of each pod that is Ready and not terminating.
  static Words ServingApps() {
    const std::string format =
        "go-template={{range .items}}{{if not .metadata.deletionTimestamp}}"
        "{{.metadata.labels.app}} {{end}}{{end}}";
    return Split(Must(
        plane->Kubectl({"get", "pods", "--field-selector=status.phase=Running", "-o", format})));
  }
};

TEST_F(StoredSwap, IsFinishedWithTheNodeAndTheReplacementsThatItHad) {
  const Words originals = PodsOn("old");
  const Words replacements = PodsOn("bought");
  const Words claims = Get("nodeclaims", "metadata.uid");
  RunWith("soak: 0s");
  ASSERT_TRUE(
      Eventually([&] { return process_->Errors().find("Taking over") != std::string::npos; }));
  EXPECT_EQ(PodsOn("old"), originals);

  ASSERT_TRUE(Until([] {
    EXPECT_THAT(ServingApps(), IsSupersetOf({"lone", "web"}));
    return Describe("node/old").find("Drained") != std::string::npos;
  }));
  EXPECT_THAT(PodsOn("bought"), AllOf(SizeIs(3), IsSupersetOf(replacements)));
  EXPECT_THAT(Get("pods", "spec.nodeName"), Each("bought"));

  Kubectl("delete node old");
  EXPECT_TRUE(Eventually([] {
    return testing::Value(Describe("nodes,nodeclaims,pods"),
                          Not(testing::ContainsRegex("stowage.dev/|do-not-disrupt")));
  })) << Describe("nodes,nodeclaims,pods");
  EXPECT_EQ(Get("nodeclaims", "metadata.uid"), claims);
}

TEST_F(StoredSwap, IsUndoneIfTheReplacementsNeverStart) {
  const Words originals = PodsOn("old");
  const std::string surged = "pods -l app=lone --field-selector=spec.nodeName=old";
  ASSERT_THAT(Get(surged, "metadata.labels.pod-template-hash"), SizeIs(0));
  RunWith("replacementTimeout: 2s");
  EXPECT_TRUE(Eventually([&] {
    return Get(surged, "metadata.labels.pod-template-hash").size() == 1 &&
           Kubectl("get node old -o jsonpath={.spec.taints}").empty();
  }));
  EXPECT_EQ(Get(surged, "metadata.ownerReferences[0].controller"), Words{"true"});
  EXPECT_EQ(PodsOn("old"), originals);
}

}  // namespace
}  // namespace stowage::test
