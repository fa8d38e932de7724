#include <algorithm>
#include <optional>
#include <utility>

#include "kube/decode_common.h"
#include "kube/decode_pod.h"
#include "kube/schema.h"

namespace stowage::kube {
namespace {

constexpr std::string_view kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

std::string ImageWithTag(std::string image) {
  const std::size_t last = image.find_last_of(":/");
  if (last == std::string::npos || image[last] == '/') image += ":latest";
  return image;
}

void AddHostPorts(Field container, bool host_network, engine::PodShape& shape) {
  for (const Field port : container["ports"].Items()) {
    std::int32_t number = port["hostPort"].Int(0, 0, 65535);
    if (number == 0 && host_network) number = port["containerPort"].Int(0, 0, 65535);
    if (number == 0) continue;
    port["protocol"].OneOf({"TCP", "UDP", "SCTP"});
    shape.ports.push_back(
        {port["hostIP"].String("0.0.0.0"), port["protocol"].String("TCP"), number});
  }
}

void DecodeContainers(Field spec, engine::PodShape& shape) {
  const bool host_network = spec["hostNetwork"].Bool();
  for (const Field container : spec["initContainers"].Items()) {
    shape.images.push_back(ImageWithTag(container["image"].String()));
    if (container["restartPolicy"].View() == "Always") AddHostPorts(container, host_network, shape);
  }
  for (const Field container : spec["containers"].Items()) {
    shape.images.push_back(ImageWithTag(container["image"].String()));
    AddHostPorts(container, host_network, shape);
  }
}

std::vector<std::string> NodeFeaturesNeeded(Field spec) {
  bool restarts_all = false;
  bool mount_options = false;
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Field container : spec[list].Items()) {
      for (const Field rule : container["restartPolicyRules"].Items()) {
        restarts_all |= rule["action"].View() == "RestartAllContainers";
      }
      for (const Field mount : container["volumeMounts"].Items()) {
        mount_options |= !mount["bindMountOptions"].Items().empty();
      }
    }
  }
  std::vector<std::string> features;
  if (restarts_all) features.emplace_back("RestartAllContainersOnContainerExits");
  if (spec["hostNetwork"].Bool() && !spec["hostUsers"].Bool(true)) {
    features.emplace_back("UserNamespacesHostNetworkSupport");
  }
  if (mount_options) features.emplace_back("VolumeBindMountOptions");
  return features;
}

void DecodeNodeAffinity(Field affinity, engine::PodShape& shape) {
  shape.required_nodes = DecodeNodeSelector(affinity[kRequiredTerms]);
  for (const Field term : affinity[kPreferredTerms].Items()) {
    shape.preferred_nodes.push_back(
        {term.Required("weight").Int(1, 1, 100), DecodeNodeSelectorTerm(term["preference"])});
  }
}

void FoldLabelKeys(Field keys, Requirement::Operator op, const Labels& labels,
                   std::optional<Selector>& selector) {
  for (const Field key : keys.Items()) {
    const std::optional<std::string_view> value = labels.Get(key.View());
    if (!selector || !value) continue;
    Requirement folded{key.String(), op, {std::string(*value)}};
    if (std::ranges::count(selector->requirements, folded) == 0) {
      selector->requirements.push_back(std::move(folded));
    }
  }
}

// The API server folds the label keys in when the pod is created, and never again.
engine::AffinityTerm DecodeAffinityTerm(Field term, const engine::PodTraits& traits, bool is_new,
                                        bool& names_namespaces) {
  engine::PodMatcher pods{.selector = DecodeLabelSelector(term["labelSelector"]),
                          .namespaces = DecodeStrings(term["namespaces"]),
                          .namespace_selector = DecodeLabelSelector(term["namespaceSelector"])};
  if (pods.namespaces.empty() && !pods.namespace_selector) {
    pods.namespaces = {traits.namespace_name};
  } else {
    names_namespaces = true;
  }
  if (is_new) {
    FoldLabelKeys(term["matchLabelKeys"], Requirement::Operator::kIn, traits.labels, pods.selector);
    FoldLabelKeys(term["mismatchLabelKeys"], Requirement::Operator::kNotIn, traits.labels,
                  pods.selector);
  }
  return {.pods = std::move(pods), .topology_key = term.Required("topologyKey").String()};
}

