{{- define "stowage.labels" -}}
app.kubernetes.io/name: stowage
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* For an object in the release's namespace. */}}
{{- define "stowage.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "stowage.labels" . | nindent 2 }}
{{- end }}

{{- define "stowage.clusterMetadata" -}}
name: {{ .Release.Name | quote }}
labels: {{- include "stowage.labels" . | nindent 2 }}
{{- end }}

{{- define "stowage.subjects" -}}
- kind: ServiceAccount
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{- define "stowage.lease" -}}
{{- $first := first (.Values.config.profiles | default (list dict)) -}}
{{- dig "leaderElection" "resourceName" ($first.schedulerName | default .Values.schedulerName) .Values.config -}}
{{- end }}
