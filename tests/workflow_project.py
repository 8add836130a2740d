"""Running the workflow in a copy of the checkout, as a user would."""

import csv
import hashlib
import multiprocessing
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml

ROOT = Path(__file__).parents[1]
PARTS = ["src", "workflow", "profiles", "reports/templates"]
PARTS += ["Snakefile", "config.yaml", "pyproject.toml"]
STUDIES = list(yaml.safe_load((ROOT / "config.yaml").read_bytes())["studies"])

MODEL = {"name": "Première <b>", "g": "norm(1.5, 1)", "h": "norm(0, 1)", "theta": 0.3}
SHAPIRO = {"replicates": 40, "chunk": 40, "n": 30, "larger": [60], "thinning": 4}
TABLE_ONLY = {"models": [], "studies": dict.fromkeys(STUDIES)}
SMALL = {"models": [MODEL], "studies": TABLE_ONLY["studies"] | {"shapiro": SHAPIRO}}
EVERY_STUDY = {
    "models": [
        MODEL | {"name": "<b>#x $y_1 @z"},
        {"name": "counts", "g": "poisson(4)", "h": "poisson(1)", "theta": 0.4},
    ],
    "studies": {study: {"replicates": 40} for study in STUDIES}
    | {
        "shapiro": SHAPIRO,
        "practice": {"replicates": 40, "sizes": [5, 20]},
        "unknown": {"replicates": 1, "sizes": [200], "enumerated": 4},
        "theory": {"replicates": 40, "enumerated": 4},
    },
}

# Imports are most of a dry run. This server has made those of other packages, and none of ours.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        *(f"snakemake.{part}" for part in ("cli", "api", "workflow", "report", "persistence.db")),
        *("filelock", "pydantic.main", "scipy.stats", "tqdm", "workflow_project"),
    ]
)


def small(models=(MODEL,), **shapiro):
    return {"models": list(models), "studies": SMALL["studies"] | {"shapiro": SHAPIRO | shapiro}}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def checksums(folder):
    """Of everything that a run in this folder made."""
    files = [*(folder / "results").rglob("*"), *(folder / "reports").glob("*")]
    return {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in files
        if file.is_file() and file.name != ".snakemake_timestamp"
    }


def be_the_command(project, arguments, output):
    """In a fork of the server, do what `python -m misclass.cli.main` does in this project."""
    assert "misclass" not in sys.modules
    with Path(output).open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.chdir(project.folder)
    os.environ.clear()
    os.environ.update(project.env)
    sys.path.insert(0, project.env["PYTHONPATH"])
    sys.argv[1:] = arguments
    sys.dont_write_bytecode = False
    runpy.run_module("misclass.cli.main", run_name="__main__")


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.env = os.environ | {"PYTHONPATH": str(folder / "src")}
        # Or each run, and each of its workers, would compile the package.
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)

    @classmethod
    def create(cls, folder, source=ROOT):
        for part in PARTS:
            (folder / part).parent.mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree if (source / part).is_dir() else shutil.copy2
            copy(source / part, folder / part)
        return cls(folder)

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder))

    def configure(self, config):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(config))

    def edit(self, name, old, new):
        """Change a file and keep its date, as restoring a backup does."""
        file = self.folder / name
        text, stat = file.read_text("utf-8"), file.stat()
        assert old in text
        file.write_text(text.replace(old, new, 1) if old else text + new, "utf-8")
        os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def start(self, *arguments, config="mine.yaml", **options):
        command = ["-m", "misclass.cli.main", "replicate", "--config", config, *arguments]
        return subprocess.Popen(
            [sys.executable, *command],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            **{"stderr": subprocess.STDOUT} | options,
        )

    def replicate(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            output = process.communicate(timeout=600)[0]
        assert process.returncode == status, output
        return subprocess.CompletedProcess(arguments, status, output)

    def quickly(self, *arguments, status=0):
        """As `replicate`, but spared most imports: in a fork, and with a single worker."""
        arguments = ["replicate", "--config", "mine.yaml", "--cores", "1", *arguments]
        with NamedTemporaryFile("r", encoding="utf-8") as file:
            process = FORKS.Process(target=be_the_command, args=(self, arguments, file.name))
            process.start()
            process.join(timeout=600)
            process.kill()
            output = file.read()
        assert process.exitcode == status, output
        return subprocess.CompletedProcess(arguments, status, output)

    def pending(self):
        """The number of jobs that a run would start, by rule."""
        output = self.quickly("--", "--dry-run").stdout
        assert "Job stats" in output or "Nothing to be done" in output
        counts = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
        return {rule: int(n) for rule, n in counts.items() if rule not in ("all", "total")}

    def claims(self):
        with (self.folder / "results/claims.csv").open(encoding="utf-8") as file:
            return {row["id"]: row for row in csv.DictReader(file)}
