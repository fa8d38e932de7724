#include "runtime/store.h"

#include <stdexcept>

#include <fmt/format.h>

#include <stowage/log.h>

#include "api/json.h"
#include "api/text.h"
#include "client/framing.h"
#include "client/json_access.h"
#include "runtime/guarded_call.h"

namespace stowage::runtime {
namespace {

/// One string of an object's metadata. Only the names of some kinds can hold escapes.
std::string MetadataText(std::string_view metadata, std::string_view key) {
  const std::string_view raw = client::RawString(metadata, key);
  if (raw.find('\\') == raw.npos) return std::string(raw);
  const auto text = api::ParseJson(client::RawMember(metadata, key));
  return text ? client::TextAt(*text) : "";
}

}  // namespace

Store::Store(Resource resource, detail::ObjectDecoder decode)
    : resource_(std::move(resource)), decode_(decode) {
  by_controller_.values = [](const AnyObject& any) {
    const OwnerReference* owner = any.metadata->Controller();
    return owner != nullptr ? std::vector{owner->uid} : std::vector<std::string>();
  };
}

std::ranges::subrange<Store::Objects::const_iterator> Store::Within(const Objects& objects,
                                                                    std::string_view namespace_) {
  if (namespace_.empty()) return {objects.begin(), objects.end()};
  const std::string next = std::string(namespace_) + '\0';
  return {objects.lower_bound(ByKey::Key(namespace_, "")),
          objects.lower_bound(ByKey::Key(next, ""))};
}

Store::Objects Store::TakeListed(std::string_view namespace_) {
  const std::lock_guard lock(listed_mutex_);
  Objects taken;
  for (auto [at, end] = Within(listed_, namespace_); at != end;)
    taken.insert(taken.end(), listed_.extract(at++));
  return taken;
}

void Store::BeginList(std::string_view namespace_) { TakeListed(namespace_); }

void Store::Apply(Change change, std::string_view json) {
  const std::string_view metadata = client::RawMember(json, "metadata");
  const ObjectKey key{MetadataText(metadata, "namespace"), MetadataText(metadata, "name")};
  const AnyObject before = Get(key);
  const bool same_object = before.object && before.metadata->uid == MetadataText(metadata, "uid");

  AnyObject after = same_object ? before : AnyObject();
  if (!same_object ||
      before.metadata->resource_version != MetadataText(metadata, "resourceVersion")) {
    if (auto decoded = Decode(json)) {
      after = *std::move(decoded);
    } else if (change != Change::kDeleted) {
      LogError(
          "Cannot read an object",
          {{"kind", resource_.kind}, {"name", key.ToString()}, {"error", decoded.error().message}});
    }
  }
  if (change == Change::kListed) {
    const std::lock_guard lock(listed_mutex_);
    if (after.object) listed_.insert(after);
    return;
  }

  const std::lock_guard handling(handlers_mutex_);
  const bool deleted = change == Change::kDeleted;
  {
    const std::lock_guard lock(mutex_);
    Replace(before, deleted ? AnyObject() : after);
  }
  if (deleted) {
    Notify(same_object ? after : before, {});
  } else {
    Notify(before, after);
  }
}

void Store::EndList(std::string_view namespace_) {
  const Objects listed = TakeListed(namespace_);
  std::vector<std::pair<AnyObject, AnyObject>> changes;
  const std::lock_guard handling(handlers_mutex_);
  {
    const std::lock_guard lock(mutex_);
    for (const AnyObject& before : Within(objects_, namespace_)) {
      if (!listed.contains(before)) changes.emplace_back(before, AnyObject());
    }
    for (const AnyObject& after : listed) {
      const auto before = objects_.find(after);
      if (before == objects_.end()) {
        changes.emplace_back(AnyObject(), after);
      } else if (before->object != after.object) {
        changes.emplace_back(*before, after);
      }
    }
    for (const auto& [before, after] : changes) Replace(before, after);
  }
  for (const auto& [before, after] : changes) Notify(before, after);
}

Result<detail::AnyObject> Store::Decode(std::string_view json) const {
  boost::json::value value = STOWAGE_TRY(api::ParseJson(json));
  if (!value.is_object()) return Invalid("not an object");
  value.get_object().emplace("apiVersion", resource_.api_version);
  value.get_object().emplace("kind", resource_.kind);
  return decode_(value);
}

void Store::Replace(const AnyObject& before, const AnyObject& after) {
  if (before.object) objects_.erase(before);
  if (after.object) objects_.insert(after);
  by_controller_.Replace(before, after);
  for (auto& [name, index] : indexes_) index.Replace(before, after);
}

void Store::Notify(const AnyObject& before, const AnyObject& after) const {
  if (before.object == after.object) return;
  if (before.object && after.object && before.metadata->uid != after.metadata->uid) {
    Notify(before, {});
    return Notify({}, after);
  }
  for (const auto& handler : handlers_) Call(handler, before, after);
}

void Store::Call(const detail::ChangeHandler& handler, const AnyObject& before,
                 const AnyObject& after) const {
  const auto handled = GuardedCall([&]() -> Result<> {
    handler(before, after);
    return {};
  });
  if (!handled)
    LogError("A handler failed", {{"kind", resource_.kind}, {"error", handled.error().message}});
}

void Store::AddHandler(detail::ChangeHandler handler) {
  const std::lock_guard handling(handlers_mutex_);
  for (const AnyObject& object : List({}, {})) Call(handler, {}, object);
  handlers_.push_back(std::move(handler));
}

void Store::AddIndex(const std::string& name, detail::Indexer indexer) {
  const std::lock_guard lock(mutex_);
  Index& index = indexes_[name] = {std::move(indexer)};
  for (const AnyObject& object : objects_) index.Replace({}, object);
}

detail::AnyObject Store::Get(const ObjectKey& key) const {
  const std::shared_lock lock(mutex_);
  const auto found = objects_.find(ByKey::Key(key.namespace_, key.name));
  return found != objects_.end() ? *found : AnyObject();
}

std::vector<detail::AnyObject> Store::List(std::string_view namespace_,
                                           const Selector& selector) const {
  std::vector<AnyObject> matches;
  const std::shared_lock lock(mutex_);
  for (const AnyObject& object : Within(objects_, namespace_)) {
    if (selector.Matches(object.metadata->labels)) matches.push_back(object);
  }
  return matches;
}

std::vector<detail::AnyObject> Store::ByIndex(const std::string& name,
                                              const std::string& value) const {
  const std::shared_lock lock(mutex_);
  if (const auto index = indexes_.find(name); index != indexes_.end())
    return index->second.Find(value);
  std::string known;
  for (const auto& index : indexes_)
    known += (known.empty() ? "" : ", ") + api::Quoted(index.first);
  throw std::out_of_range(fmt::format("the cache of {} has no index {}; AddIndex has given it {}",
                                      resource_.kind, api::Quoted(name),
                                      known.empty() ? "none" : known));
}

std::vector<detail::AnyObject> Store::ControlledBy(const ObjectMeta& owner) const {
  const std::shared_lock lock(mutex_);
  std::vector<AnyObject> children = by_controller_.Find(owner.uid);
  // Anyone can write a reference, but it holds only within the owner's namespace.
  std::erase_if(children, [&](const AnyObject& child) {
    return !owner.namespace_.empty() && child.metadata->namespace_ != owner.namespace_;
  });
  return children;
}

std::vector<std::string> Store::Index::ValuesOf(const AnyObject& object) const {
  if (!object.object) return {};
  auto found = GuardedCall([&]() -> Result<std::vector<std::string>> { return values(object); });
  if (found) return *std::move(found);
  LogError("An index failed",
           {{"name", object.metadata->key().ToString()}, {"error", found.error().message}});
  return {};
}

void Store::Index::Replace(const AnyObject& before, const AnyObject& after) {
  for (const std::string& value : ValuesOf(before)) {
    Objects& objects = entries[value];
    objects.erase(before);
    if (objects.empty()) entries.erase(value);
  }
  for (const std::string& value : ValuesOf(after)) entries[value].insert(after);
}

std::vector<detail::AnyObject> Store::Index::Find(const std::string& value) const {
  const auto found = entries.find(value);
  if (found == entries.end()) return {};
  return {found->second.begin(), found->second.end()};
}

}  // namespace stowage::runtime
