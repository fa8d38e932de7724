// Operators under their own manifests, with no other permission.

#include <atomic>
#include <thread>

#include <stowage/generated/core_v1.h>
#include <stowage/operator.h>

#include "api/file.h"
#include "client/config.h"
#include "e2e/sdk/fixture.h"

namespace stowage::test {
namespace {

using ::testing::HasSubstr;

struct Box {
  struct Spec {
    std::int32_t millimetres = 0;
    void Describe(Schema& schema) const { schema.Field("millimetres", millimetres); }
  };

  ObjectMeta metadata;
  Spec spec;

  static Resource Kind() { return {"install.example.com/v2", "Box", "boxes"}; }
};
BOOST_DESCRIBE_STRUCT(Box, (), (metadata, spec))

/// An older version of Box, in a larger unit.
template <int kVersion>
struct OldBox {
  ObjectMeta metadata;
  std::int32_t size = 0;

  static Resource Kind() {
    return {fmt::format("install.example.com/v1beta{}", kVersion), "Box", "boxes"};
  }
  void Describe(Schema& schema) const {
    schema.Field("metadata", metadata);
    schema.Field("size", size);
  }
};

template <int kVersion>
void DefineOldBox(Manager& manager, int millimetres) {
  manager.DefineVersion<OldBox<kVersion>, Box>(
      [millimetres](const OldBox<kVersion>& from, Box& to) -> Result<> {
        if (from.size < 0) return Invalid("a size is never negative");
        to.spec.millimetres = from.size * millimetres;
        return {};
      },
      [millimetres](const Box& from, OldBox<kVersion>& to) -> Result<> {
        to.size = from.spec.millimetres / millimetres;
        return {};
      });
}

class Installing : public ::testing::Test {
 protected:
  using SetUpFunction = std::function<void(Manager&)>;

  std::string Manifests(const SetUpFunction& set_up, const std::string& url = {}) const {
    Manager manager(plane->client(), options_);
    set_up(manager);
    std::string yaml;
    for (const auto& list : {Must(manager.CrdManifests(url)), manager.RbacManifests(),
                             manager.WebhookManifests(url)}) {
      for (const auto& manifest : list) yaml += "---\n" + api::ToYaml(manifest);
    }
    return yaml;
  }

  void Start(const SetUpFunction& set_up, const std::string& account) {
    const auto kubeconfig = Must(plane->ServiceAccountKubeconfig(namespace_, account));
    manager_.emplace(Must(Client::Connect({kubeconfig})), options_);
    // RBAC takes a moment to follow a new binding.
    ASSERT_TRUE(Eventually([&] {
      return plane
          ->Kubectl(
              {"auth", "can-i", "create", "leases", "-n", namespace_, "--kubeconfig", kubeconfig})
          .ok();
    }));
    set_up(*manager_);
    running_ = std::jthread([this](const std::stop_token& stop) {
      EXPECT_EQ(ErrorOf(manager_->Run(stop)), "(no error)");
    });
  }

  /// "ok", or the fault.
  std::string Probe(const std::string& path, client::Config config = {.insecure = true}) const {
    config.server = url_;
    const auto answer = Client(config).Send({.path = path, .retries = 0});
    return answer ? *answer : answer.error().message;
  }
  bool Reports(const std::string& path, const std::string& text) const {
    return Eventually([&] { return Probe(path).find(text) != std::string::npos; });
  }

  /// Applies the manifests with a prefix and a suffix, which makes the name "prod-NAME-eu".
  void ApplyRenamed(const std::string& manifests, const std::string& more) const {
    const TempDir folder;
    folder.Write("all.yaml", manifests);
    folder.Write("references.yaml",
                 Must(api::ReadFile(
                     SourcePath("src/codegen/templates/operator/config/base/references.yaml.in"))));
    folder.Write("kustomization.yaml",
                 "resources: [all.yaml]\nnamePrefix: prod-\nnameSuffix: -eu\n" + more);
    Must(plane->Kubectl({"apply", "-k", folder.path()}));
  }

  const std::string namespace_ = NewNamespace(plane->client());
  const std::string renamed_ = "prod-" + namespace_ + "-eu";
  ManagerOptions options_{.name = namespace_,
                          .namespace_ = namespace_,
                          .secure_port = FreePort(),
                          .bind_address = "127.0.0.1"};
  const std::string url_ = fmt::format("https://127.0.0.1:{}", options_.secure_port);
  std::optional<Manager> manager_;
  std::jthread running_;
};

struct Unserved {
  ObjectMeta metadata;

