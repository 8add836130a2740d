# What `make` and `misclass replicate` pass to Snakemake.

# Resume unaided after a kill. The Snakefile takes a lock of its own, which cannot go stale.
nolock: true
rerun-incomplete: true
scheduler: greedy
quiet: [rules, host, reason]

# Snakemake looks at every ready job each time that one ends, which with thousands takes a whole core.
# Among this many, a chunk that waits to be classified and deleted is still soon found.
scheduler-subsample: 200
