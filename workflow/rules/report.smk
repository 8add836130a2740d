rule figures:
    """Draw a study's figures."""
    input:
        CODE, CODE_TO_DRAW, LEDGER_SUMS,
        evidence=plan.each(EVIDENCE),
        ledger=ancient(LEDGER),
    output:
        directory(FIGURES),
    params:
        models=plan.model_names,
    log:
        "logs/misclass/figures/{study}.log",
    run:
        step("figures", log, study=wildcards.study, output=output[0], **input, **params)


rule illustrations:
    """Draw the figures of the errors that need no simulation."""
    input:
        CODE, CODE_TO_DRAW, LEDGER_SUMS,
        certificates=CERTIFICATES,
        ledger=ancient(LEDGER),
    output:
        directory(ILLUSTRATIONS),
    log:
        "logs/misclass/illustrations.log",
    run:
        step("illustrations", log, output=output[0], **input)


rule report:
    """Render the article, its supplement, and the web page that has both, from one source."""
    input:
        CODE, CODE_TO_DRAW, LEDGER_SUMS, TEMPLATE_SUMS,
        CLAIMS,
        table1=TABLE1_EVIDENCE,
        evidence=plan.each(EVIDENCE),
        figures=plan.each(FIGURES),
        illustrations=ILLUSTRATIONS,
        certificates=CERTIFICATES,
        ledger=ancient(LEDGER),
        templates=ancient(TEMPLATES),
    output:
        html=HTML,
        pdf=PDF,
        supplement=SUPPLEMENT,
    params:
        models=plan.model_names,
        config=lambda _: as_data(plan.config),
        rules=lambda _: session.describe(workflow.rules),
        versions=lambda _: session.versions(),
    log:
        "logs/misclass/report.log",
    resources:
        mem_mb=2000,
    run:
        step("report", log, **input, **output, **params)


rule manifest:
    """Record the config, the packages' versions and the checksum of every artifact."""
    input:
        plan.results,
        # Those of the rules above, and not yet this one's or the gate's.
        session.single_outputs(workflow.rules),
    output:
        MANIFEST,
    params:
        config=lambda _: as_data(plan.config),
        versions=lambda _: session.versions(),
    log:
        "logs/misclass/manifest.log",
    localrule: True
    run:
        step("manifest", log, files=input, output=output[0], **params)


rule gate:
    """Fail, once the reports are written, if a verdict or a certificate goes the other way."""
    input:
        MANIFEST,
        table1=TABLE1_EVIDENCE,
        evidence=plan.each(EVIDENCE),
        certificates=CERTIFICATES,
        ledger=ancient(LEDGER),
    output:
        GATE,
    params:
        models=plan.model_names,
        config=lambda _: as_data(plan.config),
    log:
        "logs/misclass/gate.log",
    localrule: True
    run:
        step("gate", log, output=output[0], **input, **params)
