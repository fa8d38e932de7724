# Three nodes of 4 CPUs, one in each zone, and a shop on them, as `kubectl get` would print them.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: node-a, uid: node-a, labels: {topology.kubernetes.io/zone: zone-a}}
  status: &size
    capacity: {cpu: 4, memory: 16Gi, pods: 58}
- apiVersion: v1
  kind: Node
  metadata: {name: node-b, uid: node-b, labels: {topology.kubernetes.io/zone: zone-b}}
  status: *size
- apiVersion: v1
  kind: Node
  metadata: {name: node-c, uid: node-c, labels: {topology.kubernetes.io/zone: zone-c}}
  status: *size
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: web}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: &spec
        schedulerName: stowage
        containers:
        - {name: web, image: 'web:1', resources: {requests: {cpu: 2, memory: 2Gi}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web, namespace: shop, uid: web-scaler}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 3
    maxReplicas: 8
- apiVersion: v1
  kind: Pod
  metadata: &pod
    name: web-6d4f-a
    namespace: shop
    labels: {app: web, pod-template-hash: 6d4f}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d4f, controller: true}]
  spec: {<<: *spec, nodeName: node-a}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {<<: *pod, name: web-6d4f-b}
  spec: {<<: *spec, nodeName: node-b}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {<<: *pod, name: web-6d4f-c}
  spec: {<<: *spec, nodeName: node-c}
  status: {phase: Running}
