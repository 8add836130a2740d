seed: 1974

# Samples come from theta * g + (1 - theta) * h, and the Bayes rule uses `prior` for theta.
models:
  - name: separated
    g: norm(2, 1)
    h: norm(0, 1)
    theta: 0.3
    prior: beta(1, 1)

table1:
  m: [5, 10, 20]
  c: [0.0, 0.5, 1.0, 1.5, 2.0]

studies: {}
