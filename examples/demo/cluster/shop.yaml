# Each list is a workload and its running pods, spread out as kube-scheduler leaves them. One has
# a service mesh's sidecar, with its socket in an emptyDir.
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 9
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: &spec
        containers:
        - name: web
          image: registry.example/web:1
          resources: {requests: {cpu: 1, memory: 2Gi}}
        topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: web-xhjk5h-g864b
    namespace: shop
    labels: {app: web, pod-template-hash: xhjk5h}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-xhjk5h, controller: true}]
  spec: {<<: *spec, nodeName: general-a1}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-9j4g5}, spec: {<<: *spec, nodeName: general-a2}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-66886}, spec: {<<: *spec, nodeName: general-b1}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-8hh4f}, spec: {<<: *spec, nodeName: general-b2}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-k2xdx}, spec: {<<: *spec, nodeName: general-c1}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-d4k6h}, spec: {<<: *spec, nodeName: general-c2}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-72d27}, spec: {<<: *spec, nodeName: large-a1}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-g7x98}, spec: {<<: *spec, nodeName: large-b1}}
- {<<: *pod, metadata: {<<: *meta, name: web-xhjk5h-77xdx}, spec: {<<: *spec, nodeName: large-c1}}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api, namespace: shop}
  spec:
    replicas: 6
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec: &spec
        containers:
        - name: api
          image: registry.example/api:1
          resources: {requests: {cpu: 1400m, memory: 3Gi}}
        - name: istio-proxy
          image: registry.example/istio-proxy:1
          resources: {requests: {cpu: 100m, memory: 128Mi}}
          volumeMounts: [{name: workload-socket, mountPath: /var/run/secrets/workload-spiffe-uds}]
        volumes: [{name: workload-socket, emptyDir: {}}]
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: api-x5h85h-59df4
    namespace: shop
    labels: {app: api, pod-template-hash: x5h85h}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-x5h85h, controller: true}]
  spec: {<<: *spec, nodeName: general-a1}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: api-x5h85h-xcxkb}, spec: {<<: *spec, nodeName: general-b1}}
- {<<: *pod, metadata: {<<: *meta, name: api-x5h85h-946j7}, spec: {<<: *spec, nodeName: general-c2}}
- {<<: *pod, metadata: {<<: *meta, name: api-x5h85h-8d6x5}, spec: {<<: *spec, nodeName: large-a1}}
- {<<: *pod, metadata: {<<: *meta, name: api-x5h85h-5f5xx}, spec: {<<: *spec, nodeName: large-b1}}
- {<<: *pod, metadata: {<<: *meta, name: api-x5h85h-8xdc6}, spec: {<<: *spec, nodeName: large-c1}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: api, namespace: shop}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cart, namespace: shop}
  spec:
    replicas: 3
    selector: {matchLabels: {app: cart}}
    template:
      metadata: {labels: {app: cart}}
      spec: &spec
        containers:
        - name: cart
          image: registry.example/cart:1
          resources: {requests: {cpu: 500m, memory: 1Gi}}
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app: cart}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: cart-xgbcf6-2d87x
    namespace: shop
    labels: {app: cart, pod-template-hash: xgbcf6}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cart-xgbcf6, controller: true}]
  spec: {<<: *spec, nodeName: general-a2}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: cart-xgbcf6-jxfdd}, spec: {<<: *spec, nodeName: general-b2}}
- {<<: *pod, metadata: {<<: *meta, name: cart-xgbcf6-6k5c9}, spec: {<<: *spec, nodeName: general-c1}}
---
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search, namespace: shop}
  spec:
    replicas: 2
    selector: {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}}
      spec: &spec
        containers:
        - name: search
          image: registry.example/search:1
          resources: {requests: {cpu: 2, memory: 8Gi}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &meta
    name: search-xj54gf-7b47h
    namespace: shop
    labels: {app: search, pod-template-hash: xj54gf}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search-xj54gf, controller: true}]
  spec: {<<: *spec, nodeName: large-a1}
  status: {phase: Running}
- {<<: *pod, metadata: {<<: *meta, name: search-xj54gf-h5bh7}, spec: {<<: *spec, nodeName: large-b1}}
