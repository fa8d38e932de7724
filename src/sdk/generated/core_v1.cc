// Written by `stowage generate`. Do not edit.
// clang-format off
#include <stowage/generated/core_v1.h>

namespace stowage::k8s::core::v1 {

void NodeSelectorRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("operator", operator_).Required();
  schema.Field("values", values);
}

void NodeSelectorTerm::Describe(stowage::Schema& schema) const {
  schema.Field("matchExpressions", match_expressions);
  schema.Field("matchFields", match_fields);
}

void PreferredSchedulingTerm::Describe(stowage::Schema& schema) const {
  schema.Field("preference", preference).Required();
  schema.Field("weight", weight).Required();
}

void NodeSelector::Describe(stowage::Schema& schema) const {
  schema.Field("nodeSelectorTerms", node_selector_terms).Required();
}

void NodeAffinity::Describe(stowage::Schema& schema) const {
  schema.Field("preferredDuringSchedulingIgnoredDuringExecution", preferred_during_scheduling_ignored_during_execution);
  schema.Field("requiredDuringSchedulingIgnoredDuringExecution", required_during_scheduling_ignored_during_execution);
}

void PodAffinityTerm::Describe(stowage::Schema& schema) const {
  schema.Field("labelSelector", label_selector);
  schema.Field("matchLabelKeys", match_label_keys);
  schema.Field("mismatchLabelKeys", mismatch_label_keys);
  schema.Field("namespaceSelector", namespace_selector);
  schema.Field("namespaces", namespaces);
  schema.Field("topologyKey", topology_key).Required();
}

void WeightedPodAffinityTerm::Describe(stowage::Schema& schema) const {
  schema.Field("podAffinityTerm", pod_affinity_term).Required();
  schema.Field("weight", weight).Required();
}

void PodAffinity::Describe(stowage::Schema& schema) const {
  schema.Field("preferredDuringSchedulingIgnoredDuringExecution", preferred_during_scheduling_ignored_during_execution);
  schema.Field("requiredDuringSchedulingIgnoredDuringExecution", required_during_scheduling_ignored_during_execution);
}

void PodAntiAffinity::Describe(stowage::Schema& schema) const {
  schema.Field("preferredDuringSchedulingIgnoredDuringExecution", preferred_during_scheduling_ignored_during_execution);
  schema.Field("requiredDuringSchedulingIgnoredDuringExecution", required_during_scheduling_ignored_during_execution);
}

void Affinity::Describe(stowage::Schema& schema) const {
  schema.Field("nodeAffinity", node_affinity);
  schema.Field("podAffinity", pod_affinity);
  schema.Field("podAntiAffinity", pod_anti_affinity);
}

void ConfigMapKeySelector::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void ObjectFieldSelector::Describe(stowage::Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("fieldPath", field_path).Required();
}

void FileKeySelector::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("optional", optional);
  schema.Field("path", path).Required();
  schema.Field("volumeName", volume_name).Required();
}

void ResourceFieldSelector::Describe(stowage::Schema& schema) const {
  schema.Field("containerName", container_name);
  schema.Field("divisor", divisor);
  schema.Field("resource", resource).Required();
}

void SecretKeySelector::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void EnvVarSource::Describe(stowage::Schema& schema) const {
  schema.Field("configMapKeyRef", config_map_key_ref);
  schema.Field("fieldRef", field_ref);
  schema.Field("fileKeyRef", file_key_ref);
  schema.Field("resourceFieldRef", resource_field_ref);
  schema.Field("secretKeyRef", secret_key_ref);
}

void EnvVar::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("value", value);
  schema.Field("valueFrom", value_from);
}

void ConfigMapEnvSource::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void SecretEnvSource::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void EnvFromSource::Describe(stowage::Schema& schema) const {
  schema.Field("configMapRef", config_map_ref);
  schema.Field("prefix", prefix);
  schema.Field("secretRef", secret_ref);
}

void ExecAction::Describe(stowage::Schema& schema) const {
  schema.Field("command", command);
}

void HTTPHeader::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("value", value).Required();
}

void HTTPGetAction::Describe(stowage::Schema& schema) const {
  schema.Field("host", host);
  schema.Field("httpHeaders", http_headers);
  schema.Field("path", path);
  schema.Field("port", port).Required();
  schema.Field("scheme", scheme);
}

void SleepAction::Describe(stowage::Schema& schema) const {
  schema.Field("seconds", seconds).Required();
}

void TCPSocketAction::Describe(stowage::Schema& schema) const {
  schema.Field("host", host);
  schema.Field("port", port).Required();
}

void LifecycleHandler::Describe(stowage::Schema& schema) const {
  schema.Field("exec", exec);
  schema.Field("httpGet", http_get);
  schema.Field("sleep", sleep);
  schema.Field("tcpSocket", tcp_socket);
}

void Lifecycle::Describe(stowage::Schema& schema) const {
  schema.Field("postStart", post_start);
  schema.Field("preStop", pre_stop);
  schema.Field("stopSignal", stop_signal);
}

void GRPCAction::Describe(stowage::Schema& schema) const {
  schema.Field("port", port).Required();
  schema.Field("service", service);
}

void Probe::Describe(stowage::Schema& schema) const {
  schema.Field("exec", exec);
  schema.Field("failureThreshold", failure_threshold);
  schema.Field("grpc", grpc);
  schema.Field("httpGet", http_get);
  schema.Field("initialDelaySeconds", initial_delay_seconds);
  schema.Field("periodSeconds", period_seconds);
  schema.Field("successThreshold", success_threshold);
  schema.Field("tcpSocket", tcp_socket);
  schema.Field("terminationGracePeriodSeconds", termination_grace_period_seconds);
  schema.Field("timeoutSeconds", timeout_seconds);
}

void ContainerPort::Describe(stowage::Schema& schema) const {
  schema.Field("containerPort", container_port).Required();
  schema.Field("hostIP", host_ip);
  schema.Field("hostPort", host_port);
  schema.Field("name", name);
  schema.Field("protocol", protocol);
}

void ContainerResizePolicy::Describe(stowage::Schema& schema) const {
  schema.Field("resourceName", resource_name).Required();
  schema.Field("restartPolicy", restart_policy).Required();
}

void ResourceClaim::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("request", request);
}