  static Resource Kind() { return {"unserved.example.com/v1", "Unserved", "unserveds"}; }
};
BOOST_DESCRIBE_STRUCT(Unserved, (), (metadata))

void SetUpWebhook(Manager& manager) {
  manager.Validate<Unserved>([](const auto&) { return Result<>(); });
}

TEST_F(Installing, WebhooksFollowAKustomizePrefixAndSuffix) {
  ApplyRenamed(Manifests(SetUpWebhook), "configurations: [references.yaml]");
  Start(SetUpWebhook, renamed_);
  ASSERT_TRUE(Reports("/readyz", "ok")) << Probe("/readyz");
  const auto configuration = Must(plane->client().SendForJson(
      {.path =
           "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/" + renamed_}));
  const auto& target = configuration.at("webhooks").at(0).at("clientConfig");
  EXPECT_EQ(client::TextAt(target, {"service", "name"}), renamed_);
  EXPECT_EQ(Probe("/readyz",
                  {.certificate_authority = {Must(FromJson<Bytes>(target.at("caBundle"))).data},
                   .tls_server_name = renamed_ + "." + namespace_ + ".svc"}),
            "ok");
}

TEST_F(Installing, ARenameThatItsRoleDoesNotFollowFailsReadiness) {
  ApplyRenamed(Manifests(SetUpWebhook), "");
  Start(SetUpWebhook, renamed_);
  EXPECT_TRUE(Reports("/readyz", "Put " + renamed_ + " into its ClusterRole")) << Probe("/readyz");
  EXPECT_EQ(Probe("/livez"), "ok");
}

TEST_F(Installing, AServiceThatTheCertificateIsNotForFailsReadiness) {
  Must(plane->Apply(Manifests(SetUpWebhook)));
  Must(plane->Kubectl(
      {"patch", "validatingwebhookconfiguration", namespace_, "--type=json", "-p",
       R"([{"op": "replace", "path": "/webhooks/0/clientConfig/service/name", "value": "other"}])"}));
  Start(SetUpWebhook, namespace_);
  EXPECT_TRUE(Reports("/readyz", "calls other." + namespace_ + ".svc")) << Probe("/readyz");
}

TEST_F(Installing, VersionsConvertThroughTheStoredOne) {
  const auto set_up = [](Manager& manager) {
    manager.Define<Box>();
    DefineOldBox<1>(manager, 1000);
    DefineOldBox<2>(manager, 10);
  };
  EXPECT_THAT(Manifests(set_up), HasSubstr("publishNotReadyAddresses: true"));
  Must(plane->Apply(Manifests(set_up, url_)));
  Start(set_up, namespace_);

  const Api<OldBox<1>> metres(plane->client(), namespace_);
  ASSERT_TRUE(
      Eventually([&] { return metres.Apply({{.name = "a", .labels = {{"k", "v"}}}, 2}).ok(); }));
  EXPECT_EQ(Must(Api<Box>(plane->client(), namespace_).Get("a")).spec.millimetres, 2000);
  const OldBox<2> centimetres =
      Must(Api<OldBox<2>>(plane->client(), namespace_).List()).items.at(0);
  EXPECT_EQ(centimetres.size, 200);
  EXPECT_EQ(centimetres.metadata.labels.Get("k"), "v");
  EXPECT_THAT(ErrorOf(metres.Create({{.name = "b"}, -1})), HasSubstr("never negative"));
  Must(plane->Kubectl({"delete", "crd", "boxes.install.example.com"}));

  Manager undefined(plane->client(), options_);
  DefineOldBox<1>(undefined, 1);
  EXPECT_THAT(ErrorOf(undefined.Run({})), HasSubstr("a kind that Define has added"));
}

TEST_F(Installing, AWatchedNamespaceIsAllThatIsGranted) {
  using k8s::core::v1::ConfigMap;
  options_.watch_namespace = NewNamespace(plane->client());
  std::atomic<bool> reconciled = false;
  const auto set_up = [&](Manager& manager) {
    manager.Cache<k8s::core::v1::Node>();
    manager.Allow<k8s::core::v1::Pod>({"delete"});
    manager.For<ConfigMap>().Owns<k8s::core::v1::Secret>().Reconcile([&](const ConfigMap&) {
      reconciled = true;
      return Action::AwaitChange();
    });
  };
  Must(plane->Apply(Manifests(set_up)));
  Must(Api<ConfigMap>(plane->client(), options_.watch_namespace).Create({{.name = "a"}}));
  Start(set_up, namespace_);
  EXPECT_TRUE(Eventually([&] { return reconciled.load(); }));
  running_ = {};

  const auto may = [&](const char* verb, const char* resource, const std::string& where) {
    return plane
        ->Kubectl({"auth", "can-i", verb, resource, "-n", where,
                   fmt::format("--as=system:serviceaccount:{0}:{0}", namespace_)})
        .ok();
  };
  for (const auto& [verb, resource] : {std::pair{"list", "configmaps"},
                                       {"create", "secrets"},
                                       {"delete", "pods"},
                                       {"create", "events.events.k8s.io"}}) {
    EXPECT_TRUE(may(verb, resource, options_.watch_namespace)) << resource;
    EXPECT_FALSE(may(verb, resource, "kube-system")) << resource;
  }
}

TEST_F(Installing, SeveralNamespacesShareOneCacheAndNoOtherIsGranted) {
  using k8s::core::v1::ConfigMap;
  options_.watch_namespaces = {NewNamespace(plane->client()), NewNamespace(plane->client())};
  const auto create_all = [&](const char* name) {
    for (const auto& where :
         {options_.watch_namespaces[0], options_.watch_namespaces[1], namespace_})
      Must(Api<ConfigMap>(plane->client(), where).Create({{.name = name}}));
  };
  static std::atomic<int> reconciles;
  reconciles = 0;
  const auto set_up = [](Manager& manager) {
    manager.For<ConfigMap>().Reconcile([](const ConfigMap&) {
      ++reconciles;
      return Action::AwaitChange();
    });
  };
  Must(plane->Apply(Manifests(set_up)));
  create_all("listed");
  Start(set_up, namespace_);
  ASSERT_TRUE(Eventually([] { return reconciles == 2; }));
  create_all("watched");
  EXPECT_TRUE(Eventually([] { return reconciles == 4; }));
  EXPECT_EQ(manager_->Cache<ConfigMap>().List().size(), 4);
  EXPECT_EQ(manager_->Cache<ConfigMap>().List(options_.watch_namespaces[1]).size(), 2);
  EXPECT_FALSE(plane->Kubectl({"auth", "can-i", "list", "configmaps", "-n", namespace_,
                               fmt::format("--as=system:serviceaccount:{0}:{0}", namespace_)}));
}

TEST_F(Installing, ANamespaceThatCannotExistIsNotWatchedInSilence) {
  options_.watch_namespaces = {"shop", " depot"};
  Manager manager(plane->client(), options_);
  manager.AddTask([](const std::stop_token&) { return Failure("it ran"); });
  EXPECT_THAT(ErrorOf(manager.Run({})), HasSubstr("cannot watch \" depot\""));
}

/// Webhooks on the ConfigMaps of the test's namespace.
class Admitting : public Installing {
 protected:
  using ConfigMap = k8s::core::v1::ConfigMap;

