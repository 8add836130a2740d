rule table1:
    """Compute the variances and the bound of Sorum and Buehler's Table 1."""
    input:
        CODE,
    output:
        table=TABLE1,
        evidence=TABLE1_EVIDENCE,
    params:
        grid=lambda _: as_data(plan.config.table1),
    log:
        "logs/misclass/table1.log",
    run:
        step("table1", log, **output, **params)


rule estimate_errors:
    """Simulate both examples, and each estimator of an error rate on other margins."""
    input:
        CODE,
    output:
        "results/outcomes/sorum_buehler/all/{chunk}.npz",
    params:
        seed=plan.config.seed,
        settings=plan.settings("sorum_buehler"),
    log:
        "logs/misclass/estimate_errors/{chunk}.log",
    priority: 1
    resources:
        mem_mb=plan.memory_mb("sorum_buehler"),
        runtime=60,
    run:
        step(
            "simulate", log, study="sorum_buehler", chunk=wildcards.chunk, output=output[0], **params
        )
