#include <atomic>
#include <stdexcept>
#include <thread>

#include <stowage/discovery.h>
#include <stowage/generated/core_v1.h>
#include <stowage/manager.h>

#include "client/config.h"
#include "e2e/sdk/fixture.h"

namespace stowage::test {
namespace {

using k8s::core::v1::Secret;
using ::testing::HasSubstr;

enum class Finish { kMatt, kGloss };
BOOST_DESCRIBE_ENUM(Finish, kMatt, kGloss)

struct GadgetSpec {
  std::int32_t replicas = 2;
  Finish finish = Finish::kGloss;
  std::optional<std::string> serial;
  std::optional<Quantity> weight;
  std::optional<Duration> warm_up;
  bool paused = false;

  void Describe(Schema& schema) const {
    schema.Of(replicas).Maximum(9);
    schema.Of(serial).Pattern("^[A-Z]+$").MaxLength(8).Immutable();
  }
};
BOOST_DESCRIBE_STRUCT(GadgetSpec, (), (replicas, finish, serial, weight, warm_up, paused))

struct GadgetStatus {
  std::int32_t replicas = 0;
  std::vector<Condition> conditions;

  void Describe(Schema& schema) const { schema.Of(conditions).ListKeys({"type"}); }
};
BOOST_DESCRIBE_STRUCT(GadgetStatus, (), (replicas, conditions))

struct Gadget {
  ObjectMeta metadata;
  GadgetSpec spec;
  GadgetStatus status;

  static Resource Kind() {
    return {"test.example.com/v1", "Gadget", "gadgets", Scope::kNamespaced, {"gd"}};
  }
  void Describe(Schema& schema) const {
    schema.Scale(".spec.replicas", ".status.replicas");
    schema.Column("Finish", "string", ".spec.finish");
  }
};
BOOST_DESCRIBE_STRUCT(Gadget, (), (metadata, spec, status))

struct Tree {
  ObjectMeta metadata;
  std::vector<Tree> branches;

  static Resource Kind() { return {"test.example.com/v1", "Tree", "trees"}; }
};
BOOST_DESCRIBE_STRUCT(Tree, (), (metadata, branches))

class Managing : public ::testing::Test {
 protected:
  static void SetUpTestSuite() { Must(plane->Apply(api::ToYaml(Must(CrdOf<Gadget>())))); }

  std::jthread Run(Manager& manager) {
    return std::jthread([&manager](const std::stop_token& stop) {
      EXPECT_EQ(ErrorOf(manager.Run(stop)), "(no error)");
    });
  }

  Result<Gadget> Patch(const std::string& yaml) const {
    return gadgets_.Patch("g", PatchType::kMerge, Yaml(yaml));
  }

