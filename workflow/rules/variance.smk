rule variance:
    """Compute a model's limiting proportion, information and variances by quadrature."""
    input:
        "results/jobs/variance/{study}/{model}.json",
    output:
        LIMITS,
    log:
        "logs/variance/{study}/{model}.log",
    shell:
        RUN + LOG
