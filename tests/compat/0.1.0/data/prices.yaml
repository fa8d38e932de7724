instanceTypes:
  box.large: 0.5
