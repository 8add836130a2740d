rule compare_rules:
    """Score every rule on one chunk of samples of each size from a model."""
    input:
        CODE,
    output:
        "results/outcomes/practice/{model}/{chunk}.npz",
    params:
        seed=plan.config.seed,
        settings=plan.settings("practice"),
        model=plan.model(),
    log:
        "logs/misclass/compare_rules/{model}/{chunk}.log",
    priority: 1
    resources:
        mem_mb=plan.memory_mb("practice"),
        runtime=60,
    run:
        step("simulate", log, study="practice", chunk=wildcards.chunk, output=output[0], **params)
