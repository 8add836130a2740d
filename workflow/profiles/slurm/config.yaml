executor: slurm
jobs: 100
latency-wait: 60
# For the rules that state no resources of their own.
default-resources:
  mem_mb: 1000
  runtime: 10
