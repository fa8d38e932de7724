#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <stowage/api.h>
#include <stowage/client.h>
#include <stowage/controller.h>
#include <stowage/crd.h>
#include <stowage/election.h>
#include <stowage/events.h>
#include <stowage/informer.h>
#include <stowage/log.h>
#include <stowage/metrics.h>
#include <stowage/permission.h>
#include <stowage/webhook.h>

namespace stowage {

/// A plain value.
struct ManagerOptions {
  /// Names the Lease, the source of events and every object in the manifests.
  std::string name;
  /// Where the operator itself lives. If empty, the client's default namespace.
  std::string namespace_;
  /// If set, caches of namespaced kinds hold only this namespace, and the manifests grant those
  /// kinds only there.
  std::string watch_namespace;

  bool leader_elect = false;
  ElectionOptions election;  ///< Its name and namespace default to those above.

  /// For webhooks, /healthz, /livez, /readyz and /metrics, over TLS. 0 serves nothing.
  int secure_port = 0;
  std::string bind_address = "0.0.0.0";
  /// Read again when they change. Without them, an operator with webhooks issues a certificate,
  /// shares it with its replicas in a Secret, and writes it into its webhook configurations.
  std::filesystem::path certificate_file;
  std::filesystem::path key_file;

  /// If set, used in place of the manager's own. It must outlive the manager.
  Metrics* metrics = nullptr;

  /// As `watch_namespace`, for several.
  std::vector<std::string> watch_namespaces = {};
};

/// Runs an operator's caches, controllers and webhooks, and knows the manifests that they need.
/// Set it up from one thread, then call `Run` once; after that it is thread-safe. Mistakes in the
/// set-up are reported by `Run`.
class Manager {
 public:
  Manager(const Client& client, ManagerOptions options);
  ~Manager();

  /// Under leader election its writes fail unless this process leads.
  const Client& client() const;
  Metrics& metrics();
  EventRecorder& events();
  /// As given, with the defaults filled in.
  const ManagerOptions& options() const;

  template <Object K>
  void Record(const K& object, EventType type, std::string reason, std::string note) {
    Record(K::Kind(), object.metadata, type, std::move(reason), std::move(note));
  }
  void Record(const Resource& kind, const ObjectMeta& meta, EventType type, std::string reason,
              std::string note) {
    events().Record({{kind.api_version, kind.kind, meta.namespace_, meta.name, meta.uid},
                     type,
                     std::move(reason),
                     std::move(note),
                     {}});
  }

  /// The one cache of `K`, which controllers share. To narrow it, pass options before any
  /// controller names `K`. Asking for a new one during `Run` throws `std::logic_error`.
  template <Object K>
  Informer<K> Cache(const std::optional<InformerOptions>& options = {}) {
    return Informer<K>(AnyCache(detail::TypeOf<K>(), options));
  }
  /// The same for a kind that is known only at run time.
  template <DynamicObject K = Unstructured>
  Informer<K> Cache(Resource kind, const std::optional<InformerOptions>& options = {}) {
    return Informer<K>(AnyCache(detail::TypeOf<K>(std::move(kind)), options));
  }

  /// Begins a controller of `K`. `name` labels its logs and metrics; if empty, it is the plural.
  template <Object K>
  ControllerBuilder<K> For(std::string name = {}) {
    return {*this, std::move(name)};
  }
  /// The same for a kind that is known only at run time. For one that turns up after `Run`, have a
  /// task run a further manager on `client()`.
  template <DynamicObject K = Unstructured>
  ControllerBuilder<K> For(Resource kind, std::string name = {}) {
    return {*this, std::move(name), std::move(kind)};
  }

  template <Object K>
  void Mutate(Webhook<K> webhook, WebhookOptions options = {}) {
    AddWebhook(detail::MakeWebhook<K>(true, std::move(webhook), std::move(options)));
  }

  template <Object K>
  void Validate(Webhook<K> webhook, WebhookOptions options = {}) {
    AddWebhook(detail::MakeWebhook<K>(false, std::move(webhook), std::move(options)));
  }

  /// Runs `task` on a thread of its own, once the caches are filled and this process leads. It
  /// must return when its token is stopped, and may do so sooner. An error ends `Run`.
  void AddTask(std::function<Result<>(std::stop_token)> task);

  /// While `check` fails, so do /healthz and /livez, and the kubelet restarts the pod. It is called
  /// for each probe, from several threads.
  void AddHealthCheck(std::string name, std::function<Result<>()> check);
  /// The same for /readyz, which also waits for the caches.
  void AddReadyCheck(std::string name, std::function<Result<>()> check);

  /// Adds `K`'s CRD to the manifests.
  template <Object K>
  void Define() {
    AddCrd(CrdOf<K>());
  }

  /// Adds `K` as a further version to the CRD of `Stored`, the version that the server stores, and
  /// serves the webhook that converts between them. Define `Stored` first.
  template <Object K, Object Stored>
  void DefineVersion(Conversion<K, Stored> to_stored, Conversion<Stored, K> from_stored) {
    AddVersion(CrdOf<K>(), {K::Kind(), Stored::Kind(), detail::MakeConverter(std::move(to_stored)),
                            detail::MakeConverter(std::move(from_stored))});
  }

  /// Adds to the manifests' RBAC, which already covers reading every cached kind, updating the
  /// status of a controller's own kind, and writing the kinds that it owns.
  void Allow(Permission permission);
  /// Under `watch_namespace`, a namespaced kind is granted only there.
  template <Object K>
  void Allow(std::vector<std::string> verbs) {
    AllowKind(K::Kind(), {}, std::move(verbs));
  }
  /// The same for a part of it: `Allow<Pod>("log", {"get"})`.
  template <Object K>
  void Allow(const std::string& subresource, std::vector<std::string> verbs) {
    AllowKind(K::Kind(), "/" + subresource, std::move(verbs));
  }
  void Allow(const Resource& kind, std::vector<std::string> verbs) {
    AllowKind(kind, {}, std::move(verbs));
  }

  /// Runs until `stop`, lets reconciles in progress finish, and releases the Lease. Fails if
  /// leadership is lost; the process should then exit.
  Result<> Run(const std::stop_token& stop);

  /// What the caches, controllers, events and `Allow` need.
  std::vector<Permission> Permissions() const;
  /// `url` is as for `WebhookManifests`.
  Result<std::vector<boost::json::value>> CrdManifests(const std::string& url = {}) const;
  /// A service account and its roles.
  std::vector<boost::json::value> RbacManifests() const;
  /// The webhook configurations, with a Service unless `url` says where the webhooks are served.
  std::vector<boost::json::value> WebhookManifests(const std::string& url = {}) const;

 private:
  friend void detail::AddController(Manager& manager, detail::ControllerSpec spec);

  detail::AnyInformer AnyCache(const detail::ObjectType& type,
                               const std::optional<InformerOptions>& options);
  void AddWebhook(detail::WebhookSpec spec);
  void AddCrd(Result<boost::json::value> crd);
  void AddVersion(const Result<boost::json::value>& crd, detail::ConversionSpec conversion);
  void AllowKind(const Resource& kind, std::string_view subresource,
                 std::vector<std::string> verbs);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stowage
