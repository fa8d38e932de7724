#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include <stowage/manager.h>

#include "api/dns_label.h"
#include "api/text.h"
#include "client/json_access.h"
#include "client/waiting.h"
#include "runtime/access.h"
#include "runtime/admission.h"
#include "runtime/controller_loop.h"
#include "runtime/guarded_call.h"
#include "runtime/manifests.h"
#include "runtime/namespaces.h"
#include "runtime/service_host.h"

namespace stowage {
namespace {

ManagerOptions Completed(ManagerOptions options, const Client& client) {
  if (options.namespace_.empty()) options.namespace_ = client.default_namespace();
  if (options.election.name.empty()) options.election.name = options.name;
  if (options.election.namespace_.empty()) options.election.namespace_ = options.namespace_;
  return options;
}

runtime::HttpServerOptions ServerOf(const ManagerOptions& options) {
  return {.address = options.bind_address,
          .port = options.secure_port,
          .certificate_file = options.certificate_file,
          .key_file = options.key_file};
}

Result<> CheckSynced(const std::vector<detail::AnyInformer>& caches) {
  const auto empty = std::ranges::find(caches, false, &detail::AnyInformer::synced);
  if (empty == caches.end()) return {};
  const Resource& kind = empty->resource();
  return Failure(
      fmt::format("the kind {} of {} has not been listed yet", kind.kind, kind.api_version));
}

}  // namespace

struct Manager::State {
  State(const Client& given_client, ManagerOptions given_options)
      : options(Completed(std::move(given_options), given_client)),
        watched(runtime::NamespacesOf(options.watch_namespace, options.watch_namespaces)),
        unguarded(given_client),
        metrics(options.metrics != nullptr ? *options.metrics : own_metrics),
        host(given_client, options.leader_elect ? std::optional(options.election) : std::nullopt,
             metrics),
        client(options.leader_elect ? given_client.WithWriteGuard(host.WriteGuard())
                                    : given_client),
        events(given_client, {.controller = options.name}) {
    if (options.name.empty()) Fail(Invalid("a manager needs a name"));
    if (options.secure_port != 0) serving.server = ServerOf(options);
    for (const std::string& namespace_ : watched) AllowEventsIn(namespace_);
  }

  bool narrow() const { return !watched.contains(""); }

  /// Where a kind is granted. A cache may have been pointed at other namespaces.
  std::set<std::string> GrantedNamespaces(const Resource& kind) const {
    if (!narrow() || kind.scope == Scope::kCluster) return {""};
    std::set<std::string> cached;
    for (const auto& [key, cache] : caches) {
      if (key.first == kind.Path()) cached.merge(CachedNamespaces(cache.options));
    }
    return cached.empty() ? watched : cached;
  }

  std::set<std::string> CachedNamespaces(const InformerOptions& asked) const {
    const auto named = runtime::NamespacesOf(asked.namespace_, asked.namespaces);
    return named.contains("") ? watched : named;
  }

  void AllowEventsIn(const std::string& namespace_) {
    permissions.push_back({"events.k8s.io", "events", {"create", "patch"}, {}, namespace_});
  }

  void NeedService() { serving.webhook_service = {options.namespace_, options.name}; }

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
    // The server would list it as empty. The manifests may still hold a template's placeholder.
    for (const std::string& namespace_ : watched) {
      if (narrow() && !api::IsDnsLabel(namespace_))
        return Invalid(fmt::format("cannot watch {}, which no namespace can be called",
                                   api::Quoted(namespace_)));
    }
    const auto all = Caches();
    runtime::HostedService service{.checks = checks};
    service.checks.ready.push_back({"caches", [&all] { return CheckSynced(all); }});
    // A manager without a port or a Lease is part of a program that answers for its permissions.
    if (serving.server || options.leader_elect)
      service.permissions = runtime::MergePermissions(permissions);
    // A standby fills its caches too, and so takes over at once.
    service.prepare = [&all](const std::stop_token& ended) {
      for (const auto& cache : all) cache.Start();
      for (const auto& cache : all) cache.WaitForSync(ended);
    };
    service.lead = [this](const std::stop_token& term) { Lead(term); };
    return host.Run(service, serving, stop);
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
  const std::set<std::string> watched;
  const Client unguarded;
  Metrics own_metrics;
  Metrics& metrics;
  runtime::ServiceHost host;
  const Client client;
  EventRecorder events;
  std::stop_source stopping;

  std::vector<std::unique_ptr<runtime::ControllerLoop>> controllers;
  runtime::ServingOptions serving;
  runtime::HealthChecks checks;
  std::vector<std::function<Result<>(std::stop_token)>> tasks;
  std::vector<boost::json::value> crds;
  std::vector<Permission> permissions;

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
const ManagerOptions& Manager::options() const { return state_->options; }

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

