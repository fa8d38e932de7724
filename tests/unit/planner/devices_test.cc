#include "unit/planner/fixture.h"
#include "world/manifests.h"

namespace stowage::test {
namespace {

class PlanningDevices : public Planner {
 protected:
  PlanningDevices() {
    world.Apply(Yaml(DeviceClassOf("gpu", "extendedResourceName: example.com/gpu")));
    world.Apply(Yaml(TemplateFor("one", GpuRequest())));
    for (const char* node : {"a", "b", "c"}) {
      world.Node(node, "cpu: 16");
      world.Apply(Yaml(SliceOn(node, Gpus(2))));
    }
  }

  /// A replica with one GPU on each node.
  void Serve(std::string_view spec, std::string_view requests = "cpu: 1") {
    int serial = 0;
    for (const char* node : {"a", "b", "c"}) {
      const std::string name = fmt::format("web-{}", serial++);
      world.Apply(Yaml(ClaimFor(name, GpuRequest(), "", Holding(node, "gpu-0", name))));
      world.Replica("web", node, requests,
                    fmt::format("spec: {{{}}}, status: {{resourceClaimStatuses: [{{name: gpu, "
                                "resourceClaimName: {}}}]}}",
                                spec, name));
    }
  }
};

TEST_F(PlanningDevices, MovesPodsWithTemplateClaimsAsFarAsDevicesAllow) {
  Serve(FromTemplate("one"));
  EXPECT_EQ(KeptOf("a").reason, "ResourceClaim") << "as in the first release";
  policy = WithPreset(policy, Policy::Preset::kRecommended);
  EXPECT_EQ(Drained().size(), 1U);
}

TEST_F(PlanningDevices, MovesPodsWhoseExtendedResourceAClassServes) {
  Serve("", "cpu: 1, example.com/gpu: 1");
  EXPECT_EQ(Drained().size(), 1U);
}

TEST_F(PlanningDevices, KeepsAPodThatNamesItsClaim) {
  Serve(Claiming("web-0"));
  EXPECT_THAT(KeptOf("a").message, HasSubstr("names the resource claim web-0"));
}

}  // namespace
}  // namespace stowage::test
