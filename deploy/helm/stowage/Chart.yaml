apiVersion: v2
name: stowage
description: Places Kubernetes pods on the fewest and cheapest nodes, near their data
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
dependencies:
  - name: dataset-crds
    version: 0.3.0
    condition: datasets.enabled
