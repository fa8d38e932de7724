#pragma once

#include <algorithm>
#include <map>

#include "config/policy.h"
#include "fixture.h"
#include "replay.h"
#include "support/results.h"

namespace stowage::test {

inline auto WithRepairs(std::string_view repairs) {
  return config::ParsePolicy(
      fmt::format("{{apiVersion: stowage.dev/v1, kind: ConsolidationPolicy, spec: {{preset: Basic, "
                  "spread: Evict, repairs: [{}]}}}}",
                  repairs));
}

class Repairs : public Planner {
 protected:
  void Ask(std::string_view repairs) { policy = Must(WithRepairs(repairs)).policy; }

  /// Each is a zone of its own.
  void Nodes(const std::vector<std::string>& names, std::string_view more = "") {
    for (const std::string& name : names) {
      world.Node(name, "cpu: 8, memory: 32Gi",
                 more.empty()
                     ? fmt::format("metadata: {{labels: {{{}: {}}}}}", engine::kZoneLabel, name)
                     : more);
    }
  }

  static std::string SpreadOf(std::string_view app, std::string_view strength,
                              std::string_view key = engine::kZoneLabel) {
    return fmt::format(
        "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {}, whenUnsatisfiable: {}, "
        "labelSelector: {{matchLabels: {{app: {}}}}}}}]",
        key, strength, app);
  }

  /// Carries the plan out, after which no pod moves. Returns how many of the app's
  /// pods each node then has, fewest first.
  std::vector<int> Settle(std::string_view app) {
    CarryOut(world.cluster, Plan());
    EXPECT_EQ(Plan().evictions, 0);
    std::map<std::string, int> by_node;
    for (const engine::PodId id : world.cluster.Pods()) {
      const engine::Pod& pod = world.cluster.pod(id);
      if (pod.traits->labels.Get("app") == app) ++by_node[pod.node_name];
    }
    std::vector<int> counts;
    for (const auto& [node, count] : by_node) counts.push_back(count);
    std::ranges::sort(counts);
    return counts;
  }

  /// A bare pod keeps "n", and one of two replicas runs there.
  void Shared(std::string_view node, std::string_view pod = "") {
    world.Node("home", "cpu: 16", "metadata: {labels: {disk: ssd}}");
    world.Node("n", "cpu: 4", node);
    for (const char* name : {"home", "n"}) {
      world.Pod(name, "cpu: 1",
                fmt::format("spec: {{nodeName: '{}', tolerations: [{{operator: Exists}}]}}", name));
      world.Replica("web", name, "cpu: 1", pod);
    }
  }

  std::vector<std::string> Repaired() {
    std::vector<std::string> moves;
    for (const planner::Move& move : Plan().repairs)
      moves.push_back(fmt::format("{}>{} {}", move.pod->name, move.to, move.reason));
    return moves;
  }

  /// Of the last plan.
  std::vector<std::string> Unmended() const {
    std::vector<std::string> sentences;
    for (const planner::Unmended& left : plan.unmended) sentences.push_back(left.Describe());
    return sentences;
  }
};

}  // namespace stowage::test
