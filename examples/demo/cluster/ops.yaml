# An agent on every node, the cluster's DNS, and two tools with a single replica each. The wiki keeps
# its data in an emptyDir.
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent, namespace: ops}
  spec:
    selector: {matchLabels: {app: agent}}
    template:
      metadata: {labels: {app: agent}}
      spec: &spec
        containers:
        - name: agent
          image: registry.example/agent:1
          resources: {requests: {cpu: 200m, memory: 256Mi}}
        tolerations: [{operator: Exists}]
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: agent-kc9j5
    namespace: ops
    labels: {app: agent}
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
  spec: {<<: *spec, nodeName: general-a1}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: agent-2f52k}, spec: {<<: *spec, nodeName: general-a2}}
- {<<: *pod, metadata: {<<: *meta, name: agent-6c5g5}, spec: {<<: *spec, nodeName: general-b1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-jxb4k}, spec: {<<: *spec, nodeName: general-b2}}
- {<<: *pod, metadata: {<<: *meta, name: agent-b8kkg}, spec: {<<: *spec, nodeName: general-c1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-g4hgk}, spec: {<<: *spec, nodeName: general-c2}}
- {<<: *pod, metadata: {<<: *meta, name: agent-5k8f2}, spec: {<<: *spec, nodeName: large-a1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-hjh52}, spec: {<<: *spec, nodeName: large-b1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-bj4fb}, spec: {<<: *spec, nodeName: large-c1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-78j5k}, spec: {<<: *spec, nodeName: memory-a1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-475k5}, spec: {<<: *spec, nodeName: memory-b1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-8f646}, spec: {<<: *spec, nodeName: gpu-a1}}
- {<<: *pod, metadata: {<<: *meta, name: agent-b75j5}, spec: {<<: *spec, nodeName: gpu-b1}}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: dashboards, namespace: ops}
  spec:
    replicas: 1
    selector: {matchLabels: {app: dashboards}}
    template:
      metadata: {labels: {app: dashboards}}
      spec: &spec
        containers:
        - name: dashboards
          image: registry.example/dashboards:1
          resources: {requests: {cpu: 250m, memory: 512Mi}}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
        volumes: [{name: tmp, emptyDir: {}}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: dashboards-xdj7g7-cfxhd
    namespace: ops
    labels: {app: dashboards, pod-template-hash: xdj7g7}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: dashboards-xdj7g7, controller: true}]
  spec: {<<: *spec, nodeName: general-a2}
  status: {phase: Running}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: wiki, namespace: ops}
  spec:
    replicas: 1
    selector: {matchLabels: {app: wiki}}
    template:
      metadata: {labels: {app: wiki}}
      spec: &spec
        containers:
        - name: wiki
          image: registry.example/wiki:1
          resources: {requests: {cpu: 500m, memory: 1Gi}}
          volumeMounts: [{name: pages, mountPath: /data}]
        volumes: [{name: pages, emptyDir: {}}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: wiki-xhg6k6-c4gj9
    namespace: ops
    labels: {app: wiki, pod-template-hash: xhg6k6}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wiki-xhg6k6, controller: true}]
  spec: {<<: *spec, nodeName: general-b2}
  status: {phase: Running}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: coredns, namespace: kube-system}
  spec:
    replicas: 2
    selector: {matchLabels: {app: coredns}}
    template:
      metadata: {labels: {app: coredns}}
      spec: &spec
        priorityClassName: system-cluster-critical
        containers:
        - name: coredns
          image: registry.example/coredns:1
          resources: {requests: {cpu: 100m, memory: 70Mi}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: coredns-x7c6d9-q2w8n
    namespace: kube-system
    labels: {app: coredns, pod-template-hash: x7c6d9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: coredns-x7c6d9, controller: true}]
  spec: {<<: *spec, nodeName: general-a1}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: coredns-x7c6d9-m4t7b}, spec: {<<: *spec, nodeName: large-b1}}
