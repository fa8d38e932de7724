apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kinds.stowage.example.com}
spec:
  group: stowage.example.com
  scope: Namespaced
  names: {kind: Kind, plural: kinds, shortNames: [kd]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [class, 2fa]
              x-kubernetes-preserve-unknown-fields: true
              properties:
                class: {type: string}
                2fa: {type: boolean}
                schema: {type: number}
                std: {type: integer}
                linux: {type: array, items: {type: boolean}}
                podIP: {type: string}
                pod-ip: {type: string}
                'say "hi"\': {x-kubernetes-int-or-string: true}
                otherFields: {x-kubernetes-preserve-unknown-fields: true}
                byZone:
                  type: object
                  additionalProperties:
                    type: object
                    properties:
                      since: {type: string, format: date-time}
