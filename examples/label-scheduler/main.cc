// A complete scheduler, with all of Stowage's commands, that admits only nodes labelled a=b.

#include <span>

#include <stowage/log.h>
#include <stowage/main.h>
#include <stowage/plugin.h>

using stowage::CycleState;
using stowage::NodeView;
using stowage::PodView;
using stowage::Verdict;

class LabelAB : public stowage::FilterPlugin, public stowage::PreScorePlugin {
 public:
  Verdict Filter(CycleState& /*state*/, PodView /*pod*/, NodeView node) override {
    if (node.labels().Get("a") == "b") return Verdict::Pass();
    return Verdict::Unresolvable("node(s) didn't have the label a=b");
  }

  Verdict PreScore(CycleState& /*state*/, PodView pod, std::span<const NodeView> nodes) override {
    stowage::LogVerbose(2, "Choosing a node", {{"pod", pod.name()}, {"among", nodes.size()}});
    return Verdict::Pass();
  }
};

int main(int argc, char** argv) {
  return stowage::main(argc, argv, stowage::Registry().Add<LabelAB>("labelAB"));
}
