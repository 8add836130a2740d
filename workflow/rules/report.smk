rule figures:
    """Draw a study's figures."""
    input:
        "results/jobs/figures/{study}.json",
        plan.each(EVIDENCE),
    output:
        directory(FIGURES),
    log:
        "logs/figures/{study}.log",
    shell:
        RUN + LOG


rule report:
    """Render the HTML and the PDF report from one source."""
    input:
        "results/jobs/report.json",
        plan.each(EVIDENCE),
        TABLE1_EVIDENCE,
        plan.each(FIGURES),
        CLAIMS,
    output:
        HTML,
        PDF,
    log:
        "logs/report.log",
    resources:
        mem_mb=2000,
    shell:
        RUN + " {TEMPLATES:q}" + LOG


rule manifest:
    """Record the config, the packages' versions and the checksum of every artifact."""
    input:
        "results/jobs/manifest.json",
        *map(plan.each, plan.kept()),
        TABLE1,
        TABLE1_EVIDENCE,
        CLAIMS,
        HTML,
        PDF,
    output:
        MANIFEST,
    log:
        "logs/manifest.log",
    localrule: True
    shell:
        RUN + LOG


rule gate:
    """Fail, once the reports are written, if a verdict is the opposite of the expected one."""
    input:
        "results/jobs/gate.json",
        CLAIMS,
        MANIFEST,
    output:
        GATE,
    log:
        "logs/gate.log",
    localrule: True
    shell:
        RUN + LOG
