#include "moves/hardware.h"

#include <algorithm>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "engine/objects/node_labels.h"
#include "moves/known/glob.h"
#include "moves/known/machines.h"
#include "moves/nodes.h"

namespace stowage::moves {
namespace {

std::string MachineTypeOf(const engine::Node& node) {
  return absl::AsciiStrToLower(engine::AsKey(engine::InstanceTypeOf(node)));
}

std::string_view FirstLabel(const engine::Node& node, std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto value = node.labels.Get(key)) return *value;
  }
  return {};
}

/// "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb" is the model "a100-40gb" and the slice "mig-1g.5gb".
std::pair<std::string, std::string> ModelAndSlice(std::string_view label) {
  std::vector<std::string> words = absl::StrSplit(absl::AsciiStrToLower(engine::AsKey(label)),
                                                  absl::ByAnyChar("-_ "), absl::SkipEmpty());
  std::erase_if(words, [](const auto& word) { return MatchesGlob(known::kGpuFillerWords, word); });
  const auto slice = std::ranges::find_if(
      words, [](const std::string& word) { return word == "mig" || word == "shared"; });
  return {absl::StrJoin(words.begin(), slice, "-"), absl::StrJoin(slice, words.end(), "-")};
}

Hardware HardwareOfType(const std::string& type) {
  const auto gpu = std::ranges::find_if(
      known::kGpuTypes, [&](const known::GpuType& row) { return MatchesGlob(row.types, type); });
  return {.accelerator = gpu == known::kGpuTypes.end() ? "" : std::string(gpu->model),
          .burstable = MatchesAnyGlob(known::kBurstableTypes, type),
          .old = MatchesAnyGlob(known::kOldTypes, type),
          .local_disk = MatchesAnyGlob(known::kLocalDiskTypes, type),
          .fast_network = MatchesGlob(known::kFastNetworkTypes, type),
          .fast_storage = MatchesAnyGlob(known::kFastStorageTypes, type)};
}

/// `listed` is the model that the node's type is known to have, if any.
std::string AcceleratorOf(const engine::Node& node, const std::string& listed) {
  auto [model, slice] = ModelAndSlice(FirstLabel(node, known::kGpuModelLabels));
  if (!listed.empty() && listed.starts_with(model.substr(0, model.find('-')))) model = listed;
  if (model.empty() && HasAccelerator(node.allocatable)) {
    const std::string type = MachineTypeOf(node);
    model = fmt::format("{}-{}", type.substr(0, type.find_first_of(".-")),
                        FirstLabel(node, known::kGpuMemoryLabels));
  }
  if (slice.empty()) slice = FirstLabel(node, known::kGpuSliceLabels);
  return slice.empty() ? model : model + '/' + slice;
}

Card CardOf(const engine::Node& node) {
  const auto number = [](std::string_view label) {
    int value = 0;
    return absl::SimpleAtoi(engine::AsKey(label), &value) ? std::max(value, 0) : 0;
  };
  return {.memory = number(node.labels.Get(known::kCardMemoryLabel).value_or("")),
          .sharers = number(node.labels.Get(known::kCardSharersLabel).value_or("")),
          .driver = number(FirstLabel(node, known::kCardDriverLabels))};
}

Hardware WithLabels(Hardware hardware, const engine::Node& node) {
  const std::string_view disk = FirstLabel(node, known::kLocalDiskLabels);
  const auto has = [&](std::string_view key) { return node.labels.Get(key).has_value(); };
  hardware.accelerator = AcceleratorOf(node, hardware.accelerator);
  hardware.card = CardOf(node);
  hardware.local_disk |= !disk.empty() && disk != "0" && disk != "false";
  hardware.behind_load_balancers = std::ranges::none_of(known::kNoLoadBalancerLabels, has);
  return hardware;
}

}  // namespace

bool HasAccelerator(const engine::Resources& resources) {
  return std::ranges::any_of(resources, [](const auto& entry) {
    const auto& [name, amount] = entry;
    return amount > 0 && engine::IsExtended(name) &&
           (IsGpu(name) || MatchesGlob(known::kOtherAccelerators, name));
  });
}

bool Card::IsKnownToBeWorseThan(const Card& other) const {
  // Error correction and drivers set aside up to an eighth of a card's memory.
  return (memory > 0 && memory < other.memory - other.memory / 8) ||
         sharers > std::max(other.sharers, 1) || (driver > 0 && driver < other.driver);
}

Hardware HardwareOf(const engine::Node& node) {
  return WithLabels(HardwareOfType(MachineTypeOf(node)), node);
}

const Hardware& HardwareCache::Of(engine::NodeIndex index, const engine::NodePtr& node) {
  if (index >= of_node_.size()) of_node_.resize(index + 1);
  auto& [known, hardware] = of_node_[index];
  if (known == node) return hardware;
  const auto [type, added] = of_type_.try_emplace(MachineTypeOf(*node));
  if (added) type->second = HardwareOfType(type->first);
  known = node;
  return hardware = WithLabels(type->second, *node);
}

bool IsBoughtOnlyOnRequest(const engine::Cluster& cluster, const engine::Node& node) {
  const std::string type = MachineTypeOf(node);
  const auto* pool =
      cluster.table<engine::NodePool>().Find(node.labels.Get(engine::kNodePoolLabel).value_or(""));
  const auto names = [&](std::string_view keys) {
    return pool != nullptr &&
           std::ranges::any_of(pool->requirements.requirements, [&](const Requirement& wanted) {
             return wanted.op == Requirement::Operator::kIn && MatchesGlob(keys, wanted.key);
           });
  };
  if (names("*/instance-type|*/instance-family|*/sku-name")) return false;
  // Flex types share their categories with ordinary ones.
  const bool category_tells = type.find("-flex") == std::string::npos;
  return (MatchesAnyGlob(known::kBurstableTypes, type) &&
          !(category_tells && names("*/instance-category|*/sku-family"))) ||
         (MatchesAnyGlob(known::kOldTypes, type) &&
          !names("*/instance-generation|*/machine-family"));
}

}  // namespace stowage::moves
