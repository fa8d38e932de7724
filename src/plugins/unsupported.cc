#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

/// Stands in every profile, so that a pod is never placed without something that it needs.
class UnsupportedFilter final : public NodeFilter {
 public:
  using NodeFilter::NodeFilter;

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    if (!subject.shape.unsupported.empty()) {
      sieve.Refuse("pod needs " + subject.shape.unsupported + ", which Stowage does not support");
    }
    return {};
  }
};

}  // namespace

std::unique_ptr<engine::Filter> MakeUnsupportedFilter(const Cluster& cluster,
                                                      const ProfileSpec& /*spec*/) {
  return std::make_unique<UnsupportedFilter>(cluster);
}

}  // namespace stowage::plugins
