# Rules that simulate, classify or summarise work out their own memory from the config.
executor: slurm
jobs: 100
latency-wait: 60
default-resources:
  mem_mb: 1000
  runtime: 10
set-resources:
  simulate: {runtime: 30}
  experiment: {runtime: 60}
  classify: {runtime: 60}
  summarise: {runtime: 30}
  report: {mem_mb: 2000}
