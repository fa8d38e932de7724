# Thirteen nodes of four types in three zones.
---
apiVersion: v1
kind: Node
metadata:
  name: general-a1
  labels:
    kubernetes.io/hostname: general-a1
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-a
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: general-a2
  labels:
    kubernetes.io/hostname: general-a2
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-a
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: general-b1
  labels:
    kubernetes.io/hostname: general-b1
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-b
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: general-b2
  labels:
    kubernetes.io/hostname: general-b2
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-b
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: general-c1
  labels:
    kubernetes.io/hostname: general-c1
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-c
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: general-c2
  labels:
    kubernetes.io/hostname: general-c2
    node.kubernetes.io/instance-type: m6i.2xlarge
    topology.kubernetes.io/zone: zone-c
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: large-a1
  labels:
    kubernetes.io/hostname: large-a1
    node.kubernetes.io/instance-type: m6i.4xlarge
    topology.kubernetes.io/zone: zone-a
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 15890m, memory: 60Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: large-b1
  labels:
    kubernetes.io/hostname: large-b1
    node.kubernetes.io/instance-type: m6i.4xlarge
    topology.kubernetes.io/zone: zone-b
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 15890m, memory: 60Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: large-c1
  labels:
    kubernetes.io/hostname: large-c1
    node.kubernetes.io/instance-type: m6i.4xlarge
    topology.kubernetes.io/zone: zone-c
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 15890m, memory: 60Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: memory-a1
  labels:
    kubernetes.io/hostname: memory-a1
    node.kubernetes.io/instance-type: r6i.2xlarge
    topology.kubernetes.io/zone: zone-a
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 60Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: memory-b1
  labels:
    kubernetes.io/hostname: memory-b1
    node.kubernetes.io/instance-type: r6i.2xlarge
    topology.kubernetes.io/zone: zone-b
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 7910m, memory: 60Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-a1
  labels:
    kubernetes.io/hostname: gpu-a1
    node.kubernetes.io/instance-type: g5.2xlarge
    topology.kubernetes.io/zone: zone-a
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110, nvidia.com/gpu: 1}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110, nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-b1
  labels:
    kubernetes.io/hostname: gpu-b1
    node.kubernetes.io/instance-type: g5.2xlarge
    topology.kubernetes.io/zone: zone-b
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 8, memory: 32Gi, pods: 110, nvidia.com/gpu: 1}
  allocatable: {cpu: 7910m, memory: 29Gi, pods: 110, nvidia.com/gpu: 1}
