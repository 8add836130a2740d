rule summarise:
    """Turn a study's outcomes into measurements with Monte Carlo intervals."""
    input:
        "results/jobs/summarise/{study}/{model}.json",
        plan.each(OUTCOMES),
        plan.each(LIMITS),
    output:
        EVIDENCE,
    log:
        "logs/summarise/{study}/{model}.log",
    resources:
        mem_mb=plan.memory_mb,
        runtime=30,
    shell:
        RUN + LOG


rule claims:
    """Judge every claim of the ledger."""
    input:
        "results/jobs/claims.json",
        plan.each(EVIDENCE),
        TABLE1_EVIDENCE,
    output:
        CLAIMS,
    log:
        "logs/claims.log",
    localrule: True
    shell:
        RUN + LOG