void ResourceRequirements::Describe(stowage::Schema& schema) const {
  schema.Field("claims", claims);
  schema.Field("limits", limits);
  schema.Field("requests", requests);
}

void ContainerRestartRuleOnExitCodes::Describe(stowage::Schema& schema) const {
  schema.Field("operator", operator_).Required();
  schema.Field("values", values);
}

void ContainerRestartRule::Describe(stowage::Schema& schema) const {
  schema.Field("action", action).Required();
  schema.Field("exitCodes", exit_codes);
}

void AppArmorProfile::Describe(stowage::Schema& schema) const {
  schema.Field("localhostProfile", localhost_profile);
  schema.Field("type", type).Required();
}

void Capabilities::Describe(stowage::Schema& schema) const {
  schema.Field("add", add);
  schema.Field("drop", drop);
}

void SELinuxOptions::Describe(stowage::Schema& schema) const {
  schema.Field("level", level);
  schema.Field("role", role);
  schema.Field("type", type);
  schema.Field("user", user);
}

void SeccompProfile::Describe(stowage::Schema& schema) const {
  schema.Field("localhostProfile", localhost_profile);
  schema.Field("type", type).Required();
}

void WindowsSecurityContextOptions::Describe(stowage::Schema& schema) const {
  schema.Field("gmsaCredentialSpec", gmsa_credential_spec);
  schema.Field("gmsaCredentialSpecName", gmsa_credential_spec_name);
  schema.Field("hostProcess", host_process);
  schema.Field("runAsUserName", run_as_user_name);
}

void SecurityContext::Describe(stowage::Schema& schema) const {
  schema.Field("allowPrivilegeEscalation", allow_privilege_escalation);
  schema.Field("appArmorProfile", app_armor_profile);
  schema.Field("capabilities", capabilities);
  schema.Field("privileged", privileged);
  schema.Field("procMount", proc_mount);
  schema.Field("readOnlyRootFilesystem", read_only_root_filesystem);
  schema.Field("runAsGroup", run_as_group);
  schema.Field("runAsNonRoot", run_as_non_root);
  schema.Field("runAsUser", run_as_user);
  schema.Field("seLinuxOptions", se_linux_options);
  schema.Field("seccompProfile", seccomp_profile);
  schema.Field("windowsOptions", windows_options);
}

void VolumeDevice::Describe(stowage::Schema& schema) const {
  schema.Field("devicePath", device_path).Required();
  schema.Field("name", name).Required();
}

void VolumeMount::Describe(stowage::Schema& schema) const {
  schema.Field("mountPath", mount_path).Required();
  schema.Field("mountPropagation", mount_propagation);
  schema.Field("name", name).Required();
  schema.Field("readOnly", read_only);
  schema.Field("recursiveReadOnly", recursive_read_only);
  schema.Field("subPath", sub_path);
  schema.Field("subPathExpr", sub_path_expr);
}

void Container::Describe(stowage::Schema& schema) const {
  schema.Field("args", args);
  schema.Field("command", command);
  schema.Field("env", env);
  schema.Field("envFrom", env_from);
  schema.Field("image", image);
  schema.Field("imagePullPolicy", image_pull_policy);
  schema.Field("lifecycle", lifecycle);
  schema.Field("livenessProbe", liveness_probe);
  schema.Field("name", name).Required();
  schema.Field("ports", ports);
  schema.Field("readinessProbe", readiness_probe);
  schema.Field("resizePolicy", resize_policy);
  schema.Field("resources", resources);
  schema.Field("restartPolicy", restart_policy);
  schema.Field("restartPolicyRules", restart_policy_rules);
  schema.Field("securityContext", security_context);
  schema.Field("startupProbe", startup_probe);
  schema.Field("stdin", stdin_);
  schema.Field("stdinOnce", stdin_once);
  schema.Field("terminationMessagePath", termination_message_path);
  schema.Field("terminationMessagePolicy", termination_message_policy);
  schema.Field("tty", tty);
  schema.Field("volumeDevices", volume_devices);
  schema.Field("volumeMounts", volume_mounts);
  schema.Field("workingDir", working_dir);
}

void PodDNSConfigOption::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("value", value);
}

void PodDNSConfig::Describe(stowage::Schema& schema) const {
  schema.Field("nameservers", nameservers);
  schema.Field("options", options);
  schema.Field("searches", searches);
}

void EphemeralContainer::Describe(stowage::Schema& schema) const {
  schema.Field("args", args);
  schema.Field("command", command);
  schema.Field("env", env);
  schema.Field("envFrom", env_from);
  schema.Field("image", image);
  schema.Field("imagePullPolicy", image_pull_policy);
  schema.Field("lifecycle", lifecycle);
  schema.Field("livenessProbe", liveness_probe);
  schema.Field("name", name).Required();
  schema.Field("ports", ports);
  schema.Field("readinessProbe", readiness_probe);
  schema.Field("resizePolicy", resize_policy);
  schema.Field("resources", resources);
  schema.Field("restartPolicy", restart_policy);
  schema.Field("restartPolicyRules", restart_policy_rules);
  schema.Field("securityContext", security_context);
  schema.Field("startupProbe", startup_probe);
  schema.Field("stdin", stdin_);
  schema.Field("stdinOnce", stdin_once);
  schema.Field("targetContainerName", target_container_name);
  schema.Field("terminationMessagePath", termination_message_path);
  schema.Field("terminationMessagePolicy", termination_message_policy);
  schema.Field("tty", tty);
  schema.Field("volumeDevices", volume_devices);
  schema.Field("volumeMounts", volume_mounts);
  schema.Field("workingDir", working_dir);
}

void HostAlias::Describe(stowage::Schema& schema) const {
  schema.Field("hostnames", hostnames);
  schema.Field("ip", ip).Required();
}

void LocalObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
}

void PodOS::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void PodReadinessGate::Describe(stowage::Schema& schema) const {
  schema.Field("conditionType", condition_type).Required();
}

void PodResourceClaim::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("resourceClaimName", resource_claim_name);
  schema.Field("resourceClaimTemplateName", resource_claim_template_name);
}

void PodSchedulingGate::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
}

void Sysctl::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("value", value).Required();
}

