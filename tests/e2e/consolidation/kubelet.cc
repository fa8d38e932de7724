#include "e2e/consolidation/kubelet.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "api/json.h"
#include "client/json_access.h"
#include "client/waiting.h"
#include "runtime/host.h"
#include "support/results.h"

namespace stowage::test {
namespace {

std::string ReadyStatus() {
  return fmt::format(R"({{"status": {{"phase": "Running", "conditions": [
                        {{"type": "Ready", "status": "True", "lastTransitionTime": "{}"}}]}}}})",
                     FormatTime(runtime::WallClock()));
}

}  // namespace

Kubelet::Kubelet(Client client, std::string namespace_name)
    : client_(std::move(client)),
      path_(fmt::format("/api/v1/namespaces/{}/pods", namespace_name)),
      server_([this](const std::stop_token& stop) { Serve(stop); }),
      watcher_(client_, {.path = path_},
               {.on_list_begin =
                    [this] {
                      const std::scoped_lock lock(mutex_);
                      for (const auto& [name, pod] : pods_) unlisted_.insert(name);
                    },
                .on_object = [this](auto change, auto json) { See(change, json); },
                .on_list_end =
                    [this] {
                      const std::scoped_lock lock(mutex_);
                      for (const std::string& name : std::exchange(unlisted_, {}))
                        pods_.erase(name);
                    },
                .on_error = [](const Error& /*error*/) {}},
               {.max_backoff = std::chrono::milliseconds(500)}) {}

void Kubelet::StallStarts(const std::string& app, bool stalled) {
  const std::scoped_lock lock(mutex_);
  stalled_starts_.erase(app);
  if (stalled) stalled_starts_.insert(app);
  changed_.notify_all();
}

void Kubelet::StallStops(const std::string& app, bool stalled) {
  const std::scoped_lock lock(mutex_);
  stalled_stops_.erase(app);
  if (stalled) stalled_stops_.insert(app);
  changed_.notify_all();
}

int Kubelet::AllReady() const {
  const std::scoped_lock lock(mutex_);
  const bool all = std::ranges::all_of(
      pods_, [](const auto& entry) { return entry.second.ready && !entry.second.terminating; });
  return all ? static_cast<int>(pods_.size()) : -1;
}

void Kubelet::StartWitnessing() {
  const std::scoped_lock lock(mutex_);
  baseline_ = ReadyByApp();
  for (const auto& [name, pod] : pods_) original_uids_.insert(pod.uid);
  testimony_ = {};
}

Kubelet::Testimony Kubelet::testimony() const {
  const std::scoped_lock lock(mutex_);
  return testimony_;
}

void Kubelet::See(runtime::Change change, std::string_view json) {
  const boost::json::value object = Must(api::ParseJson(json));
  const std::string name = client::TextAt(object, {"metadata", "name"});
  PodState pod = {.app = client::TextAt(object, {"metadata", "labels", "app"}),
                  .uid = client::TextAt(object, {"metadata", "uid"}),
                  .bound = !client::TextAt(object, {"spec", "nodeName"}).empty(),
                  .terminating = !client::At(object, {"metadata", "deletionTimestamp"}).is_null()};
  const std::scoped_lock lock(mutex_);
  for (const boost::json::value& condition : client::ArrayAt(object, {"status", "conditions"})) {
    pod.ready |= client::TextAt(condition, {"type"}) == "Ready";
    if (client::TextAt(condition, {"reason"}) == "Unschedulable") {
      testimony_.marked_unschedulable.insert(name);
    }
  }
  if (pod.terminating && !original_uids_.contains(pod.uid)) testimony_.moved_twice.insert(name);
  unlisted_.erase(name);
  pods_[name] = pod;
  if (change == runtime::Change::kDeleted) pods_.erase(name);
  if (change != runtime::Change::kListed) Witness();
  changed_.notify_all();
}

void Kubelet::Witness() {
  if (baseline_.empty()) return;
  std::map<std::string, int> ready = ReadyByApp();
  int all_down = 0;
  for (const auto& [app, before] : baseline_) {
    const int down = std::max(0, before - ready[app]);
    all_down += down;
    testimony_.most_down_in_one_app = std::max(testimony_.most_down_in_one_app, down);
    if (ready[app] == 0) testimony_.apps_without_ready_pod.insert(app);
  }
  testimony_.most_down_at_once = std::max(testimony_.most_down_at_once, all_down);
}

std::map<std::string, int> Kubelet::ReadyByApp() const {
  std::map<std::string, int> ready;
  for (const auto& [name, pod] : pods_) {
    if (pod.ready && !pod.terminating) ++ready[pod.app];
  }
  return ready;
}

bool Kubelet::NeedsWrite(const PodState& pod) const {
  if (!pod.bound || pod.served) return false;
  return pod.terminating ? !stalled_stops_.contains(pod.app)
                         : !pod.ready && !stalled_starts_.contains(pod.app);
}

void Kubelet::Serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  auto next = pods_.end();
  const auto has_work = [&] {
    next = std::ranges::find_if(pods_, [&](const auto& entry) { return NeedsWrite(entry.second); });
    return next != pods_.end();
  };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    next->second.served = true;
    const auto [name, pod] = *next;
    lock.unlock();
    const Result<std::string> answer = client_.Send(
        pod.terminating
            ? Request{"DELETE", fmt::format("{}/{}", path_, name),
                      fmt::format(
                          R"({{"gracePeriodSeconds": 0, "preconditions": {{"uid": "{}"}}}})",
                          pod.uid)}
            : Request{"PATCH", fmt::format("{}/{}/status", path_, name), ReadyStatus(),
                      kStrategicMergePatch});
    const bool again = !answer && answer.error().code != ErrorCode::kNotFound;
    if (again) client::SleepFor(std::chrono::milliseconds(200), stop);
    lock.lock();
    if (again && pods_.contains(name)) pods_[name].served = false;
  }
}

}  // namespace stowage::test
