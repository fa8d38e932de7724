#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include <stowage/manager.h>

#include "client/waiting.h"
#include "runtime/admission.h"
#include "runtime/controller_loop.h"
#include "runtime/guarded_call.h"
#include "runtime/manifests.h"
#include "runtime/operator_server.h"

namespace stowage {
namespace {

ManagerOptions Completed(ManagerOptions options, const Client& client) {
  if (options.namespace_.empty()) options.namespace_ = client.default_namespace();
  if (options.election.name.empty()) options.election.name = options.name;
  if (options.election.namespace_.empty()) options.election.namespace_ = options.namespace_;
  return options;
}

}  // namespace

struct Manager::State {
  State(const Client& given_client, ManagerOptions given_options)
      : options(Completed(std::move(given_options), given_client)),
        unguarded(given_client),
        client(given_client),
        metrics(options.metrics != nullptr ? *options.metrics : own_metrics),
        events(given_client, {.controller = options.name}) {
    if (options.name.empty()) Fail(Invalid("a manager needs a name"));
    if (!options.leader_elect) return;
    election = std::make_shared<Election>(unguarded, options.election);
    client = unguarded.WithWriteGuard([fence = election] { return fence->IsLeader(); });
  }

  /// Keeps the first error for `Run` to return, and ends it.
  void Fail(const Error& error) {
    {
      const std::lock_guard lock(mutex);
      if (!failure) failure = error;
    }
    stopping.request_stop();
  }

  std::vector<detail::AnyInformer> Caches() {
    const std::lock_guard lock(mutex);
    std::vector<detail::AnyInformer> all;
    all.reserve(caches.size());
    for (const auto& entry : caches) all.push_back(entry.second.informer);
    return all;
  }

  Result<> Serve() {
    const std::stop_token stop = stopping.get_token();
    if (stop.stop_requested()) return {};
    const auto all = Caches();
    runtime::OperatorServer server(unguarded, options, webhooks, metrics, [&all] {
      return std::ranges::all_of(all, &detail::AnyInformer::synced);
    });
    if (options.secure_port != 0) STOWAGE_TRY(server.Start());

    // A standby fills its caches too, and so takes over at once.
    for (const auto& cache : all) cache.Start();
    for (const auto& cache : all) {
      if (!cache.WaitForSync(stop)) return {};
    }
    if (election) return election->Run(stop, [this](const std::stop_token& term) { Lead(term); });
    Lead(stop);
    return {};
  }

  void Lead(const std::stop_token& term) {
    std::vector<std::jthread> threads;
    for (const auto& controller : controllers) {
      LogInfo("Starting a controller",
              {{"controller", controller->spec().name}, {"workers", controller->spec().workers}});
      for (int i = 0; i < controller->spec().workers; ++i)
        threads.emplace_back([&] { controller->Work(term); });
    }
    for (const auto& task : tasks) {
      threads.emplace_back([&] {
        if (const auto done = runtime::GuardedCall([&] { return task(term); }); !done)
          Fail(done.error());
      });
    }
    while (client::SleepFor(std::chrono::hours(1), term)) {
    }
  }

  struct CacheEntry {
    InformerOptions options;
    detail::AnyInformer informer;
  };

  const ManagerOptions options;
  const Client unguarded;
  std::shared_ptr<Election> election;
  Client client;
  Metrics own_metrics;
  Metrics& metrics;
  EventRecorder events;
  std::stop_source stopping;

  std::vector<std::unique_ptr<runtime::ControllerLoop>> controllers;
  std::vector<detail::WebhookSpec> webhooks;
  std::vector<std::function<Result<>(std::stop_token)>> tasks;
  std::vector<boost::json::value> crds;
  std::vector<Permission> permissions = {{"events.k8s.io", "events", {"create", "patch"}}};