void PodSecurityContext::Describe(stowage::Schema& schema) const {
  schema.Field("appArmorProfile", app_armor_profile);
  schema.Field("fsGroup", fs_group);
  schema.Field("fsGroupChangePolicy", fs_group_change_policy);
  schema.Field("runAsGroup", run_as_group);
  schema.Field("runAsNonRoot", run_as_non_root);
  schema.Field("runAsUser", run_as_user);
  schema.Field("seLinuxChangePolicy", se_linux_change_policy);
  schema.Field("seLinuxOptions", se_linux_options);
  schema.Field("seccompProfile", seccomp_profile);
  schema.Field("supplementalGroups", supplemental_groups);
  schema.Field("supplementalGroupsPolicy", supplemental_groups_policy);
  schema.Field("sysctls", sysctls);
  schema.Field("windowsOptions", windows_options);
}

void Toleration::Describe(stowage::Schema& schema) const {
  schema.Field("effect", effect);
  schema.Field("key", key);
  schema.Field("operator", operator_);
  schema.Field("tolerationSeconds", toleration_seconds);
  schema.Field("value", value);
}

void TopologySpreadConstraint::Describe(stowage::Schema& schema) const {
  schema.Field("labelSelector", label_selector);
  schema.Field("matchLabelKeys", match_label_keys);
  schema.Field("maxSkew", max_skew).Required();
  schema.Field("minDomains", min_domains);
  schema.Field("nodeAffinityPolicy", node_affinity_policy);
  schema.Field("nodeTaintsPolicy", node_taints_policy);
  schema.Field("topologyKey", topology_key).Required();
  schema.Field("whenUnsatisfiable", when_unsatisfiable).Required();
}

void AWSElasticBlockStoreVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("partition", partition);
  schema.Field("readOnly", read_only);
  schema.Field("volumeID", volume_id).Required();
}

void AzureDiskVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("cachingMode", caching_mode);
  schema.Field("diskName", disk_name).Required();
  schema.Field("diskURI", disk_uri).Required();
  schema.Field("fsType", fs_type);
  schema.Field("kind", kind);
  schema.Field("readOnly", read_only);
}

void AzureFileVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("readOnly", read_only);
  schema.Field("secretName", secret_name).Required();
  schema.Field("shareName", share_name).Required();
}

void CephFSVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("monitors", monitors).Required();
  schema.Field("path", path);
  schema.Field("readOnly", read_only);
  schema.Field("secretFile", secret_file);
  schema.Field("secretRef", secret_ref);
  schema.Field("user", user);
}

void CinderVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("volumeID", volume_id).Required();
}

void KeyToPath::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("mode", mode);
  schema.Field("path", path).Required();
}

void ConfigMapVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("defaultMode", default_mode);
  schema.Field("items", items);
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void CSIVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("driver", driver).Required();
  schema.Field("fsType", fs_type);
  schema.Field("nodePublishSecretRef", node_publish_secret_ref);
  schema.Field("readOnly", read_only);
  schema.Field("volumeAttributes", volume_attributes);
}

void DownwardAPIVolumeFile::Describe(stowage::Schema& schema) const {
  schema.Field("fieldRef", field_ref);
  schema.Field("mode", mode);
  schema.Field("path", path).Required();
  schema.Field("resourceFieldRef", resource_field_ref);
}

void DownwardAPIVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("defaultMode", default_mode);
  schema.Field("items", items);
}

void EmptyDirVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("medium", medium);
  schema.Field("sizeLimit", size_limit);
}

void TypedLocalObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
}

void TypedObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiGroup", api_group);
  schema.Field("kind", kind).Required();
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_);
}

void VolumeResourceRequirements::Describe(stowage::Schema& schema) const {
  schema.Field("limits", limits);
  schema.Field("requests", requests);
}

void PersistentVolumeClaimSpec::Describe(stowage::Schema& schema) const {
  schema.Field("accessModes", access_modes);
  schema.Field("dataSource", data_source);
  schema.Field("dataSourceRef", data_source_ref);
  schema.Field("resources", resources);
  schema.Field("selector", selector);
  schema.Field("storageClassName", storage_class_name);
  schema.Field("volumeAttributesClassName", volume_attributes_class_name);
  schema.Field("volumeMode", volume_mode);
  schema.Field("volumeName", volume_name);
}

void PersistentVolumeClaimTemplate::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec).Required();
}

void EphemeralVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("volumeClaimTemplate", volume_claim_template);
}

void FCVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("lun", lun);
  schema.Field("readOnly", read_only);
  schema.Field("targetWWNs", target_wwns);
  schema.Field("wwids", wwids);
}

void FlexVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("driver", driver).Required();
  schema.Field("fsType", fs_type);
  schema.Field("options", options);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
}

void FlockerVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("datasetName", dataset_name);
  schema.Field("datasetUUID", dataset_uuid);
}

void GCEPersistentDiskVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("partition", partition);
  schema.Field("pdName", pd_name).Required();
  schema.Field("readOnly", read_only);
}

void GitRepoVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("directory", directory);
  schema.Field("repository", repository).Required();
  schema.Field("revision", revision);
}

void GlusterfsVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("endpoints", endpoints).Required();
  schema.Field("path", path).Required();
  schema.Field("readOnly", read_only);
}

void HostPathVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("path", path).Required();
  schema.Field("type", type);
}

void ImageVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("pullPolicy", pull_policy);
  schema.Field("reference", reference);
}

void ISCSIVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("chapAuthDiscovery", chap_auth_discovery);
  schema.Field("chapAuthSession", chap_auth_session);
  schema.Field("fsType", fs_type);
  schema.Field("initiatorName", initiator_name);
  schema.Field("iqn", iqn).Required();
  schema.Field("iscsiInterface", iscsi_interface);
  schema.Field("lun", lun).Required();
  schema.Field("portals", portals);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("targetPortal", target_portal).Required();
}

void NFSVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("path", path).Required();
  schema.Field("readOnly", read_only);
  schema.Field("server", server).Required();
}

void PersistentVolumeClaimVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("claimName", claim_name).Required();
  schema.Field("readOnly", read_only);
}

void PhotonPersistentDiskVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("pdID", pd_id).Required();
}

void PortworxVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("readOnly", read_only);
  schema.Field("volumeID", volume_id).Required();
}

