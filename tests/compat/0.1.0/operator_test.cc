// An operator that uses all of the manager, and its command line.

#include <atomic>
#include <thread>

#include <stowage/controller.h>
#include <stowage/generated/core_v1.h>
#include <stowage/manager.h>
#include <stowage/operator.h>
#include <stowage/webhook.h>

#include "support.h"

namespace compat {
namespace {

using stowage::Action;
using stowage::k8s::core::v1::ConfigMap;
using stowage::k8s::core::v1::Secret;

struct NoteSpec {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(NoteSpec, (), (text))

struct Note {
  stowage::ObjectMeta metadata;
  NoteSpec spec;
  NoteSpec status;

  static stowage::Resource Kind() { return {"compat.example.com/v1", "Note", "notes"}; }
};
BOOST_DESCRIBE_STRUCT(Note, (), (metadata, spec, status))

void SetUpNotes(stowage::Manager& manager) {
  manager.Define<Note>();
  const stowage::Informer<Secret> secrets =
      manager.Cache<Secret>(stowage::InformerOptions{.label_selector = "note"});
  manager.Allow(stowage::Permission{"", "pods", {"get"}, {"web"}});
  manager.Allow({.group = "batch", .resource = "jobs", .verbs = {"get"}, .names = {}});
  manager.Allow<Secret>({"delete"});

  stowage::ControllerBuilder<Note> notes = manager.For<Note>("notes");
  notes.When(stowage::kGenerationChanged)
      .Owns<ConfigMap>(
          stowage::Predicate<ConfigMap>([](const ConfigMap*, const ConfigMap*) { return true; }))
      .Watches<Secret>([](const Secret& secret) { return std::vector{secret.metadata.key()}; },
                       stowage::kGenerationChanged)
      .Workers(2)
      .Retries(stowage::RetryPolicy{})
      .Finalizer("compat.example.com/note", [](const Note&) { return Action::AwaitChange(); })
      .Reconcile([&manager](const Note& note) -> stowage::Result<Action> {
        Note done = note;
        done.status = note.spec;
        STOWAGE_TRY(stowage::Api<Note>(manager.client()).ApplyStatus(done));
        manager.Record(note, stowage::EventType::kNormal, "Noted", note.spec.text);
        return Action::RequeueAfter(std::chrono::hours(1));
      });
  manager.For<Secret>().ReconcileKey(
      [](const stowage::ObjectKey&) { return Action{.requeue_after = std::nullopt}; });

  manager.Mutate<Note>([](stowage::Admission<Note>& request) -> stowage::Result<> {
    const stowage::AdmissionContext& context = request;
    if (context.operation == stowage::Operation::kCreate && !request.old_object &&
        !context.groups.empty() && !context.dry_run) {
      request.object.spec.text += " from " + context.user;
    }
    request.warnings.emplace_back("signed");
    return {};
  });
  const stowage::Webhook<Note> validate = [](auto& request) -> stowage::Result<> {
    if (request.object.spec.text.starts_with("bad")) return stowage::Invalid("a bad note");
    return {};
  };
  manager.Validate<Note>(
      validate, stowage::WebhookOptions{
                    .operations = {stowage::Operation::kCreate, stowage::Operation::kUpdate,
                                   stowage::Operation::kDelete},
                    .fail_open = false});
}

TEST(Operator, RunsWithTheRolesThatTheReleaseWroteForIt) {
  const int port = stowage::FreePort();
  stowage::Metrics metrics;
  const stowage::ManagerOptions options{.name = "notes",
                                        .namespace_ = "default",
                                        .watch_namespace = "",
                                        .leader_elect = true,
                                        .election = {},
                                        .secure_port = port,
                                        .bind_address = "127.0.0.1",
                                        .certificate_file = "",
                                        .key_file = "",
                                        .metrics = &metrics};
  stowage::Manager planning(Plane().client(), {.name = "notes"});
  SetUpNotes(planning);
  EXPECT_GT(planning.Permissions().size(), 5U);
  EXPECT_EQ(planning.RbacManifests().at(0).at("kind"), "ServiceAccount");
  EXPECT_EQ(planning.WebhookManifests().at(0).at("kind"), "Service");
  Must(Plane().Apply(serialize(Must(planning.CrdManifests()).at(0))));
  Must(Plane().Apply(Read(Data("operator-rbac.yaml"))));
  for (const Json& manifest :
       planning.WebhookManifests("https://127.0.0.1:" + std::to_string(port))) {
    EXPECT_THAT(serialize(manifest),
                testing::ContainsRegex("/(mutate|validate)-compat-example-com-v1-note"));
    Must(Plane().Apply(serialize(manifest)));
  }

  stowage::Manager manager(
      Must(stowage::Client::Connect({Must(Plane().ServiceAccountKubeconfig("default", "notes"))})),
      options);
  SetUpNotes(manager);
  std::atomic<bool> led = false;
  manager.AddTask([&](std::stop_token) -> stowage::Result<> {
    led = manager.events().dropped() == 0;
    return {};
  });
  const std::jthread running([&](const std::stop_token& stop) { EXPECT_TRUE(manager.Run(stop)); });

  const stowage::Api<Note> notes(Plane().client());
  ASSERT_TRUE(stowage::Eventually([&] {
    const auto bad = notes.Create({{.name = "bad"}, {"bad"}}, {.dry_run = true});
    return !bad && bad.error().message.ends_with("a bad note");
  }));
  Must(notes.Create({{.name = "first"}, {"hello"}}));
  EXPECT_TRUE(stowage::Eventually(
      [&] { return Must(notes.Get("first")).status.text == "hello from admin"; }));
  Must(notes.Delete("first"));
  EXPECT_TRUE(stowage::Eventually([&] { return !notes.Get("first"); }));
  EXPECT_TRUE(led);
  EXPECT_EQ(&manager.metrics(), &metrics);
  for (const char* path : {"/healthz", "/livez", "/readyz"})
    EXPECT_THAT(Fetch(port, path), testing::StartsWith("ok"));
  for (const char* name :
       {"controller_runtime_reconcile_total{controller=\"notes\",result=\"requeue_after\"}",
        "controller_runtime_reconcile_time_seconds_count{controller=\"notes\"}",
        "workqueue_depth{name=\"notes\"}"}) {
    EXPECT_THAT(Fetch(port, "/metrics"), HasSubstr(name));
  }
}

TEST(Operator, KeepsItsCommandsAndFlags) {
  for (const char* command : {"crd", "manifests"}) {
    Words words = Split(std::string("notes ") + command +
                        " --kubeconfig k --context c --namespace n --watch-namespace w "
                        "--leader-elect --secure-port=1 --bind-address 127.0.0.1"
                        " --tls-cert-file c --tls-private-key-file k --webhook-url "
                        "https://127.0.0.1 --logging-format json -v 2");
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    testing::internal::CaptureStdout();
    EXPECT_EQ(
        stowage::OperatorMain(static_cast<int>(argv.size()), argv.data(), "notes", SetUpNotes), 0);
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                HasSubstr("name: notes.compat.example.com"));
  }
}

}  // namespace
}  // namespace compat
