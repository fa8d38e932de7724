#include "planner/methods/consolidate/premiums.h"

#include <algorithm>

namespace stowage::planner {
namespace {

/// What a purchase takes of a commitment still counts for this share, so that none is larger than
/// it need be.
constexpr double kWorthOfCommitment = 0.02;
/// Just enough that of two fleets at one price, the one with fewer new nodes wins.
constexpr double kEvictionsForALaunch = 0.01;

/// A node that holds only a few pods strands much of its room as they come and go, and brings a
/// host's costs, which few price files state. So buying one counts this share of a pod's part of it
/// on top of its price, as far as it holds fewer than today's nodes and than `kEnoughPods`.
constexpr double kPodsForAHost = 0.25;
constexpr double kEnoughPods = 8;

/// How much of a node the average pod takes, by its requests.
double ShareOfAPod(const packing::Amounts& size, const packing::Amounts& room,
                   const packing::Dimensions& dimensions) {
  double share = 0;
  for (std::size_t r = 0; r < dimensions.names().size(); ++r)
    share = std::max(share, room[r] > 0 ? size[r] / room[r] : 0);
  return std::min(share, 1.0);
}

}  // namespace

void AddPremiums(const Problem& problem, const Translation& translation, double eviction_price,
                 std::vector<packing::BinType>& for_sale) {
  packing::Amounts size{};
  packing::Amounts room{};
  std::size_t pods = 0;
  for (const engine::NodeIndex node : problem.candidates) {
    room = room + translation.model.types[node].room;
    for (const TenantId pod : problem.tenants_on[node])
      size = size + translation.model.items[pod].size;
    pods += problem.tenants_on[node].size();
  }
  for (double& amount : size) amount /= static_cast<double>(std::max<std::size_t>(pods, 1));
  for (double& amount : room)
    amount /= static_cast<double>(std::max<std::size_t>(problem.candidates.size(), 1));
  const double usual = std::max(ShareOfAPod(size, room, translation.dimensions), 1 / kEnoughPods);
  for (packing::BinType& type : for_sale) {
    const double share = ShareOfAPod(size, type.room, translation.dimensions);
    type.price += type.price * kPodsForAHost * std::max(share - usual, 0.0) +
                  kWorthOfCommitment * type.coverable + kEvictionsForALaunch * eviction_price;
  }
}

}  // namespace stowage::planner