void ClusterTrustBundleProjection::Describe(stowage::Schema& schema) const {
  schema.Field("labelSelector", label_selector);
  schema.Field("name", name);
  schema.Field("optional", optional);
  schema.Field("path", path).Required();
  schema.Field("signerName", signer_name);
}

void ConfigMapProjection::Describe(stowage::Schema& schema) const {
  schema.Field("items", items);
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void DownwardAPIProjection::Describe(stowage::Schema& schema) const {
  schema.Field("items", items);
}

void PodCertificateProjection::Describe(stowage::Schema& schema) const {
  schema.Field("certificateChainPath", certificate_chain_path);
  schema.Field("credentialBundlePath", credential_bundle_path);
  schema.Field("keyPath", key_path);
  schema.Field("keyType", key_type).Required();
  schema.Field("maxExpirationSeconds", max_expiration_seconds);
  schema.Field("signerName", signer_name).Required();
}

void SecretProjection::Describe(stowage::Schema& schema) const {
  schema.Field("items", items);
  schema.Field("name", name);
  schema.Field("optional", optional);
}

void ServiceAccountTokenProjection::Describe(stowage::Schema& schema) const {
  schema.Field("audience", audience);
  schema.Field("expirationSeconds", expiration_seconds);
  schema.Field("path", path).Required();
}

void VolumeProjection::Describe(stowage::Schema& schema) const {
  schema.Field("clusterTrustBundle", cluster_trust_bundle);
  schema.Field("configMap", config_map);
  schema.Field("downwardAPI", downward_api);
  schema.Field("podCertificate", pod_certificate);
  schema.Field("secret", secret);
  schema.Field("serviceAccountToken", service_account_token);
}

void ProjectedVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("defaultMode", default_mode);
  schema.Field("sources", sources);
}

void QuobyteVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("group", group);
  schema.Field("readOnly", read_only);
  schema.Field("registry", registry).Required();
  schema.Field("tenant", tenant);
  schema.Field("user", user);
  schema.Field("volume", volume).Required();
}

void RBDVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("image", image).Required();
  schema.Field("keyring", keyring);
  schema.Field("monitors", monitors).Required();
  schema.Field("pool", pool);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("user", user);
}

void ScaleIOVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("gateway", gateway).Required();
  schema.Field("protectionDomain", protection_domain);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref).Required();
  schema.Field("sslEnabled", ssl_enabled);
  schema.Field("storageMode", storage_mode);
  schema.Field("storagePool", storage_pool);
  schema.Field("system", system).Required();
  schema.Field("volumeName", volume_name);
}

void SecretVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("defaultMode", default_mode);
  schema.Field("items", items);
  schema.Field("optional", optional);
  schema.Field("secretName", secret_name);
}

void StorageOSVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("volumeName", volume_name);
  schema.Field("volumeNamespace", volume_namespace);
}

void VsphereVirtualDiskVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("storagePolicyID", storage_policy_id);
  schema.Field("storagePolicyName", storage_policy_name);
  schema.Field("volumePath", volume_path).Required();
}

void Volume::Describe(stowage::Schema& schema) const {
  schema.Field("awsElasticBlockStore", aws_elastic_block_store);
  schema.Field("azureDisk", azure_disk);
  schema.Field("azureFile", azure_file);
  schema.Field("cephfs", cephfs);
  schema.Field("cinder", cinder);
  schema.Field("configMap", config_map);
  schema.Field("csi", csi);
  schema.Field("downwardAPI", downward_api);
  schema.Field("emptyDir", empty_dir);
  schema.Field("ephemeral", ephemeral);
  schema.Field("fc", fc);
  schema.Field("flexVolume", flex_volume);
  schema.Field("flocker", flocker);
  schema.Field("gcePersistentDisk", gce_persistent_disk);
  schema.Field("gitRepo", git_repo);
  schema.Field("glusterfs", glusterfs);
  schema.Field("hostPath", host_path);
  schema.Field("image", image);
  schema.Field("iscsi", iscsi);
  schema.Field("name", name).Required();
  schema.Field("nfs", nfs);
  schema.Field("persistentVolumeClaim", persistent_volume_claim);
  schema.Field("photonPersistentDisk", photon_persistent_disk);
  schema.Field("portworxVolume", portworx_volume);
  schema.Field("projected", projected);
  schema.Field("quobyte", quobyte);
  schema.Field("rbd", rbd);
  schema.Field("scaleIO", scale_io);
  schema.Field("secret", secret);
  schema.Field("storageos", storageos);
  schema.Field("vsphereVolume", vsphere_volume);
}

void PodSpec::Describe(stowage::Schema& schema) const {
  schema.Field("activeDeadlineSeconds", active_deadline_seconds);
  schema.Field("affinity", affinity);
  schema.Field("automountServiceAccountToken", automount_service_account_token);
  schema.Field("containers", containers).Required();
  schema.Field("dnsConfig", dns_config);
  schema.Field("dnsPolicy", dns_policy);
  schema.Field("enableServiceLinks", enable_service_links);
  schema.Field("ephemeralContainers", ephemeral_containers);
  schema.Field("hostAliases", host_aliases);
  schema.Field("hostIPC", host_ipc);
  schema.Field("hostNetwork", host_network);
  schema.Field("hostPID", host_pid);
  schema.Field("hostUsers", host_users);
  schema.Field("hostname", hostname);
  schema.Field("hostnameOverride", hostname_override);
  schema.Field("imagePullSecrets", image_pull_secrets);
  schema.Field("initContainers", init_containers);
  schema.Field("nodeName", node_name);
  schema.Field("nodeSelector", node_selector);
  schema.Field("os", os);
  schema.Field("overhead", overhead);
  schema.Field("preemptionPolicy", preemption_policy);
  schema.Field("priority", priority);
  schema.Field("priorityClassName", priority_class_name);
  schema.Field("readinessGates", readiness_gates);
  schema.Field("resourceClaims", resource_claims);
  schema.Field("resources", resources);
  schema.Field("restartPolicy", restart_policy);
  schema.Field("runtimeClassName", runtime_class_name);
  schema.Field("schedulerName", scheduler_name);
  schema.Field("schedulingGates", scheduling_gates);
  schema.Field("securityContext", security_context);
  schema.Field("serviceAccount", service_account);
  schema.Field("serviceAccountName", service_account_name);
  schema.Field("setHostnameAsFQDN", set_hostname_as_fqdn);
  schema.Field("shareProcessNamespace", share_process_namespace);
  schema.Field("subdomain", subdomain);
  schema.Field("terminationGracePeriodSeconds", termination_grace_period_seconds);
  schema.Field("tolerations", tolerations);
  schema.Field("topologySpreadConstraints", topology_spread_constraints);
  schema.Field("volumes", volumes);
}

