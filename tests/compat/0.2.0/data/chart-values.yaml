image: {pullPolicy: Always, architecture: arm64}
nameOverride: packer
fullnameOverride: whole
serviceAccount: {create: true, name: account, annotations: {role: r}}
prices: "box.large,0.5"
nodeTypes: "instance_type,vcpu,memory_gib,price"
steering: {enabled: true}
affinity: {podAffinity: {}}
topologySpreadConstraints: [{maxSkew: 2, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway}]
podLabels: {team: ops}
podAnnotations: {note: kept}
podSecurityContext: {fsGroup: 7}
securityContext: {runAsGroup: 8}
serviceMonitor: {enabled: true, namespace: watch, labels: {scraped: "yes"}, endpoint: {interval: 7s}}
