#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <absl/hash/hash.h>

#include "plugins/pack/backlog.h"
#include "plugins/pack/ranking.h"
#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

/// Minimises the price of the nodes in use. A pod alone goes where pack::Ranking says. A backlog
/// is also laid out as a whole, and its pods follow that layout if a rehearsal shows it to be
/// cheaper. The queue's order is never changed.
class PackScorer final : public ClusterScorer {
 public:
  explicit PackScorer(const Cluster& cluster) : ClusterScorer(cluster), ranking_(cluster) {}

  Result<void> Score(const Subject& subject, Tally& tally) override {
    const NodeSet leaders = kernels::Leaders(tally.nodes(), tally.totals());
    if (const NodeIndex intended = Intent(subject); leaders.Has(intended)) {
      tally.Add(intended, engine::kMaxScore);
    } else {
      ranking_.Score(subject, leaders, tally);
    }
    return {};
  }

  NodeIndex Intent(const Subject& subject) override {
    const auto intent = intents_.find(subject.id);
    const bool known = intent != intents_.end() &&
                       intent->second.identity == IdentityOf(subject.pod) &&
                       !ranking_.Gathers(subject.id, intent->second.node) &&
                       !ranking_.Outvoting(subject.id).Has(intent->second.node);
    if (!known) return engine::kNoNode;
    NodeSet intended;
    intended.Add(intent->second.node);
    return ranking_.Overloaded(subject, intended).empty() ? intent->second.node : engine::kNoNode;
  }

  void Anticipate(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal) override {
    intents_ = {};
    if (backlog.size() < 2) return;
    ranking_.Expect(backlog.size());
    Outcome best = ChooseWay(backlog, rehearsal);
    if (best.pinned_nodes > cluster_.pinned_nodes().size())
      GatherPinningPods(backlog, rehearsal, best);
    Intend(best.layout);
  }

 private:
  /// Pods times nodes, above which a rehearsal pod by pod is the larger part of the work.
  static constexpr std::size_t kLargeRehearsal = 20'000'000;

  struct Intention {
    NodeIndex node = engine::kNoNode;
    std::size_t identity = 0;  ///< A pod's id may since have passed to another.
  };

  struct Outcome {
    pack::Layout layout;
    std::vector<std::int32_t> left_out;  ///< Their priorities, in queue order.
    double opened_price = 0;
    std::size_t pinned_nodes = 0;

    bool IsBetterThan(const Outcome& other) const {
      if (left_out != other.left_out) return left_out < other.left_out;
      if (std::abs(opened_price - other.opened_price) > 1e-9)
        return opened_price < other.opened_price;
      return pinned_nodes < other.pinned_nodes;
    }
  };

  static std::size_t IdentityOf(const engine::Pod& pod) {
    return absl::HashOf(pod.namespace_name(), pod.name, pod.uid);
  }

  Outcome Rehearse(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal) const {
    Outcome outcome;
    const NodeSet open = cluster_.nodes_in_use();
    const engine::Trial trial(rehearsal.cluster());
    for (const engine::PodId id : backlog) {
      if (const NodeIndex node = rehearsal.Place(id); node != engine::kNoNode) {
        outcome.layout[id] = node;
      } else {
        outcome.left_out.push_back(cluster_.pod(id).shape->priority);
      }
    }
    for (const NodeIndex node : cluster_.nodes_in_use()) {
      if (!open.Has(node)) outcome.opened_price += cluster_.PriceOf(node).hourly;
    }
    outcome.pinned_nodes = cluster_.pinned_nodes().size();
    return outcome;
  }

  Outcome RehearseLayout(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal) {
    Intend(pack::LayOut(backlog, rehearsal));
    Outcome outcome = Rehearse(backlog, rehearsal);
    intents_.clear();
    return outcome;
  }

  /// The better of pod by pod and the layout. The layout of a large backlog is taken unless it
  /// leaves a pod out.
  Outcome ChooseWay(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal) {
    std::optional<Outcome> planned;
    if (backlog.size() * lookup_.node_count() > kLargeRehearsal) {
      planned = RehearseLayout(backlog, rehearsal);
      if (planned->left_out.empty()) return *std::move(planned);
    }
    Outcome one_by_one = Rehearse(backlog, rehearsal);
    if (one_by_one.opened_price == 0 && one_by_one.left_out.empty()) return one_by_one;
    if (!planned) planned = RehearseLayout(backlog, rehearsal);
    return planned->IsBetterThan(one_by_one) ? *std::move(planned) : one_by_one;
  }

  /// Lays the rest out around the pods that will pin their nodes, once those are side by side.
  void GatherPinningPods(std::span<const engine::PodId> backlog, engine::Rehearsal& rehearsal,
                         Outcome& best) {
    std::vector<engine::PodId> pinning;
    std::vector<engine::PodId> rest;
    for (const engine::PodId id : backlog) {
      // Agents have one node each, and take their room there first.
      (cluster_.PinsNode(id) || cluster_.pod(id).BelongsToNode() ? pinning : rest).push_back(id);
    }
    if (rest.empty()) return;
    std::ranges::stable_partition(pinning,
                                  [&](engine::PodId id) { return !cluster_.PinsNode(id); });
    {
      const engine::Trial trial(rehearsal.cluster());
      intents_ = {};
      pack::Layout layout;
      for (const engine::PodId id : pinning) {
        if (const NodeIndex node = rehearsal.Place(id); node != engine::kNoNode) layout[id] = node;
      }
      layout.merge(pack::LayOut(rest, rehearsal));
      Intend(layout);
    }
    Outcome gathered = Rehearse(backlog, rehearsal);
    if (gathered.IsBetterThan(best)) best = std::move(gathered);
  }

  void Intend(const pack::Layout& layout) {
    intents_.clear();
    for (const auto& [id, node] : layout) intents_[id] = {node, IdentityOf(cluster_.pod(id))};
  }

  pack::Ranking ranking_;
  absl::flat_hash_map<engine::PodId, Intention> intents_;
};

}  // namespace

std::unique_ptr<engine::Scorer> MakePackScorer(const Cluster& cluster,
                                               const ProfileSpec& /*spec*/) {
  return std::make_unique<PackScorer>(cluster);
}

}  // namespace stowage::plugins
