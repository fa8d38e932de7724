image: {repository: registry.example.com/stowage, tag: 7}
imagePullSecrets: [{name: pull}]
replicas: 3
schedulerName: unused
config:
  profiles: [{schedulerName: packer}]
extraArgs: [-v=2]
consolidation:
  enabled: true
  policy: {mode: Enforce, removal: DeleteNode, singletons: Evict, budgets: [{nodes: 2}], nodeSelector: pool=a}
datasets:
  enabled: true
  image: {repository: registry.example.com/stowage-datasets, tag: v7}
  hostPaths: [/mnt]
  backendOptions: [s3.env_auth]
priorityClass: {name: "", value: 1000}
resources: {limits: {memory: 1Gi}}
nodeSelector: {pool: system}
tolerations: [{operator: Exists}]
