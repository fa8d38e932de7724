#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.h"

namespace stowage::consolidator {

/// Three families in five sizes, with a cloud's usual prices and a kubelet's usual reserves.
engine::PriceList Catalogue();

/// What so much CPU and memory would cost if nodes and pods could be cut up at will.
double FloorOf(const engine::PriceList& prices, const engine::Resources& requests);

/// As Karpenter under `WhenEmpty`: it buys the cheapest nodes for the pods that fit nowhere, and
/// removes nodes that have been empty for a while. Borrows its arguments.
class Provisioner {
 public:
  Provisioner(Timeline& timeline, Model& model, const engine::PriceList& prices,
              Duration empty_after);

 private:
  void Tick();
  void Buy(std::vector<engine::PodId> pending);
  engine::Node NodeOf(const std::string& type, const std::string& zone, std::string name) const;
  void RemoveEmptyNodes();

  Timeline& timeline_;
  Model& model_;
  const engine::PriceList& prices_;
  const Duration empty_after_;
  std::vector<std::string> types_;  // The cheapest first.
  std::map<std::string, Instant> empty_since_;
  int bought_ = 0;
};

}  // namespace stowage::consolidator
