#include <algorithm>
#include <set>
#include <utility>

#include "plugins/plugin_base.h"

namespace stowage::plugins {
namespace {

/// The only names that the required terms admit, if every term lists some.
std::optional<std::set<std::string>> OnlyNames(const engine::NodeSelector& selector) {
  std::optional<std::set<std::string>> names;
  for (const engine::NodeSelectorTerm& term : selector.terms) {
    std::optional<std::set<std::string>> of_term;
    for (const Requirement& field : term.fields.requirements) {
      if (field.op != Requirement::Operator::kIn) continue;
      if (!of_term) of_term.emplace(field.values.begin(), field.values.end());
      std::erase_if(*of_term, [&](const std::string& name) { return !field.Matches(name); });
    }
    if (!of_term) return std::nullopt;
    if (!names) names.emplace();
    names->merge(*of_term);
  }
  return names;
}

class NodeAffinityFilter final : public NodeFilter {
 public:
  NodeAffinityFilter(const Cluster& cluster, const NodeAffinityArgs& args)
      : NodeFilter(cluster), enforced_(args.required) {}

  Result<void> Apply(const Subject& subject, Sieve& sieve) override {
    const engine::PodShape& shape = subject.shape;
    if (sieve.recording() && shape.required_nodes) NoteNames(*shape.required_nodes, sieve);
    if (enforced_) {
      sieve.RejectAllBut({kEnforced, Reason::kOtherPool}, lookup_.Matching(*enforced_));
    }
    if (shape.required_nodes || !shape.node_selector.empty()) {
      sieve.RejectAllBut({"node(s) didn't match Pod's node affinity/selector", Reason::kOtherPool},
                         lookup_.Selected(shape));
    }
    return {};
  }

  void Describe(const Subject& subject, NodeIndex node, Obstacle& obstacle) override {
    if (obstacle.reason == kEnforced) {
      obstacle.detail = "is outside the profile's addedAffinity";
      return;
    }
    obstacle.detail = "does not match the required node affinity";
    Selector unmet = Selector::Of(subject.shape.node_selector);
    if (const auto& required = subject.shape.required_nodes;
        required && required->terms.size() == 1) {
      std::ranges::copy(required->terms[0].labels.requirements,
                        std::back_inserter(unmet.requirements));
    }
    std::erase_if(unmet.requirements, [&](const Requirement& requirement) {
      return requirement.Matches(cluster_.node(node).labels.Get(requirement.key));
    });
    if (!unmet.requirements.empty()) obstacle.detail = "does not match " + unmet.ToString();
  }

 private:
  static constexpr std::string_view kEnforced =
      "node(s) didn't match scheduler-enforced node affinity";

  // kube-scheduler does not look at nodes that the pod excludes by name, and words that apart.
  void NoteNames(const engine::NodeSelector& required, Sieve& sieve) const {
    const auto names = OnlyNames(required);
    if (!names) return;
    if (names->empty()) return sieve.Refuse("pod affinity terms conflict");
    NodeSet others = cluster_.nodes();
    for (const std::string& name : *names) others.Remove(cluster_.FindNode(name));
    sieve.NoteEarly({"node(s) didn't satisfy plugin(s) [NodeAffinity]", Reason::kOtherPool},
                    std::move(others));
  }

  std::optional<engine::NodeSelector> enforced_;
};

class NodeAffinityScorer final : public ClusterScorer {
 public:
  NodeAffinityScorer(const Cluster& cluster, const NodeAffinityArgs& args)
      : ClusterScorer(cluster), added_(args.preferred) {}

  bool Indifferent(const Subject& subject) override {
    return subject.shape.preferred_nodes.empty() && added_.empty();
  }

  Result<void> Score(const Subject& subject, Tally& tally) override {
    if (Indifferent(subject)) return {};
    double* raw = tally.ClearedRaw();
    for (const auto* terms : {&subject.shape.preferred_nodes, &added_}) {
      for (const auto& [weight, term] : *terms)
        kernels::AddWhere(lookup_.Matching(term), weight, raw);
    }
    tally.AddShareOfMax(raw, false);
    return {};
  }

 private:
  const std::vector<engine::PreferredNodeTerm> added_;
};

}  // namespace

std::unique_ptr<engine::Filter> MakeNodeAffinityFilter(const Cluster& cluster,
                                                       const ProfileSpec& spec) {
  return std::make_unique<NodeAffinityFilter>(cluster, spec.node_affinity);
}

std::unique_ptr<engine::Scorer> MakeNodeAffinityScorer(const Cluster& cluster,
                                                       const ProfileSpec& spec) {
  return std::make_unique<NodeAffinityScorer>(cluster, spec.node_affinity);
}

}  // namespace stowage::plugins
