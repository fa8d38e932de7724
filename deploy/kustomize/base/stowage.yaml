# The Helm chart with its default values, in the namespace stowage-system. A test keeps the two equal.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: "stowage"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
value: 1000000000
description: For Stowage itself, which must outrank the pods that it schedules.

---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: "stowage"
      app.kubernetes.io/instance: "stowage"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
data:
  policy.yaml: |
    apiVersion: stowage.dev/v1
    kind: ConsolidationPolicy
    spec:
      mode: Observe
      preset: Recommended

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stowage"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "stowage"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "stowage"}
subjects:
  - kind: ServiceAccount
    name: "stowage"
    namespace: "stowage-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: ["stowage"]
    verbs: [get, update]
  # The status with any pause, and the ledger.
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: ["stowage-status"], verbs: [list, watch, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: ["stowage-ledger"], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stowage"}
subjects:
  - kind: ServiceAccount
    name: "stowage"
    namespace: "stowage-system"

---
apiVersion: v1
kind: Service
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
  ports:
    - {name: https, port: 10259, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "stowage"
  namespace: "stowage-system"
  labels:
    app.kubernetes.io/name: "stowage"
    app.kubernetes.io/instance: "stowage"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: "stowage"
      app.kubernetes.io/instance: "stowage"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: stowage
        app.kubernetes.io/name: stowage
    spec:
      serviceAccountName: "stowage"
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      priorityClassName: "stowage"
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: "stowage"
                    app.kubernetes.io/instance: "stowage"
      containers:
        - name: stowage
          image: "stowage:0.3.0"
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          args:
            - run
            - "--leader-elect-resource-namespace=stowage-system"
            - "--leader-elect-resource-name=stowage"
            - "--scheduler-name=stowage"
            - --policy=/etc/stowage/policy.yaml
          ports:
            - {name: https, containerPort: 10259}
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 3
            timeoutSeconds: 10
          volumeMounts:
            - {name: config, mountPath: /etc/stowage, readOnly: true}
      volumes:
        - name: config
          configMap: {name: "stowage"}
