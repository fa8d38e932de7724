# A release that is about to be applied. The forecast job is a little too big for any node.
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      schedulerName: stowage
      containers:
      - name: checkout
        image: registry.example/checkout:1
        resources: {requests: {cpu: 750m, memory: 1536Mi}}
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: checkout}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue, namespace: data}
spec:
  replicas: 2
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      schedulerName: stowage
      containers:
      - name: queue
        image: registry.example/queue:1
        resources: {limits: {cpu: 2, memory: 12Gi}}
  volumeClaimTemplates:
  - metadata: {name: log}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 100Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: finetune, namespace: data}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      schedulerName: stowage
      containers:
      - name: finetune
        image: registry.example/finetune:1
        resources: {limits: {cpu: 6, memory: 24Gi, nvidia.com/gpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: forecast, namespace: data}
spec:
  template:
    spec:
      restartPolicy: Never
      schedulerName: stowage
      containers:
      - name: forecast
        image: registry.example/forecast:1
        resources: {requests: {cpu: 12500m, memory: 32Gi}}
