apiVersion: v1
kind: Node
metadata:
  name: draining
  annotations:
    stowage.dev/drain: >-
      {"phase":"Draining","since":"2026-03-02T12:00:00Z","moves":[{"order":0,"namespace":"default",
      "pod":"surged","uid":"u","controller":"c","workload":"Deployment/web","to":"bought",
      "method":"Surge","steered":true,"spread":"OneNode","stage":"Surging"}]}
spec:
  taints: [{key: status-taint.cluster-autoscaler.kubernetes.io/stowage-draining, effect: NoSchedule}]
---
apiVersion: v1
kind: Node
metadata:
  name: returned
  annotations:
    stowage.dev/drain: >-
      {"phase":"Returned","since":"2026-03-02T12:00:00Z","failures":2,"retryAfter":"2126-01-01T00:00:00Z",
      "reason":"ReplacementTimeout","setAside":[{"failures":1,"until":"2126-01-02T00:00:00Z",
      "namespace":"default","workload":"Deployment/api","replacementFailed":true}],"resting":["bought"],
      "halt":{"failures":1,"until":"2126-01-03T00:00:00Z"}}
---
apiVersion: v1
kind: Node
metadata:
  name: bought
  annotations:
    karpenter.sh/do-not-disrupt: "true"
    stowage.dev/purchase: >-
      {"since":"2026-03-02T12:00:00Z","instanceType":"box.cheap","zone":"a","capacityType":"spot",
      "doNotDisrupt":"1h"}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata:
  name: used
  annotations:
    karpenter.sh/do-not-disrupt: "true"
    stowage.dev/purchase: >-
      {"since":"2026-03-02T12:00:00Z","instanceType":"box.cheap","zone":"a","capacityType":"spot",
      "doNotDisrupt":"1h"}
status: {nodeName: bought}
---
apiVersion: v1
kind: Pod
metadata:
  name: surged
  labels: {app: web}
  annotations:
    stowage.dev/surge: '{"podTemplateHash":"v1","replicaSet":"web-v1","replicaSetUid":"c","workload":"Deployment/web"}'
  finalizers: [example.com/kept]  # The ReplicaSet is not there, so the pod is collected once it is given back.
spec: {nodeName: draining, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: Pod
metadata: {name: tenant}
spec: {nodeName: bought, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: steered
  annotations: {stowage.dev/steered-from: default-scheduler}
spec: {schedulerName: stowage, containers: [{name: app, image: app}]}
