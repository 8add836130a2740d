"""The wheel, the sdist and a git URL carry the workflow, and nothing that a run built."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import yaml
from workflow_project import ROOT, TABLE_ONLY


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def install(source, target):
    """The package alone, offline: its dependencies are those of the running tests."""
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache", "--target", target]
    run(sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable, *options, source)
    package = target / "misclass"
    return {f.relative_to(package): f.read_bytes() for f in package.rglob("*") if f.is_file()}


def test_each_way_installs_the_same_package_which_replicates(fresh, tmp_path):
    folder = fresh.folder
    for name in ("README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for name in ("results/built.csv", "reports/report.pdf", "logs/built.log", ".snakemake/built"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    run(sys.executable, "-m", "hatchling", "build", cwd=folder)
    (wheel,), (sdist,) = folder.glob("dist/*.whl"), folder.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = archive.getnames()
    assert not [name for name in names if "/built" in name or name.endswith((".pdf", ".pyc"))]

    files = install(wheel, tmp_path / "wheel")
    assert not [file for file in files if file.suffix in (".pdf", ".pyc", ".log")]
    assert Path("py.typed") in files
    assert install(sdist, tmp_path / "sdist") == files
    if shutil.which("git"):
        git = "git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"
        for step in (["init"], ["add", "."], ["commit", "--message", "Test"]):
            run(*git, *step, cwd=folder)
        assert install(f"git+{folder.as_uri()}", tmp_path / "git") == files

    shutil.rmtree(folder)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(TABLE_ONLY))
    env = os.environ | {"PYTHONPATH": str(tmp_path / "wheel"), "PATH": os.defpath}
    command = tmp_path / "wheel/bin/misclass", "replicate", "--out", "out", "--config", "mine.yaml"
    output = run(*command, cwd=tmp_path, env=env)
    assert "43 reproduced, 2 refuted" in output
    assert str(tmp_path / "wheel/misclass/project") in output
    reports = sorted(path.name for path in (tmp_path / "out/reports").iterdir())
    assert reports == ["report.html", "report.pdf", "supplement.pdf"]
