apiVersion: v1
kind: Node
metadata:
  name: target
  labels: {kubernetes.io/hostname: target}
  annotations:
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: pinned
  labels: {kubernetes.io/hostname: pinned}
status:
  allocatable: {cpu: "1", memory: 32Gi, pods: "110"}
  capacity: {cpu: "1", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: queued
  labels: {kubernetes.io/hostname: queued}
  annotations:
    stowage.dev/drain: '{"phase":"Queued","since":"2026-03-02T12:00:00Z"}'
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: draining
  labels: {kubernetes.io/hostname: draining}
  annotations:
    stowage.dev/drain: '{"phase":"Draining","since":"2026-03-02T12:00:00Z","failures":1}'
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: drained
  labels: {kubernetes.io/hostname: drained}
  annotations:
    stowage.dev/drain: '{"phase":"Drained","since":"2026-03-02T12:00:00Z"}'
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
    - {key: theirs, effect: PreferNoSchedule}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: overdue
  labels: {kubernetes.io/hostname: overdue}
  annotations:
    stowage.dev/drain: '{"phase":"Drained","since":"1971-01-01T00:00:00Z"}'
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: returned
  labels: {kubernetes.io/hostname: returned}
  annotations:
    stowage.dev/drain: '{"phase":"Returned","since":"2126-03-02T12:00:00Z","failures":2,"retryAfter":"2126-03-02T12:10:00Z","reason":"ReplacementTimeout"}'
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: opted-out
  labels: {kubernetes.io/hostname: opted-out}
  annotations:
    stowage.dev/drain: '{"phase":"Draining","since":"2026-03-02T12:00:00Z"}'
    cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: bare-taint
  labels: {kubernetes.io/hostname: bare-taint}
spec:
  taints:
    - {key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule, timeAdded: "2026-03-02T12:00:00Z"}
status:
  allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec:
  schedulerName: stowage
  nodeName: pinned
  containers: [{name: app, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  schedulerName: stowage
  nodeSelector: {kubernetes.io/hostname: target}
  containers: [{name: app, image: app, resources: {requests: {cpu: "1"}}}]
