apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec:
  preset: Recommended
  singletons: Surge
  localStorage: Scratch
  scratchVolumes: [cache-*]
  systemCritical: Evict
  podsWithResourceClaims: Evict
  preferences: Keep
  spread: Evict
  platform: Evict
  spot: Buy
  steering: Namespaces
  survive: Zone
  rearrange: true
  admissionCheck: true
  replacement: Karpenter
  maxPurchases: 3
  harmlessFields: [spec.foo, "spec.#44"]
  pools:
    - nodeSelector: {pool: general}
      consolidateAfter: 5m
      budgets: [{nodes: 2}]
      onlyEmptyNodes: true