  const std::string namespace_ = NewNamespace(plane->client());
  const Api<Gadget> gadgets_{plane->client(), namespace_};
  Manager manager_{plane->client(), {.name = "test", .watch_namespace = namespace_}};
  std::atomic<int> reconciles_ = 0;
};

TEST_F(Managing, TheServerEnforcesWhatTheStructSays) {
  Must(DynamicApi(plane->client(), namespace_, Gadget::Kind()).Create({{.name = "g"}}));
  const std::string table = Must(plane->Kubectl({"get", "gd", "-n", namespace_}));
  EXPECT_THAT(table, ::testing::ContainsRegex("FINISH +AGE\ng +Gloss"));
  EXPECT_EQ(Must(gadgets_.GetScale("g")).desired, 2);
  EXPECT_EQ(Must(plane->Kubectl({"get", "gd/g", "-n", namespace_, "-o=jsonpath={.spec.paused}"})),
            "false");

  Must(Patch("spec: {serial: AB, weight: 1.5k, warmUp: 1h30m}"));
  for (const std::string bad : {"replicas: 10", "replicas: -9999999999", "finish: Silk",
                                "serial: CD", "weight: heavy", "warmUp: 3d"}) {
    EXPECT_THAT(ErrorOf(Patch("spec: {" + bad + "}")), HasSubstr("is invalid")) << bad;
  }
}

TEST_F(Managing, MistakesInTheSetUpEndRun) {
  manager_.Define<Tree>();
  EXPECT_EQ(ErrorOf(manager_.Run({})), "Tree: branches: a struct contains itself");
}

TEST_F(Managing, ErrorsAndExceptionsAreRetriedAndRequeuesKept) {
  manager_.For<Gadget>().Reconcile([this](const Gadget&) -> Result<Action> {
    if (++reconciles_ == 1) return Failure("first");
    if (reconciles_ == 2) throw std::runtime_error("second");
    return reconciles_ == 3 ? Action::RequeueAfter(std::chrono::milliseconds(10))
                            : Action::AwaitChange();
  });
  const auto running = Run(manager_);
  Must(gadgets_.Create({{.name = "g"}}));
  EXPECT_TRUE(Eventually([&] { return reconciles_ == 4; }));
  EXPECT_THAT(manager_.metrics().Render(),
              HasSubstr(R"(reconcile_total{controller="gadgets",result="error"} 2)"));
}

TEST_F(Managing, ARequeueAfterZeroIsPaced) {
  std::chrono::steady_clock::time_point first, fourth;
  manager_.For<Gadget>().Reconcile([&](const Gadget&) {
    if (reconciles_ == 0) first = std::chrono::steady_clock::now();
    if (reconciles_ == 3) fourth = std::chrono::steady_clock::now();
    return Action::RequeueAfter(std::chrono::seconds(-(reconciles_++ % 2)));
  });
  const auto running = Run(manager_);
  Must(gadgets_.Create({{.name = "g"}}));
  ASSERT_TRUE(Eventually([&] { return reconciles_ >= 4; }));
  EXPECT_GE(fourth - first, std::chrono::milliseconds(300));
}

TEST_F(Managing, PredicatesFilterAndWatchesMap) {
  std::atomic<int> others = 0;
  manager_.For<Gadget>()
      .When(kGenerationChanged)
      .Watches<Secret>([](const Secret& secret) { return std::vector{secret.metadata.key()}; })
      .ReconcileKey([&](const ObjectKey& key) {
        ++(key.name == "g" ? reconciles_ : others);
        return Action::AwaitChange();
      });
  const auto running = Run(manager_);
  Must(gadgets_.Create({{.name = "g"}}));
  ASSERT_TRUE(Eventually([&] { return reconciles_ == 1; }));
  Must(Patch("metadata: {labels: {a: b}}"));
  Must(gadgets_.Create({{.name = "later"}}));
  ASSERT_TRUE(Eventually([&] { return others == 1; }));
  EXPECT_EQ(reconciles_, 1);
  Must(Api<Secret>(plane->client(), namespace_).Create({{.name = "g"}}));
  ASSERT_TRUE(Eventually([&] { return reconciles_ == 2; }));
  Must(gadgets_.Delete("g"));
  EXPECT_TRUE(Eventually([&] { return reconciles_ == 3; }));
}

TEST_F(Managing, AFinalizerHoldsAnObjectUntilItsCleanUpSucceeds) {
  std::atomic<int> clean_ups = 0;
  manager_.For<Gadget>()
      .When([](const Gadget* before, const Gadget*) { return before == nullptr; })
      .Finalizer("test.example.com/clean",
                 [&](const Gadget&) -> Result<Action> {
                   if (++clean_ups == 1) return Failure("not yet");
                   return Action::AwaitChange();
                 })
      .Reconcile([this](const Gadget& gadget) {
        reconciles_ += gadget.metadata.HasFinalizer("test.example.com/clean");
        return Action::AwaitChange();
      });
  const auto running = Run(manager_);
  Must(gadgets_.Create({{.name = "g", .finalizers = {"example.com/other"}}}));
  ASSERT_TRUE(Eventually([&] { return reconciles_ == 1; }));
  Must(gadgets_.Delete("g"));
  EXPECT_TRUE(Eventually([&] {
    return Must(gadgets_.Get("g")).metadata.finalizers ==
           std::vector<std::string>{"example.com/other"};
  }));
  EXPECT_GE(clean_ups, 2);
  for (const char* series :
       {"controller_runtime_reconcile_total{controller=",
        "controller_runtime_reconcile_time_seconds_count{controller=", "workqueue_depth{name="})
    EXPECT_THAT(manager_.metrics().Render(), ::testing::HasSubstr(series));
}

TEST_F(Managing, HealthIsOpenAndMetricsNeedPermission) {
  const int port = FreePort();
  Manager manager(plane->client(),
                  {.name = "test", .secure_port = port, .bind_address = "127.0.0.1"});
  const auto running = Run(manager);
  const auto get = [&](const std::string& path, const std::string& user) {
    client::Config config{
        .server = fmt::format("https://127.0.0.1:{}", port), .insecure = true, .token = {user}};
    if (user == "admin" || user == "nobody")
      config.token = Must(client::LoadConfig({plane->kubeconfig(user)})).token;
    const auto reply = Client(config).Send({.path = path});
    return reply ? 200 : reply.error().http_status;
  };
  ASSERT_TRUE(Eventually([&] { return get("/readyz", "") == 200; }));
  EXPECT_EQ(get("/metrics", ""), 401);
  EXPECT_EQ(get("/metrics", "not-a-token"), 401);
  EXPECT_EQ(get("/metrics", "nobody"), 403);
  EXPECT_EQ(get("/metrics", "admin"), 200);
}

/// Has switches whose rules a default would break.
struct Valve {
  struct Spec {
    bool open = false;
    bool sealed = false;
    void Describe(Schema& schema) const {
      schema.Field("open", open);
      schema.Field("sealed", sealed).Immutable();
      schema.Rule("!(self.open && self.sealed)", "cannot be both");
    }
  };

