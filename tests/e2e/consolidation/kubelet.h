#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include <stowage/client.h>

#include "runtime/watcher.h"

namespace stowage::test {

/// Stands in for every node's kubelet in one namespace: it marks bound pods Ready and finishes
/// deletions. It also witnesses what becomes of each app, which is a value of the label "app".
/// Thread-safe.
class Kubelet {
 public:
  /// What has happened since `StartWitnessing`.
  struct Testimony {
    int most_down_in_one_app = 0;
    int most_down_at_once = 0;
    std::set<std::string> apps_without_ready_pod;
    std::set<std::string> marked_unschedulable;
    std::set<std::string> moved_twice;  ///< Pods that came and then left.
  };

  Kubelet(Client client, std::string namespace_name);

  /// While stalled, the app's pods do not become Ready, or do not finish terminating.
  void StallStarts(const std::string& app, bool stalled = true);
  void StallStops(const std::string& app, bool stalled = true);

  /// How many pods there are, if all are Ready; otherwise -1.
  int AllReady() const;
  void StartWitnessing();
  Testimony testimony() const;

 private:
  struct PodState {
    std::string app;
    std::string uid;
    bool bound = false;
    bool ready = false;
    bool terminating = false;
    bool served = false;  ///< The write that this state calls for has been made.
  };

  void See(runtime::Change change, std::string_view json);
  void Witness();
  std::map<std::string, int> ReadyByApp() const;
  bool NeedsWrite(const PodState& pod) const;
  void Serve(const std::stop_token& stop);

  const Client client_;
  const std::string path_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::string, PodState> pods_;
  std::set<std::string> unlisted_;
  std::set<std::string> stalled_starts_, stalled_stops_;
  std::map<std::string, int> baseline_;
  std::set<std::string> original_uids_;
  Testimony testimony_;
  std::jthread server_;
  runtime::Watcher watcher_;
};

}  // namespace stowage::test
