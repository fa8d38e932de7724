{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "stowage.serviceAccount" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "stowage.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "stowage.clusterMetadata" . | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, replicationcontrollers, services]
    verbs: [list, watch]
  - {apiGroups: [apps], resources: [replicasets, statefulsets], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
    verbs: [list, watch]
  - {apiGroups: [""], resources: [pods/binding], verbs: [create]}
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  # Preemption, and volumes that wait for their pod.
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [get, patch]}
  # Devices, and gangs.
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, devicetaintrules, resourceclaims, resourceclaimtemplates, resourceslices]
    verbs: [list, watch]
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [create, patch, delete]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims/binding, resourceclaims/status], verbs: [patch]}
  - {apiGroups: [scheduling.k8s.io], resources: [podgroups], verbs: [list, watch]}
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [list, watch]}
  - {apiGroups: [scheduling.x-k8s.io], resources: [podgroups], verbs: [list, watch]}
  # Who asks for /metrics.
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- with .Values.consolidation }}
  {{- if .enabled }}
  # Foreseeing what becomes of a replacement.
  - {apiGroups: [apps], resources: [deployments], verbs: [list, watch]}
  - {apiGroups: [""], resources: [limitranges, resourcequotas], verbs: [list, watch]}
  - {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list, watch]}
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list, watch]}
  # Which nodes the autoscaler keeps, and at what price.
  - {apiGroups: [autoscaling.x-k8s.io], resources: [capacitybuffers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [podtemplates], verbs: [list, watch]}
  - {apiGroups: [karpenter.sh], resources: [nodeoverlays, nodepools], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [list, watch]}
  {{- if or $.Values.nodeTypes (has (toString .policy.replacement) (list "Karpenter" "Autoscaler")) }}
  # Choosing the nodes to buy.
  - {apiGroups: [apps], resources: [daemonsets], verbs: [list, watch]}
  - {apiGroups: [eks.amazonaws.com], resources: [nodeclasses], verbs: [list, watch]}
  - {apiGroups: [karpenter.azure.com], resources: [aksnodeclasses], verbs: [list, watch]}
  - {apiGroups: [karpenter.k8s.aws], resources: [ec2nodeclasses], verbs: [list, watch]}
  {{- end }}
  {{- end }}
  {{- if and .enabled (ne (toString .policy.mode) "Observe") }}
  # Draining. A pod is patched to tolerate the taint, and for a surge.
  - {apiGroups: [""], resources: [nodes], verbs: [get, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [patch]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  {{- if eq (toString .policy.removal) "DeleteNode" }}
  - {apiGroups: [""], resources: [nodes], verbs: [delete]}
  {{- end }}
  {{- if eq (toString .policy.replacement) "Karpenter" }}
  # Buying.
  - {apiGroups: [karpenter.sh], resources: [nodeclaims], verbs: [create, patch, delete]}
  {{- end }}
  {{- if .policy.admissionCheck }}
  # Creating a replacement as a dry run, which RBAC cannot tell from a real one.
  - {apiGroups: [""], resources: [pods], verbs: [create]}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- if eq (include "stowage.samples" .) "true" }}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
  {{- end }}
  {{- if and (eq (include "stowage.resizes" .) "true") (eq (include "stowage.enforces" .) "true") }}
  # Resizing pods, but not in what an autoscaler scales on.
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  {{- end }}
  {{- if include "stowage.servesWebhooks" . }}
  # Having the API server trust the webhook.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations{{ if include "stowage.guards" . }}, validatingwebhookconfigurations{{ end }}]
    resourceNames: [{{ include "stowage.webhook" . | quote }}]
    verbs: [get, patch]
  {{- end }}
  {{- if .Values.datasets.enabled }}
  # Datasets.
  - {apiGroups: [data.fluid.io], resources: [alluxioruntimes, dataloads, datasets], verbs: [list, watch]}
  - {apiGroups: [data.fluid.io], resources: [alluxioruntimes, datasets], verbs: [patch]}
  - {apiGroups: [data.fluid.io], resources: [alluxioruntimes], verbs: [delete]}
  - {apiGroups: [data.fluid.io], resources: [alluxioruntimes/status, dataloads/status, datasets/status], verbs: [update]}
  - {apiGroups: [apps], resources: [daemonsets, statefulsets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [create, delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create]}
  - {apiGroups: [""], resources: [nodes, pods], verbs: [patch]}
  - {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
  # Whether a real Fluid is installed.
  - {apiGroups: [apps], resources: [deployments], resourceNames: [dataset-controller], verbs: [list]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [dataset.data.fluid.io], verbs: [list]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [fluid-pod-admission-webhook]
    verbs: [list]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "stowage.clusterMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ include "stowage.name" . | quote }}}
subjects: {{- include "stowage.subjects" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "stowage.metadata" . | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "stowage.lease" . | quote }}]
    verbs: [get, update]
  {{- if .Values.consolidation.enabled }}
  # The status with any pause, and the ledger.
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: ["{{ include "stowage.lease" . }}-status"], verbs: [list, watch, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: ["{{ include "stowage.lease" . }}-ledger"], verbs: [get, patch]}
  {{- with .Values.consolidation.policy }}
  {{- if and (eq (toString .replacement) "Autoscaler") (ne (toString .mode) "Observe") }}
  # Buying, through placeholders.
  - {apiGroups: [""], resources: [pods], verbs: [create]}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- if eq (include "stowage.samples" .) "true" }}
  # The history of usage.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames:
      {{- range until 32 }}
      - "{{ include "stowage.lease" $ }}-usage-{{ . }}"
      {{- end }}
    verbs: [get, create, patch]
  {{- end }}
  {{- if eq (include "stowage.resizes" .) "true" }}
  # The requests for new pods.
  - {apiGroups: [""], resources: [configmaps], resourceNames: ["{{ include "stowage.lease" . }}-requests"], verbs: [get, list, watch, create, patch]}
  {{- end }}
  {{- if include "stowage.servesWebhooks" . }}
  # The webhook's certificate.
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], resourceNames: ["{{ include "stowage.webhook" . }}-tls"], verbs: [get]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "stowage.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ include "stowage.name" . | quote }}}
subjects: {{- include "stowage.subjects" . | nindent 2 }}
