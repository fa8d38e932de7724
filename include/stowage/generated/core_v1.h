// Written by `stowage generate`. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <stowage/object.h>
#include <stowage/generated/meta_v1.h>

namespace stowage::k8s::core::v1 {

struct NodeSelectorRequirement {
  std::string key;
  std::string operator_;
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
};

struct NodeSelectorTerm {
  std::vector<NodeSelectorRequirement> match_expressions;
  std::vector<NodeSelectorRequirement> match_fields;

  void Describe(stowage::Schema& schema) const;
};

struct PreferredSchedulingTerm {
  NodeSelectorTerm preference;
  std::int32_t weight = 0;

  void Describe(stowage::Schema& schema) const;
};

struct NodeSelector {
  std::vector<NodeSelectorTerm> node_selector_terms;

  void Describe(stowage::Schema& schema) const;
};

struct NodeAffinity {
  std::vector<PreferredSchedulingTerm> preferred_during_scheduling_ignored_during_execution;
  stowage::Boxed<NodeSelector> required_during_scheduling_ignored_during_execution;

  void Describe(stowage::Schema& schema) const;
};

struct PodAffinityTerm {
  stowage::Boxed<meta::v1::LabelSelector> label_selector;
  std::vector<std::string> match_label_keys;
  std::vector<std::string> mismatch_label_keys;
  stowage::Boxed<meta::v1::LabelSelector> namespace_selector;
  std::vector<std::string> namespaces;
  std::string topology_key;

  void Describe(stowage::Schema& schema) const;
};

struct WeightedPodAffinityTerm {
  PodAffinityTerm pod_affinity_term;
  std::int32_t weight = 0;

  void Describe(stowage::Schema& schema) const;
};

struct PodAffinity {
  std::vector<WeightedPodAffinityTerm> preferred_during_scheduling_ignored_during_execution;
  std::vector<PodAffinityTerm> required_during_scheduling_ignored_during_execution;

  void Describe(stowage::Schema& schema) const;
};

struct PodAntiAffinity {
  std::vector<WeightedPodAffinityTerm> preferred_during_scheduling_ignored_during_execution;
  std::vector<PodAffinityTerm> required_during_scheduling_ignored_during_execution;

  void Describe(stowage::Schema& schema) const;
};

struct Affinity {
  stowage::Boxed<NodeAffinity> node_affinity;
  stowage::Boxed<PodAffinity> pod_affinity;
  stowage::Boxed<PodAntiAffinity> pod_anti_affinity;

  void Describe(stowage::Schema& schema) const;
};

struct ConfigMapKeySelector {
  std::string key;
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct ObjectFieldSelector {
  std::optional<std::string> api_version;
  std::string field_path;

  void Describe(stowage::Schema& schema) const;
};

struct FileKeySelector {
  std::string key;
  std::optional<bool> optional;
  std::string path;
  std::string volume_name;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceFieldSelector {
  std::optional<std::string> container_name;
  std::optional<stowage::Quantity> divisor;
  std::string resource;

  void Describe(stowage::Schema& schema) const;
};

struct SecretKeySelector {
  std::string key;
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct EnvVarSource {
  stowage::Boxed<ConfigMapKeySelector> config_map_key_ref;
  stowage::Boxed<ObjectFieldSelector> field_ref;
  stowage::Boxed<FileKeySelector> file_key_ref;
  stowage::Boxed<ResourceFieldSelector> resource_field_ref;
  stowage::Boxed<SecretKeySelector> secret_key_ref;

  void Describe(stowage::Schema& schema) const;
};

struct EnvVar {
  std::string name;
  std::optional<std::string> value;
  stowage::Boxed<EnvVarSource> value_from;

