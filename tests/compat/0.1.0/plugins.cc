// A scheduler with a plugin in every phase. Each phase says on stderr that it ran.

#include <chrono>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <stowage/main.h>
#include <stowage/plugin.h>
#include <stowage/registry.h>

namespace {

using stowage::CycleState;
using stowage::NodeView;
using stowage::PodView;
using stowage::Verdict;

void Ran(const char* phase, PodView pod) {
  std::fprintf(stderr, "ran %s %s\n", phase, std::string(pod.name()).c_str());
}

struct Wanted {
  std::string rack;
};

class Everything : public stowage::PreEnqueuePlugin,
                   public stowage::QueueSortPlugin,
                   public stowage::PreFilterPlugin,
                   public stowage::FilterPlugin,
                   public stowage::PostFilterPlugin,
                   public stowage::PreScorePlugin,
                   public stowage::ScorePlugin,
                   public stowage::ReservePlugin,
                   public stowage::PermitPlugin,
                   public stowage::PreBindPlugin,
                   public stowage::BindPlugin,
                   public stowage::PostBindPlugin {
 public:
  explicit Everything(std::string label) : label_(std::move(label)) {}

  stowage::Needs needs() const override { return {true, true, false}; }

  Verdict PreEnqueue(PodView pod) override {
    Ran("PreEnqueue", pod);
    return Verdict::Pass();
  }
  bool Less(PodView a, PodView b) override {
    std::fputs("ran QueueSort\n", stderr);
    return a.priority() != b.priority() ? a.priority() > b.priority() : a.created() < b.created();
  }
  Verdict PreFilter(CycleState& state, PodView pod) override {
    Ran("PreFilter", pod);
    if (!pod.object().contains("spec") || pod.namespace_name() != "default" || pod.uid().empty())
      return Verdict::Fail("the pod is not whole");
    state.Get<Wanted>().rack = pod.labels().Get(label_).value_or("");
    return Verdict::Pass();
  }
  Verdict Filter(CycleState& state, PodView pod, NodeView node) override {
    Ran("Filter", pod);
    if (!node.object().contains("status")) return Verdict::Fail("the node is not whole");
    if (node.requested("cpu") + pod.request("cpu") > node.allocatable("cpu"))
      return Verdict::Reject("full");
    return node.labels().Get(label_) == state.Get<Wanted>().rack
               ? Verdict::Pass()
               : Verdict::Unresolvable("another rack");
  }
  std::optional<std::string> PostFilter(CycleState&, PodView pod) override {
    Ran("PostFilter", pod);
    return std::nullopt;
  }
  Verdict PreScore(CycleState&, PodView pod, std::span<const NodeView> feasible) override {
    Ran("PreScore", pod);
    return feasible.empty() ? Verdict::Skip() : Verdict::Pass();
  }
  std::int64_t Score(CycleState&, PodView pod, NodeView node) override {
    Ran("Score", pod);
    return node.name() == "b2" && node.pods().size() < 100 ? 1000 : 0;
  }
  void Normalize(CycleState&, PodView pod, std::span<std::int64_t> scores) override {
    Ran("Normalize", pod);
    for (std::int64_t& score : scores) score /= 10;
  }
  Verdict Reserve(CycleState&, PodView pod, std::string_view) override {
    Ran("Reserve", pod);
    return Verdict::Pass();
  }
  void Unreserve(CycleState&, PodView pod, std::string_view) override { Ran("Unreserve", pod); }
  Verdict Permit(CycleState&, PodView pod, std::string_view, stowage::Waiter waiter) override {
    Ran("Permit", pod);
    if (pod.name() == "refused") {
      waiter.Reject("not this one");
    } else {
      waiter.Allow();
    }
    return Verdict::Wait(std::chrono::minutes(1));
  }
  Verdict PreBind(CycleState&, PodView pod, std::string_view) override {
    Ran("PreBind", pod);
    return Verdict::Pass();
  }
  Verdict Bind(CycleState&, PodView pod, std::string_view) override {
    Ran("Bind", pod);
    return Verdict::Skip();
  }
  void PostBind(CycleState&, PodView pod, std::string_view) override { Ran("PostBind", pod); }

 private:
  const std::string label_;
};

class Cached : public stowage::FilterPlugin {
 public:
  stowage::Needs needs() const override {
    return {.whole_pod = false, .whole_node = false, .cacheable_filter = true};
  }
  Verdict Filter(CycleState&, PodView, NodeView) override { return Verdict::Pass(); }
};

}  // namespace

int main(int argc, char** argv) {
  const stowage::Registry::Factory make =
      [](const auto& args) -> stowage::Result<std::unique_ptr<stowage::Plugin>> {
    if (!args.contains("label")) return stowage::Invalid("needs a label");
    return std::make_unique<Everything>(args.at("label").as_string().c_str());
  };
  stowage::Registry registry;
  registry.Add("Everything", make).Add<Cached>("Cached");
  const stowage::Registry::Entry& entry = registry.entries().at(0);
  if (entry.name != "Everything" || entry.make({})) return 99;
  return stowage::main(argc, argv, registry);
}
