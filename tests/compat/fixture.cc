#include "compat/fixture.h"

#include <map>

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include <stowage/api.h>
#include <stowage/time.h>

namespace stowage::test {

void Restore(std::string_view stored) {
  std::string recent(stored);
  RE2::GlobalReplace(
      &recent, R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)",
      FormatTime(std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())));
  boost::json::array objects = boost::json::parse(recent).as_array();

  std::map<std::string, std::string> uids;
  const auto apply = [&](const Json& object, const std::string& flags = {}) {
    const bool of_dataset = objects[0].at("kind") == "Dataset";
    return Must(plane->Kubectl(
        Split("apply --server-side --force-conflicts -f - -o=jsonpath={.metadata.uid} " + flags +
              (of_dataset ? " --field-manager=stowage-datasets" : "")),
        absl::StrReplaceAll(serialize(object), uids)));
  };
  // An object is collected if its owner is missing, so owners are named once all exist.
  for (Json& object : objects) {
    boost::json::object& metadata = object.at("metadata").as_object();
    const std::string old = metadata.at("uid").as_string().c_str();
    metadata.erase("uid");
    Json orphan = object;
    orphan.at("metadata").as_object().erase("ownerReferences");
    uids[old] = apply(orphan);
    uids[old.substr(0, 8)] = uids[old].substr(0, 8);  // As it stands in names.
    if (object.at("kind") == "Pod") apply(orphan, "--subresource=status");
  }
  for (const Json& object : objects) apply(object);
}

bool Until(const std::function<bool()>& condition) {
  const DynamicApi pods(plane->client(), "default", {"v1", "Pod", "pods"});
  const Json ready = boost::json::parse(
      R"({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})");
  return Eventually(
      [&] {
        for (Unstructured& pod : Must(pods.List({.field_selector = "spec.nodeName!="})).items) {
          if (pod.metadata.deletion_timestamp) {
            std::ignore = pods.Delete(pod.metadata.name, {.grace_period_seconds = 0});
          } else if (pod.content["status"].at("phase") == "Pending") {
            std::ignore =
                pods.Patch(pod.metadata.name, PatchType::kMerge, ready, {.subresource = "status"});
          }
        }
        return condition();
      },
      std::chrono::minutes(3));
}

}  // namespace stowage::test
