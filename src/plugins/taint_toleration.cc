#include <algorithm>

#include <fmt/format.h>

#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

using engine::TaintEffect;

class TaintTolerationFilter final : public NodeFilter {
 public:
  using NodeFilter::NodeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    sieve.Reject({"node(s) had untolerated taint(s)", Reason::kOtherPool},
                 lookup_.Repelling(subject.shape));
    return {};
  }

  void Describe(const Subject& subject, NodeIndex node, Obstacle& obstacle) override {
    for (const engine::Taint& taint : cluster_.node(node).taints) {
      if (taint.effect == TaintEffect::kPreferNoSchedule ||
          engine::Tolerates(subject.shape.tolerations, taint)) {
        continue;
      }
      obstacle.detail = fmt::format(
          "has the taint {}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value,
          taint.effect == TaintEffect::kNoExecute ? "NoExecute" : "NoSchedule");
      return;
    }
  }
};

class TaintTolerationScorer final : public ClusterScorer {
 public:
  using ClusterScorer::ClusterScorer;

  bool Indifferent(const Subject& subject) override {
    return std::ranges::none_of(
        lookup_.taints(), [&](const auto& tainted) { return Deters(tainted.taint, subject); });
  }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    double* untolerated = nullptr;
    for (const auto& [taint, nodes] : lookup_.taints()) {
      if (!Deters(taint, subject)) continue;
      if (untolerated == nullptr) untolerated = tally.ClearedRaw();
      NodeSet tainted;
      nodes.AddTo(tainted);
      kernels::AddWhere(tainted, 1, untolerated);
    }
    untolerated != nullptr ? tally.AddShareOfMax(untolerated, true)
                           : tally.AddToAll(engine::kMaxScore);
    return {};
  }

 private:
  static bool Deters(const engine::Taint& taint, const Subject& subject) {
    return taint.effect == TaintEffect::kPreferNoSchedule &&
           !engine::Tolerates(subject.shape.tolerations, taint);
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeTaintTolerationFilter(const Cluster& cluster,
                                                          const ProfileSpec& /*spec*/) {
  return std::make_unique<TaintTolerationFilter>(cluster);
}

std::unique_ptr<engine::Scorer> MakeTaintTolerationScorer(const Cluster& cluster,
                                                          const ProfileSpec& /*spec*/) {
  return std::make_unique<TaintTolerationScorer>(cluster);
}

}  // namespace stowage::plugins
