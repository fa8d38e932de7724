# Dollars an hour.
instanceTypes:
  m6i.2xlarge: 0.384
  m6i.4xlarge: 0.768
  r6i.2xlarge: 0.504
  g5.2xlarge: 1.212
