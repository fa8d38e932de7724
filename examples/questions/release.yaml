# The shop's next release asks for a third CPU. That fits on a node only once an old pod has left it,
# and of three replicas the default strategy lets none be unavailable.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      schedulerName: stowage
      containers:
      - {name: web, image: 'web:2', resources: {requests: {cpu: 3, memory: 2Gi}}}
