#include <algorithm>
#include <utility>

#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

class ImageLocalityScorer final : public ClusterScorer {
 public:
  using ClusterScorer::ClusterScorer;

  bool node_local() const override { return true; }
  bool GoesBySize(const Subject& subject) const override {
    return std::ranges::none_of(subject.shape.images, [&](const std::string& name) {
      return lookup_.FindImage(name) != nullptr;
    });
  }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    tally.AddToAll(0);
    held_.clear();
    for (const std::string& name : subject.shape.images) {
      const engine::NodeLookup::Image* image = lookup_.FindImage(name);
      if (image == nullptr) continue;
      // An image that few nodes hold counts for less, or those few would draw every pod.
      const double share =
          static_cast<double>(image->nodes.size()) / static_cast<double>(lookup_.node_count());
      const auto bytes =
          static_cast<double>(std::clamp<std::int64_t>(image->bytes, 0, engine::kMaxAmount));
      held_.emplace_back(&image->nodes, static_cast<std::int64_t>(bytes * share));
    }
    if (held_.empty()) return {};

    const auto most = kMostPerContainer * static_cast<std::int64_t>(subject.shape.images.size());
    const auto last = static_cast<NodeIndex>(tally.blocks().last * engine::kBlockSize);
    for (auto node = static_cast<NodeIndex>(tally.blocks().first * engine::kBlockSize); node < last;
         ++node) {
      std::int64_t sum = 0;
      for (const auto& [nodes, bytes] : held_) {
        if (nodes->Has(node)) sum = std::min(sum + bytes, most);
      }
      if (sum <= kLeast) continue;
      tally.Add(node,
                static_cast<std::int32_t>(engine::kMaxScore * (sum - kLeast) / (most - kLeast)));
    }
    return {};
  }

 private:
  static constexpr std::int64_t kLeast = std::int64_t{23} << 20;
  static constexpr std::int64_t kMostPerContainer = std::int64_t{1000} << 20;

  std::vector<std::pair<const engine::NodeGroup*, std::int64_t>> held_;
};

}  // namespace

std::unique_ptr<engine::Scorer> MakeImageLocalityScorer(const Cluster& cluster,
                                                        const ProfileSpec& /*spec*/) {
  return std::make_unique<ImageLocalityScorer>(cluster);
}

}  // namespace stowage::plugins
