# Spells out some built-in types, as controller-gen does, beside others that only look like them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.store.example.com}
spec:
  group: store.example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                selector:
                  type: object
                  properties:
                    matchLabels: {type: object, additionalProperties: {type: string}}
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator]
                        properties: {key: {type: string}, operator: {type: string}, values: {type: array, items: {type: string}}}
                password:
                  description: In a Secret.
                  type: object
                  required: [key]
                  properties: &key {key: {type: string}, name: {type: string}, optional: {type: boolean}}
                configMapRef: {type: object, required: [key], properties: *key}
                keyless: {type: object, properties: *key}
                header: {type: object, required: [name, value], properties: {name: {type: string}, value: {type: string}}}
                longer:
                  type: object
                  required: [key]
                  properties: {key: {type: string}, name: {type: string}, optional: {type: boolean}, vault: {type: string}}
            status:
              type: object
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      lastTransitionTime: {type: string, format: date-time}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      reason: {type: string}
                      status: {type: string}
                      type: {type: string}
