# A database on zonal disks, a GPU service, and a budget that allows no eviction.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: ssd
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: disk.csi.example
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: postgres, namespace: data}
  spec:
    replicas: 2
    selector: {matchLabels: {app: postgres}}
    template:
      metadata: {labels: {app: postgres}}
      spec: &spec
        containers:
        - name: postgres
          image: registry.example/postgres:1
          resources: {requests: {cpu: 3, memory: 36Gi}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: postgres-0
    namespace: data
    labels: {app: postgres}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: postgres, controller: true}]
  spec: {<<: *spec, nodeName: memory-a1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-0}}]}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: postgres-1}, spec: {<<: *spec, nodeName: memory-b1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-1}}]}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: postgres, namespace: data}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: postgres}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data-postgres-0, namespace: data}
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 500Gi}}
    storageClassName: ssd
    volumeName: postgres-a
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: postgres-a}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 500Gi}
    storageClassName: ssd
    csi: {driver: disk.csi.example, volumeHandle: postgres-a}
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}]
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data-postgres-1, namespace: data}
  spec:
    accessModes: [ReadWriteOnce]
    resources: {requests: {storage: 500Gi}}
    storageClassName: ssd
    volumeName: postgres-b
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: postgres-b}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 500Gi}
    storageClassName: ssd
    csi: {driver: disk.csi.example, volumeHandle: postgres-b}
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-b]}]
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: ingest, namespace: data}
  spec:
    replicas: 2
    selector: {matchLabels: {app: ingest}}
    template:
      metadata: {labels: {app: ingest}}
      spec: &spec
        containers:
        - name: ingest
          image: registry.example/ingest:1
          resources: {requests: {cpu: 1, memory: 4Gi}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: ingest-xbk7fb-8kxb6
    namespace: data
    labels: {app: ingest, pod-template-hash: xbk7fb}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: ingest-xbk7fb, controller: true}]
  spec: {<<: *spec, nodeName: general-c2}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: ingest-xbk7fb-86f99}, spec: {<<: *spec, nodeName: large-c1}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: ingest, namespace: data}
  spec: {minAvailable: 2, selector: {matchLabels: {app: ingest}}}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: embedder, namespace: data}
  spec:
    replicas: 1
    selector: {matchLabels: {app: embedder}}
    template:
      metadata: {labels: {app: embedder}}
      spec: &spec
        containers:
        - name: embedder
          image: registry.example/embedder:1
          resources: {requests: {cpu: 4, memory: 16Gi}, limits: {nvidia.com/gpu: 1}}
        tolerations: [{key: nvidia.com/gpu, operator: Exists}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: embedder-xk26gj-jb26d
    namespace: data
    labels: {app: embedder, pod-template-hash: xk26gj}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: embedder-xk26gj, controller: true}]
  spec: {<<: *spec, nodeName: gpu-a1}
  status: {phase: Running}
