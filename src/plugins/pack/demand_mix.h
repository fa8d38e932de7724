#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "plugins/pack/sizes.h"

namespace stowage::plugins::pack {

/// What pods in this cluster tend to ask for, and so what free room is worth. A plain value.
class DemandMix {
 public:
  DemandMix() = default;
  /// Learns from a sample of the cluster's pods, placed and pending.
  explicit DemandMix(const Cluster& cluster);

  std::size_t pods_seen() const { return pods_seen_; }
  std::size_t resource_count() const { return rates_.size(); }
  const std::vector<double>& rates() const { return rates_; }
  /// Whether any node has a device: an extended resource with a price, such as a GPU.
  bool has_devices() const { return cheapest_device_ > 0; }
  double cheapest_device() const { return cheapest_device_; }

  /// For each node of a block: the hourly worth of the devices that pods of the mix could use
  /// before `pod` is put there, and could not after. Negative if it uses one that they could not.
  void FindStranded(const Cluster& cluster, const Size& pod, std::size_t block, double* out);

  /// The worth that a node with this room would likely come to hold, if opened for `pod`. Devices
  /// that the pod does not use count for nothing, which keeps them for pods that do.
  double ExpectedFill(const Size& pod, const Size& room) const;

 private:
  void LearnDevices(const Cluster& cluster);
  void AddDeviceKind(const Size& size, double worth);

  std::size_t pods_seen_ = 0;
  std::vector<double> rates_;
  std::vector<double> device_rates_;  ///< 0 for the other resources.
  double cheapest_device_ = 0;
  std::vector<Size> sample_;

  // The kinds of pod that use devices, as kernels::SumWorth takes them.
  std::vector<double> per_amount_;
  std::vector<double> worth_;
  std::vector<double> free_;
};

}  // namespace stowage::plugins::pack