void PodTemplateSpec::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void PersistentVolumeClaimCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastProbeTime", last_probe_time);
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void ModifyVolumeStatus::Describe(stowage::Schema& schema) const {
  schema.Field("status", status).Required();
  schema.Field("targetVolumeAttributesClassName", target_volume_attributes_class_name);
}

void PersistentVolumeClaimStatus::Describe(stowage::Schema& schema) const {
  schema.Field("accessModes", access_modes);
  schema.Field("allocatedResourceStatuses", allocated_resource_statuses);
  schema.Field("allocatedResources", allocated_resources);
  schema.Field("capacity", capacity);
  schema.Field("conditions", conditions);
  schema.Field("currentVolumeAttributesClassName", current_volume_attributes_class_name);
  schema.Field("modifyVolumeStatus", modify_volume_status);
  schema.Field("phase", phase);
}

stowage::Resource PersistentVolumeClaim::Kind() {
  return {"v1", "PersistentVolumeClaim", "persistentvolumeclaims", stowage::Scope::kNamespaced, {}};
}

void PersistentVolumeClaim::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ObjectReference::Describe(stowage::Schema& schema) const {
  schema.Field("apiVersion", api_version);
  schema.Field("fieldPath", field_path);
  schema.Field("kind", kind);
  schema.Field("name", name);
  schema.Field("namespace", namespace_);
  schema.Field("resourceVersion", resource_version);
  schema.Field("uid", uid);
}

stowage::Resource Binding::Kind() {
  return {"v1", "Binding", "bindings", stowage::Scope::kNamespaced, {}};
}

void Binding::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("target", target).Required();
}

void ComponentCondition::Describe(stowage::Schema& schema) const {
  schema.Field("error", error);
  schema.Field("message", message);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

stowage::Resource ComponentStatus::Kind() {
  return {"v1", "ComponentStatus", "componentstatuses", stowage::Scope::kCluster, {}};
}

void ComponentStatus::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("conditions", conditions);
}

stowage::Resource ConfigMap::Kind() {
  return {"v1", "ConfigMap", "configmaps", stowage::Scope::kNamespaced, {}};
}

void ConfigMap::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("binaryData", binary_data);
  schema.Field("data", data);
  schema.Field("immutable", immutable);
}

void EndpointAddress::Describe(stowage::Schema& schema) const {
  schema.Field("hostname", hostname);
  schema.Field("ip", ip).Required();
  schema.Field("nodeName", node_name);
  schema.Field("targetRef", target_ref);
}

void EndpointPort::Describe(stowage::Schema& schema) const {
  schema.Field("appProtocol", app_protocol);
  schema.Field("name", name);
  schema.Field("port", port).Required();
  schema.Field("protocol", protocol);
}

void EndpointSubset::Describe(stowage::Schema& schema) const {
  schema.Field("addresses", addresses);
  schema.Field("notReadyAddresses", not_ready_addresses);
  schema.Field("ports", ports);
}

stowage::Resource Endpoints::Kind() {
  return {"v1", "Endpoints", "endpoints", stowage::Scope::kNamespaced, {}};
}

void Endpoints::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("subsets", subsets);
}

void EventSeries::Describe(stowage::Schema& schema) const {
  schema.Field("count", count);
  schema.Field("lastObservedTime", last_observed_time);
}

void EventSource::Describe(stowage::Schema& schema) const {
  schema.Field("component", component);
  schema.Field("host", host);
}

stowage::Resource Event::Kind() {
  return {"v1", "Event", "events", stowage::Scope::kNamespaced, {}};
}

void Event::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("action", action);
  schema.Field("count", count);
  schema.Field("eventTime", event_time);
  schema.Field("firstTimestamp", first_timestamp);
  schema.Field("involvedObject", involved_object).Required();
  schema.Field("lastTimestamp", last_timestamp);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("related", related);
  schema.Field("reportingComponent", reporting_component);
  schema.Field("reportingInstance", reporting_instance);
  schema.Field("series", series);
  schema.Field("source", source);
  schema.Field("type", type);
}

void LimitRangeItem::Describe(stowage::Schema& schema) const {
  schema.Field("default", default_);
  schema.Field("defaultRequest", default_request);
  schema.Field("max", max);
  schema.Field("maxLimitRequestRatio", max_limit_request_ratio);
  schema.Field("min", min);
  schema.Field("type", type).Required();
}

void LimitRangeSpec::Describe(stowage::Schema& schema) const {
  schema.Field("limits", limits).Required();
}

stowage::Resource LimitRange::Kind() {
  return {"v1", "LimitRange", "limitranges", stowage::Scope::kNamespaced, {}};
}

void LimitRange::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
}

void NamespaceSpec::Describe(stowage::Schema& schema) const {
  schema.Field("finalizers", finalizers);
}

void NamespaceCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void NamespaceStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("phase", phase);
}

stowage::Resource Namespace::Kind() {
  return {"v1", "Namespace", "namespaces", stowage::Scope::kCluster, {}};
}

void Namespace::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ConfigMapNodeConfigSource::Describe(stowage::Schema& schema) const {
  schema.Field("kubeletConfigKey", kubelet_config_key).Required();
  schema.Field("name", name).Required();
  schema.Field("namespace", namespace_).Required();
  schema.Field("resourceVersion", resource_version);
  schema.Field("uid", uid);
}

void NodeConfigSource::Describe(stowage::Schema& schema) const {
  schema.Field("configMap", config_map);
}

void Taint::Describe(stowage::Schema& schema) const {
  schema.Field("effect", effect).Required();
  schema.Field("key", key).Required();
  schema.Field("timeAdded", time_added);
  schema.Field("value", value);
}