  std::mutex mutex;
  std::map<std::pair<std::string, std::uintptr_t>, CacheEntry> caches;  // By path and struct.
  bool running = false;
  std::optional<Error> failure;
};

Manager::Manager(const Client& client, ManagerOptions options)
    : state_(std::make_unique<State>(client, std::move(options))) {}

Manager::~Manager() {
  // Users' copies can outlive the controllers whose handlers the caches hold.
  for (const auto& cache : state_->Caches()) cache.Stop();
}

const Client& Manager::client() const { return state_->client; }
Metrics& Manager::metrics() { return state_->metrics; }
EventRecorder& Manager::events() { return state_->events; }

detail::AnyInformer Manager::AnyCache(const detail::ObjectType& type,
                                      const std::optional<InformerOptions>& options) {
  const Resource& resource = type.resource;
  const std::pair key(resource.Path(), reinterpret_cast<std::uintptr_t>(type.decode));
  const InformerOptions asked = options.value_or(InformerOptions());
  std::unique_lock lock(state_->mutex);
  if (const auto known = state_->caches.find(key); known != state_->caches.end()) {
    lock.unlock();
    if (options && asked != known->second.options)
      state_->Fail(Invalid("narrow the cache of " + resource.kind + " once, before its first use"));
    return known->second.informer;
  }
  // An empty cache would tell a reconciler that its objects are gone.
  if (state_->running)
    throw std::logic_error("ask for the cache of " + resource.kind + " before Run");

  InformerOptions effective = asked;
  if (effective.namespace_.empty()) effective.namespace_ = state_->options.watch_namespace;
  detail::AnyInformer informer(state_->unguarded, effective, resource, type.decode);
  state_->caches.emplace(key, State::CacheEntry{asked, informer});
  Allow({resource.group(), resource.plural, {"get", "list", "watch"}});
  return informer;
}

void detail::AddController(Manager& manager, ControllerSpec spec) {
  Manager::State& state = *manager.state_;
  const Resource own = spec.type.resource;
  if (spec.name.empty()) spec.name = own.plural;
  if (spec.workers < 1) state.Fail(Invalid("the controller " + spec.name + " needs a worker"));
  manager.Allow({own.group(), own.plural + "/status", {"patch", "update"}});
  if (!spec.finalizer.empty()) manager.Allow({own.group(), own.plural, {"patch"}});

  std::vector<AnyInformer> triggers;
  for (const Trigger& trigger : spec.triggers) {
    triggers.push_back(manager.AnyCache(trigger.type, {}));
    if (trigger.keys) continue;
    const Resource& child = trigger.type.resource;
    manager.Allow({child.group(), child.plural, {"create", "delete", "patch", "update"}});
    // Some clusters ask this of whoever makes a child that blocks its owner's deletion.
    manager.Allow({own.group(), own.plural + "/finalizers", {"update"}});
  }
  AnyInformer cache = manager.AnyCache(spec.type, {});
  state.controllers.push_back(std::make_unique<runtime::ControllerLoop>(
      std::move(spec), std::move(cache), triggers, state.client, state.metrics));
}

void Manager::AddWebhook(detail::WebhookSpec spec) {
  const std::string path = runtime::WebhookPath(spec);
  if (std::ranges::count(state_->webhooks, path, &runtime::WebhookPath) > 0)
    state_->Fail(Invalid("two webhooks would be served at " + path));
  state_->webhooks.push_back(std::move(spec));
}

void Manager::AddCrd(Result<boost::json::value> crd) {
  if (!crd) return state_->Fail(crd.error());
  state_->crds.push_back(*std::move(crd));
}

void Manager::AddTask(std::function<Result<>(std::stop_token)> task) {
  state_->tasks.push_back(std::move(task));
}
void Manager::Allow(Permission permission) { state_->permissions.push_back(std::move(permission)); }

Result<> Manager::Run(const std::stop_token& stop) {
  {
    const std::lock_guard lock(state_->mutex);
    if (std::exchange(state_->running, true)) return Invalid("a manager runs only once");
  }
  const std::stop_callback forward(stop, [this] { state_->stopping.request_stop(); });
  if (const auto served = state_->Serve(); !served) state_->Fail(served.error());
  for (const auto& cache : state_->Caches()) cache.Stop();
  state_->events.Flush(std::chrono::seconds(2));
  const std::lock_guard lock(state_->mutex);
  if (state_->failure) return *state_->failure;
  return {};
}

std::vector<Permission> Manager::Permissions() const {
  return runtime::MergePermissions(state_->permissions);
}

Result<std::vector<boost::json::value>> Manager::CrdManifests() const {
  const std::lock_guard lock(state_->mutex);
  if (state_->failure) return *state_->failure;
  return state_->crds;
}

std::vector<boost::json::value> Manager::RbacManifests() const {
  return runtime::RbacFor(state_->options, state_->permissions, !state_->webhooks.empty());
}

std::vector<boost::json::value> Manager::WebhookManifests(const std::string& url) const {
  return runtime::WebhookConfigurationsFor(state_->options, state_->webhooks, url);
}

}  // namespace stowage
