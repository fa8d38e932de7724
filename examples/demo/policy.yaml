# Allows every move that needs no outage, and keeps the room to survive the loss of a zone.
apiVersion: stowage.dev/v1
kind: ConsolidationPolicy
spec:
  preset: Recommended
  survive: Zone
