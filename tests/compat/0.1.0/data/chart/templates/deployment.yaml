apiVersion: apps/v1
kind: Deployment
metadata: {{- include "stowage.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "stowage.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "stowage.labels" . | nindent 8 }}
      {{- with .Values.config }}
      # The configuration is read only at the start.
      annotations:
        stowage.dev/config-checksum: {{ toYaml . | sha256sum | quote }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      priorityClassName: {{ .Values.priorityClass.name | default .Release.Name | quote }}
      enableServiceLinks: false
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "stowage.labels" . | nindent 20 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: stowage
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args:
            - run
            - {{ printf "--leader-elect-resource-namespace=%s" .Release.Namespace | quote }}
            - {{ printf "--leader-elect-resource-name=%s" (include "stowage.lease" .) | quote }}
            {{- if .Values.config }}
            - --config=/etc/stowage/scheduler.yaml
            {{- else }}
            - {{ printf "--scheduler-name=%s" .Values.schedulerName | quote }}
            {{- end }}
            {{- if .Values.consolidation.enabled }}
            - --policy=/etc/stowage/policy.yaml
            {{- end }}
            {{- with .Values.datasets }}
            {{- if .enabled }}
            - --datasets
            - {{ printf "--dataset-image=%s:%s" .image.repository (.image.tag | default $.Chart.AppVersion | toString) | quote }}
            {{- range .hostPaths }}
            - {{ printf "--dataset-host-path=%s" . | quote }}
            {{- end }}
            {{- range .backendOptions }}
            - {{ printf "--dataset-backend-option=%s" . | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: https, containerPort: 10259}
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 3
            timeoutSeconds: 10
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/stowage, readOnly: true}
      volumes:
        - name: config
          configMap: {name: {{ .Release.Name | quote }}}
---
apiVersion: v1
kind: Service
metadata: {{- include "stowage.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "stowage.labels" . | nindent 4 }}
  ports:
    - {name: https, port: 10259, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "stowage.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "stowage.labels" . | nindent 6 }}
{{- if not .Values.priorityClass.name }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {{- include "stowage.clusterMetadata" . | nindent 2 }}
value: {{ int .Values.priorityClass.value }}
description: For Stowage itself, which must outrank the pods that it schedules.
{{- end }}
