#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

namespace stowage::test {

/// Makes objects that an API server accepts, which between them use every filter and scorer. They
/// draw on few names, so that selectors often match. The same seed gives the same objects.
class RandomCluster {
 public:
  explicit RandomCluster(std::uint32_t seed) : random_(seed) {}

  /// A KubeSchedulerConfiguration, to which fields can be appended.
  std::string Config();
  /// Namespaces, Services, ReplicaSets and budgets.
  std::vector<boost::json::value> Surroundings();
  boost::json::value Node(int number);

  struct PodOptions {
    int nodes = 1;       ///< How many nodes it may name.
    int rarity = 1;      ///< Divides the chance of each constraint.
    bool owned = false;  ///< Always has a controller.
    std::string spec;    ///< More fields, each followed by a comma.
  };
  boost::json::value Pod(const std::string& name, const PodOptions& options);

  /// Classes, volumes, claims, limits and capacities.
  std::vector<boost::json::value> Storage(int nodes);
  /// A `volumes` field for PodOptions::spec, on the claims of Storage.
  std::string Volumes();

  static std::string NodeName(int number);
  int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool OneIn(int times) { return Below(times) == 0; }
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }

 private:
  /// `text` and a comma, one time in `times`.
  std::string Maybe(int times, const std::string& text) { return OneIn(times) ? text + ", " : ""; }
  std::string Resources();
  std::string Container(const std::string& name, int rarity, const std::string& more = "");
  std::string NodeTerm(int nodes);
  std::string NodeAffinity(int nodes, int rarity);
  std::string PodSelector();
  std::string PodTerm();
  std::string PodAffinity(int rarity);
  std::string Spread(const std::string& key, bool with_selector);
  std::string Tolerations();
  std::string ScoringStrategy();

  std::mt19937 random_;
};

}  // namespace stowage::test
