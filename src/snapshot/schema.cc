#include "snapshot/schema.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "api/spelling.h"
#include "snapshot/kinds.h"

namespace stowage::snapshot {
namespace {

// Each line is a type of Kubernetes 1.34 and its fields. "field:Type" is looked into, as one such
// object or a list of them. A kind's own line adds to Object's.
constexpr std::string_view kSchemaText = R"(
Object apiVersion kind metadata:Metadata status
Metadata annotations clusterName creationTimestamp deletionGracePeriodSeconds deletionTimestamp
  finalizers generateName generation labels managedFields name namespace ownerReferences:Owner
  resourceVersion selfLink uid
Owner apiVersion blockOwnerDeletion controller kind name uid
Pod spec:PodSpec
Template metadata:Metadata spec:PodSpec
PodSpec activeDeadlineSeconds affinity:Affinity automountServiceAccountToken containers:Container
  dnsConfig dnsPolicy enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID
  hostUsers hostname hostnameOverride imagePullSecrets initContainers:Container nodeName
  nodeSelector os overhead preemptionPolicy priority priorityClassName readinessGates resourceClaims
  resources:Resources restartPolicy runtimeClassName schedulerName schedulingGates securityContext
  serviceAccount serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
  terminationGracePeriodSeconds tolerations:Toleration topologySpreadConstraints:Spread volumes
Container args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports:Port
  readinessProbe resizePolicy resources:Resources restartPolicy restartPolicyRules securityContext
  startupProbe stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices
  volumeMounts workingDir
Port containerPort hostIP hostPort name protocol
Resources claims limits requests
Toleration effect key operator tolerationSeconds value
Spread labelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy
  topologyKey whenUnsatisfiable
Affinity nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAffinity
NodeAffinity preferredDuringSchedulingIgnoredDuringExecution:PreferredNodes
  requiredDuringSchedulingIgnoredDuringExecution:NodeSelector
PreferredNodes preference:NodeTerm weight
NodeSelector nodeSelectorTerms:NodeTerm
NodeTerm matchExpressions matchFields
PodAffinity preferredDuringSchedulingIgnoredDuringExecution:PreferredPods
  requiredDuringSchedulingIgnoredDuringExecution:PodTerm
PreferredPods podAffinityTerm:PodTerm weight
PodTerm labelSelector matchLabelKeys mismatchLabelKeys namespaceSelector namespaces topologyKey
Node spec:NodeSpec status:NodeStatus
NodeSpec configSource externalID podCIDR podCIDRs providerID taints:Taint unschedulable
NodeStatus addresses allocatable capacity conditions config daemonEndpoints features images nodeInfo
  phase runtimeHandlers volumesAttached volumesInUse
Taint effect key timeAdded value
Deployment spec:DeploymentSpec
DeploymentSpec minReadySeconds paused progressDeadlineSeconds replicas revisionHistoryLimit
  rollbackTo selector strategy template:Template
ReplicaSet spec:ReplicaSetSpec
ReplicationController spec:ReplicaSetSpec
ReplicaSetSpec minReadySeconds replicas selector template:Template
StatefulSet spec:StatefulSetSpec
StatefulSetSpec minReadySeconds ordinals persistentVolumeClaimRetentionPolicy podManagementPolicy
  replicas revisionHistoryLimit selector serviceName template:Template updateStrategy
  volumeClaimTemplates:PersistentVolumeClaim
DaemonSet spec:DaemonSetSpec
DaemonSetSpec minReadySeconds revisionHistoryLimit selector template:Template templateGeneration
  updateStrategy
Job spec:JobSpec
JobSpec activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions managedBy
  manualSelector maxFailedIndexes parallelism podFailurePolicy podReplacementPolicy selector
  successPolicy suspend template:Template ttlSecondsAfterFinished
PodDisruptionBudget spec:BudgetSpec
BudgetSpec maxUnavailable minAvailable selector unhealthyPodEvictionPolicy
PersistentVolumeClaim spec:ClaimSpec
ClaimSpec accessModes dataSource dataSourceRef resources:Resources selector storageClassName
  volumeAttributesClassName volumeMode volumeName
StorageClass allowVolumeExpansion allowedTopologies mountOptions parameters provisioner
  reclaimPolicy volumeBindingMode
PriorityClass description globalDefault preemptionPolicy value
RuntimeClass handler overhead scheduling
)";

constexpr std::size_t kMostUnknownFields = 10;  // Finding a path is slow.

struct SchemaType {
  std::vector<std::string_view> fields;
  std::vector<std::string_view> types;  // Empty for a field that is not looked into.
};
using Schema = std::map<std::string_view, SchemaType>;

Schema ParseSchema() {
  Schema schema;
  SchemaType* type = nullptr;
  for (std::size_t at = 0; (at = kSchemaText.find_first_not_of(" \n", at)) != kSchemaText.npos;) {
    const std::string_view word = kSchemaText.substr(at, kSchemaText.find_first_of(" \n", at) - at);
    if (kSchemaText[at - 1] == '\n') {
      type = &schema[word];
    } else {
      const std::size_t colon = word.find(':');
      type->fields.push_back(word.substr(0, colon));
      type->types.push_back(colon == word.npos ? "" : word.substr(colon + 1));
    }
    at += word.size();
  }
  const SchemaType object = schema.at("Object");
  for (auto& [name, kind] : schema) {
    if (std::ranges::count(SnapshotKinds(), name, &WatchedKind::kind) == 0) continue;
    kind.fields.insert(kind.fields.end(), object.fields.begin(), object.fields.end());
    kind.types.insert(kind.types.end(), object.types.begin(), object.types.end());
  }
  return schema;
}

const Schema& TheSchema() {
  static const Schema kSchema = ParseSchema();
  return kSchema;
}

// The fields that lead from `type` down to one named `key`, joined by dots; empty if none do.
std::string PathDownTo(const SchemaType& type, std::string_view key) {
  std::vector<std::pair<const SchemaType*, std::string>> queue = {{&type, ""}};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [inner, path] = queue[next];
    if (std::ranges::count(inner->fields, key) > 0) return path;
    for (std::size_t i = 0; i < inner->fields.size(); ++i) {
      if (inner->types[i].empty()) continue;
      queue.emplace_back(&TheSchema().at(inner->types[i]),
                         fmt::format("{}{}{}", path, path.empty() ? "" : ".", inner->fields[i]));
    }
  }
  return {};
}

