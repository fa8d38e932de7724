#pragma once

#include <map>
#include <string>
#include <vector>

#include "e2e/support/stage.h"
#include "support/results.h"
#include "world/manifests.h"

namespace stowage::test {

/// Adds devices, claims and PodGroups to a Stage. The slices, classes and claims go with it.
class DeviceStage {
 public:
  DeviceStage(ControlPlane& plane, const Stage& stage) : plane_(plane), stage_(stage) {}
  DeviceStage(const DeviceStage&) = delete;
  DeviceStage& operator=(const DeviceStage&) = delete;
  ~DeviceStage() {
    for (const std::string& path : {Path("resourceslices"), Path("deviceclasses")})
      std::ignore = plane_.client().Send({"DELETE", path});
  }

  std::string Path(std::string_view plural) const {
    if (plural == "podgroups") {
      return fmt::format("/apis/scheduling.x-k8s.io/v1alpha1/namespaces/{}/podgroups",
                         stage_.namespace_name());
    }
    if (!plural.starts_with("resourceclaim")) return fmt::format("{}/{}", kResourceApi, plural);
    return fmt::format("{}/namespaces/{}/{}", kResourceApi, stage_.namespace_name(), plural);
  }
  void Add(std::string_view plural, std::string_view yaml) const {
    stage_.Create(Path(plural), yaml);
  }
  void AddNode(const std::string& name, std::string_view devices) const {
    stage_.AddNode(name, "64");
    Add("resourceslices", SliceOn(name, devices));
  }
  boost::json::array Claims() const {
    return stage_.Get(Path("resourceclaims")).at("items").as_array();
  }

  /// How many claims have each "pool/device".
  std::map<std::string, int> Allocations() const {
    std::map<std::string, int> counts;
    for (const boost::json::value& claim : Claims()) {
      boost::json::error_code missing;
      const auto* results = claim.find_pointer("/status/allocation/devices/results", missing);
      if (results == nullptr) continue;
      for (const boost::json::value& result : results->as_array())
        ++counts[TextAt(result, "/pool") + '/' + TextAt(result, "/device")];
    }
    return counts;
  }

  /// The bound pods for which no claim holds a device on their node.
  std::vector<std::string> PodsWithoutDevices() const {
    const boost::json::array pods = stage_.Pods();
    std::map<std::string, std::string> pools;
    for (const boost::json::value& claim : Claims()) {
      pools[TextAt(claim, "/status/reservedFor/0/uid")] =
          TextAt(claim, "/status/allocation/devices/results/0/pool");
    }
    std::vector<std::string> names;
    for (const boost::json::value& pod : pods) {
      const std::string node = TextAt(pod, "/spec/nodeName");
      if (!node.empty() && pools[TextAt(pod, "/metadata/uid")] != node)
        names.push_back(TextAt(pod, "/metadata/name"));
    }
    return names;
  }

 private:
  ControlPlane& plane_;
  const Stage& stage_;
};

}  // namespace stowage::test
