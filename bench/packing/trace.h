#pragma once

#include <span>
#include <string>
#include <vector>

#include <stowage/result.h>

#include "engine/framework/profile.h"
#include "engine/objects/pod_parts.h"
#include "moves/policy.h"
#include "plugins/builtins.h"

namespace stowage::bench {

struct Row {
  std::string name;
  engine::Resources resources;
};

struct Trace {
  std::vector<Row> nodes;
  std::vector<Row> pods;
  moves::Policy::Handling hardware = moves::Policy::Handling::kKeep;  ///< For its plans.
};

/// From CSV with a header, whose first four columns are name, millicores, MiB and GPUs.
Result<std::vector<Row>> ReadRows(const std::string& path);

/// The price of the cheapest fractions of nodes whose resources sum to the pods' requests.
double LowerBound(std::span<const Row> nodes, std::span<const Row> pods);

plugins::ProfileSpec MostAllocated();

/// The trace's nodes under one profile. Only those that hold a pod cost anything.
class Yard {
 public:
  Yard(const Trace& trace, const plugins::ProfileSpec& spec);

  /// Both return how many pods found no place, and drop those.
  std::size_t PlaceAll(std::span<const Row> pods);
  std::size_t PlaceEach(std::span<const Row> pods);
  void Remove(const Row& pod);
  /// Carries out a plan in which every pod may move, and returns its evictions.
  std::size_t Consolidate(bool rearrange);

  double Price() const;
  std::vector<Row> Pods() const;

 private:
  engine::PodId Add(const Row& row);
  void Bind(engine::PodId id, engine::NodeIndex node);

  engine::Cluster cluster_;
  engine::PodParts parts_;
  engine::Profiles profiles_;
  moves::Policy::Handling hardware_;
};

// Each prints one table.
void ComparePacking(const Trace& trace);
void ComparePlans(const Trace& trace);
void CompareUnderChurn(const Trace& trace);

}  // namespace stowage::bench