  ObjectMeta metadata;
  Spec spec;
  bool accepted = false;

  static Resource Kind() { return {"test.example.com/v1", "Valve", "valves"}; }
  void Describe(Schema& schema) const { schema.Of(accepted).Rule("self", "must be accepted"); }
};
BOOST_DESCRIBE_STRUCT(Valve, (), (metadata, spec, accepted))

TEST_F(Managing, ASwitchIsRequiredOnlyIfARuleMayRefuseItsDefault) {
  Must(plane->Apply(api::ToYaml(Must(CrdOf<Valve>()))));
  const DynamicApi valves(plane->client(), namespace_, Valve::Kind());
  EXPECT_THAT(ErrorOf(valves.Create({{.name = "a"}})), HasSubstr("accepted: Required value"));
  EXPECT_TRUE(
      valves.Create({{.name = "a"}, Yaml("{accepted: true, spec: {open: true}}").as_object()}));
}

TEST_F(Managing, AWrongIndexIsNamedBesideTheRightOnes) {
  const auto cache = manager_.Cache<Gadget>();
  cache.AddIndex("serial", [](const Gadget&) { return std::vector<std::string>(); });
  EXPECT_THAT([&] { cache.ByIndex("seriel", "A"); },
              ::testing::ThrowsMessage<std::out_of_range>(
                  R"(the cache of Gadget has no index "seriel"; AddIndex has given it "serial")"));
}

/// Keeps all that the server sends.
struct Sent : PartialObjectMetadata {
  boost::json::object rest;

