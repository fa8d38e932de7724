# Made from src/datasets/types.h: STOWAGE_UPDATE=1 scripts/test -R datasets_test
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dataloads.data.fluid.io
spec:
  group: data.fluid.io
  scope: Namespaced
  names:
    kind: DataLoad
    listKind: DataLoadList
    plural: dataloads
    singular: dataload
    shortNames:
    - load
    categories:
    - fluid
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Dataset
      type: string
      jsonPath: .spec.dataset.name
    - name: Phase
      type: string
      jsonPath: .status.phase
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Duration
      type: string
      jsonPath: .status.duration
    subresources:
      status: {}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          metadata:
            type: object
          spec:
            type: object
            properties:
              dataset:
                type: object
                properties:
                  name:
                    type: string
                  namespace:
                    type: string
                required:
                - name
              target:
                type: array
                items:
                  type: object
                  properties:
                    path:
                      type: string
                    replicas:
                      type: integer
                      format: int32
                      maximum: 2147483647
                      minimum: 1
                      description: How many workers get a copy; by default, one.
                  required:
                  - path
                description: Paths in the dataset; by default, all of it.
              loadMetadata:
                type: boolean
                description: Lists the origins anew first.
              policy:
                type: string
                description: Only Once is served.
              tolerations:
                type: array
                items:
                  type: object
                  properties:
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                    effect:
                      type: string
                    tolerationSeconds:
                      type: integer
                      format: int64
              nodeSelector:
                type: object
                additionalProperties:
                  type: string
              affinity:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              schedulerName:
                type: string
              resources:
                type: object
                properties:
                  requests:
                    type: object
                    additionalProperties:
                      x-kubernetes-int-or-string: true
                      pattern: ^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  limits:
                    type: object
                    additionalProperties:
                      x-kubernetes-int-or-string: true
                      pattern: ^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
            required:
            - dataset
            x-kubernetes-preserve-unknown-fields: true
          status:
            type: object
            properties:
              phase:
                type: string
              duration:
                type: string
              ignored:
                type: array
                items:
                  type: string
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                      format: int64
                    lastTransitionTime:
                      type: string
                      format: date-time
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - lastTransitionTime
          kind:
            type: string
          apiVersion:
            type: string
        required:
        - spec
        description: Reads paths of a Dataset into its cache, once.
