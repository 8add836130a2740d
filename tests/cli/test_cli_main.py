"""The command as a process: what it imports, how it stops, and what a terminal sees."""

import subprocess
import sys

import pytest

from misclass.cli import classify as command

SLOW = {"scipy.stats", "scipy.optimize", "pandas", "matplotlib", "openpyxl", "tqdm", "snakemake"}


def rules_but(*used):
    rules = {"exact", "approximate", "reference", "null", "unknown", "model"} - set(used)
    return {f"misclass.mixture.{rule}" for rule in rules} | {"misclass.error", "pyarrow.parquet"}


# These need a distribution of scipy.stats, which itself imports scipy.optimize.
BUT_STATS = SLOW - {"scipy.stats", "scipy.optimize"}
CLASSIFY = "classify in.csv --column z --out out.csv"


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", SLOW | {"numpy", "pyarrow", "pydantic"}),
        ("error in.csv --score z --label y", SLOW | {"misclass.mixture"}),
        (f"{CLASSIFY} --as log-ratio", SLOW | {"scipy"} | rules_but("exact")),
        (
            f"{CLASSIFY} --reference in.csv --reference-label y",
            SLOW | rules_but("reference"),
        ),
        (f"{CLASSIFY} --g norm(2) --h norm", BUT_STATS | rules_but("exact", "model")),
        (f"{CLASSIFY} --h norm", BUT_STATS | rules_but("null")),
        (f"{CLASSIFY} --family normal", SLOW - {"scipy.optimize"} | rules_but("unknown")),
    ],
)
def test_nothing_slow_is_imported_without_need(tmp_path, line, unwanted):
    rows = (f"{z / 10 + 2 * y},{y}\n" for z in range(-12, 13) for y in (0, 1))
    (tmp_path / "in.csv").write_text("z,y\n" + "".join(rows))
    code = (
        "import sys; from misclass.cli.main import main; "
        "status = main(); print(*sys.modules); sys.exit(status)"
    )
    arguments = [sys.executable, "-c", code, *line.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True)
    modules = set(done.stdout.splitlines()[-1].split())
    assert "misclass.cli.options" in modules
    assert not modules & unwanted


def test_usage_errors_are_short(misclass):
    assert "name a command" in misclass("").refusal
    assert "--column" in misclass("classify in.csv").refusal
    assert misclass("--version").out.startswith("misclass 0.")


def test_an_interrupt_leaves_nothing(classify, monkeypatch, tmp_path):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(command, "write_table", interrupt)
    assert classify([1]).status == 130
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_progress_shows_only_on_a_terminal_and_is_erased(classify, monkeypatch):
    assert classify([1]).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    *lines, erased, rest = classify([1]).err.split("\r")
    assert "%" in lines[1]
    assert (erased.strip(), rest) == ("", "")
    assert len(erased) >= len(lines[-1].rstrip())