void NodeSpec::Describe(stowage::Schema& schema) const {
  schema.Field("configSource", config_source);
  schema.Field("externalID", external_id);
  schema.Field("podCIDR", pod_cidr);
  schema.Field("podCIDRs", pod_cidrs);
  schema.Field("providerID", provider_id);
  schema.Field("taints", taints);
  schema.Field("unschedulable", unschedulable);
}

void NodeAddress::Describe(stowage::Schema& schema) const {
  schema.Field("address", address).Required();
  schema.Field("type", type).Required();
}

void NodeCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastHeartbeatTime", last_heartbeat_time);
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void NodeConfigStatus::Describe(stowage::Schema& schema) const {
  schema.Field("active", active);
  schema.Field("assigned", assigned);
  schema.Field("error", error);
  schema.Field("lastKnownGood", last_known_good);
}

void DaemonEndpoint::Describe(stowage::Schema& schema) const {
  schema.Field("Port", port).Required();
}

void NodeDaemonEndpoints::Describe(stowage::Schema& schema) const {
  schema.Field("kubeletEndpoint", kubelet_endpoint);
}

void NodeFeatures::Describe(stowage::Schema& schema) const {
  schema.Field("supplementalGroupsPolicy", supplemental_groups_policy);
}

void ContainerImage::Describe(stowage::Schema& schema) const {
  schema.Field("names", names);
  schema.Field("sizeBytes", size_bytes);
}

void NodeSwapStatus::Describe(stowage::Schema& schema) const {
  schema.Field("capacity", capacity);
}

void NodeSystemInfo::Describe(stowage::Schema& schema) const {
  schema.Field("architecture", architecture).Required();
  schema.Field("bootID", boot_id).Required();
  schema.Field("containerRuntimeVersion", container_runtime_version).Required();
  schema.Field("kernelVersion", kernel_version).Required();
  schema.Field("kubeProxyVersion", kube_proxy_version).Required();
  schema.Field("kubeletVersion", kubelet_version).Required();
  schema.Field("machineID", machine_id).Required();
  schema.Field("operatingSystem", operating_system).Required();
  schema.Field("osImage", os_image).Required();
  schema.Field("swap", swap);
  schema.Field("systemUUID", system_uuid).Required();
}

void NodeRuntimeHandlerFeatures::Describe(stowage::Schema& schema) const {
  schema.Field("recursiveReadOnlyMounts", recursive_read_only_mounts);
  schema.Field("userNamespaces", user_namespaces);
}

void NodeRuntimeHandler::Describe(stowage::Schema& schema) const {
  schema.Field("features", features);
  schema.Field("name", name);
}

void AttachedVolume::Describe(stowage::Schema& schema) const {
  schema.Field("devicePath", device_path).Required();
  schema.Field("name", name).Required();
}

void NodeStatus::Describe(stowage::Schema& schema) const {
  schema.Field("addresses", addresses);
  schema.Field("allocatable", allocatable);
  schema.Field("capacity", capacity);
  schema.Field("conditions", conditions);
  schema.Field("config", config);
  schema.Field("daemonEndpoints", daemon_endpoints);
  schema.Field("features", features);
  schema.Field("images", images);
  schema.Field("nodeInfo", node_info);
  schema.Field("phase", phase);
  schema.Field("runtimeHandlers", runtime_handlers);
  schema.Field("volumesAttached", volumes_attached);
  schema.Field("volumesInUse", volumes_in_use);
}

stowage::Resource Node::Kind() {
  return {"v1", "Node", "nodes", stowage::Scope::kCluster, {}};
}

void Node::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void AzureFilePersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("readOnly", read_only);
  schema.Field("secretName", secret_name).Required();
  schema.Field("secretNamespace", secret_namespace);
  schema.Field("shareName", share_name).Required();
}

void SecretReference::Describe(stowage::Schema& schema) const {
  schema.Field("name", name);
  schema.Field("namespace", namespace_);
}

void CephFSPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("monitors", monitors).Required();
  schema.Field("path", path);
  schema.Field("readOnly", read_only);
  schema.Field("secretFile", secret_file);
  schema.Field("secretRef", secret_ref);
  schema.Field("user", user);
}

void CinderPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("volumeID", volume_id).Required();
}

void CSIPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("controllerExpandSecretRef", controller_expand_secret_ref);
  schema.Field("controllerPublishSecretRef", controller_publish_secret_ref);
  schema.Field("driver", driver).Required();
  schema.Field("fsType", fs_type);
  schema.Field("nodeExpandSecretRef", node_expand_secret_ref);
  schema.Field("nodePublishSecretRef", node_publish_secret_ref);
  schema.Field("nodeStageSecretRef", node_stage_secret_ref);
  schema.Field("readOnly", read_only);
  schema.Field("volumeAttributes", volume_attributes);
  schema.Field("volumeHandle", volume_handle).Required();
}

void FlexPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("driver", driver).Required();
  schema.Field("fsType", fs_type);
  schema.Field("options", options);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
}

void GlusterfsPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("endpoints", endpoints).Required();
  schema.Field("endpointsNamespace", endpoints_namespace);
  schema.Field("path", path).Required();
  schema.Field("readOnly", read_only);
}

void ISCSIPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("chapAuthDiscovery", chap_auth_discovery);
  schema.Field("chapAuthSession", chap_auth_session);
  schema.Field("fsType", fs_type);
  schema.Field("initiatorName", initiator_name);
  schema.Field("iqn", iqn).Required();
  schema.Field("iscsiInterface", iscsi_interface);
  schema.Field("lun", lun).Required();
  schema.Field("portals", portals);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("targetPortal", target_portal).Required();
}

void LocalVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("path", path).Required();
}

void VolumeNodeAffinity::Describe(stowage::Schema& schema) const {
  schema.Field("required", required);
}

void RBDPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("image", image).Required();
  schema.Field("keyring", keyring);
  schema.Field("monitors", monitors).Required();
  schema.Field("pool", pool);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("user", user);
}

void ScaleIOPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("gateway", gateway).Required();
  schema.Field("protectionDomain", protection_domain);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref).Required();
  schema.Field("sslEnabled", ssl_enabled);
  schema.Field("storageMode", storage_mode);
  schema.Field("storagePool", storage_pool);
  schema.Field("system", system).Required();
  schema.Field("volumeName", volume_name);
}

