apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec:
  interval: 1s
  consolidateAfter: 0s
  budgets: [{nodes: 100%}]
  removalTimeout: 438000h  # Fifty years, so that a mark from 2026 is not overdue.
