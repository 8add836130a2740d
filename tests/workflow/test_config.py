"""The config's checks, and the plan that it leads to."""

import re

import pytest
import yaml
from workflow_project import MODEL, ROOT, small

from misclass.replication.config import InputError, check_models, merge, parse_config, read_yaml
from misclass.replication.plan import Plan, slug
from misclass.replication.shapiro.samples import predictions
from misclass.replication.study import Model

DEFAULTS = read_yaml(ROOT / "config.yaml")


def checked(changes):
    config = parse_config(merge(DEFAULTS, changes))
    Plan(config).check_size()
    check_models(config.models)
    return config


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sead": 3}, "sead = 3: unknown key"),
        ({"seed": -1}, "seed = -1"),
        ({"seed": True}, "seed = True"),
        ({"studies": {"shapiro": {"replicate": 5}}}, "studies.shapiro.replicate = 5: unknown key"),
        ({"studies": {"fisher": {}}}, "studies.fisher = {}: unknown study"),
        ({"studies": ["shapiro"]}, "studies = ['shapiro']"),
        ({"studies": []}, "studies = []"),
        ({"table1": 5}, "table1 = 5: should hold keys and values"),
        ({"table1": {"c": [True]}}, "table1.c[0] = True"),
        (small(replicates="1.25e1"), "studies.shapiro.replicates = "),
        (yaml.safe_load("models: [{name: a, g: norm(2, 1), h: norm, theta: 0.3}]"), "quote a"),
        ({"table1": {"m": [5, -10]}}, "table1.m[1] = -10"),
        ({"table1": {"c": [1, 1.0]}}, "table1.c = [1, 1.0]: should not repeat"),
        ({"table1": {"c": [float("nan")]}}, "table1.c[0] = nan"),
        (small(replicates=0), "studies.shapiro.replicates = 0"),
        (small(replicates=10**400), "studies.shapiro.replicates = 1000"),
        (small([MODEL | {"name": "a\bc"}]), r"models[0].name = 'a\x08c': should be one line"),
        (small([MODEL | {"name": " "}]), "models[0].name = ' '"),
        (small([MODEL | {"theta": 1}]), "models[0].theta = 1"),
        (small([{"name": "a", "g": "norm()", "theta": 0.5}]), "models[0].h is missing"),
        (small([MODEL | {"name": n} for n in range(33)]), "at most 32 items"),
        (small([MODEL, MODEL]), "models[1].name = 'Première <b>': is used twice"),
        (small([MODEL | {"g": "print(1)"}]), "models[0].g = 'print(1)'"),
        (small([MODEL | {"g": "norm(loc=0)"}]), "models[0].g = 'norm(loc=0)', h = 'norm(0, 1)'"),
        (small([MODEL | {"prior": "norm(0, 1)"}]), "models[0].prior = 'norm(0, 1)'"),
        (small([MODEL | {"g": "pareto(0.033)", "h": "pareto(3)"}]), "cannot be integrated"),
        (small(replicates=10**9), "GB of disk, beyond limits.disk_gb = 20"),
        (small(n=10**7, larger=[]), "GB of memory in one job, beyond limits.memory_gb = 8"),
        (small(replicates=50_000, chunk=1), "150,000 jobs, beyond limits.jobs = 30000"),
    ],
)
def test_a_fault_is_named_by_key_and_value(changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        checked(changes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "not valid YAML"),
        ("- 1", "keys and values"),
        (None, "cannot"),
        ("seed: 2001-13-45", "month"),
        ("studies: {theory: null}\nseed: 1\nstudies: {}", "key studies on line 3 repeats line 1"),
        ("models:\n- g: norm\n  g: expon", "key g on line 3 repeats line 2"),
    ],
)
def test_a_file_that_is_no_config_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message) as error:
        read_yaml(tmp_path / "mine.yaml")
    assert "mine.yaml" in str(error.value)


def test_a_key_may_override_one_that_is_merged_in(tmp_path):
    (tmp_path / "mine.yaml").write_text("a: &a {x: 1, y: 2}\nb: &b {<<: *a, x: 3}\nc: {<<: *b}")
    assert read_yaml(tmp_path / "mine.yaml")["c"] == {"x": 3, "y": 2}


def test_the_text_that_snakemake_and_yaml_hand_over_is_coerced():
    changes = small([MODEL | {"theta": "1e-3"}], replicates="8e1", chunk="40")
    changes["studies"]["theory"] = "null"
    config = checked(changes | {"keep_samples": "false"})
    assert (config.models[0].theta, config.keep_samples) == (0.001, False)
    assert {name: study.replicates for name, study in config.studies.items()} == {"shapiro": 80}


@pytest.mark.parametrize(("g", "h"), [("gamma(0.01)", "gamma(2)"), ("levy", "expon")])
def test_a_model_that_passes_the_check_has_its_limits(g, h):
    (model,) = checked(small([MODEL | {"g": g, "h": h}])).models
    assert predictions(Model(model))["variance"] > 0


def test_more_replicates_keep_the_whole_chunks():
    study = checked(small(replicates=100)).studies["shapiro"]
    assert list(map(study.chunk_size, range(study.chunks))) == [40, 40, 20]


def test_names_that_differ_get_files_that_differ():
    names = ["a b", "a-b", "A-b", "a/b", "..", "é", "è", "{x}"]
    slugs = [slug(name) for name in names]
    assert len({each.lower() for each in slugs}) == len(names)
    assert all(re.fullmatch(r"\w[\w.-]*", each, re.ASCII) for each in slugs)


def test_the_full_config_has_100_times_the_replicates_in_chunks_of_the_same_size():
    default, full = checked({}), checked(read_yaml(ROOT / "workflow/full.yaml"))
    assert not full.keep_samples
    for name, study in default.studies.items():
        assert full.studies[name] == study.model_copy(update={"replicates": 100 * study.replicates})


def test_the_manual_has_a_valid_example_and_every_key():
    page = (ROOT / "docs/config.md").read_text("utf-8")
    config = checked(yaml.safe_load(re.search("```yaml(.*?)```", page, re.DOTALL)[1]))
    assert [model.name for model in config.models] == ["waiting times"]
    assert "unknown" not in config.studies
    blocks = [config, config.limits, *config.models, *checked({}).studies.values()]
    assert [key for block in blocks for key, _ in block if f"`{key}" not in page] == []


def test_the_order_of_the_studies_does_not_reach_the_manifest():
    backwards = DEFAULTS | {"studies": dict(reversed(DEFAULTS["studies"].items()))}
    assert parse_config(backwards).model_dump_json() == parse_config(DEFAULTS).model_dump_json()