void StorageOSPersistentVolumeSource::Describe(stowage::Schema& schema) const {
  schema.Field("fsType", fs_type);
  schema.Field("readOnly", read_only);
  schema.Field("secretRef", secret_ref);
  schema.Field("volumeName", volume_name);
  schema.Field("volumeNamespace", volume_namespace);
}

void PersistentVolumeSpec::Describe(stowage::Schema& schema) const {
  schema.Field("accessModes", access_modes);
  schema.Field("awsElasticBlockStore", aws_elastic_block_store);
  schema.Field("azureDisk", azure_disk);
  schema.Field("azureFile", azure_file);
  schema.Field("capacity", capacity);
  schema.Field("cephfs", cephfs);
  schema.Field("cinder", cinder);
  schema.Field("claimRef", claim_ref);
  schema.Field("csi", csi);
  schema.Field("fc", fc);
  schema.Field("flexVolume", flex_volume);
  schema.Field("flocker", flocker);
  schema.Field("gcePersistentDisk", gce_persistent_disk);
  schema.Field("glusterfs", glusterfs);
  schema.Field("hostPath", host_path);
  schema.Field("iscsi", iscsi);
  schema.Field("local", local);
  schema.Field("mountOptions", mount_options);
  schema.Field("nfs", nfs);
  schema.Field("nodeAffinity", node_affinity);
  schema.Field("persistentVolumeReclaimPolicy", persistent_volume_reclaim_policy);
  schema.Field("photonPersistentDisk", photon_persistent_disk);
  schema.Field("portworxVolume", portworx_volume);
  schema.Field("quobyte", quobyte);
  schema.Field("rbd", rbd);
  schema.Field("scaleIO", scale_io);
  schema.Field("storageClassName", storage_class_name);
  schema.Field("storageos", storageos);
  schema.Field("volumeAttributesClassName", volume_attributes_class_name);
  schema.Field("volumeMode", volume_mode);
  schema.Field("vsphereVolume", vsphere_volume);
}

void PersistentVolumeStatus::Describe(stowage::Schema& schema) const {
  schema.Field("lastPhaseTransitionTime", last_phase_transition_time);
  schema.Field("message", message);
  schema.Field("phase", phase);
  schema.Field("reason", reason);
}

stowage::Resource PersistentVolume::Kind() {
  return {"v1", "PersistentVolume", "persistentvolumes", stowage::Scope::kCluster, {}};
}

void PersistentVolume::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void PodCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastProbeTime", last_probe_time);
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void ResourceHealth::Describe(stowage::Schema& schema) const {
  schema.Field("health", health);
  schema.Field("resourceID", resource_id).Required();
}

void ResourceStatus::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("resources", resources);
}

void ContainerStateRunning::Describe(stowage::Schema& schema) const {
  schema.Field("startedAt", started_at);
}

void ContainerStateTerminated::Describe(stowage::Schema& schema) const {
  schema.Field("containerID", container_id);
  schema.Field("exitCode", exit_code).Required();
  schema.Field("finishedAt", finished_at);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("signal", signal);
  schema.Field("startedAt", started_at);
}

void ContainerStateWaiting::Describe(stowage::Schema& schema) const {
  schema.Field("message", message);
  schema.Field("reason", reason);
}

void ContainerState::Describe(stowage::Schema& schema) const {
  schema.Field("running", running);
  schema.Field("terminated", terminated);
  schema.Field("waiting", waiting);
}

void LinuxContainerUser::Describe(stowage::Schema& schema) const {
  schema.Field("gid", gid).Required();
  schema.Field("supplementalGroups", supplemental_groups);
  schema.Field("uid", uid).Required();
}

void ContainerUser::Describe(stowage::Schema& schema) const {
  schema.Field("linux", linux_);
}

void VolumeMountStatus::Describe(stowage::Schema& schema) const {
  schema.Field("mountPath", mount_path).Required();
  schema.Field("name", name).Required();
  schema.Field("readOnly", read_only);
  schema.Field("recursiveReadOnly", recursive_read_only);
}

void ContainerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("allocatedResources", allocated_resources);
  schema.Field("allocatedResourcesStatus", allocated_resources_status);
  schema.Field("containerID", container_id);
  schema.Field("image", image).Required();
  schema.Field("imageID", image_id).Required();
  schema.Field("lastState", last_state);
  schema.Field("name", name).Required();
  schema.Field("ready", ready).Required();
  schema.Field("resources", resources);
  schema.Field("restartCount", restart_count).Required();
  schema.Field("started", started);
  schema.Field("state", state);
  schema.Field("stopSignal", stop_signal);
  schema.Field("user", user);
  schema.Field("volumeMounts", volume_mounts);
}

void ContainerExtendedResourceRequest::Describe(stowage::Schema& schema) const {
  schema.Field("containerName", container_name).Required();
  schema.Field("requestName", request_name).Required();
  schema.Field("resourceName", resource_name).Required();
}

void PodExtendedResourceClaimStatus::Describe(stowage::Schema& schema) const {
  schema.Field("requestMappings", request_mappings).Required();
  schema.Field("resourceClaimName", resource_claim_name).Required();
}

void HostIP::Describe(stowage::Schema& schema) const {
  schema.Field("ip", ip).Required();
}

void PodIP::Describe(stowage::Schema& schema) const {
  schema.Field("ip", ip).Required();
}

void PodResourceClaimStatus::Describe(stowage::Schema& schema) const {
  schema.Field("name", name).Required();
  schema.Field("resourceClaimName", resource_claim_name);
}

void PodStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("containerStatuses", container_statuses);
  schema.Field("ephemeralContainerStatuses", ephemeral_container_statuses);
  schema.Field("extendedResourceClaimStatus", extended_resource_claim_status);
  schema.Field("hostIP", host_ip);
  schema.Field("hostIPs", host_ips);
  schema.Field("initContainerStatuses", init_container_statuses);
  schema.Field("message", message);
  schema.Field("nominatedNodeName", nominated_node_name);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("phase", phase);
  schema.Field("podIP", pod_ip);
  schema.Field("podIPs", pod_ips);
  schema.Field("qosClass", qos_class);
  schema.Field("reason", reason);
  schema.Field("resize", resize);
  schema.Field("resourceClaimStatuses", resource_claim_statuses);
  schema.Field("startTime", start_time);
}