  void Serve(const Webhook<ConfigMap>& validate, WebhookOptions options = {}) {
    options.namespace_selector = "kubernetes.io/metadata.name=" + namespace_;
    const auto set_up = [&](Manager& manager) {
      manager.Validate<ConfigMap>(validate, options);
      manager.Mutate<ConfigMap>(
          [](Admission<ConfigMap>& request) {
            request.object.data.try_emplace("defaulted", "yes");
            return Result<>();
          },
          options);
    };
    Must(plane->Apply(Manifests(set_up, url_)));
    Start(set_up, namespace_);
    ASSERT_TRUE(Eventually([&] {
      return ErrorOf(maps_.Create(Bad("probe"), {.dry_run = true})).find("denied") !=
             std::string::npos;
    }));
  }

  static ConfigMap Bad(const std::string& name) {
    return {.metadata = {.name = name, .labels = {{"checked", "yes"}}}, .data = {{"size", "-1"}}};
  }

  static Result<> CheckSize(Admission<ConfigMap>& request) {
    if (request.object.data["size"] == "-1") {
      request.field_errors.push_back({"data.size", "must not be negative"});
      request.field_errors.push_back({"data.unit", "is needed with a size"});
    }
    return {};
  }

  const Api<ConfigMap> maps_{plane->client(), namespace_};
};

TEST_F(Admitting, SelectorsChooseTheRequestsAndEachFieldErrorIsShown) {
  Serve(CheckSize, {.object_selector = "checked,!exempt",
                    .match_conditions = {"object.metadata.name != 'special'"}});
  EXPECT_EQ(maps_.Create(Bad("a")).error().code, ErrorCode::kInvalid);
  EXPECT_THAT(ErrorOf(plane->Kubectl({"create", "-n", namespace_, "-f", "-"},
                                     api::ToYaml(ToJson(Bad("a"))))),
              HasSubstr("* data.size: must not be negative\n* data.unit: is needed with a size"));

  ConfigMap exempt = Bad("exempt");
  exempt.metadata.labels["exempt"] = "yes";
  EXPECT_TRUE(maps_.Create(exempt));
  EXPECT_TRUE(maps_.Create(Bad("special")));
  EXPECT_TRUE(Api<ConfigMap>(plane->client(), NewNamespace(plane->client())).Create(Bad("a")));

  Manager mistaken(plane->client(), options_);
  mistaken.Validate<ConfigMap>(CheckSize, {.object_selector = "a in b"});
  EXPECT_THAT(ErrorOf(mistaken.CrdManifests()), HasSubstr("selector \"a in b\": expected ("));
}

TEST_F(Admitting, AnObjectThatHasBecomeInvalidCanStillLoseItsFinalizers) {
  for (const char* name : {"invalid", "guarded", "locked"}) {
    ConfigMap stored = Bad(name);
    stored.metadata.finalizers = {"example.com/hold"};
    if (stored.metadata.name == "guarded") stored.data.clear();
    Must(maps_.Create(stored));
    Must(maps_.Delete(name));
  }
  Serve([](Admission<ConfigMap>& request) -> Result<> {
    const ObjectMeta& metadata = request.object.metadata;
    if (metadata.name == "locked") return Error{ErrorCode::kForbidden, "it is locked"};
    if (metadata.name == "guarded" && metadata.finalizers.empty()) return Invalid("it is in use");
    return CheckSize(request);
  });
  const auto release = [&](const char* name) {
    return ErrorOf(maps_.RemoveFinalizer(Must(maps_.Get(name)), "example.com/hold"));
  };
  EXPECT_THAT(release("guarded"), HasSubstr("it is in use"));
  EXPECT_THAT(release("locked"), HasSubstr("it is locked"));
  EXPECT_THAT(ErrorOf(maps_.Patch("invalid", PatchType::kMerge,
                                  Yaml("{metadata: {finalizers: null}, data: {more: a}}"))),
              HasSubstr("must not be negative"));
  EXPECT_EQ(release("invalid"), "(no error)");
  EXPECT_EQ(maps_.Get("invalid").error().code, ErrorCode::kNotFound);
}

TEST_F(Installing, ProbesRunTheOperatorsOwnChecksAndNameAKindThatIsMissing) {
  static std::atomic<bool> well;
  well = true;
  const auto set_up = [](Manager& manager) {
    manager.Cache<Unserved>();
    manager.AddHealthCheck("pump", [] { return well ? Result<>() : Failure("stuck"); });
    manager.AddReadyCheck("database", []() -> Result<> { throw std::runtime_error("away"); });
  };
  Must(plane->Apply(Manifests(set_up)));
  Start(set_up, namespace_);
  EXPECT_TRUE(Reports("/healthz", "ok"));
  well = false;
  EXPECT_THAT(Probe("/livez"), HasSubstr("pump: stuck"));
  EXPECT_THAT(Probe("/readyz"), HasSubstr("database: exception: away\ncaches: the kind Unserved"));
}

TEST(OperatorFlags, AreSetBeforeTheSetUpAndShownInHelp) {
  Duration period = std::chrono::minutes(1);
  bool eager = false;
  std::vector<std::string> zones;
  std::string seen;
  const auto run = [&](std::vector<std::string> words, const std::string& switch_name = "eager") {
    words.insert(words.begin(), {"flagged", "crd"});
    std::vector<char*> argv;
    argv.reserve(words.size());
    for (std::string& word : words) argv.push_back(word.data());
    ::testing::internal::CaptureStdout();
    const int code =
        OperatorMain(static_cast<int>(argv.size()), argv.data(), "flagged",
                     [&](Manager&) {
                       seen = fmt::format("{} {} {}", FormatDuration(period), eager, zones.size());
                     },
                     {{"period", &period, "How often"},
                      {switch_name, &eager, "At once"},
                      {"zone", &zones, "Where"}});
    return std::to_string(code) + ::testing::internal::GetCapturedStdout();
  };
  EXPECT_THAT(run({"--help"}),
              ::testing::ContainsRegex("--period DURATION +How often \\(default 1m\\)"));
  EXPECT_EQ(run({"--period=90s", "--eager", "--zone", "a", "--zone=b"}), "0");
  EXPECT_EQ(seen, "1m30s true 2");
  EXPECT_EQ(run({"--eager=false", "--watch-namespace=", "-v=2", "--kubeconfig=k", "--context=c",
                 "--namespace=n", "--leader-elect", "--secure-port=1", "--bind-address=127.0.0.1",
                 "--tls-cert-file=c", "--tls-private-key-file=k", "--logging-format=json",
                 "--webhook-url=https://127.0.0.1"}),
            "0");
  EXPECT_EQ(seen, "1m30s false 2");
  EXPECT_EQ(run({"--period=soon"}), "2");
  EXPECT_EQ(run({}, "namespace"), "1");
}

}  // namespace
}  // namespace stowage::test
