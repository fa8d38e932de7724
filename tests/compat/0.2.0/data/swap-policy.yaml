apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec:
  preset: Recommended
  replacement: Karpenter
  interval: 1s
  consolidateAfter: 0s
  budgets: [{nodes: 100%}]
