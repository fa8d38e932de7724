#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

#include <stowage/informer.h>
#include <stowage/log.h>

#include "client/status.h"
#include "runtime/namespaces.h"
#include "runtime/store.h"
#include "runtime/watcher.h"

namespace stowage::detail {

struct AnyInformer::State {
  State(Client given_client, InformerOptions given_options, ObjectType given_type)
      : client(std::move(given_client)),
        options(std::move(given_options)),
        type(std::move(given_type)),
        namespaces(type.resource.scope == Scope::kCluster
                       ? std::set<std::string>{""}
                       : runtime::NamespacesOf(options.namespace_, options.namespaces)),
        store(type.resource, type.decode),
        unlisted(namespaces) {}

  void Watch(const std::string& namespace_) {
    const std::string path = type.resource.Path(namespace_);
    watchers.emplace_back(
        client,
        client::ListQuery{path, options.label_selector, options.field_selector, type.metadata_only},
        runtime::WatchHandlers{
            .on_list_begin = [this, namespace_] { store.BeginList(namespace_); },
            .on_object = [this](runtime::Change change,
                                std::string_view json) { store.Apply(change, json); },
            .on_list_end =
                [this, namespace_] {
                  store.EndList(namespace_);
                  const std::lock_guard lock(sync_mutex);
                  unlisted.erase(namespace_);
                  sync_changed.notify_all();
                },
            .on_error =
                [this, path](const Error& error) {
                  LogWarning("Watch failed; retrying",
                             {{"path", path},
                              {"error", client::NameMissingKind(error, type.resource).message}});
                }});
  }

  const Client client;
  const InformerOptions options;
  const ObjectType type;
  const std::set<std::string> namespaces;
  runtime::Store store;

  std::mutex sync_mutex;
  std::condition_variable_any sync_changed;
  std::set<std::string> unlisted;

  std::mutex watchers_mutex;
  std::list<runtime::Watcher> watchers;
};

AnyInformer::AnyInformer(Client client, InformerOptions options, ObjectType type)
    : state_(std::make_shared<State>(std::move(client), std::move(options), std::move(type))) {}

void AnyInformer::Start() const {
  const std::lock_guard lock(state_->watchers_mutex);
  if (!state_->watchers.empty()) return;
  for (const std::string& namespace_ : state_->namespaces) state_->Watch(namespace_);
}

void AnyInformer::Stop() const {
  const std::lock_guard lock(state_->watchers_mutex);
  state_->watchers.clear();
}

bool AnyInformer::synced() const {
  const std::lock_guard lock(state_->sync_mutex);
  return state_->unlisted.empty();
}

bool AnyInformer::WaitForSync(const std::stop_token& stop) const {
  std::unique_lock lock(state_->sync_mutex);
  return state_->sync_changed.wait(lock, stop, [this] { return state_->unlisted.empty(); });
}

void AnyInformer::OnChange(ChangeHandler handler) const {
  state_->store.AddHandler(std::move(handler));
}
void AnyInformer::AddIndex(const std::string& name, Indexer indexer) const {
  state_->store.AddIndex(name, std::move(indexer));
}
AnyObject AnyInformer::Get(const ObjectKey& key) const { return state_->store.Get(key); }
const Resource& AnyInformer::resource() const { return state_->type.resource; }

std::vector<AnyObject> AnyInformer::List(std::string_view namespace_,
                                         const Selector& selector) const {
  return state_->store.List(namespace_, selector);
}

std::vector<AnyObject> AnyInformer::ByIndex(const std::string& name,
                                            const std::string& value) const {
  return state_->store.ByIndex(name, value);
}

std::vector<AnyObject> AnyInformer::ControlledBy(const ObjectMeta& owner) const {
  return state_->store.ControlledBy(owner);
}

}  // namespace stowage::detail
