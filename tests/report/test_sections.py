"""The real templates on a tiny run's evidence, with results of our own choosing put into it."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from misclass.replication import artifacts
from misclass.replication.certificate import read_certificates
from misclass.replication.config import parse_config
from misclass.replication.evidence import Measurement
from misclass.replication.ledger import read_ledger
from misclass.replication.plan import Plan
from misclass.replication.report.source import Findings, Source, source
from misclass.replication.review import review

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(replicated):
    config = parse_config(json.loads((replicated / artifacts.MANIFEST).read_bytes())["config"])
    evidence = {"table1": {"": artifacts.read_evidence(replicated / artifacts.TABLE1_EVIDENCE)}}
    for case in Plan(config).cases:
        found = artifacts.read_evidence(replicated / case.files(artifacts.EVIDENCE)[0])
        evidence.setdefault(case.study, {})[case.model_name] = found
    certificates = read_certificates(replicated / artifacts.CERTIFICATES)
    judged = review(read_ledger(ROOT / "workflow" / "claims"), evidence, certificates, config)
    sources = defaultdict(lambda: Source(["rule"], ["file"], 1))
    return Findings(config, judged, evidence, {}, sources, [], {})


def written(findings):
    """The Typst source, with each printed value as plain text."""
    text = source(findings, ROOT / "reports" / "templates")
    return " ".join(re.sub(r'#"([^"]*)";', r"\1", text).replace("$", "").split())


def exactly(value, n):
    return Measurement(value, value - 1e-4, value + 1e-4, 3e-5, n=n, replicates=100)


def test_the_advice_on_rules_follows_the_differences_in_error_rates(run):
    # The Bayes rule's error rate less the plug-in rule's at n = 5 and 20, in each of two models.
    differences = {
        "good": [(-0.05, 0), (0.01, 0)],
        "uniform": [(0.04, -0.02), (0.02, -0.02)],
        "bad": [(0.01, 0.01), (-0.01, -0.01)],
    }
    for prior, by_model in differences.items():
        for found, values in zip(run.evidence["practice"].values(), by_model, strict=True):
            found.data["choice"][prior] = list(map(exactly, values, (5, 20), strict=True))
    text = written(run)
    assert (
        "trust:* use the Bayes rule at n = 5. On average it saves 2 errors in 100 items at n = 5. "
        "It loses in “counts” at n = 5, by up to 1 in 100. From n = 20 on, use either."
    ) in text.replace("2.0 ", "2 ")
    assert re.search(
        r"prior\):\* use the Bayes rule at n = 20\..*? Use the plug-in rule at n = 5", text
    )
    assert "wrong:* neither rule clearly wins on average. This run finds no size" in text


@pytest.mark.parametrize(
    ("loses_from", "advice"),
    [
        (20, "With 20 or more test observations, count the errors"),
        (320, "With 320 or more test observations, count the errors"),
        (1000, "This run finds no size from which the count beats"),
    ],
)
def test_the_advice_on_counting_follows_the_mean_squared_errors(run, loses_from, advice):
    found = run.evidence["sorum_buehler"][""].measurements
    for name, each in found.items():
        if re.fullmatch(r"\w+\.m\d+\.umvu\.mse", name):
            found[name] = exactly(2.0 if each.n >= loses_from else 0.5, each.n)
    assert advice in written(run)


def test_a_large_grid_is_cut_short_but_table_1_stays_whole(run):
    [table] = run.evidence["table1"].values()
    extra = [table.data["rows"][0] | {"m": m} for m in range(100, 300)]
    longer = replace(table, data={"rows": extra + table.data["rows"]})
    text = written(replace(run, evidence=run.evidence | {"table1": {"": longer}}))
    assert "It shows 30 of this run's 215 rows" in text
    assert text.count("†") == 2
    assert "[0.0001]" in text
