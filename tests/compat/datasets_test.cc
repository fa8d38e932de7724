#include "compat/fixture.h"

namespace stowage::test {
namespace {

class StoredDatasets : public OnCluster, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    for (const auto& crd : std::filesystem::directory_iterator(SourcePath("deploy/crds")))
      Must(plane->Apply(Must(api::ReadFile(crd))));
    Must(
        plane->Apply("{apiVersion: v1, kind: Node, metadata: {name: cache, labels: "
                     "{kubernetes.io/hostname: cache}}, "
                     "status: {capacity: {cpu: '16', memory: 64Gi, pods: '110'}}}"));
  }
};

TEST_P(StoredDatasets, ACacheIsServedOnWithItsClaimAndLaterRemovedWhole) {
  Restore(Release{GetParam()}.Read("dataset.json"));
  const std::string lasting =
      "get pvc/web pv/default-web daemonset/web-fuse -o jsonpath={.items[*].metadata.uid}";
  const std::string before = Kubectl(lasting);
  Run("--datasets --scheduler-name=default-scheduler");
  ASSERT_TRUE(Until([] {
    return Kubectl("get dataset/web pvc/web -o jsonpath={.items[*].status.phase}") == "Bound Bound";
  }));
  EXPECT_EQ(Kubectl(lasting), before);
  EXPECT_EQ(Kubectl("get alluxioruntime web -o jsonpath={.status.engine}"), "stowage");
  EXPECT_THAT(Kubectl("get node cache --show-labels"), HasSubstr("fluid.io/s-default-web=true"));

  Kubectl("delete dataset web --wait=false");
  EXPECT_TRUE(Until([] {
    return Kubectl("get datasets,alluxioruntimes,statefulsets,daemonsets,pvc,pv -o name").empty();
  }));
}

INSTANTIATE_TEST_SUITE_P(Releases, StoredDatasets, testing::Values("0.1.0", "0.2.0"));

}  // namespace
}  // namespace stowage::test
