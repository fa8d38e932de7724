// What users could first store with this release: policy fields, prices and types, and marks.

#include "support.h"

namespace compat {
namespace {

TEST(Stored, APolicyKeepsEveryField) {
  for (const std::string file : {"policy.yaml", "policy.json"}) {
    EXPECT_PRED2(Includes, boost::json::parse(Stowage("check -o json --policy " + file)),
                 boost::json::parse(Read(Data("policy.json"))));
  }
}

TEST(Stored, PricesAndNodeTypesGiveTheSameCost) {
  for (const std::string flag :
       {"--prices prices.yaml", "--prices prices.csv", "--node-types types.csv"}) {
    const Json plan = boost::json::parse(Stowage("plan -f cluster.yaml -o json " + flag));
    EXPECT_NEAR(plan.at("summary").at("hourlyCost").to_number<double>(), 1.5, 1e-9) << flag;
  }
}

using Marks = OnCluster;

TEST_F(Marks, StatusReadsThemAndReleaseUndoesThem) {
  Must(Plane().Apply(Read(Data("claims-crd.yaml"))));
  Kubectl("wait --for=condition=Established crd/nodeclaims.karpenter.sh");
  Must(Plane().Apply(Read(Data("marks.yaml"))));
  const std::string kubeconfig = " --kubeconfig " + Plane().kubeconfig().string();
  EXPECT_PRED2(Includes, boost::json::parse(Stowage("status -o json" + kubeconfig)),
               boost::json::parse(Read(Data("marks.json"))));

  Stowage("release" + kubeconfig);
  EXPECT_EQ(Kubectl("get pod surged -o jsonpath={.metadata.labels.pod-template-hash}"), "v1");
  Kubectl(R"(patch pod surged --type=merge -p {"metadata":{"finalizers":null}})");
  EXPECT_EQ(Kubectl("get pod steered -o jsonpath={.spec.schedulerName}"), "default-scheduler");
  EXPECT_EQ(Kubectl(R"(get node/bought nodeclaim/used -o )"
                    R"(jsonpath={..annotations.karpenter\.sh/do-not-disrupt})"),
            "1h 1h");
  EXPECT_EQ(Kubectl(R"(get nodes,nodeclaims -o jsonpath={..annotations.stowage\.dev/drain})"
                    R"({..annotations.stowage\.dev/purchase})"),
            "");
}

}  // namespace
}  // namespace compat
