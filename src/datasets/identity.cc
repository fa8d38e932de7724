#include "datasets/identity.h"

#include <algorithm>

#include <fmt/format.h>

namespace stowage::datasets {
namespace {

constexpr std::size_t kLabelLimit = 63;

}  // namespace

Identity Identity::OfRuntime(const ObjectMeta& runtime) {
  return {runtime.namespace_, runtime.name, runtime.uid};
}

std::optional<Identity> Identity::OfMade(const ObjectMeta& made) {
  const auto space = made.labels.Get(kNamespaceLabel);
  const auto runtime = made.labels.Get(kNameLabel);
  const auto runtime_uid = made.labels.Get(kUidLabel);
  if (!space || !runtime || !runtime_uid) return std::nullopt;
  // Tenants can write any label, but only in their own namespace.
  if (!made.namespace_.empty() && made.namespace_ != *space) return std::nullopt;
  return Identity{std::string(*space), std::string(*runtime), std::string(*runtime_uid)};
}

Labels Identity::labels() const {
  return {{kNamespaceLabel, namespace_}, {kNameLabel, name}, {kUidLabel, uid}};
}

std::string Identity::CapacityKey(char medium) const {
  return NodeKey(fmt::format("fluid.io/s-h-alluxio-{}-", medium));
}

std::vector<std::string> Identity::NodeKeys() const {
  return {cache_key(),      runtime_key(),    fuse_key(),
          CapacityKey('m'), CapacityKey('d'), CapacityKey('t')};
}

std::string Identity::LabelValue(char separator) const {
  const std::string value = namespace_ + separator + name;
  return value.size() < kLabelLimit ? value : uid;
}

std::string Identity::NodeKey(std::string_view prefix) const {
  const bool fits = prefix.size() + volume().size() < kLabelLimit;
  return std::string(prefix) + (fits ? volume() : uid);
}

bool IsFusePod(const Labels& labels) {
  const auto role = labels.Get(kRoleLabel);
  return role == "fuse" || role == kOutgoingFuseRole;
}

bool BelongsToFluid(const ObjectMeta& metadata) {
  const auto creator = metadata.annotations.find("CreatedBy");
  return (creator != metadata.annotations.end() && creator->second == "fluid") ||
         std::ranges::any_of(metadata.finalizers, [](const std::string& finalizer) {
           return finalizer.starts_with("fluid-") ||
                  finalizer.ends_with("-runtime-controller-finalizer");
         });
}

}  // namespace stowage::datasets
