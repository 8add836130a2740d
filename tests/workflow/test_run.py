"""What a run makes, and that the gate can fail."""

import csv
import json
import os
import re
import subprocess
import sys
import termios

import pandas as pd
import pytest
from workflow_project import MODEL, ROOT, SMALL, TABLE_ONLY, checksums, small

from misclass.replication.plan import slug


def test_it_ends_with_the_verdicts_and_the_reports(small_run):
    lines = small_run.output.splitlines()
    findings, shapiro, sorum_buehler, _, models, misprints, *reports = lines[-9:]
    assert findings == "Findings: 7 errors in the papers, each certified."
    assert shapiro.startswith("Shapiro (1974): 4 errors (2 substantive, 2 harmless slips).")
    assert re.search(r"claims, 43 reproduced, 2 refuted, \d+ not run", sorum_buehler)
    assert re.search(r"should hold: \d+ reproduced, 0 refuted, [1-9]\d* inconclusive", models)
    assert "(results/model_claims.csv), the misprints: 0 reproduced" in misprints
    names = "report.html", "report.pdf", "supplement.pdf"
    assert reports == [str(small_run.folder / "reports" / name) for name in names]
    assert (small_run.folder / "reports/report.pdf").read_bytes().startswith(b"%PDF")


def test_progress_is_one_line_for_each_job(small_run):
    steps = re.findall(r"^(\d+) of (\d+) steps done: (.*)$", small_run.output, re.MULTILINE)
    done, totals, names = zip(*steps, strict=True)
    assert list(map(int, done)) == list(range(1, int(totals[0]) + 1))
    assert f"classify_exact {slug(MODEL['name'])}/0" in names
    assert len(small_run.output.splitlines()) <= len(steps) + 10


def test_a_terminal_gets_a_bar_in_place_of_the_lines(finished):
    (finished.folder / "results/manifest.json").unlink()
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    finished.replicate(stderr=terminal)
    os.close(terminal)
    shown = os.read(screen, 2**16).decode()
    os.close(screen)
    assert re.search(r"\r2 of 3 steps \|.*gate", shown)
    assert "steps done" not in shown


def test_each_jobs_time_and_its_workers_memory_are_recorded(small_run):
    logs = list((small_run.folder / "logs/misclass").rglob("*.log"))
    costs = pd.concat(pd.read_table(log.with_suffix(".tsv")) for log in logs)
    assert len(costs) == small_run.output.count("steps done") - 1  # `all` is no step
    assert (costs[["s", "cpu_s"]] > 0).all(axis=None)
    assert costs["worker_peak_mb"].between(20, 2000).all()


def test_a_users_model_is_studied_and_does_not_gate(small_run):
    assert small_run.claims()["shapiro.theorem3"]["verdict"] == "not run"
    own = pd.read_csv(small_run.folder / "results/model_claims.csv", index_col="id")
    assert own.loc["shapiro.theorem3", "model"] == MODEL["name"]
    assert list((small_run.folder / "results/figures/shapiro").glob("*.svg"))
    assert "Première &lt;b" in (small_run.folder / "reports/report.html").read_text("utf-8")


def test_table1_has_its_columns_at_full_precision(small_run):
    with (small_run.folder / "results/table1.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["m", "c", "var_count", "var_umvu", "bound"]
    assert (len(rows), rows[0]["m"], rows[0]["c"]) == (15, "5", "0.0")
    assert float(rows[0]["bound"]) == pytest.approx(0.1 / 3.141592653589793, rel=1e-14)


def test_the_manifest_has_the_config_the_versions_and_every_checksum(small_run):
    manifest = json.loads((small_run.folder / "results/manifest.json").read_bytes())
    made = checksums(small_run.folder)
    unlisted = ("results/manifest.json", "results/gate.txt")
    assert manifest["sha256"] == {f: sha for f, sha in made.items() if not f.startswith(unlisted)}
    assert manifest["config"]["models"][0]["name"] == MODEL["name"]
    assert {"misclass", "numpy", "scipy", "matplotlib", "typst"} <= set(manifest["versions"])


def test_the_report_lists_the_workflows_rules(small_run):
    html = (small_run.folder / "reports/report.html").read_text("utf-8")
    rules = "".join(file.read_text("utf-8") for file in (ROOT / "workflow/rules").iterdir())
    summaries = re.findall(r'"""([\w ]+)', rules)
    assert len(summaries) == rules.count("run:")
    assert [summary for summary in summaries if summary not in html] == []
    assert "[^/]" not in html


def test_the_manuals_graph_has_every_rule_and_no_other():
    rules = "".join(file.read_text("utf-8") for file in (ROOT / "workflow/rules").iterdir())
    graph = (ROOT / "docs/architecture.md").read_text("utf-8").split("flowchart LR")[1]
    drawn = set(re.findall(r"\w+", graph.split("```")[0]))
    assert drawn == set(re.findall(r"^rule (\w+):", rules, re.MULTILINE))


def test_plain_snakemake_agrees_that_nothing_is_left_and_loads_no_scipy(finished):
    command = ["-X", "importtime", "-m", "snakemake", "--cores", "all", "--configfile", "mine.yaml"]
    result = subprocess.run(
        [sys.executable, *command], cwd=finished.folder, env=finished.env, capture_output=True
    )
    assert result.returncode == 0
    assert b"Nothing to be done" in result.stderr
    assert b"misclass.replication.session" in result.stderr
    assert not re.search(rb"\| +(scipy|matplotlib)\b", result.stderr)


def test_a_dry_run_writes_no_result_and_the_linter_has_no_advice(fresh):
    fresh.configure(SMALL)
    assert {"simulate", "classify_exact", "table1", "report"} <= set(fresh.pending())
    assert not (fresh.folder / "results").exists()
    assert "in a good condition" in fresh.quickly("--", "--lint").stdout


def test_the_config_is_read_once_so_it_may_be_a_pipe_in_any_encoding_of_yaml(finished):
    reader, writer = os.pipe()
    os.write(writer, (finished.folder / "mine.yaml").read_text().encode("utf-16"))
    os.close(writer)
    run = finished.replicate(config=f"/dev/fd/{reader}", pass_fds=[reader])
    os.close(reader)
    assert "Nothing to be done" in run.stdout


def test_a_changed_published_value_and_a_broken_formula_fail_the_gate_after_the_report(fresh):
    fresh.configure(TABLE_ONLY)
    fresh.edit("workflow/claims/sorum_buehler/table1.yaml", '"0.0500"', '"0.0510"')
    # This leaves the column of the changed value, c = 0, as it was.
    doubled = "\n_right = error_variances\nerror_variances = lambda c, m: _right(2 * c, m)\n"
    fresh.edit("src/misclass/error/variances.py", "", doubled)
    output = fresh.quickly(status=1).stdout
    assert "table1.m5.c1.0.bound is refuted" in output
    message = "table1.m5.c0.0.var_count is refuted, expected reproduced"
    assert f"{message}: printed 0.0510, computed 0.05\n" in output
    assert "0.0510" in (fresh.folder / "reports/report.html").read_text("utf-8")
    assert message in fresh.quickly(status=1).stdout


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (small([MODEL | {"g": "gauss(1, 1)"}]), "models[0].g = 'gauss(1, 1)'"),
        (small(n=-5), "studies.shapiro.n = -5"),
    ],
)
def test_a_bad_config_stops_briefly_before_any_job(fresh, config, words):
    fresh.configure(config)
    output = fresh.quickly(status=1).stdout
    assert words in output
    assert "Traceback" not in output
    assert len(output.splitlines()) <= 4
    assert not (fresh.folder / "results").exists()
