#include "moves/policy.h"

#include <algorithm>
#include <array>
#include <utility>

#include <stowage/cron.h>

namespace stowage::moves {
namespace {

template <auto kMember>
bool CopyField(const Policy& from, Policy& to) {
  return std::exchange(to.*kMember, from.*kMember) != from.*kMember;
}

constexpr auto kPresetFields = std::to_array<PresetField>({
    {"singletons", "Surge", CopyField<&Policy::singletons>},
    {"localStorage", "Scratch", CopyField<&Policy::local_storage>},
    {"systemCritical", "Evict", CopyField<&Policy::system_critical>},
    {"podsWithResourceClaims", "Evict", CopyField<&Policy::pods_with_resource_claims>},
    {"steering", "Moves", CopyField<&Policy::steering>},
    {"rearrange", "true", CopyField<&Policy::rearrange>},
});

// What a released preset permits never widens.
Policy RecommendedPolicy() {
  Policy policy;
  policy.singletons = Policy::Handling::kSurge;
  policy.local_storage = Policy::Handling::kScratch;
  policy.system_critical = Policy::Handling::kEvict;
  policy.pods_with_resource_claims = Policy::Handling::kEvict;
  policy.steering = Policy::Steering::kMoves;
  policy.rearrange = true;
  return policy;
}

}  // namespace

bool Window::Holds(Time now) const {
  if (schedule.empty()) return true;
  const Result<CronSchedule> cron = CronSchedule::Parse(schedule, time_zone);
  return !cron || cron->Next(now - duration) <= now;
}

double Policy::HeadroomAt(Time now) const {
  double percent = 0;
  for (const Headroom& entry : headroom) {
    if (entry.percent > percent && entry.window.Holds(now)) percent = entry.percent;
  }
  return percent / 100;
}

const PoolPolicy* Policy::PoolOf(const engine::Node& node) const {
  const auto selects = [&](const PoolPolicy& pool) {
    return pool.node_selector.Matches(node.labels);
  };
  if (!selects(*this)) return nullptr;
  if (pools.empty()) return this;
  const auto found = std::ranges::find_if(pools, selects);
  return found == pools.end() ? nullptr : &*found;
}

std::span<const PresetField> PresetFields() { return kPresetFields; }

Policy WithPreset(Policy policy, Policy::Preset preset) {
  const Policy values = preset == Policy::Preset::kRecommended ? RecommendedPolicy() : Policy();
  for (const PresetField& field : kPresetFields) {
    if (!policy.written.contains(field.name)) field.copy(values, policy);
  }
  policy.preset = preset;
  return policy;
}

}  // namespace stowage::moves
