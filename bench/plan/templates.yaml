# The objects of the generated dump, with the fields that a real cluster's have. Each $word is
# replaced. A string that is only "#word" becomes a number or a piece of JSON.
node:
  apiVersion: v1
  kind: Node
  metadata:
    annotations: {node.alpha.kubernetes.io/ttl: "300", volumes.kubernetes.io/controller-managed-attach-detach: "true"}
    creationTimestamp: &time "2025-03-04T05:06:07Z"
    labels:
      karpenter.sh/nodepool: general
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: $name
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: $type
      topology.kubernetes.io/region: north
      topology.kubernetes.io/zone: $zone
    name: $name
    resourceVersion: $serial
    uid: &uid 6f1c2a9e-41b7-4c55-9d0e-$serial
  spec: {providerID: "cloud:///$zone/$name"}
  status:
    addresses: [{address: 10.0.0.1, type: InternalIP}, {address: $name, type: Hostname}]
    allocatable: &size {cpu: $cpu, ephemeral-storage: "95491281146", memory: $memory, pods: "110"}
    capacity: *size
    conditions:
    - &healthy {lastHeartbeatTime: *time, lastTransitionTime: *time, message: kubelet has enough, reason: Enough, status: "False", type: MemoryPressure}
    - {<<: *healthy, type: DiskPressure}
    - {<<: *healthy, type: PIDPressure}
    - {<<: *healthy, status: "True", type: Ready}
    images:
    - {names: [registry.example/agent-0:1], sizeBytes: 81234567}
    - {names: [registry.example/agent-1:1], sizeBytes: 41234567}
    - {names: [registry.example/agent-2:1], sizeBytes: 21234567}
    nodeInfo: {architecture: amd64, containerRuntimeVersion: "containerd://2.1.4", kubeletVersion: v1.34.3, operatingSystem: linux}

spec: &spec
  affinity: "#affinity"
  containers:
  - env:
    - {name: LOG_LEVEL, value: info}
    - {name: SERVICE_NAME, value: $app}
    - {name: POD_IP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
    image: registry.example/$app:1
    imagePullPolicy: IfNotPresent
    name: app
    ports: [{containerPort: 8080, name: http, protocol: TCP}]
    readinessProbe:
      failureThreshold: 3
      httpGet: {path: /ready, port: 8080, scheme: HTTP}
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources: &resources {limits: {memory: $memory}, requests: {cpu: $cpu, memory: $memory}}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts: &mounts [{mountPath: /var/run/secrets/kubernetes.io/serviceaccount, name: kube-api-access, readOnly: true}]
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: stowage
  securityContext: {}
  terminationGracePeriodSeconds: 30
  topologySpreadConstraints: "#spread"

pod:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations: {prometheus.io/port: "8080", prometheus.io/scrape: "true"}
    creationTimestamp: *time
    labels: &labels {app: $app, app.kubernetes.io/part-of: $namespace, pod-template-hash: 7d4b9c8f6}
    name: $name
    namespace: $namespace
    ownerReferences: [{apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: $kind, name: $owner, uid: $owner}]
    resourceVersion: $serial
    uid: *uid
  spec:
    <<: *spec
    enableServiceLinks: true
    nodeName: $node
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    serviceAccountName: default
    tolerations:
    - {effect: NoExecute, key: node.kubernetes.io/not-ready, operator: Exists, tolerationSeconds: 300}
    - {effect: NoExecute, key: node.kubernetes.io/unreachable, operator: Exists, tolerationSeconds: 300}
    volumes:
    - "#volume"
    - name: kube-api-access
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken: {expirationSeconds: 3607, path: token}
        - configMap: {items: [{key: ca.crt, path: ca.crt}], name: kube-root-ca.crt}
        - downwardAPI: {items: [{fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}, path: namespace}]}
  status:
    conditions:
    - &met {lastProbeTime: null, lastTransitionTime: *time, status: "True", type: PodReadyToStartContainers}
    - {<<: *met, type: Initialized}
    - {<<: *met, type: Ready}
    - {<<: *met, type: ContainersReady}
    - {<<: *met, type: PodScheduled}
    containerStatuses:
    - allocatedResources: {cpu: $cpu, memory: $memory}
      containerID: containerd://4a7d1ed414474e4033ac29ccb8653d9b4a7d1ed414474e4033ac$serial
      image: registry.example/$app:1
      lastState: {}
      name: app
      ready: true
      resources: *resources
      restartCount: 0
      started: true
      state: {running: {startedAt: *time}}
      volumeMounts: *mounts
    hostIP: 10.0.0.1
    phase: Running
    podIP: 10.1.2.3
    podIPs: [{ip: 10.1.2.3}]
    qosClass: Burstable
    startTime: *time

workload:
  apiVersion: apps/v1
  kind: $kind
  metadata:
    creationTimestamp: *time
    name: $name
    namespace: $namespace
    ownerReferences: "#owners"
    uid: $name
  spec:
    replicas: "#replicas"
    selector: &selector {matchLabels: {app: $app}}
    template: {metadata: {labels: *labels}, spec: *spec}

budget:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {generation: 1, name: $app, namespace: $namespace, uid: *uid}
  spec: {maxUnavailable: 1, selector: *selector}
  status: {currentHealthy: "#replicas", desiredHealthy: "#healthy", disruptionsAllowed: 1, expectedPods: "#replicas", observedGeneration: 1}

claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {annotations: {pv.kubernetes.io/bind-completed: "yes"}, name: data-$name, namespace: $namespace, uid: *uid}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}, storageClassName: ssd, volumeName: pv-$name}
  status: {phase: Bound}

volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv-$name, uid: *uid}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 100Gi}
    claimRef: {name: data-$name, namespace: $namespace, uid: *uid}
    csi: {driver: disk.csi.example, volumeHandle: $name}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [$zone]}]}]}}
    storageClassName: ssd
  status: {phase: Bound}
