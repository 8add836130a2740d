"""Replicate Shapiro (1974) and Sorum and Buehler (1968). See docs/architecture.md."""

import os
from pathlib import Path

from misclass.replication import session
from misclass.replication.artifacts import (
    APPROXIMATE, CERTIFICATES, CLAIMS, EVIDENCE, EXACT, FIGURES, GATE, HTML, ILLUSTRATIONS,
    LIMITS, MANIFEST, MODEL_CLAIMS, OUTCOMES, PDF, SUPPLEMENT, TABLE1, TABLE1_EVIDENCE,
)
from misclass.replication.plan import as_data
from misclass.replication.session import CODE, CODE_TO_DRAW, LEDGER_SUMS, TEMPLATE_SUMS
from misclass.replication.workers import step

# Relative, so that moving a checkout reruns nothing.
ROOT = Path(os.path.relpath(Path(workflow.basedir).resolve()))
# Their checksums, and not their dates, say when these have changed.
LEDGER, TEMPLATES = ROOT / "workflow/claims", ROOT / "reports/templates"

configfile: ROOT / "config.yaml"

plan = session.make_plan(config)

wildcard_constraints:
    study="|".join(plan.config.studies) or "(?!)",
    model="[^/]+",
    chunk=r"\d+",

rule all:
    input:
        plan.results,
        lambda _: session.single_outputs(workflow.rules),

include: "workflow/rules/shapiro.smk"
include: "workflow/rules/sorum_buehler.smk"
include: "workflow/rules/beyond.smk"
include: "workflow/rules/certificates.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/report.smk"

# On a cluster every job reads this file again.
if workflow.is_main_process:
    session.start(plan, workflow.rules, LEDGER, TEMPLATES)
else:
    session.rejoin(plan)