stowage::Resource Pod::Kind() {
  return {"v1", "Pod", "pods", stowage::Scope::kNamespaced, {}};
}

void Pod::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

stowage::Resource PodTemplate::Kind() {
  return {"v1", "PodTemplate", "podtemplates", stowage::Scope::kNamespaced, {}};
}

void PodTemplate::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("template", template_);
}

void ReplicationControllerSpec::Describe(stowage::Schema& schema) const {
  schema.Field("minReadySeconds", min_ready_seconds);
  schema.Field("replicas", replicas);
  schema.Field("selector", selector);
  schema.Field("template", template_);
}

void ReplicationControllerCondition::Describe(stowage::Schema& schema) const {
  schema.Field("lastTransitionTime", last_transition_time);
  schema.Field("message", message);
  schema.Field("reason", reason);
  schema.Field("status", status).Required();
  schema.Field("type", type).Required();
}

void ReplicationControllerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("availableReplicas", available_replicas);
  schema.Field("conditions", conditions);
  schema.Field("fullyLabeledReplicas", fully_labeled_replicas);
  schema.Field("observedGeneration", observed_generation);
  schema.Field("readyReplicas", ready_replicas);
  schema.Field("replicas", replicas).Required();
}

stowage::Resource ReplicationController::Kind() {
  return {"v1", "ReplicationController", "replicationcontrollers", stowage::Scope::kNamespaced, {}};
}

void ReplicationController::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

void ScopedResourceSelectorRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("operator", operator_).Required();
  schema.Field("scopeName", scope_name).Required();
  schema.Field("values", values);
}

void ScopeSelector::Describe(stowage::Schema& schema) const {
  schema.Field("matchExpressions", match_expressions);
}

void ResourceQuotaSpec::Describe(stowage::Schema& schema) const {
  schema.Field("hard", hard);
  schema.Field("scopeSelector", scope_selector);
  schema.Field("scopes", scopes);
}

void ResourceQuotaStatus::Describe(stowage::Schema& schema) const {
  schema.Field("hard", hard);
  schema.Field("used", used);
}

stowage::Resource ResourceQuota::Kind() {
  return {"v1", "ResourceQuota", "resourcequotas", stowage::Scope::kNamespaced, {}};
}

void ResourceQuota::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

stowage::Resource Secret::Kind() {
  return {"v1", "Secret", "secrets", stowage::Scope::kNamespaced, {}};
}

void Secret::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("data", data);
  schema.Field("immutable", immutable);
  schema.Field("stringData", string_data);
  schema.Field("type", type);
}

void ServicePort::Describe(stowage::Schema& schema) const {
  schema.Field("appProtocol", app_protocol);
  schema.Field("name", name);
  schema.Field("nodePort", node_port);
  schema.Field("port", port).Required();
  schema.Field("protocol", protocol);
  schema.Field("targetPort", target_port);
}

void ClientIPConfig::Describe(stowage::Schema& schema) const {
  schema.Field("timeoutSeconds", timeout_seconds);
}

void SessionAffinityConfig::Describe(stowage::Schema& schema) const {
  schema.Field("clientIP", client_ip);
}

void ServiceSpec::Describe(stowage::Schema& schema) const {
  schema.Field("allocateLoadBalancerNodePorts", allocate_load_balancer_node_ports);
  schema.Field("clusterIP", cluster_ip);
  schema.Field("clusterIPs", cluster_ips);
  schema.Field("externalIPs", external_ips);
  schema.Field("externalName", external_name);
  schema.Field("externalTrafficPolicy", external_traffic_policy);
  schema.Field("healthCheckNodePort", health_check_node_port);
  schema.Field("internalTrafficPolicy", internal_traffic_policy);
  schema.Field("ipFamilies", ip_families);
  schema.Field("ipFamilyPolicy", ip_family_policy);
  schema.Field("loadBalancerClass", load_balancer_class);
  schema.Field("loadBalancerIP", load_balancer_ip);
  schema.Field("loadBalancerSourceRanges", load_balancer_source_ranges);
  schema.Field("ports", ports);
  schema.Field("publishNotReadyAddresses", publish_not_ready_addresses);
  schema.Field("selector", selector);
  schema.Field("sessionAffinity", session_affinity);
  schema.Field("sessionAffinityConfig", session_affinity_config);
  schema.Field("trafficDistribution", traffic_distribution);
  schema.Field("type", type);
}

void PortStatus::Describe(stowage::Schema& schema) const {
  schema.Field("error", error);
  schema.Field("port", port).Required();
  schema.Field("protocol", protocol).Required();
}

void LoadBalancerIngress::Describe(stowage::Schema& schema) const {
  schema.Field("hostname", hostname);
  schema.Field("ip", ip);
  schema.Field("ipMode", ip_mode);
  schema.Field("ports", ports);
}

void LoadBalancerStatus::Describe(stowage::Schema& schema) const {
  schema.Field("ingress", ingress);
}

void ServiceStatus::Describe(stowage::Schema& schema) const {
  schema.Field("conditions", conditions);
  schema.Field("loadBalancer", load_balancer);
}

stowage::Resource Service::Kind() {
  return {"v1", "Service", "services", stowage::Scope::kNamespaced, {}};
}

void Service::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("spec", spec);
  schema.Field("status", status);
}

stowage::Resource ServiceAccount::Kind() {
  return {"v1", "ServiceAccount", "serviceaccounts", stowage::Scope::kNamespaced, {}};
}

void ServiceAccount::Describe(stowage::Schema& schema) const {
  schema.Field("metadata", metadata);
  schema.Field("automountServiceAccountToken", automount_service_account_token);
  schema.Field("imagePullSecrets", image_pull_secrets);
  schema.Field("secrets", secrets);
}

void TopologySelectorLabelRequirement::Describe(stowage::Schema& schema) const {
  schema.Field("key", key).Required();
  schema.Field("values", values).Required();
}

void TopologySelectorTerm::Describe(stowage::Schema& schema) const {
  schema.Field("matchLabelExpressions", match_label_expressions);
}

}  // namespace stowage::k8s::core::v1
