apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
profiles:
  - schedulerName: stowage
    plugins:
      multiPoint:
        enabled: [{name: Everything, weight: 100}, {name: Cached}]
        disabled: [{name: PrioritySort}]
      bind:
        enabled: [{name: Everything}]
    pluginConfig:
      - {name: Everything, args: {label: rack}}
