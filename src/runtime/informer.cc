#include <condition_variable>
#include <mutex>
#include <optional>

#include <stowage/informer.h>
#include <stowage/log.h>

#include "client/status.h"
#include "runtime/store.h"
#include "runtime/watcher.h"

namespace stowage::detail {

struct AnyInformer::State {
  State(Client given_client, InformerOptions given_options, Resource given_resource,
        ObjectDecoder decode)
      : client(std::move(given_client)),
        options(std::move(given_options)),
        resource(std::move(given_resource)),
        store(resource, decode) {}

  const Client client;
  const InformerOptions options;
  const Resource resource;
  runtime::Store store;

  std::mutex sync_mutex;
  std::condition_variable_any sync_changed;
  bool synced = false;

  std::mutex watcher_mutex;
  std::optional<runtime::Watcher> watcher;
};

AnyInformer::AnyInformer(Client client, InformerOptions options, Resource resource,
                         ObjectDecoder decode)
    : state_(std::make_shared<State>(std::move(client), std::move(options), std::move(resource),
                                     decode)) {}

void AnyInformer::Start() const {
  State& state = *state_;
  const std::lock_guard lock(state.watcher_mutex);
  if (state.watcher) return;
  const InformerOptions& options = state.options;
  state.watcher.emplace(
      state.client,
      client::ListQuery{state.resource.Path(options.namespace_), options.label_selector,
                        options.field_selector},
      runtime::WatchHandlers{
          .on_list_begin = [&state] { state.store.BeginList(); },
          .on_object = [&state](runtime::Change change,
                                std::string_view json) { state.store.Apply(change, json); },
          .on_list_end =
              [&state] {
                state.store.EndList();
                const std::lock_guard sync_lock(state.sync_mutex);
                state.synced = true;
                state.sync_changed.notify_all();
              },
          .on_error =
              [&state](const Error& error) {
                LogWarning("Watch failed; retrying",
                           {{"path", state.resource.Path(state.options.namespace_)},
                            {"error", client::NameMissingKind(error, state.resource).message}});
              }});
}

void AnyInformer::Stop() const {
  const std::lock_guard lock(state_->watcher_mutex);
  state_->watcher.reset();
}

bool AnyInformer::synced() const {
  const std::lock_guard lock(state_->sync_mutex);
  return state_->synced;
}

bool AnyInformer::WaitForSync(const std::stop_token& stop) const {
  std::unique_lock lock(state_->sync_mutex);
  return state_->sync_changed.wait(lock, stop, [this] { return state_->synced; });
}

void AnyInformer::OnChange(ChangeHandler handler) const {
  state_->store.AddHandler(std::move(handler));
}
void AnyInformer::AddIndex(const std::string& name, Indexer indexer) const {
  state_->store.AddIndex(name, std::move(indexer));
}
AnyObject AnyInformer::Get(const ObjectKey& key) const { return state_->store.Get(key); }
const Resource& AnyInformer::resource() const { return state_->resource; }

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
