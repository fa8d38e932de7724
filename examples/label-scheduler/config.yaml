apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: label-scheduler
    plugins:
      multiPoint:
        enabled:
          - name: labelAB