void CheckUnknownField(const SchemaType& type, std::string_view key, Field value,
                       std::vector<std::string>& unknown) {
  const auto has_key = [&](const auto& entry) {
    return std::ranges::count(entry.second.fields, key) > 0;
  };
  if (const std::string path = PathDownTo(type, key); !path.empty()) {
    value.Complain("unknown field; it belongs under " + path);
  } else if (const auto nearest = api::NearestWord(key, type.fields)) {
    value.Complain(fmt::format("unknown field; did you mean {}?", *nearest));
  } else if (std::ranges::any_of(TheSchema(), has_key)) {
    value.Complain("unknown field here; check its indentation");
  } else if (&type == &TheSchema().at("Resources")) {
    value.Complain("unknown field; amounts belong under requests or limits");
  } else if (unknown.size() < kMostUnknownFields) {
    unknown.push_back(value.Path());
  }
}

void CheckFields(const SchemaType& type, Field field, std::vector<std::string>& unknown) {
  if (field.IsArray()) {
    for (const Field item : field.Items()) CheckFields(type, item, unknown);
  }
  if (!field.IsObject()) return;
  for (const auto [key, value] : field.Entries()) {
    const auto found = std::ranges::find(type.fields, key);
    if (found == type.fields.end()) {
      if (value && !key.starts_with("x-")) CheckUnknownField(type, key, value, unknown);
    } else if (const std::string_view inner = type.types[found - type.fields.begin()];
               !inner.empty()) {
      CheckFields(TheSchema().at(inner), value, unknown);
    }
  }
}

}  // namespace

std::vector<std::string> CheckFieldNames(std::string_view kind, Field object) {
  std::vector<std::string> unknown;
  if (const auto type = TheSchema().find(kind); type != TheSchema().end()) {
    CheckFields(type->second, object, unknown);
  }
  return unknown;
}

}  // namespace stowage::snapshot