std::vector<engine::AffinityTerm> DecodeAffinityTerms(Field affinity,
                                                      const engine::PodTraits& traits, bool is_new,
                                                      bool& names_namespaces) {
  std::vector<engine::AffinityTerm> terms;
  for (const Field term : affinity[kRequiredTerms].Items()) {
    terms.push_back(DecodeAffinityTerm(term, traits, is_new, names_namespaces));
  }
  for (const Field weighted : affinity[kPreferredTerms].Items()) {
    terms.push_back(
        DecodeAffinityTerm(weighted.Required("podAffinityTerm"), traits, is_new, names_namespaces));
    terms.back().weight = weighted.Required("weight").Int(1, 1, 100);
  }
  return terms;
}

engine::SpreadConstraint DecodeSpread(Field item, const Labels& labels) {
  engine::SpreadConstraint constraint{
      .topology_key = item.Required("topologyKey").String(),
      .max_skew = item.Required("maxSkew").Int(1, 1),
      .hard = item["whenUnsatisfiable"].OneOf({"DoNotSchedule", "ScheduleAnyway"}) == 0,
      .selector = DecodeLabelSelector(item["labelSelector"]),
      .min_domains = item["minDomains"].Int(1, 1),
      .honor_node_affinity = item["nodeAffinityPolicy"].OneOf({"Honor", "Ignore"}) == 0,
      .honor_taints = item["nodeTaintsPolicy"].OneOf({"Ignore", "Honor"}) == 1};
  FoldLabelKeys(item["matchLabelKeys"], Requirement::Operator::kIn, labels, constraint.selector);
  return constraint;
}

void DecodeConstraints(Field spec, const engine::PodTraits& traits, bool is_new,
                       engine::PodShape& shape) {
  shape.may_preempt = spec["preemptionPolicy"].OneOf({"PreemptLowerPriority", "Never"}) == 0;
  shape.node_selector = DecodeLabels(spec["nodeSelector"]);
  shape.tolerations = DecodeTolerations(spec["tolerations"]);
  const Field affinity = spec["affinity"];
  DecodeNodeAffinity(affinity["nodeAffinity"], shape);
  shape.affinity =
      DecodeAffinityTerms(affinity["podAffinity"], traits, is_new, shape.names_namespaces);
  shape.anti_affinity =
      DecodeAffinityTerms(affinity["podAntiAffinity"], traits, is_new, shape.names_namespaces);
  for (const Field item : spec["topologySpreadConstraints"].Items()) {
    shape.spread.push_back(DecodeSpread(item, traits.labels));
  }
}

}  // namespace

engine::PodShape DecodeShape(Field spec, Field status, const engine::PodTraits& traits,
                             const DecodeContext& context) {
  engine::PodShape shape;
  shape.scheduler_name = spec["schedulerName"].View("default-scheduler");
  shape.priority = spec["priority"].Int(0, INT32_MIN);
  shape.priority_class = spec["priorityClassName"].View();
  shape.has_deadline = static_cast<bool>(spec["activeDeadlineSeconds"]);
  DecodeRequests(spec, status, traits.namespace_name, context.admission, shape);
  DecodeContainers(spec, shape);
  shape.sees_nodes_gpus = SeesNodesGpus(spec);
  shape.node_features = NodeFeaturesNeeded(spec);
  shape.unknown_fields = UnknownSpecFields(spec);
  for (const Field gate : spec["schedulingGates"].Items()) {
    shape.gates.push_back(gate.Required("name").String());
  }

  const bool is_new = context.admission != nullptr;
  const bool sound = !context.document.HasComplaint();
  DecodeConstraints(spec, traits, is_new, shape);
  if (is_new) {
    context.admission->Complete(spec, shape);
  } else if (sound) {
    // A server accepted this, so it is from a later version. The pod must still count on its node.
    const Result<> understood = context.document.TakeComplaint();
    if (!understood) shape.unsupported = "a newer feature (" + understood.error().message + ")";
  }
  return shape;
}

}  // namespace stowage::kube
