apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
metadata: {name: every-field}
spec:
  mode: Observe
  interval: 2m
  consolidateAfter: Never
  budgets:
    - nodes: 20%
    - {nodes: 3, reasons: [Empty]}
    - {nodes: "0", schedule: "0 9 * * mon-fri", duration: 8h, reasons: [Underutilized]}
  maxEvictions: 50
  maxEvictionsPerNode: 10
  maxEvictionsPerNamespace: 20
  replacementTimeout: 7m
  removal: DeleteNode
  removalTimeout: 45m
  nodeSelector: {matchLabels: {pool: general}, matchExpressions: [{key: gpu, operator: DoesNotExist}]}
  thresholds: {cpu: 50, memory: 62.5%}
  minCandidateNodes: 2
  onlyEmptyNodes: true
  maxFill: {cpu: 90, nvidia.com/gpu: 100}
  singletons: Evict
  localStorage: Evict
  jobs: Evict
  foreignPods: Keep
  softAntiAffinity: Keep
  podsWithClaims: Keep
  podsWithoutBudget: Keep
  minReplicas: 3
  minPodAge: 10m
  priorityThreshold: 1000
  podSelector: tier in (a,b)
  namespaceSelector: {team: shop}
  excludedNamespaces: [kube-system]
