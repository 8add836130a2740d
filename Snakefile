"""Replicate Shapiro (1974) and Sorum and Buehler (1968). See docs/architecture.md."""

import sys
from pathlib import Path

from misclass.replication.artifacts import (
    CLAIMS, EVIDENCE, FIGURES, GATE, HTML, LIMITS, MANIFEST, OUTCOMES, PDF, SAMPLES, TABLE1,
    TABLE1_EVIDENCE,
)
from misclass.replication.planning import session

ROOT = Path(workflow.basedir)
TEMPLATES = str(ROOT / "reports/templates")

configfile: ROOT / "config.yaml"

plan = session.make_plan(config)

# A rule's first input is its job file, which names the step and holds its slice of the config.
PYTHON = sys.executable
RUN = "{PYTHON:q} -P -m misclass.replication.steps.run {input[0]:q}"
# The log takes all of a job's output, and the console its warnings and errors.
LOG = " 2>&1 >>{log:q} | tee -a {log:q} >&2"

wildcard_constraints:
    study=plan.studies(),
    model="[^/]+",
    chunk=r"\d+",

rule all:
    input:
        plan.results(),
        MANIFEST,
        GATE,

include: "workflow/rules/simulate.smk"
include: "workflow/rules/classify.smk"
include: "workflow/rules/variance.smk"
include: "workflow/rules/table1.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/report.smk"

# On a cluster every job reads this file again.
if workflow.is_main_process:
    session.start(plan, ROOT, workflow.rules)