  const std::set<std::string> namespaces = state_->CachedNamespaces(asked);
  InformerOptions effective = asked;
  effective.namespaces.assign(namespaces.begin(), namespaces.end());
  detail::AnyInformer informer(state_->unguarded, effective, type);
  state_->caches.emplace(key, State::CacheEntry{asked, informer});
  AllowKind(resource, {}, {"get", "list", "watch"});
  if (state_->narrow()) {
    // Events about an object without a namespace are kept in the default one.
    for (const std::string& namespace_ : state_->GrantedNamespaces(resource))
      state_->AllowEventsIn(namespace_.empty() ? "default" : namespace_);
  }
  return informer;
}

void detail::AddController(Manager& manager, ControllerSpec spec) {
  Manager::State& state = *manager.state_;
  const Resource own = spec.type.resource;
  if (spec.name.empty()) spec.name = own.plural;
  if (spec.workers < 1) state.Fail(Invalid("the controller " + spec.name + " needs a worker"));
  manager.AllowKind(own, "/status", {"patch", "update"});
  if (!spec.finalizer.empty()) manager.AllowKind(own, {}, {"patch"});

  std::vector<AnyInformer> triggers;
  for (const Trigger& trigger : spec.triggers) {
    triggers.push_back(manager.AnyCache(trigger.type, {}));
    if (trigger.keys) continue;
    manager.AllowKind(trigger.type.resource, {}, {"create", "delete", "patch", "update"});
    // Some clusters ask this of whoever makes a child that blocks its owner's deletion.
    manager.AllowKind(own, "/finalizers", {"update"});
  }
  AnyInformer cache = manager.AnyCache(spec.type, {});
  state.controllers.push_back(std::make_unique<runtime::ControllerLoop>(
      std::move(spec), std::move(cache), triggers, state.client, state.metrics));
}

void Manager::AddWebhook(detail::WebhookSpec spec) {
  const std::string path = runtime::WebhookPath(spec);
  if (std::ranges::count(state_->serving.webhooks, path, &runtime::WebhookPath) > 0)
    state_->Fail(Invalid("two webhooks would be served at " + path));
  for (const std::string& selector :
       {spec.options.namespace_selector, spec.options.object_selector}) {
    if (const auto read = runtime::LabelSelectorOf(selector); !read)
      return state_->Fail(read.error().In("the selector of the webhook " + path));
  }
  state_->serving.webhooks.push_back(std::move(spec));
  state_->NeedService();
}

void Manager::AddCrd(Result<boost::json::value> crd) {
  if (!crd) return state_->Fail(crd.error());
  state_->crds.push_back(*std::move(crd));
}

void Manager::AddVersion(const Result<boost::json::value>& crd, detail::ConversionSpec conversion) {
  if (!crd) return state_->Fail(crd.error());
  boost::json::value version = crd->at("spec").at("versions").at(0);
  version.at("storage") = false;
  for (boost::json::value& defined : state_->crds) {
    boost::json::array& versions = defined.at("spec").at("versions").get_array();
    const auto has = [&](const Resource& kind) {
      return std::ranges::find_if(versions, [&](const auto& entry) {
        return client::TextAt(entry, {"name"}) == kind.version();
      });
    };
    if (defined.at("metadata") != crd->at("metadata") ||
        conversion.stored.kind != conversion.version.kind ||
        has(conversion.stored) != versions.begin() || has(conversion.version) != versions.end()) {
      continue;
    }
    versions.push_back(std::move(version));
    state_->serving.conversions.push_back(std::move(conversion));
    return state_->NeedService();
  }
  state_->Fail(
      Invalid(fmt::format("{} of {} must be a new version of a kind that Define has added, with "
                          "its group, kind and plural",
                          conversion.version.kind, conversion.version.api_version)));
}

void Manager::AddHealthCheck(std::string name, std::function<Result<>()> check) {
  state_->checks.live.push_back({std::move(name), std::move(check)});
}

void Manager::AddReadyCheck(std::string name, std::function<Result<>()> check) {
  state_->checks.ready.push_back({std::move(name), std::move(check)});
}

void Manager::AllowKind(const Resource& kind, std::string_view subresource,
                        std::vector<std::string> verbs) {
  for (const std::string& namespace_ : state_->GrantedNamespaces(kind))
    Allow({kind.group(), kind.plural + std::string(subresource), verbs, {}, namespace_});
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

Result<std::vector<boost::json::value>> Manager::CrdManifests(const std::string& url) const {
  const std::lock_guard lock(state_->mutex);
  if (state_->failure) return *state_->failure;
  std::vector<boost::json::value> crds = state_->crds;
  for (boost::json::value& crd : crds) runtime::AddConversionWebhook(crd, state_->options, url);
  return crds;
}

std::vector<boost::json::value> Manager::RbacManifests() const {
  // The same manifests serve with an election and a port, and without.
  runtime::ServingOptions serving = state_->serving;
  serving.server = ServerOf(state_->options);
  std::vector<Permission> wanted = runtime::HostPermissions(state_->options.election, serving);
  wanted.insert(wanted.end(), state_->permissions.begin(), state_->permissions.end());
  return runtime::RbacFor(state_->options, wanted);
}

std::vector<boost::json::value> Manager::WebhookManifests(const std::string& url) const {
  return runtime::WebhookManifestsFor(state_->options, state_->serving, url);
}

}  // namespace stowage
