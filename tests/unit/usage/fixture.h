#pragma once

#include <functional>
#include <string>

#include "unit/planner/fixture.h"
#include "usage/loads.h"
#include "usage/owners.h"
#include "usage/recommend.h"

namespace stowage::test {

using usage::Hour;
using usage::HourIndex;
using usage::kDay;
using usage::kMebibyte;
using usage::kTwoWeeks;
using usage::kWeek;

/// A Monday's midnight, in UTC.
inline const Time kNow = Time(std::chrono::sys_days(std::chrono::year(2026) / 6 / 1));
inline const HourIndex kLastHour = usage::HourOf(kNow);

using UseByHour = std::function<Hour(HourIndex)>;

inline UseByHour Steady(std::int32_t millicores, std::int32_t mebibytes) {
  return [=](HourIndex) { return Hour{millicores, millicores, Hour::kUnknown, mebibytes}; };
}

/// Pods with histories.
class Used : public Planner {
 protected:
  Used() { request.circumstances.now = kNow; }

  /// For the `hours` up to `last`.
  void Use(const std::string& pod, const UseByHour& use, HourIndex hours = kTwoWeeks,
           HourIndex last = kLastHour, const std::string& container = "app") {
    const std::vector<usage::Workload> workloads = usage::Survey(world.cluster);
    usage::Recorder recorder(used, usage::Owners(workloads).Find("default", pod), container);
    for (HourIndex hour = last - hours + 1; hour <= last; ++hour) recorder.Add(hour, use(hour));
  }

  void TellLoads() {
    for (engine::Load& load : FindLoads(usage::Survey(world.cluster), used, kNow))
      world.cluster.Set(std::move(load));
  }

  usage::Usage used;
};

/// The fields of a pod whose one container has these resources.
inline std::string WithResources(std::string_view resources, std::string_view container = "",
                                 std::string_view more = "") {
  return fmt::format("spec: {{containers: [{{name: app, image: app, resources: {{{}}}, {}}}]}}, {}",
                     resources, container, more);
}

inline constexpr const char* kOomKilled =
    "status: {containerStatuses: [{name: app, lastState: {terminated: {reason: OOMKilled}}}]}";

inline std::string OomKilledAndReadySince(std::string_view time) {
  return fmt::format(
      "status: {{conditions: [{{type: Ready, status: 'True', lastTransitionTime: '{}'}}], "
      "containerStatuses: [{{name: app, lastState: {{terminated: {{reason: OOMKilled}}}}}}]}}",
      time);
}

}  // namespace stowage::test
