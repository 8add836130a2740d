# What `make` and `misclass replicate` pass to Snakemake.

# Resume unaided after a kill. The Snakefile takes a lock of its own, which cannot go stale.
nolock: true
rerun-incomplete: true
scheduler: greedy
quiet: [rules, host, reason]
