# Lets `stowage plan` move a workload's only replica, and fills no node past 90% of its CPU.
apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec:
  singletons: Evict
  maxFill: {cpu: 90}
