# Changes to config.yaml: 100 times the replicates, in chunks of the same size.
keep_samples: false

studies:
  shapiro: {replicates: 1_600_000}
  sorum_buehler: {replicates: 20_000_000}
  practice: {replicates: 1_200_000}
  theory: {replicates: 800_000}
  unknown: {replicates: 10_800}
