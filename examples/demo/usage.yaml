# What `kubectl get vpa -A -o yaml` might say of the demo cluster, for `stowage plan --usage`.
apiVersion: v1
kind: List
items:
- apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: {name: api, namespace: shop}
  spec:
    targetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
  status:
    recommendation:
      containerRecommendations:
      - {containerName: api, target: {cpu: 350m, memory: 1200Mi}}
- apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: {name: web, namespace: shop}
  spec:
    targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    recommendation:
      containerRecommendations:
      - {containerName: web, target: {cpu: 200m, memory: 900Mi}}
