image:
  repository: stowage
  tag: ""  # By default, the chart's appVersion.
imagePullSecrets: []

replicas: 2
# What pods put in spec.schedulerName. It also names the Lease.
schedulerName: stowage
# The fields of a v1 KubeSchedulerConfiguration, such as profiles. It replaces schedulerName.
config: {}
extraArgs: []

consolidation:
  enabled: true
  # The spec of a ConsolidationPolicy. Observe plans and reports, and changes nothing.
  policy:
    mode: Observe

datasets:
  enabled: false
  image:
    repository: stowage-datasets
    tag: ""
  # Folders on nodes that tiers and local:// mounts may use, beside /dev/shm.
  hostPaths: []
  # Options of rclone's backends that mounts may set, such as s3.env_auth.
  backendOptions: []

priorityClass:
  # An existing class. If empty, the chart makes one with this value.
  name: ""
  value: 1000000000

resources:
  requests: {cpu: 100m, memory: 256Mi}
nodeSelector: {}
tolerations: []
