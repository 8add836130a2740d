SAMPLES = "results/samples/shapiro/{model}/{chunk}.npz"


rule simulate:
    """Draw one chunk of samples from a model."""
    input:
        CODE,
    output:
        SAMPLES if plan.config.keep_samples else temp(SAMPLES),
    params:
        seed=plan.config.seed,
        settings=plan.settings("shapiro"),
        model=plan.model(without="prior"),
    log:
        "logs/misclass/simulate/{model}/{chunk}.log",
    priority: 1
    resources:
        mem_mb=plan.memory_mb("shapiro"),
        runtime=30,
    run:
        step("simulate", log, study="shapiro", chunk=wildcards.chunk, output=output[0], **params)


rule classify_exact:
    """Classify one chunk of samples by the Bayes rule."""
    input:
        CODE,
        samples=SAMPLES,
    output:
        "results/outcomes/shapiro/{model}/{chunk}.exact.npz",
    params:
        settings=plan.settings("shapiro"),
        model=plan.model(),
    log:
        "logs/misclass/classify_exact/{model}/{chunk}.log",
    # Ahead of `simulate`, so that samples which are not kept never pile up.
    priority: 2
    resources:
        mem_mb=plan.memory_mb("shapiro"),
        runtime=60,
    run:
        step("classify_exact", log, output=output[0], **input, **params)


rule classify_approximate:
    """Classify the same samples by each approximation, and compare it with the Bayes rule."""
    input:
        CODE,
        samples=SAMPLES,
        exact=rules.classify_exact.output[0],
    output:
        "results/outcomes/shapiro/{model}/{chunk}.approximate.npz",
    params:
        settings=plan.settings("shapiro"),
        model=plan.model(),
    log:
        "logs/misclass/classify_approximate/{model}/{chunk}.log",
    priority: 2
    resources:
        mem_mb=plan.memory_mb("shapiro"),
        runtime=60,
    run:
        step("classify_approximate", log, output=output[0], **input, **params)


rule asymptotic_variance:
    """Compute a model's limiting proportion, information and variances by quadrature."""
    input:
        CODE,
    output:
        "results/limits/shapiro/{model}.json",
    params:
        model=plan.model(),
    log:
        "logs/misclass/asymptotic_variance/{model}.log",
    run:
        step("asymptotic_variance", log, output=output[0], **params)


rule check_theory:
    """Enumerate labellings for Theorem 1, and simulate Lemma 5 and Proposition 1."""
    input:
        CODE,
    output:
        "results/outcomes/theory/all/{chunk}.npz",
    params:
        seed=plan.config.seed,
        settings=plan.settings("theory"),
    log:
        "logs/misclass/check_theory/{chunk}.log",
    priority: 1
    resources:
        mem_mb=plan.memory_mb("theory"),
        runtime=60,
    run:
        step("simulate", log, study="theory", chunk=wildcards.chunk, output=output[0], **params)


rule classify_unknown:
    """Draw and classify one chunk of samples whose components are unknown."""
    input:
        CODE,
    output:
        "results/outcomes/unknown/all/{chunk}.npz",
    params:
        seed=plan.config.seed,
        settings=plan.settings("unknown"),
    log:
        "logs/misclass/classify_unknown/{chunk}.log",
    priority: 1
    resources:
        mem_mb=plan.memory_mb("unknown"),
        runtime=60,
    run:
        step("simulate", log, study="unknown", chunk=wildcards.chunk, output=output[0], **params)
