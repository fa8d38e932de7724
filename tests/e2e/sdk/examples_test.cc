#include <csignal>

#include <stowage/generated/core_v1.h>

#include "e2e/sdk/fixture.h"

namespace stowage::test {
namespace {

TEST(FruitOperator, TheLeaderLogsEachChangeAndHandsOverOnASignal) {
  const InstalledOperator installed("examples/fruit-operator", "fruit-operator");
  const auto first = installed.Start(true);
  ASSERT_TRUE(Logs(*first, "Became the leader")) << first->Errors();
  const auto second = installed.Start(false);

  const DynamicApi fruits(plane->client(), {}, {"crd.io/v1", "Fruit", "fruits", Scope::kCluster});
  Must(fruits.Apply({{.name = "fig"}, Yaml("spec: {location: Izmir}").as_object()}));
  EXPECT_TRUE(Logs(*first, R"(Fruit created name="fig" location="Izmir")"));
  Must(fruits.Apply({{.name = "fig"}, Yaml("spec: {location: Fresno}").as_object()}));
  EXPECT_TRUE(Logs(*first, R"(Fruit updated name="fig" location="Fresno")"));
  EXPECT_THAT(second->Errors(), ::testing::Not(::testing::HasSubstr("fig")));

  first->Signal(SIGTERM);
  EXPECT_EQ(first->Wait(), 0);
  ASSERT_TRUE(Logs(*second, "Fresno"));
  Must(fruits.Delete("fig"));
  EXPECT_TRUE(Logs(*second, R"(Fruit deleted name="fig")"));
}

TEST(FruitOperator, SaysThatItsCrdIsMissing) {
  Must(plane->Kubectl({"delete", "crd", "fruits.crd.io", "--ignore-not-found"}));
  const auto process =
      Must(ChildProcess::Start({BuildPath("examples/fruit-operator"), "run", "--secure-port=0",
                                "--kubeconfig", plane->kubeconfig()}));
  EXPECT_TRUE(Logs(*process, "is the CustomResourceDefinition fruits.crd.io installed"))
      << process->Errors();
}

TEST(FruitOperator, BadFlagsExitWithTwo) {
  for (const char* flag : {"--secure-port=x", "--secure-port", "--nonsense", "--leader-elect=maybe",
                           "--kubeconfig=/missing"}) {
    const auto process =
        Must(ChildProcess::Start({BuildPath("examples/fruit-operator"), "run", flag}));
    EXPECT_EQ(process->Wait(), 2) << flag;
  }
}

TEST(Tutorial, DoesWhatThePageSays) {
  const auto process = InstalledOperator("tests/e2e/sdk/tutorial", "greeter").Start(true);
  const std::string namespace_ = NewNamespace(plane->client());
  const DynamicApi greetings(plane->client(), namespace_,
                             {"hello.example.com/v1", "Greeting", "greetings"});
  const auto apply = [&](const std::string& spec) {
    return greetings.Apply({{.name = "first"}, Yaml(spec).as_object()});
  };
  ASSERT_TRUE(Eventually([&] { return apply("spec: {who: world}").ok(); })) << process->Errors();
  EXPECT_THAT(ErrorOf(apply("spec: {who: nobody}")), ::testing::HasSubstr("greet somebody"));

  const Api<k8s::core::v1::ConfigMap> config_maps(plane->client(), namespace_);
  ASSERT_TRUE(Eventually([&] { return config_maps.Get("first").ok(); })) << process->Errors();
  EXPECT_EQ(Must(config_maps.Get("first")).data.at("text"), "Hello, world!");
  Must(config_maps.Delete("first"));
  EXPECT_TRUE(Eventually([&] { return config_maps.Get("first").ok(); }));
  EXPECT_TRUE(Eventually([&] { return Must(greetings.Get("first")).content.contains("status"); }));
}

}  // namespace
}  // namespace stowage::test