  void Describe(stowage::Schema& schema) const;
};

struct ConfigMapEnvSource {
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct SecretEnvSource {
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct EnvFromSource {
  stowage::Boxed<ConfigMapEnvSource> config_map_ref;
  std::optional<std::string> prefix;
  stowage::Boxed<SecretEnvSource> secret_ref;

  void Describe(stowage::Schema& schema) const;
};

struct ExecAction {
  std::vector<std::string> command;

  void Describe(stowage::Schema& schema) const;
};

struct HTTPHeader {
  std::string name;
  std::string value;

  void Describe(stowage::Schema& schema) const;
};

struct HTTPGetAction {
  std::optional<std::string> host;
  std::vector<HTTPHeader> http_headers;
  std::optional<std::string> path;
  stowage::IntOrString port;
  std::optional<std::string> scheme;

  void Describe(stowage::Schema& schema) const;
};

struct SleepAction {
  std::int64_t seconds = 0;

  void Describe(stowage::Schema& schema) const;
};

struct TCPSocketAction {
  std::optional<std::string> host;
  stowage::IntOrString port;

  void Describe(stowage::Schema& schema) const;
};

struct LifecycleHandler {
  stowage::Boxed<ExecAction> exec;
  stowage::Boxed<HTTPGetAction> http_get;
  stowage::Boxed<SleepAction> sleep;
  stowage::Boxed<TCPSocketAction> tcp_socket;

  void Describe(stowage::Schema& schema) const;
};

struct Lifecycle {
  stowage::Boxed<LifecycleHandler> post_start;
  stowage::Boxed<LifecycleHandler> pre_stop;
  std::optional<std::string> stop_signal;

  void Describe(stowage::Schema& schema) const;
};

struct GRPCAction {
  std::int32_t port = 0;
  std::optional<std::string> service;

  void Describe(stowage::Schema& schema) const;
};

struct Probe {
  stowage::Boxed<ExecAction> exec;
  std::optional<std::int32_t> failure_threshold;
  stowage::Boxed<GRPCAction> grpc;
  stowage::Boxed<HTTPGetAction> http_get;
  std::optional<std::int32_t> initial_delay_seconds;
  std::optional<std::int32_t> period_seconds;
  std::optional<std::int32_t> success_threshold;
  stowage::Boxed<TCPSocketAction> tcp_socket;
  std::optional<std::int64_t> termination_grace_period_seconds;
  std::optional<std::int32_t> timeout_seconds;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerPort {
  std::int32_t container_port = 0;
  std::optional<std::string> host_ip;
  std::optional<std::int32_t> host_port;
  std::optional<std::string> name;
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerResizePolicy {
  std::string resource_name;
  std::string restart_policy;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceClaim {
  std::string name;
  std::optional<std::string> request;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceRequirements {
  std::vector<ResourceClaim> claims;
  std::map<std::string, stowage::Quantity> limits;
  std::map<std::string, stowage::Quantity> requests;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerRestartRuleOnExitCodes {
  std::string operator_;
  std::vector<std::int32_t> values;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerRestartRule {
  std::string action;
  stowage::Boxed<ContainerRestartRuleOnExitCodes> exit_codes;

  void Describe(stowage::Schema& schema) const;
};

struct AppArmorProfile {
  std::optional<std::string> localhost_profile;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct Capabilities {
  std::vector<std::string> add;
  std::vector<std::string> drop;

  void Describe(stowage::Schema& schema) const;
};

struct SELinuxOptions {
  std::optional<std::string> level;
  std::optional<std::string> role;
  std::optional<std::string> type;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct SeccompProfile {
  std::optional<std::string> localhost_profile;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct WindowsSecurityContextOptions {
  std::optional<std::string> gmsa_credential_spec;
  std::optional<std::string> gmsa_credential_spec_name;
  std::optional<bool> host_process;
  std::optional<std::string> run_as_user_name;

  void Describe(stowage::Schema& schema) const;
};

struct SecurityContext {
  std::optional<bool> allow_privilege_escalation;
  stowage::Boxed<AppArmorProfile> app_armor_profile;
  stowage::Boxed<Capabilities> capabilities;
  std::optional<bool> privileged;
  std::optional<std::string> proc_mount;
  std::optional<bool> read_only_root_filesystem;
  std::optional<std::int64_t> run_as_group;
  std::optional<bool> run_as_non_root;
  std::optional<std::int64_t> run_as_user;
  stowage::Boxed<SELinuxOptions> se_linux_options;
  stowage::Boxed<SeccompProfile> seccomp_profile;
  stowage::Boxed<WindowsSecurityContextOptions> windows_options;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeDevice {
  std::string device_path;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeMount {
  std::string mount_path;
  std::optional<std::string> mount_propagation;
  std::string name;
  std::optional<bool> read_only;
  std::optional<std::string> recursive_read_only;
  std::optional<std::string> sub_path;
  std::optional<std::string> sub_path_expr;

  void Describe(stowage::Schema& schema) const;
};

struct Container {
  std::vector<std::string> args;
  std::vector<std::string> command;
  std::vector<EnvVar> env;
  std::vector<EnvFromSource> env_from;
  std::optional<std::string> image;
  std::optional<std::string> image_pull_policy;
  stowage::Boxed<Lifecycle> lifecycle;
  stowage::Boxed<Probe> liveness_probe;
  std::string name;
  std::vector<ContainerPort> ports;
  stowage::Boxed<Probe> readiness_probe;
  std::vector<ContainerResizePolicy> resize_policy;
  ResourceRequirements resources;
  std::optional<std::string> restart_policy;
  std::vector<ContainerRestartRule> restart_policy_rules;
  stowage::Boxed<SecurityContext> security_context;
  stowage::Boxed<Probe> startup_probe;
  std::optional<bool> stdin_;
  std::optional<bool> stdin_once;
  std::optional<std::string> termination_message_path;
  std::optional<std::string> termination_message_policy;
  std::optional<bool> tty;
  std::vector<VolumeDevice> volume_devices;
  std::vector<VolumeMount> volume_mounts;
  std::optional<std::string> working_dir;

  void Describe(stowage::Schema& schema) const;
};

struct PodDNSConfigOption {
  std::optional<std::string> name;
  std::optional<std::string> value;

  void Describe(stowage::Schema& schema) const;
};

struct PodDNSConfig {
  std::vector<std::string> nameservers;
  std::vector<PodDNSConfigOption> options;
  std::vector<std::string> searches;

  void Describe(stowage::Schema& schema) const;
};

struct EphemeralContainer {
  std::vector<std::string> args;
  std::vector<std::string> command;
  std::vector<EnvVar> env;
  std::vector<EnvFromSource> env_from;
  std::optional<std::string> image;
  std::optional<std::string> image_pull_policy;
  stowage::Boxed<Lifecycle> lifecycle;
  stowage::Boxed<Probe> liveness_probe;
  std::string name;
  std::vector<ContainerPort> ports;
  stowage::Boxed<Probe> readiness_probe;
  std::vector<ContainerResizePolicy> resize_policy;
  ResourceRequirements resources;
  std::optional<std::string> restart_policy;
  std::vector<ContainerRestartRule> restart_policy_rules;
  stowage::Boxed<SecurityContext> security_context;
  stowage::Boxed<Probe> startup_probe;
  std::optional<bool> stdin_;
  std::optional<bool> stdin_once;
  std::optional<std::string> target_container_name;
  std::optional<std::string> termination_message_path;
  std::optional<std::string> termination_message_policy;
  std::optional<bool> tty;
  std::vector<VolumeDevice> volume_devices;
  std::vector<VolumeMount> volume_mounts;
  std::optional<std::string> working_dir;

  void Describe(stowage::Schema& schema) const;
};

struct HostAlias {
  std::vector<std::string> hostnames;
  std::string ip;

  void Describe(stowage::Schema& schema) const;
};

struct LocalObjectReference {
  std::optional<std::string> name;

  void Describe(stowage::Schema& schema) const;
};

struct PodOS {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct PodReadinessGate {
  std::string condition_type;

  void Describe(stowage::Schema& schema) const;
};

struct PodResourceClaim {
  std::string name;
  std::optional<std::string> resource_claim_name;
  std::optional<std::string> resource_claim_template_name;

  void Describe(stowage::Schema& schema) const;
};

struct PodSchedulingGate {
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct Sysctl {
  std::string name;
  std::string value;

  void Describe(stowage::Schema& schema) const;
};

struct PodSecurityContext {
  stowage::Boxed<AppArmorProfile> app_armor_profile;
  std::optional<std::int64_t> fs_group;
  std::optional<std::string> fs_group_change_policy;
  std::optional<std::int64_t> run_as_group;
  std::optional<bool> run_as_non_root;
  std::optional<std::int64_t> run_as_user;
  std::optional<std::string> se_linux_change_policy;
  stowage::Boxed<SELinuxOptions> se_linux_options;
  stowage::Boxed<SeccompProfile> seccomp_profile;
  std::vector<std::int64_t> supplemental_groups;
  std::optional<std::string> supplemental_groups_policy;
  std::vector<Sysctl> sysctls;
  stowage::Boxed<WindowsSecurityContextOptions> windows_options;

  void Describe(stowage::Schema& schema) const;
};

struct Toleration {
  std::optional<std::string> effect;
  std::optional<std::string> key;
  std::optional<std::string> operator_;
  std::optional<std::int64_t> toleration_seconds;
  std::optional<std::string> value;

  void Describe(stowage::Schema& schema) const;
};

struct TopologySpreadConstraint {
  stowage::Boxed<meta::v1::LabelSelector> label_selector;
  std::vector<std::string> match_label_keys;
  std::int32_t max_skew = 0;
  std::optional<std::int32_t> min_domains;
  std::optional<std::string> node_affinity_policy;
  std::optional<std::string> node_taints_policy;
  std::string topology_key;
  std::string when_unsatisfiable;

  void Describe(stowage::Schema& schema) const;
};

struct AWSElasticBlockStoreVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<std::int32_t> partition;
  std::optional<bool> read_only;
  std::string volume_id;

  void Describe(stowage::Schema& schema) const;
};

struct AzureDiskVolumeSource {
  std::optional<std::string> caching_mode;
  std::string disk_name;
  std::string disk_uri;
  std::optional<std::string> fs_type;
  std::optional<std::string> kind;
  std::optional<bool> read_only;

  void Describe(stowage::Schema& schema) const;
};

struct AzureFileVolumeSource {
  std::optional<bool> read_only;
  std::string secret_name;
  std::string share_name;

  void Describe(stowage::Schema& schema) const;
};

struct CephFSVolumeSource {
  std::vector<std::string> monitors;
  std::optional<std::string> path;
  std::optional<bool> read_only;
  std::optional<std::string> secret_file;
  stowage::Boxed<LocalObjectReference> secret_ref;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct CinderVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<bool> read_only;
  stowage::Boxed<LocalObjectReference> secret_ref;
  std::string volume_id;

  void Describe(stowage::Schema& schema) const;
};

struct KeyToPath {
  std::string key;
  std::optional<std::int32_t> mode;
  std::string path;

  void Describe(stowage::Schema& schema) const;
};

struct ConfigMapVolumeSource {
  std::optional<std::int32_t> default_mode;
  std::vector<KeyToPath> items;
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct CSIVolumeSource {
  std::string driver;
  std::optional<std::string> fs_type;
  stowage::Boxed<LocalObjectReference> node_publish_secret_ref;
  std::optional<bool> read_only;
  std::map<std::string, std::string> volume_attributes;

  void Describe(stowage::Schema& schema) const;
};

struct DownwardAPIVolumeFile {
  stowage::Boxed<ObjectFieldSelector> field_ref;
  std::optional<std::int32_t> mode;
  std::string path;
  stowage::Boxed<ResourceFieldSelector> resource_field_ref;

  void Describe(stowage::Schema& schema) const;
};

struct DownwardAPIVolumeSource {
  std::optional<std::int32_t> default_mode;
  std::vector<DownwardAPIVolumeFile> items;

  void Describe(stowage::Schema& schema) const;
};

struct EmptyDirVolumeSource {
  std::optional<std::string> medium;
  std::optional<stowage::Quantity> size_limit;

  void Describe(stowage::Schema& schema) const;
};

struct TypedLocalObjectReference {
  std::optional<std::string> api_group;
  std::string kind;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct TypedObjectReference {
  std::optional<std::string> api_group;
  std::string kind;
  std::string name;
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeResourceRequirements {
  std::map<std::string, stowage::Quantity> limits;
  std::map<std::string, stowage::Quantity> requests;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaimSpec {
  std::vector<std::string> access_modes;
  stowage::Boxed<TypedLocalObjectReference> data_source;
  stowage::Boxed<TypedObjectReference> data_source_ref;
  VolumeResourceRequirements resources;
  stowage::Boxed<meta::v1::LabelSelector> selector;
  std::optional<std::string> storage_class_name;
  std::optional<std::string> volume_attributes_class_name;
  std::optional<std::string> volume_mode;
  std::optional<std::string> volume_name;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaimTemplate {
  stowage::ObjectMeta metadata;
  PersistentVolumeClaimSpec spec;

  void Describe(stowage::Schema& schema) const;
};

struct EphemeralVolumeSource {
  stowage::Boxed<PersistentVolumeClaimTemplate> volume_claim_template;

  void Describe(stowage::Schema& schema) const;
};

struct FCVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<std::int32_t> lun;
  std::optional<bool> read_only;
  std::vector<std::string> target_wwns;
  std::vector<std::string> wwids;

  void Describe(stowage::Schema& schema) const;
};

struct FlexVolumeSource {
  std::string driver;
  std::optional<std::string> fs_type;
  std::map<std::string, std::string> options;
  std::optional<bool> read_only;
  stowage::Boxed<LocalObjectReference> secret_ref;

  void Describe(stowage::Schema& schema) const;
};

struct FlockerVolumeSource {
  std::optional<std::string> dataset_name;
  std::optional<std::string> dataset_uuid;

  void Describe(stowage::Schema& schema) const;
};

struct GCEPersistentDiskVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<std::int32_t> partition;
  std::string pd_name;
  std::optional<bool> read_only;

  void Describe(stowage::Schema& schema) const;
};

struct GitRepoVolumeSource {
  std::optional<std::string> directory;
  std::string repository;
  std::optional<std::string> revision;

  void Describe(stowage::Schema& schema) const;
};

struct GlusterfsVolumeSource {
  std::string endpoints;
  std::string path;
  std::optional<bool> read_only;

  void Describe(stowage::Schema& schema) const;
};

struct HostPathVolumeSource {
  std::string path;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct ImageVolumeSource {
  std::optional<std::string> pull_policy;
  std::optional<std::string> reference;

  void Describe(stowage::Schema& schema) const;
};

struct ISCSIVolumeSource {
  std::optional<bool> chap_auth_discovery;
  std::optional<bool> chap_auth_session;
  std::optional<std::string> fs_type;
  std::optional<std::string> initiator_name;
  std::string iqn;
  std::optional<std::string> iscsi_interface;
  std::int32_t lun = 0;
  std::vector<std::string> portals;
  std::optional<bool> read_only;
  stowage::Boxed<LocalObjectReference> secret_ref;
  std::string target_portal;

  void Describe(stowage::Schema& schema) const;
};

struct NFSVolumeSource {
  std::string path;
  std::optional<bool> read_only;
  std::string server;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaimVolumeSource {
  std::string claim_name;
  std::optional<bool> read_only;

  void Describe(stowage::Schema& schema) const;
};

struct PhotonPersistentDiskVolumeSource {
  std::optional<std::string> fs_type;
  std::string pd_id;

  void Describe(stowage::Schema& schema) const;
};

struct PortworxVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<bool> read_only;
  std::string volume_id;

  void Describe(stowage::Schema& schema) const;
};

struct ClusterTrustBundleProjection {
  stowage::Boxed<meta::v1::LabelSelector> label_selector;
  std::optional<std::string> name;
  std::optional<bool> optional;
  std::string path;
  std::optional<std::string> signer_name;

  void Describe(stowage::Schema& schema) const;
};

struct ConfigMapProjection {
  std::vector<KeyToPath> items;
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct DownwardAPIProjection {
  std::vector<DownwardAPIVolumeFile> items;

  void Describe(stowage::Schema& schema) const;
};

struct PodCertificateProjection {
  std::optional<std::string> certificate_chain_path;
  std::optional<std::string> credential_bundle_path;
  std::optional<std::string> key_path;
  std::string key_type;
  std::optional<std::int32_t> max_expiration_seconds;
  std::string signer_name;

  void Describe(stowage::Schema& schema) const;
};

struct SecretProjection {
  std::vector<KeyToPath> items;
  std::optional<std::string> name;
  std::optional<bool> optional;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceAccountTokenProjection {
  std::optional<std::string> audience;
  std::optional<std::int64_t> expiration_seconds;
  std::string path;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeProjection {
  stowage::Boxed<ClusterTrustBundleProjection> cluster_trust_bundle;
  stowage::Boxed<ConfigMapProjection> config_map;
  stowage::Boxed<DownwardAPIProjection> downward_api;
  stowage::Boxed<PodCertificateProjection> pod_certificate;
  stowage::Boxed<SecretProjection> secret;
  stowage::Boxed<ServiceAccountTokenProjection> service_account_token;

  void Describe(stowage::Schema& schema) const;
};

struct ProjectedVolumeSource {
  std::optional<std::int32_t> default_mode;
  std::vector<VolumeProjection> sources;

  void Describe(stowage::Schema& schema) const;
};

struct QuobyteVolumeSource {
  std::optional<std::string> group;
  std::optional<bool> read_only;
  std::string registry;
  std::optional<std::string> tenant;
  std::optional<std::string> user;
  std::string volume;

  void Describe(stowage::Schema& schema) const;
};

struct RBDVolumeSource {
  std::optional<std::string> fs_type;
  std::string image;
  std::optional<std::string> keyring;
  std::vector<std::string> monitors;
  std::optional<std::string> pool;
  std::optional<bool> read_only;
  stowage::Boxed<LocalObjectReference> secret_ref;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct ScaleIOVolumeSource {
  std::optional<std::string> fs_type;
  std::string gateway;
  std::optional<std::string> protection_domain;
  std::optional<bool> read_only;
  LocalObjectReference secret_ref;
  std::optional<bool> ssl_enabled;
  std::optional<std::string> storage_mode;
  std::optional<std::string> storage_pool;
  std::string system;
  std::optional<std::string> volume_name;

  void Describe(stowage::Schema& schema) const;
};

struct SecretVolumeSource {
  std::optional<std::int32_t> default_mode;
  std::vector<KeyToPath> items;
  std::optional<bool> optional;
  std::optional<std::string> secret_name;

  void Describe(stowage::Schema& schema) const;
};

struct StorageOSVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<bool> read_only;
  stowage::Boxed<LocalObjectReference> secret_ref;
  std::optional<std::string> volume_name;
  std::optional<std::string> volume_namespace;

  void Describe(stowage::Schema& schema) const;
};

struct VsphereVirtualDiskVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<std::string> storage_policy_id;
  std::optional<std::string> storage_policy_name;
  std::string volume_path;

  void Describe(stowage::Schema& schema) const;
};

struct Volume {
  stowage::Boxed<AWSElasticBlockStoreVolumeSource> aws_elastic_block_store;
  stowage::Boxed<AzureDiskVolumeSource> azure_disk;
  stowage::Boxed<AzureFileVolumeSource> azure_file;
  stowage::Boxed<CephFSVolumeSource> cephfs;
  stowage::Boxed<CinderVolumeSource> cinder;
  stowage::Boxed<ConfigMapVolumeSource> config_map;
  stowage::Boxed<CSIVolumeSource> csi;
  stowage::Boxed<DownwardAPIVolumeSource> downward_api;
  stowage::Boxed<EmptyDirVolumeSource> empty_dir;
  stowage::Boxed<EphemeralVolumeSource> ephemeral;
  stowage::Boxed<FCVolumeSource> fc;
  stowage::Boxed<FlexVolumeSource> flex_volume;
  stowage::Boxed<FlockerVolumeSource> flocker;
  stowage::Boxed<GCEPersistentDiskVolumeSource> gce_persistent_disk;
  stowage::Boxed<GitRepoVolumeSource> git_repo;
  stowage::Boxed<GlusterfsVolumeSource> glusterfs;
  stowage::Boxed<HostPathVolumeSource> host_path;
  stowage::Boxed<ImageVolumeSource> image;
  stowage::Boxed<ISCSIVolumeSource> iscsi;
  std::string name;
  stowage::Boxed<NFSVolumeSource> nfs;
  stowage::Boxed<PersistentVolumeClaimVolumeSource> persistent_volume_claim;
  stowage::Boxed<PhotonPersistentDiskVolumeSource> photon_persistent_disk;
  stowage::Boxed<PortworxVolumeSource> portworx_volume;
  stowage::Boxed<ProjectedVolumeSource> projected;
  stowage::Boxed<QuobyteVolumeSource> quobyte;
  stowage::Boxed<RBDVolumeSource> rbd;
  stowage::Boxed<ScaleIOVolumeSource> scale_io;
  stowage::Boxed<SecretVolumeSource> secret;
  stowage::Boxed<StorageOSVolumeSource> storageos;
  stowage::Boxed<VsphereVirtualDiskVolumeSource> vsphere_volume;

  void Describe(stowage::Schema& schema) const;
};

struct PodSpec {
  std::optional<std::int64_t> active_deadline_seconds;
  stowage::Boxed<Affinity> affinity;
  std::optional<bool> automount_service_account_token;
  std::vector<Container> containers;
  stowage::Boxed<PodDNSConfig> dns_config;
  std::optional<std::string> dns_policy;
  std::optional<bool> enable_service_links;
  std::vector<EphemeralContainer> ephemeral_containers;
  std::vector<HostAlias> host_aliases;
  std::optional<bool> host_ipc;
  std::optional<bool> host_network;
  std::optional<bool> host_pid;
  std::optional<bool> host_users;
  std::optional<std::string> hostname;
  std::optional<std::string> hostname_override;
  std::vector<LocalObjectReference> image_pull_secrets;
  std::vector<Container> init_containers;
  std::optional<std::string> node_name;
  std::map<std::string, std::string> node_selector;
  stowage::Boxed<PodOS> os;
  std::map<std::string, stowage::Quantity> overhead;
  std::optional<std::string> preemption_policy;
  std::optional<std::int32_t> priority;
  std::optional<std::string> priority_class_name;
  std::vector<PodReadinessGate> readiness_gates;
  std::vector<PodResourceClaim> resource_claims;
  stowage::Boxed<ResourceRequirements> resources;
  std::optional<std::string> restart_policy;
  std::optional<std::string> runtime_class_name;
  std::optional<std::string> scheduler_name;
  std::vector<PodSchedulingGate> scheduling_gates;
  stowage::Boxed<PodSecurityContext> security_context;
  std::optional<std::string> service_account;
  std::optional<std::string> service_account_name;
  std::optional<bool> set_hostname_as_fqdn;
  std::optional<bool> share_process_namespace;
  std::optional<std::string> subdomain;
  std::optional<std::int64_t> termination_grace_period_seconds;
  std::vector<Toleration> tolerations;
  std::vector<TopologySpreadConstraint> topology_spread_constraints;
  std::vector<Volume> volumes;

  void Describe(stowage::Schema& schema) const;
};

struct PodTemplateSpec {
  stowage::ObjectMeta metadata;
  PodSpec spec;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaimCondition {
  std::optional<stowage::Time> last_probe_time;
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ModifyVolumeStatus {
  std::string status;
  std::optional<std::string> target_volume_attributes_class_name;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaimStatus {
  std::vector<std::string> access_modes;
  std::map<std::string, std::string> allocated_resource_statuses;
  std::map<std::string, stowage::Quantity> allocated_resources;
  std::map<std::string, stowage::Quantity> capacity;
  std::vector<PersistentVolumeClaimCondition> conditions;
  std::optional<std::string> current_volume_attributes_class_name;
  stowage::Boxed<ModifyVolumeStatus> modify_volume_status;
  std::optional<std::string> phase;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeClaim {
  stowage::ObjectMeta metadata;
  PersistentVolumeClaimSpec spec;
  PersistentVolumeClaimStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ObjectReference {
  std::optional<std::string> api_version;
  std::optional<std::string> field_path;
  std::optional<std::string> kind;
  std::optional<std::string> name;
  std::optional<std::string> namespace_;
  std::optional<std::string> resource_version;
  std::optional<std::string> uid;

  void Describe(stowage::Schema& schema) const;
};

struct Binding {
  stowage::ObjectMeta metadata;
  ObjectReference target;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ComponentCondition {
  std::optional<std::string> error;
  std::optional<std::string> message;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ComponentStatus {
  stowage::ObjectMeta metadata;
  std::vector<ComponentCondition> conditions;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ConfigMap {
  stowage::ObjectMeta metadata;
  std::map<std::string, stowage::Bytes> binary_data;
  std::map<std::string, std::string> data;
  std::optional<bool> immutable;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct EndpointAddress {
  std::optional<std::string> hostname;
  std::string ip;
  std::optional<std::string> node_name;
  stowage::Boxed<ObjectReference> target_ref;

  void Describe(stowage::Schema& schema) const;
};

struct EndpointPort {
  std::optional<std::string> app_protocol;
  std::optional<std::string> name;
  std::int32_t port = 0;
  std::optional<std::string> protocol;

  void Describe(stowage::Schema& schema) const;
};

struct EndpointSubset {
  std::vector<EndpointAddress> addresses;
  std::vector<EndpointAddress> not_ready_addresses;
  std::vector<EndpointPort> ports;

  void Describe(stowage::Schema& schema) const;
};

struct Endpoints {
  stowage::ObjectMeta metadata;
  std::vector<EndpointSubset> subsets;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct EventSeries {
  std::optional<std::int32_t> count;
  std::optional<stowage::MicroTime> last_observed_time;

  void Describe(stowage::Schema& schema) const;
};

struct EventSource {
  std::optional<std::string> component;
  std::optional<std::string> host;

  void Describe(stowage::Schema& schema) const;
};

struct Event {
  stowage::ObjectMeta metadata;
  std::optional<std::string> action;
  std::optional<std::int32_t> count;
  std::optional<stowage::MicroTime> event_time;
  std::optional<stowage::Time> first_timestamp;
  ObjectReference involved_object;
  std::optional<stowage::Time> last_timestamp;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  stowage::Boxed<ObjectReference> related;
  std::optional<std::string> reporting_component;
  std::optional<std::string> reporting_instance;
  stowage::Boxed<EventSeries> series;
  EventSource source;
  std::optional<std::string> type;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct LimitRangeItem {
  std::map<std::string, stowage::Quantity> default_;
  std::map<std::string, stowage::Quantity> default_request;
  std::map<std::string, stowage::Quantity> max;
  std::map<std::string, stowage::Quantity> max_limit_request_ratio;
  std::map<std::string, stowage::Quantity> min;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct LimitRangeSpec {
  std::vector<LimitRangeItem> limits;

  void Describe(stowage::Schema& schema) const;
};

struct LimitRange {
  stowage::ObjectMeta metadata;
  LimitRangeSpec spec;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct NamespaceSpec {
  std::vector<std::string> finalizers;

  void Describe(stowage::Schema& schema) const;
};

struct NamespaceCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct NamespaceStatus {
  std::vector<NamespaceCondition> conditions;
  std::optional<std::string> phase;

  void Describe(stowage::Schema& schema) const;
};

struct Namespace {
  stowage::ObjectMeta metadata;
  NamespaceSpec spec;
  NamespaceStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ConfigMapNodeConfigSource {
  std::string kubelet_config_key;
  std::string name;
  std::string namespace_;
  std::optional<std::string> resource_version;
  std::optional<std::string> uid;

  void Describe(stowage::Schema& schema) const;
};

struct NodeConfigSource {
  stowage::Boxed<ConfigMapNodeConfigSource> config_map;

  void Describe(stowage::Schema& schema) const;
};

struct Taint {
  std::string effect;
  std::string key;
  std::optional<stowage::Time> time_added;
  std::optional<std::string> value;

  void Describe(stowage::Schema& schema) const;
};

struct NodeSpec {
  stowage::Boxed<NodeConfigSource> config_source;
  std::optional<std::string> external_id;
  std::optional<std::string> pod_cidr;
  std::vector<std::string> pod_cidrs;
  std::optional<std::string> provider_id;
  std::vector<Taint> taints;
  std::optional<bool> unschedulable;

  void Describe(stowage::Schema& schema) const;
};

struct NodeAddress {
  std::string address;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct NodeCondition {
  std::optional<stowage::Time> last_heartbeat_time;
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct NodeConfigStatus {
  stowage::Boxed<NodeConfigSource> active;
  stowage::Boxed<NodeConfigSource> assigned;
  std::optional<std::string> error;
  stowage::Boxed<NodeConfigSource> last_known_good;

  void Describe(stowage::Schema& schema) const;
};

struct DaemonEndpoint {
  std::int32_t port = 0;

  void Describe(stowage::Schema& schema) const;
};

struct NodeDaemonEndpoints {
  DaemonEndpoint kubelet_endpoint;

  void Describe(stowage::Schema& schema) const;
};

struct NodeFeatures {
  std::optional<bool> supplemental_groups_policy;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerImage {
  std::vector<std::string> names;
  std::optional<std::int64_t> size_bytes;

  void Describe(stowage::Schema& schema) const;
};

struct NodeSwapStatus {
  std::optional<std::int64_t> capacity;

  void Describe(stowage::Schema& schema) const;
};

struct NodeSystemInfo {
  std::string architecture;
  std::string boot_id;
  std::string container_runtime_version;
  std::string kernel_version;
  std::string kube_proxy_version;
  std::string kubelet_version;
  std::string machine_id;
  std::string operating_system;
  std::string os_image;
  stowage::Boxed<NodeSwapStatus> swap;
  std::string system_uuid;

  void Describe(stowage::Schema& schema) const;
};

struct NodeRuntimeHandlerFeatures {
  std::optional<bool> recursive_read_only_mounts;
  std::optional<bool> user_namespaces;

  void Describe(stowage::Schema& schema) const;
};

struct NodeRuntimeHandler {
  stowage::Boxed<NodeRuntimeHandlerFeatures> features;
  std::optional<std::string> name;

  void Describe(stowage::Schema& schema) const;
};

struct AttachedVolume {
  std::string device_path;
  std::string name;

  void Describe(stowage::Schema& schema) const;
};

struct NodeStatus {
  std::vector<NodeAddress> addresses;
  std::map<std::string, stowage::Quantity> allocatable;
  std::map<std::string, stowage::Quantity> capacity;
  std::vector<NodeCondition> conditions;
  stowage::Boxed<NodeConfigStatus> config;
  NodeDaemonEndpoints daemon_endpoints;
  stowage::Boxed<NodeFeatures> features;
  std::vector<ContainerImage> images;
  NodeSystemInfo node_info;
  std::optional<std::string> phase;
  std::vector<NodeRuntimeHandler> runtime_handlers;
  std::vector<AttachedVolume> volumes_attached;
  std::vector<std::string> volumes_in_use;

  void Describe(stowage::Schema& schema) const;
};

struct Node {
  stowage::ObjectMeta metadata;
  NodeSpec spec;
  NodeStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct AzureFilePersistentVolumeSource {
  std::optional<bool> read_only;
  std::string secret_name;
  std::optional<std::string> secret_namespace;
  std::string share_name;

  void Describe(stowage::Schema& schema) const;
};

struct SecretReference {
  std::optional<std::string> name;
  std::optional<std::string> namespace_;

  void Describe(stowage::Schema& schema) const;
};

struct CephFSPersistentVolumeSource {
  std::vector<std::string> monitors;
  std::optional<std::string> path;
  std::optional<bool> read_only;
  std::optional<std::string> secret_file;
  stowage::Boxed<SecretReference> secret_ref;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct CinderPersistentVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<bool> read_only;
  stowage::Boxed<SecretReference> secret_ref;
  std::string volume_id;

  void Describe(stowage::Schema& schema) const;
};

struct CSIPersistentVolumeSource {
  stowage::Boxed<SecretReference> controller_expand_secret_ref;
  stowage::Boxed<SecretReference> controller_publish_secret_ref;
  std::string driver;
  std::optional<std::string> fs_type;
  stowage::Boxed<SecretReference> node_expand_secret_ref;
  stowage::Boxed<SecretReference> node_publish_secret_ref;
  stowage::Boxed<SecretReference> node_stage_secret_ref;
  std::optional<bool> read_only;
  std::map<std::string, std::string> volume_attributes;
  std::string volume_handle;

  void Describe(stowage::Schema& schema) const;
};

struct FlexPersistentVolumeSource {
  std::string driver;
  std::optional<std::string> fs_type;
  std::map<std::string, std::string> options;
  std::optional<bool> read_only;
  stowage::Boxed<SecretReference> secret_ref;

  void Describe(stowage::Schema& schema) const;
};

struct GlusterfsPersistentVolumeSource {
  std::string endpoints;
  std::optional<std::string> endpoints_namespace;
  std::string path;
  std::optional<bool> read_only;

  void Describe(stowage::Schema& schema) const;
};

struct ISCSIPersistentVolumeSource {
  std::optional<bool> chap_auth_discovery;
  std::optional<bool> chap_auth_session;
  std::optional<std::string> fs_type;
  std::optional<std::string> initiator_name;
  std::string iqn;
  std::optional<std::string> iscsi_interface;
  std::int32_t lun = 0;
  std::vector<std::string> portals;
  std::optional<bool> read_only;
  stowage::Boxed<SecretReference> secret_ref;
  std::string target_portal;

  void Describe(stowage::Schema& schema) const;
};

struct LocalVolumeSource {
  std::optional<std::string> fs_type;
  std::string path;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeNodeAffinity {
  stowage::Boxed<NodeSelector> required;

  void Describe(stowage::Schema& schema) const;
};

struct RBDPersistentVolumeSource {
  std::optional<std::string> fs_type;
  std::string image;
  std::optional<std::string> keyring;
  std::vector<std::string> monitors;
  std::optional<std::string> pool;
  std::optional<bool> read_only;
  stowage::Boxed<SecretReference> secret_ref;
  std::optional<std::string> user;

  void Describe(stowage::Schema& schema) const;
};

struct ScaleIOPersistentVolumeSource {
  std::optional<std::string> fs_type;
  std::string gateway;
  std::optional<std::string> protection_domain;
  std::optional<bool> read_only;
  SecretReference secret_ref;
  std::optional<bool> ssl_enabled;
  std::optional<std::string> storage_mode;
  std::optional<std::string> storage_pool;
  std::string system;
  std::optional<std::string> volume_name;

  void Describe(stowage::Schema& schema) const;
};

struct StorageOSPersistentVolumeSource {
  std::optional<std::string> fs_type;
  std::optional<bool> read_only;
  stowage::Boxed<ObjectReference> secret_ref;
  std::optional<std::string> volume_name;
  std::optional<std::string> volume_namespace;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeSpec {
  std::vector<std::string> access_modes;
  stowage::Boxed<AWSElasticBlockStoreVolumeSource> aws_elastic_block_store;
  stowage::Boxed<AzureDiskVolumeSource> azure_disk;
  stowage::Boxed<AzureFilePersistentVolumeSource> azure_file;
  std::map<std::string, stowage::Quantity> capacity;
  stowage::Boxed<CephFSPersistentVolumeSource> cephfs;
  stowage::Boxed<CinderPersistentVolumeSource> cinder;
  stowage::Boxed<ObjectReference> claim_ref;
  stowage::Boxed<CSIPersistentVolumeSource> csi;
  stowage::Boxed<FCVolumeSource> fc;
  stowage::Boxed<FlexPersistentVolumeSource> flex_volume;
  stowage::Boxed<FlockerVolumeSource> flocker;
  stowage::Boxed<GCEPersistentDiskVolumeSource> gce_persistent_disk;
  stowage::Boxed<GlusterfsPersistentVolumeSource> glusterfs;
  stowage::Boxed<HostPathVolumeSource> host_path;
  stowage::Boxed<ISCSIPersistentVolumeSource> iscsi;
  stowage::Boxed<LocalVolumeSource> local;
  std::vector<std::string> mount_options;
  stowage::Boxed<NFSVolumeSource> nfs;
  stowage::Boxed<VolumeNodeAffinity> node_affinity;
  std::optional<std::string> persistent_volume_reclaim_policy;
  stowage::Boxed<PhotonPersistentDiskVolumeSource> photon_persistent_disk;
  stowage::Boxed<PortworxVolumeSource> portworx_volume;
  stowage::Boxed<QuobyteVolumeSource> quobyte;
  stowage::Boxed<RBDPersistentVolumeSource> rbd;
  stowage::Boxed<ScaleIOPersistentVolumeSource> scale_io;
  std::optional<std::string> storage_class_name;
  stowage::Boxed<StorageOSPersistentVolumeSource> storageos;
  std::optional<std::string> volume_attributes_class_name;
  std::optional<std::string> volume_mode;
  stowage::Boxed<VsphereVirtualDiskVolumeSource> vsphere_volume;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolumeStatus {
  std::optional<stowage::Time> last_phase_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> phase;
  std::optional<std::string> reason;

  void Describe(stowage::Schema& schema) const;
};

struct PersistentVolume {
  stowage::ObjectMeta metadata;
  PersistentVolumeSpec spec;
  PersistentVolumeStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct PodCondition {
  std::optional<stowage::Time> last_probe_time;
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceHealth {
  std::optional<std::string> health;
  std::string resource_id;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceStatus {
  std::string name;
  std::vector<ResourceHealth> resources;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerStateRunning {
  std::optional<stowage::Time> started_at;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerStateTerminated {
  std::optional<std::string> container_id;
  std::int32_t exit_code = 0;
  std::optional<stowage::Time> finished_at;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::optional<std::int32_t> signal;
  std::optional<stowage::Time> started_at;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerStateWaiting {
  std::optional<std::string> message;
  std::optional<std::string> reason;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerState {
  stowage::Boxed<ContainerStateRunning> running;
  stowage::Boxed<ContainerStateTerminated> terminated;
  stowage::Boxed<ContainerStateWaiting> waiting;

  void Describe(stowage::Schema& schema) const;
};

struct LinuxContainerUser {
  std::int64_t gid = 0;
  std::vector<std::int64_t> supplemental_groups;
  std::int64_t uid = 0;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerUser {
  stowage::Boxed<LinuxContainerUser> linux_;

  void Describe(stowage::Schema& schema) const;
};

struct VolumeMountStatus {
  std::string mount_path;
  std::string name;
  std::optional<bool> read_only;
  std::optional<std::string> recursive_read_only;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerStatus {
  std::map<std::string, stowage::Quantity> allocated_resources;
  std::vector<ResourceStatus> allocated_resources_status;
  std::optional<std::string> container_id;
  std::string image;
  std::string image_id;
  ContainerState last_state;
  std::string name;
  bool ready = false;
  stowage::Boxed<ResourceRequirements> resources;
  std::int32_t restart_count = 0;
  std::optional<bool> started;
  ContainerState state;
  std::optional<std::string> stop_signal;
  stowage::Boxed<ContainerUser> user;
  std::vector<VolumeMountStatus> volume_mounts;

  void Describe(stowage::Schema& schema) const;
};

struct ContainerExtendedResourceRequest {
  std::string container_name;
  std::string request_name;
  std::string resource_name;

  void Describe(stowage::Schema& schema) const;
};

struct PodExtendedResourceClaimStatus {
  std::vector<ContainerExtendedResourceRequest> request_mappings;
  std::string resource_claim_name;

  void Describe(stowage::Schema& schema) const;
};

struct HostIP {
  std::string ip;

  void Describe(stowage::Schema& schema) const;
};

struct PodIP {
  std::string ip;

  void Describe(stowage::Schema& schema) const;
};

struct PodResourceClaimStatus {
  std::string name;
  std::optional<std::string> resource_claim_name;

  void Describe(stowage::Schema& schema) const;
};

struct PodStatus {
  std::vector<PodCondition> conditions;
  std::vector<ContainerStatus> container_statuses;
  std::vector<ContainerStatus> ephemeral_container_statuses;
  stowage::Boxed<PodExtendedResourceClaimStatus> extended_resource_claim_status;
  std::optional<std::string> host_ip;
  std::vector<HostIP> host_ips;
  std::vector<ContainerStatus> init_container_statuses;
  std::optional<std::string> message;
  std::optional<std::string> nominated_node_name;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::string> phase;
  std::optional<std::string> pod_ip;
  std::vector<PodIP> pod_ips;
  std::optional<std::string> qos_class;
  std::optional<std::string> reason;
  std::optional<std::string> resize;
  std::vector<PodResourceClaimStatus> resource_claim_statuses;
  std::optional<stowage::Time> start_time;

  void Describe(stowage::Schema& schema) const;
};

struct Pod {
  stowage::ObjectMeta metadata;
  PodSpec spec;
  PodStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct PodTemplate {
  stowage::ObjectMeta metadata;
  PodTemplateSpec template_;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ReplicationControllerSpec {
  std::optional<std::int32_t> min_ready_seconds;
  std::optional<std::int32_t> replicas;
  std::map<std::string, std::string> selector;
  stowage::Boxed<PodTemplateSpec> template_;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicationControllerCondition {
  std::optional<stowage::Time> last_transition_time;
  std::optional<std::string> message;
  std::optional<std::string> reason;
  std::string status;
  std::string type;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicationControllerStatus {
  std::optional<std::int32_t> available_replicas;
  std::vector<ReplicationControllerCondition> conditions;
  std::optional<std::int32_t> fully_labeled_replicas;
  std::optional<std::int64_t> observed_generation;
  std::optional<std::int32_t> ready_replicas;
  std::int32_t replicas = 0;

  void Describe(stowage::Schema& schema) const;
};

struct ReplicationController {
  stowage::ObjectMeta metadata;
  ReplicationControllerSpec spec;
  ReplicationControllerStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ScopedResourceSelectorRequirement {
  std::string operator_;
  std::string scope_name;
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
};

struct ScopeSelector {
  std::vector<ScopedResourceSelectorRequirement> match_expressions;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceQuotaSpec {
  std::map<std::string, stowage::Quantity> hard;
  stowage::Boxed<ScopeSelector> scope_selector;
  std::vector<std::string> scopes;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceQuotaStatus {
  std::map<std::string, stowage::Quantity> hard;
  std::map<std::string, stowage::Quantity> used;

  void Describe(stowage::Schema& schema) const;
};

struct ResourceQuota {
  stowage::ObjectMeta metadata;
  ResourceQuotaSpec spec;
  ResourceQuotaStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct Secret {
  stowage::ObjectMeta metadata;
  std::map<std::string, stowage::Bytes> data;
  std::optional<bool> immutable;
  std::map<std::string, std::string> string_data;
  std::optional<std::string> type;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ServicePort {
  std::optional<std::string> app_protocol;
  std::optional<std::string> name;
  std::optional<std::int32_t> node_port;
  std::int32_t port = 0;
  std::optional<std::string> protocol;
  std::optional<stowage::IntOrString> target_port;

  void Describe(stowage::Schema& schema) const;
};

struct ClientIPConfig {
  std::optional<std::int32_t> timeout_seconds;

  void Describe(stowage::Schema& schema) const;
};

struct SessionAffinityConfig {
  stowage::Boxed<ClientIPConfig> client_ip;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceSpec {
  std::optional<bool> allocate_load_balancer_node_ports;
  std::optional<std::string> cluster_ip;
  std::vector<std::string> cluster_ips;
  std::vector<std::string> external_ips;
  std::optional<std::string> external_name;
  std::optional<std::string> external_traffic_policy;
  std::optional<std::int32_t> health_check_node_port;
  std::optional<std::string> internal_traffic_policy;
  std::vector<std::string> ip_families;
  std::optional<std::string> ip_family_policy;
  std::optional<std::string> load_balancer_class;
  std::optional<std::string> load_balancer_ip;
  std::vector<std::string> load_balancer_source_ranges;
  std::vector<ServicePort> ports;
  std::optional<bool> publish_not_ready_addresses;
  std::map<std::string, std::string> selector;
  std::optional<std::string> session_affinity;
  stowage::Boxed<SessionAffinityConfig> session_affinity_config;
  std::optional<std::string> traffic_distribution;
  std::optional<std::string> type;

  void Describe(stowage::Schema& schema) const;
};

struct PortStatus {
  std::optional<std::string> error;
  std::int32_t port = 0;
  std::string protocol;

  void Describe(stowage::Schema& schema) const;
};

struct LoadBalancerIngress {
  std::optional<std::string> hostname;
  std::optional<std::string> ip;
  std::optional<std::string> ip_mode;
  std::vector<PortStatus> ports;

  void Describe(stowage::Schema& schema) const;
};

struct LoadBalancerStatus {
  std::vector<LoadBalancerIngress> ingress;

  void Describe(stowage::Schema& schema) const;
};

struct ServiceStatus {
  std::vector<stowage::Condition> conditions;
  LoadBalancerStatus load_balancer;

  void Describe(stowage::Schema& schema) const;
};

struct Service {
  stowage::ObjectMeta metadata;
  ServiceSpec spec;
  ServiceStatus status;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct ServiceAccount {
  stowage::ObjectMeta metadata;
  std::optional<bool> automount_service_account_token;
  std::vector<LocalObjectReference> image_pull_secrets;
  std::vector<ObjectReference> secrets;

  static stowage::Resource Kind();
  void Describe(stowage::Schema& schema) const;
};

struct TopologySelectorLabelRequirement {
  std::string key;
  std::vector<std::string> values;

  void Describe(stowage::Schema& schema) const;
};

struct TopologySelectorTerm {
  std::vector<TopologySelectorLabelRequirement> match_label_expressions;

  void Describe(stowage::Schema& schema) const;
};

}  // namespace stowage::k8s::core::v1
