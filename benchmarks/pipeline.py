"""The replication as a whole, and each rule, with the default replicates and ten times as many."""

import compileall
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import psutil
import yaml
from measure import duration, header, megabytes, process, row

ROOT = Path(__file__).parents[1]


def replicate(project: Path, *arguments: str) -> tuple[float, int]:
    """The time of a run on two cores, with the code in `project`, and its peak memory in bytes.

    That is the sum over Snakemake and its workers. It is sampled, and so may miss a brief peak.
    """
    command = "-m", "misclass.cli.main", "replicate", "--cores", "2", "--out", str(project)
    source, peak = str(project / "src"), 0
    with ThreadPoolExecutor() as pool:
        run = pool.submit(process, sys.executable, *command, *arguments, PYTHONPATH=source)
        while wait([run], timeout=0.2).not_done:
            with suppress(psutil.NoSuchProcess):
                # The first is the process that times the others.
                running = psutil.Process().children(recursive=True)[1:]
                peak = max(peak, sum(each.memory_info().rss for each in running))
    return run.result()[0], peak


def bare_start() -> float:
    """The time that Snakemake takes to find that an empty workflow has nothing to do."""
    with TemporaryDirectory() as folder:
        # With no input, `all` would run as a job, and Snakemake would idle for a second after it.
        (Path(folder) / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
        where = "--snakefile", f"{folder}/Snakefile", "--directory", folder
        command = sys.executable, "-m", "snakemake", "--cores", "2", *where
        return median(process(*command)[0] for _ in range(5))


def copy(project: Path) -> Path:
    """A copy of the checkout, whose templates may be edited."""
    for folder in ("src", "workflow", "profiles", "reports/templates"):
        shutil.copytree(ROOT / folder, project / folder)
    for file in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / file, project)
    compileall.compile_dir(project / "src", quiet=1)  # As an installation does.
    return project


def rule_costs(project: Path) -> dict[str, list[str]]:
    """Each rule's number of jobs and their total time."""
    logs = project / "logs/misclass"
    jobs = pd.concat(
        pd.read_table(file).assign(rule=file.relative_to(logs).with_suffix("").parts[0])
        for file in logs.rglob("*.tsv")
    )
    return {
        rule: [str(len(costs)), duration(costs["s"].sum())] for rule, costs in jobs.groupby("rule")
    }


def main() -> None:
    """Print both tables."""
    header("Replication", "Run", "Time", "Bare starts", "Peak memory", "Results on disk")
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        usual, large = copy(Path(first)), copy(Path(second))
        bare = bare_start()

        def show(name: str, seconds: float, peak: int = 0, project: Path | None = None) -> None:
            sizes = megabytes(peak) if peak else "", size(project) if project else ""
            row([name, duration(seconds), f"{seconds / bare:.1f}", *sizes])

        show("Snakemake on an empty workflow", bare)
        show("Default, cold", *replicate(usual), usual)
        show("Again, with nothing to do", median(replicate(usual)[0] for _ in range(5)))
        with (usual / "reports/templates/report.typ").open("a") as template:
            template.write("\nOne more sentence.\n")
        show("After a template edit", *replicate(usual))

        studies = yaml.safe_load((ROOT / "config.yaml").read_text())["studies"]
        more = {name: {"replicates": 10 * study["replicates"]} for name, study in studies.items()}
        (large / "more.yaml").write_text(yaml.safe_dump({"keep_samples": False, "studies": more}))
        taken = replicate(large, "--config", str(large / "more.yaml"))
        show("10× the replicates, samples not kept", *taken, large)

        columns = "Jobs", "Time"
        header("Rules", "Rule", *columns, *(f"{column} at 10×" for column in columns))
        larger = rule_costs(large)
        for rule, costs in rule_costs(usual).items():
            row([f"`{rule}`", *costs, *larger[rule]])


def size(project: Path) -> str:
    """The size of a run's results."""
    files = (file for file in (project / "results").rglob("*") if file.is_file())
    return megabytes(sum(file.stat().st_size for file in files))
