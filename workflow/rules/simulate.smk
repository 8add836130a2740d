rule simulate:
    """Draw one chunk of samples from a model."""
    input:
        "results/jobs/simulate/{study}/{model}/{chunk}.json",
    output:
        SAMPLES if plan.config.keep_samples else temp(SAMPLES),
    log:
        "logs/simulate/{study}/{model}/{chunk}.log",
    wildcard_constraints:
        study=plan.studies(classify=True),
    priority: 1
    resources:
        mem_mb=plan.memory_mb,
        runtime=30,
    shell:
        RUN + LOG


rule experiment:
    """Draw and score one chunk of replicates, for a study that stores no samples."""
    input:
        "results/jobs/simulate/{study}/{model}/{chunk}.json",
    output:
        OUTCOMES,
    log:
        "logs/experiment/{study}/{model}/{chunk}.log",
    wildcard_constraints:
        study=plan.studies(classify=False),
    # Long jobs first, so that no core waits for one at the end.
    priority: 1
    resources:
        mem_mb=plan.memory_mb,
        runtime=60,
    shell:
        RUN + LOG
