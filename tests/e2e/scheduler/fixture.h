#pragma once

#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "config/scheduler_config.h"
#include "e2e/support/shared_plane.h"
#include "e2e/support/stage.h"
#include "scheduler/service.h"

namespace stowage::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;

inline SharedPlane& plane =
    SharedPlane::Register({.controllers = {"deployment", "replicaset", "persistentvolume-binder"},
                           .users = {"restricted", "reader"}});

class Live : public ::testing::Test {
 protected:
  /// Runs a scheduler in this process, so that it can have the test's plugins and companions.
  static std::jthread Embed(const std::string& profile_fields, Registry registry,
                            std::vector<scheduler::CompanionFactory> companions = {}) {
    scheduler::ServiceOptions options{.client = {.kubeconfig = plane->kubeconfig()}};
    options.scheduler.config = Must(config::ParseSchedulerConfig(
        "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
        "leaderElection: {leaderElect: false}, profiles: [{schedulerName: stowage, " +
            profile_fields + "}]}",
        registry));
    options.scheduler.registry = std::move(registry);
    options.scheduler.companions = std::move(companions);
    return std::jthread([options](const std::stop_token& stop) {
      EXPECT_EQ(ErrorOf(scheduler::Serve(options, stop)), "(no error)");
    });
  }

  Stage stage_{*plane};
};

}  // namespace stowage::test
