# What `make` and `misclass replicate` pass to Snakemake. Plain `snakemake` finds it through `profiles`.

# A rule only hands its step to a worker process, and needs no second Snakemake for that.
force-use-threads: true

# Resume unaided after a kill. The Snakefile takes a lock of its own, which cannot go stale.
nolock: true
rerun-incomplete: true
scheduler: greedy

# Snakemake looks at every ready job each time that one ends, which with thousands takes a whole core.
# Among this many, a chunk that waits to be classified and deleted is still soon found.
scheduler-subsample: 200
