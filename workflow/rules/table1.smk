rule table1:
    """Compute the variances and the bound of Sorum and Buehler's Table 1."""
    input:
        "results/jobs/table1.json",
    output:
        TABLE1,
        TABLE1_EVIDENCE,
    log:
        "logs/table1.log",
    shell:
        RUN + LOG
