rule classify:
    """Classify one chunk of samples with the exact Bayes rule and with each approximation."""
    input:
        "results/jobs/classify/{study}/{model}/{chunk}.json",
        SAMPLES,
    output:
        OUTCOMES,
    log:
        "logs/classify/{study}/{model}/{chunk}.log",
    wildcard_constraints:
        study=plan.studies(classify=True),
    # Ahead of `simulate`, so that samples which are not kept never pile up.
    priority: 2
    resources:
        mem_mb=plan.memory_mb,
        runtime=60,
    shell:
        RUN + LOG
