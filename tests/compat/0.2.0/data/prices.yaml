instanceTypes:
  box.large: {on-demand: 0.5, spot: 0.2, reserved: 0.3}
spotShare: 0.4
