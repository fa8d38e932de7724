resources:
  cpu: 0.0425
  memory: 0.005
  nvidia.com/gpu: 0.9
