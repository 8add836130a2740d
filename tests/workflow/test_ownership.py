"""The pipeline replaces and deletes only what it wrote."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from workflow_project import SMALL, put

from misclass.replication import artifacts, ownership
from misclass.replication.config import InputError


def clean(project):
    command = [sys.executable, "-m", "misclass.replication.ownership"]
    subprocess.run(command, cwd=project.folder, env=project.env, check=True)


def left(folder):
    files = (file for part in ("results", "reports", "logs") for file in (folder / part).rglob("*"))
    names = (file.relative_to(folder).as_posix() for file in files if file.is_file())
    return {name for name in names if not name.startswith("reports/templates/")}


def test_a_users_files_stop_the_run_before_any_work(fresh):
    names = ["results/table1.csv", "reports/report.pdf", "results/figures/shapiro/mine.svg"]
    put(fresh.folder, dict.fromkeys(names, "mine"))
    fresh.configure(SMALL)
    output = fresh.quickly(status=1).stdout
    assert all(name in output for name in [*names, "--out"])
    assert "Traceback" not in output
    assert left(fresh.folder) == set(names)
    assert {(fresh.folder / name).read_text() for name in names} == {"mine"}


def test_a_file_in_a_folders_place_stops_the_run(fresh):
    put(fresh.folder, {"results": "mine", "logs": "mine"})
    fresh.configure(SMALL)
    output = fresh.quickly(status=1).stdout
    assert all(str(fresh.folder / name) in output for name in ("results", "logs"))
    assert "--out" in output


def test_every_report_is_the_users_once_they_have_changed_it(finished):
    reports = list(finished.folder.glob("reports/*.*"))
    for report in reports:
        report.write_bytes(report.read_bytes() + b"my notes")
    output = finished.quickly(status=1).stdout
    assert all(str(report) in output for report in reports)
    clean(finished)
    assert {finished.folder / name for name in left(finished.folder)} == set(reports)


@pytest.mark.parametrize("lost", [["results", "logs"], [".misclass-written"]])
def test_a_folder_that_has_lost_a_part_is_still_the_pipelines(finished, lost):
    for part in [*lost, ".snakemake"]:
        shutil.rmtree(finished.folder / part)
    assert "report" in finished.pending()


def test_cleaning_leaves_the_users_files_and_nothing_else(finished):
    names = ["results/mine.csv", "results/figures/shapiro/mine.svg", "logs/misclass/mine.log"]
    put(finished.folder, dict.fromkeys(names, "mine"))
    clean(finished)
    assert left(finished.folder) == set(names)
    assert not (finished.folder / "results/samples").exists()
    assert not (finished.folder / ".snakemake").exists()


# The start of each kind of file, as version 0.1.0 wrote it.
RELEASED = {
    "results/table1.csv": "m,c,var_count,var_umvu,bound\n5,0.0,0.05,0.032,0.0318\n",
    "results/claims.csv": "id,printed,computed,standard_error,verdict,expected\n",
    "results/samples/shapiro/atom/0.npz": "PK",
    "results/evidence/theory/all.json": '{\n "measurements": {}}',
    "results/figures/theory/index.txt": "newton.svg\n",
    "results/figures/theory/newton.svg": '<?xml version="1.0"?> <!DOCTYPE svg',
    "reports/report.html": "<title>Two papers on misclassification, put to the test</title>",
}
OUTPUTS = [*(name for name in RELEASED if "figures" not in name), "results/figures/theory"]
JOB = {"results/jobs/gate.json": '{\n "step": "gate.gate"}'}


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A folder of version 0.1.0, whose run stopped before the manifest."""
    monkeypatch.chdir(tmp_path)
    put(tmp_path, JOB | RELEASED | {"logs/table1.log": "table1: 0.4 s, 60 MB\n"})
    os.utime("results/jobs/gate.json", (0, 0))
    return tmp_path


def finish(folder):
    listed = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in RELEASED.items()}
    manifest = json.dumps({"versions": {"misclass": "0.1.0"}, "sha256": listed})
    put(folder, {artifacts.MANIFEST: manifest, artifacts.GATE: "143 reproduced, 17 refuted\n"})


@pytest.mark.parametrize("whole", [True, False])
def test_a_released_folder_is_the_pipelines(released, whole):
    if whole:
        finish(released)
    ownership.take([*OUTPUTS, artifacts.MANIFEST, artifacts.GATE])
    assert all(artifacts.is_recorded(Path(name)) for name in RELEASED)
    ownership.clean()
    assert list(released.iterdir()) == []


@pytest.mark.parametrize(
    ("whole", "content"), [(True, RELEASED["results/table1.csv"] + "mine"), (False, "mine")]
)
def test_a_users_file_in_a_released_folder_is_theirs(released, whole, content):
    if whole:
        finish(released)
    put(released, {"results/table1.csv": content})
    with pytest.raises(InputError, match=r"since:\n  \S*results/table1.csv\nMove"):
        ownership.take(OUTPUTS)


def test_a_link_is_the_users(released):
    Path("reports/report.pdf").symlink_to("elsewhere.pdf")
    with pytest.raises(InputError, match=r"report\.pdf"):
        ownership.take(["reports/report.pdf"])
