# Also serves datasets. The CRDs are apart, in deploy/crds, so that a real Fluid's are never replaced.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --datasets}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--dataset-image=stowage-datasets:0.3.0"}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --dataset-architecture=amd64}
  - target: {kind: ClusterRole}
    patch: |
      - op: add
        path: /rules/-
        value: {apiGroups: [data.fluid.io], resources: [alluxioruntimes, dataloads, datasets], verbs: [list, watch]}
      - op: add
        path: /rules/-
        value: {apiGroups: [data.fluid.io], resources: [alluxioruntimes, datasets], verbs: [patch]}
      - op: add
        path: /rules/-
        value: {apiGroups: [data.fluid.io], resources: [alluxioruntimes], verbs: [delete]}
      - op: add
        path: /rules/-
        value: {apiGroups: [data.fluid.io], resources: [alluxioruntimes/status, dataloads/status, datasets/status], verbs: [update]}
      - op: add
        path: /rules/-
        value: {apiGroups: [apps], resources: [daemonsets, statefulsets], verbs: [get, list, watch, create, patch, delete]}
      - op: add
        path: /rules/-
        value: {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, delete]}
      - op: add
        path: /rules/-
        value: {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [create, delete]}
      - op: add
        path: /rules/-
        value: {apiGroups: [""], resources: [secrets], verbs: [create]}
      - op: add
        path: /rules/-
        value: {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create]}
      - op: add
        path: /rules/-
        value: {apiGroups: [""], resources: [nodes, pods], verbs: [patch]}
      - op: add
        path: /rules/-
        value: {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
      - op: add
        path: /rules/-
        value: {apiGroups: [apps], resources: [deployments], resourceNames: [dataset-controller], verbs: [list]}
      - op: add
        path: /rules/-
        value: {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [dataset.data.fluid.io], verbs: [list]}
      - op: add
        path: /rules/-
        value:
          apiGroups: [admissionregistration.k8s.io]
          resources: [mutatingwebhookconfigurations]
          resourceNames: [fluid-pod-admission-webhook]
          verbs: [list]