  void Describe(Schema& schema) const {
    schema.Field("metadata", metadata);
    schema.Rest(rest);
  }
};

TEST_F(Managing, AMetadataWatchGetsNoData) {
  const Api<Secret> secrets(plane->client(), namespace_);
  const Gadget owner = Must(gadgets_.Create({{.name = "g"}}));
  Secret secret{.metadata = {.name = "listed", .namespace_ = namespace_}, .data = {{"k", {"v"}}}};
  Must(secrets.Create(secret));

  const Informer<Sent> sent = manager_.Cache<Sent>(Secret::Kind());
  manager_.For<Gadget>().Owns<MetadataOf<Secret>>().Reconcile([this](const Gadget&) {
    ++reconciles_;
    return Action::AwaitChange();
  });
  const auto running = Run(manager_);
  ASSERT_TRUE(Eventually([&] { return reconciles_ == 1; }));
  secret.metadata.name = "watched";
  Must(SetController(secret.metadata, owner));
  Must(secrets.Create(secret));
  ASSERT_TRUE(Eventually([&] { return reconciles_ == 2 && sent.List().size() == 2; }));
  EXPECT_EQ(manager_.Cache<MetadataOf<Secret>>().ControlledBy(owner.metadata).size(), 1);
  for (const auto& object : sent.List()) EXPECT_FALSE(object->rest.contains("data"));

  const Api<Sent> api(plane->client(), namespace_, Secret::Kind());
  EXPECT_FALSE(Must(api.Get("listed")).rest.contains("data"));
  EXPECT_FALSE(Must(api.List()).items.at(0).rest.contains("data"));
  const Api<MetadataOf<Secret>> partial(plane->client(), namespace_);
  Must(partial.AddFinalizer(Must(partial.Get("listed")), "example.com/hold"));
  EXPECT_EQ(Must(secrets.Get("listed")).data, secret.data);
}

TEST_F(Managing, AControllerServesKindsThatAreFoundAtRunTime) {
  manager_.AddTask([this](const std::stop_token& stop) -> Result<> {
    const Discovery discovery(manager_.client());
    const Resource kind = STOWAGE_TRY(discovery.ForName("gadgets"));
    const Resource child = STOWAGE_TRY(discovery.ForName("cm"));
    const Resource other = STOWAGE_TRY(discovery.ForName("secrets"));
    Manager late(manager_.client(), {.name = "late", .watch_namespace = namespace_});
    late.For(kind)
        .Owns(child)
        .Watches(other, [](const Unstructured& any) { return std::vector{any.metadata.key()}; })
        .Finalizer("test.example.com/clean",
                   [](const Unstructured&) { return Action::AwaitChange(); })
        .Reconcile([&](const Unstructured& object) -> Result<Action> {
          Unstructured copy{{.name = object.metadata.name, .namespace_ = namespace_}};
          STOWAGE_TRY(SetController(copy.metadata, object.metadata, kind));
          copy.metadata.labels["finish"] = client::TextAt(object.content.at("spec"), {"finish"});
          copy.metadata.labels["secrets"] = std::to_string(late.Cache(other).List().size());
          STOWAGE_TRY(DynamicApi(late.client(), namespace_, child).Apply(copy));
          return Action::AwaitChange();
        });
    return late.Run(stop);
  });
  const auto running = Run(manager_);
  const Api<k8s::core::v1::ConfigMap> copies(plane->client(), namespace_);
  const auto counts = [&](const char* secrets) {
    return Eventually([&] {
      const auto copy = copies.Get("g");
      return copy && copy->metadata.labels == Labels{{"finish", "Gloss"}, {"secrets", secrets}};
    });
  };
  Must(gadgets_.Create({{.name = "g"}}));
  ASSERT_TRUE(counts("0"));
  Must(copies.Delete("g"));
  EXPECT_TRUE(counts("0"));
  Must(Api<Secret>(plane->client(), namespace_).Create({{.name = "g"}}));
  EXPECT_TRUE(counts("1"));
  Must(gadgets_.Delete("g"));
  EXPECT_TRUE(Eventually([&] { return !gadgets_.Get("g"); }));
}

}  // namespace
}  // namespace stowage::test
