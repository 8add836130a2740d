"""A change reruns what depends on it, and nothing else."""

import shutil

import pytest
from workflow_project import MODEL, checksums, put, small


def once(*rules):
    """These rules, and those at the end of every run."""
    return dict.fromkeys([*rules, "report", "manifest", "gate"], 1)


AFTER_OUTCOMES = once("summarise", "figures", "claims")
CLASSIFY = once("classify_exact", "classify_approximate", "asymptotic_variance")


def test_touching_everything_and_editing_a_command_reruns_nothing(finished):
    finished.edit("src/misclass/cli/classify.py", "", "\nEDITED = True\n")
    for part in ("src", "workflow", "reports/templates", "Snakefile", "*.yaml"):
        for file in [*finished.folder.glob(part), *finished.folder.glob(f"{part}/**/*")]:
            file.touch()
    assert finished.pending() == {}


def test_a_template_edit_only_renders_again(finished):
    finished.edit("reports/templates/report.typ", "", "\nA last word.\n")
    assert finished.pending() == once()


def test_a_ledger_edit_only_judges_again(finished):
    finished.edit("workflow/claims/sorum_buehler/table1.yaml", '"0.0500"', '"0.050"')
    assert finished.pending() == once("claims", "figures", "illustrations")


@pytest.mark.parametrize("records", ["kept", "deleted"])
def test_a_library_edit_is_seen_with_an_old_date(finished, records):
    if records == "deleted":
        shutil.rmtree(finished.folder / ".snakemake")
    finished.edit("src/misclass/mixture/exact.py", "", "\nEDITED = True\n")
    assert set(finished.pending()) >= {"simulate", "table1", *CLASSIFY, *AFTER_OUTCOMES}


def test_a_changed_config_is_seen_without_snakemakes_records(finished):
    shutil.rmtree(finished.folder / ".snakemake")
    finished.configure(small() | {"seed": 5})
    assert "simulate" in finished.pending()


def test_a_new_seed_is_seen_after_the_samples_are_gone(finished):
    shutil.rmtree(finished.folder / "results/samples")
    finished.configure(small() | {"keep_samples": False})
    assert finished.pending() == once("claims")
    finished.configure(small() | {"keep_samples": False, "seed": 5})
    assert set(finished.pending()) >= {"simulate", "classify_exact", *AFTER_OUTCOMES}


def test_another_version_of_a_package_reruns_what_uses_it(finished):
    for package, simulates in [("matplotlib", False), ("numpy", True)]:
        record = finished.folder / f"src/{package}-99.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {package}\nVersion: 99\n")
        pending = finished.pending()
        assert {"figures", "report"} <= set(pending)
        assert ("simulate" in pending) == ("table1" in pending) == simulates


def test_a_new_model_leaves_the_other_alone(finished):
    finished.configure(small([MODEL | {"name": "new", "theta": 0.6}, MODEL]))
    assert finished.pending() == AFTER_OUTCOMES | CLASSIFY | once("simulate")


def test_another_prior_keeps_the_samples(finished):
    finished.configure(small([MODEL | {"prior": "beta(2, 2)"}]))
    assert finished.pending() == AFTER_OUTCOMES | CLASSIFY


def test_a_mistake_in_the_config_costs_no_results(finished):
    finished.configure(small([MODEL | {"h": MODEL["g"]}]))
    assert "models[0].g = 'norm(1.5, 1)'" in finished.quickly(status=1).stdout
    finished.configure(small())
    assert finished.pending() == {}


def test_more_replicates_add_a_chunk_whose_samples_need_not_be_kept(finished):
    (first,) = finished.folder.glob("results/outcomes/shapiro/*/0.exact.npz")
    written = first.stat().st_mtime_ns
    finished.configure(small(replicates=80) | {"keep_samples": False})
    finished.quickly("--", "--until", "classify_approximate")
    assert first.stat().st_mtime_ns == written
    assert first.with_name("1.exact.npz").read_bytes() != first.read_bytes()
    assert not list(finished.folder.glob("results/samples/shapiro/*/1.npz"))
    assert finished.pending() == AFTER_OUTCOMES


def test_a_removed_model_leaves_the_report_and_the_manifest(finished):
    finished.configure(small([]))
    finished.quickly()
    assert "Première" not in (finished.folder / "reports/report.html").read_text("utf-8")
    assert "results/outcomes" not in (finished.folder / "results/manifest.json").read_text()


def test_deleted_artifacts_come_back_and_files_not_in_the_way_stay(finished, small_run):
    files = {"logs/report.log": "mine", "results/figures/theory/mine.svg": "mine"}
    put(finished.folder, files | {"results/figures/theory/index.txt": "gone.svg\n"})
    (finished.folder / "reports/report.pdf").unlink()
    (finished.folder / "results/table1.csv").unlink()
    min((finished.folder / "results/figures/shapiro").glob("*.svg")).unlink()
    assert "simulate" not in finished.quickly().stdout
    assert {name: (finished.folder / name).read_text() for name in files} == files
    shutil.rmtree(finished.folder / "results/figures/theory")
    assert checksums(finished.folder) == checksums(small_run.folder)
