rule summarise:
    """Turn a study's outcomes into measurements with Monte Carlo intervals."""
    input:
        CODE,
        outcomes=plan.each(OUTCOMES, EXACT, APPROXIMATE),
        limits=plan.each(LIMITS),
    output:
        EVIDENCE,
    params:
        settings=plan.settings(),
        model=plan.model(),
    log:
        "logs/misclass/summarise/{study}/{model}.log",
    resources:
        mem_mb=plan.memory_mb(),
        runtime=30,
    run:
        step("summarise", log, study=wildcards.study, output=output[0], **input, **params)


rule claims:
    """Judge every claim of the ledger and its rivals, and the theorems on each model."""
    input:
        CODE, LEDGER_SUMS,
        table1=TABLE1_EVIDENCE,
        evidence=plan.each(EVIDENCE),
        certificates=CERTIFICATES,
        ledger=ancient(LEDGER),
    output:
        claims=CLAIMS,
        by_model=MODEL_CLAIMS,
    params:
        models=plan.model_names,
        config=lambda _: as_data(plan.config),
    log:
        "logs/misclass/claims.log",
    localrule: True
    run:
        step("claims", log, **input, **output, **params)
