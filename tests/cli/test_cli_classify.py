"""`misclass classify` against direct integration over θ, and on inputs that are hard."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import optimize, special, stats

import misclass as library
from misclass.mixture import null_fit, pieces

LOG_RATIO = "--as log-ratio --json"
NORMALS = "--g norm(2,1) --h norm(0,1) --json"


def integrated(log_ratio, a=1, b=1):
    """Probabilities and θ's mean under a beta prior. Gauss's rule is exact for so few rows."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    theta = (nodes[:, None] + 1) / 2
    from_g = theta * special.expit(log_ratio)
    either = from_g + (1 - theta) * special.expit(np.negative(log_ratio))
    mass = weights * either.prod(axis=1) * stats.beta(a, b).pdf(theta[:, 0])
    return mass @ (from_g / either) / mass.sum(), mass @ theta[:, 0] / mass.sum()


def mixture(size, theta=0.3, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(2.0 * (rng.random(size) < theta))


@pytest.mark.parametrize(
    ("values", "options", "log_ratio"),
    [
        ([0.7], LOG_RATIO, [0.7]),
        (mixture(23), LOG_RATIO, mixture(23)),
        (["inf", "Inf", "-inf", -0.5, 0.1], LOG_RATIO, [np.inf, np.inf, -np.inf, -0.5, 0.1]),
        ([0, 1, 3], "--as ratio --json", [-np.inf, 0, np.log(3)]),
        (
            [0, 1, 0.3],
            "--as probability --calibrated --train-prior 0.5 --json",
            [-np.inf, np.inf, np.log(3 / 7)],
        ),
        ([0.2, 0.5], "--as probability --calibrated --train-prior 0.2 --json", [0, np.log(4)]),
        ([60, 0.5, -1], NORMALS, [118, -1, -4]),
    ],
)
def test_each_kind_of_column_gives_the_posterior(classify, values, options, log_ratio):
    probability, theta = integrated(log_ratio)
    result = classify(values, options)
    assert result.column("probability") == pytest.approx(probability, abs=1e-9)
    assert result.column("label") == list(probability > 0.5)
    assert result.json["theta"] == pytest.approx(theta)
    assert result.json["classified_g"] == sum(probability > 0.5)
    errors = np.minimum(probability, 1 - probability).sum()
    assert result.json["expected_errors"] == pytest.approx(errors)
    low, high = result.json["theta_interval"]
    assert low < theta < high
    assert result.err == ""


def test_one_observation_leaves_a_wide_interval(classify):
    result = classify([0.7], LOG_RATIO)
    assert result.column("probability") == pytest.approx([0.668188], abs=1e-6)
    assert np.ptp(result.json["theta_interval"]) > 0.9


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_batch_from_one_class_has_an_interval_at_the_end(classify, sign):
    result = classify(sign * np.linspace(0.1, 3, 500), LOG_RATIO)
    low, high = result.json["theta_interval"]
    assert set(result.column("label")) == {sign > 0}
    assert (high == 1) if sign > 0 else (low == 0)
    assert 0.001 < high - low < 0.05


@pytest.mark.parametrize(
    ("value", "options", "problem"),
    [
        (-1, "--g expon(0,3) --h expon(0,1)", "'-1' is a value which neither g nor h allows"),
        ("inf", NORMALS, "'inf' is not a finite number"),
        (1.2, "--as probability --calibrated --train-prior 0.5", "'1.2' is not between 0 and 1"),
        (-0.1, "--as probability --calibrated --train-prior 0.5", "'-0.1' is not between 0 and 1"),
        (35, "--as probability --calibrated --train-prior 0.5", "'35' is not between 0 and 1"),
        (1.2, "--as p-value", "'1.2' is not a p-value"),
        ("35%", "--as probability --calibrated --train-prior 0.5", "'35%' is not a number"),
        (-2, "--as ratio", "'-2' is negative"),
        ("", LOG_RATIO, "the empty cell is not a number"),
        ("NA", LOG_RATIO, "'NA' is not a number"),
        ("NaN", LOG_RATIO, "'NaN' is not a number"),
    ],
)
def test_a_bad_value_is_named_with_its_row(classify, value, options, problem):
    assert f"data row 3, column 'z': {problem}" in classify([0.5, 0.2, value, 1], options).refusal


def test_missing_rows_can_be_kept_unlabelled(classify):
    assert "data row 3" in classify(["NA", 1, -1], "--as ratio --keep-missing").refusal
    result = classify([0.7, "", "NaN", -1], f"{LOG_RATIO} --keep-missing")
    assert result.rows[2:4] == [["1", "", "", ""], ["2", "NaN", "", ""]]
    assert [float(result.rows[i][2]) for i in (1, 4)] == pytest.approx(integrated([0.7, -1])[0])
    assert (result.json["size"], result.json["unlabelled"]) == (2, 2)


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("--prior 0:1,1:1", "data row 3 can only be from h and data row 4 can only be from g"),
        ("--prior 0:1,1:1 --by b", "row 3 can only be from h and data row 6 can only be from g"),
        ("--prior 1", "'z': data row 3 can only be from h"),
    ],
)
def test_known_labels_that_the_prior_rules_out_are_named_by_row(classify, options, rows):
    table = "b,z\nx,\nx,1\ny,-inf\nx,inf\ny,2\ny,inf\n"
    assert rows in classify(table, f"{LOG_RATIO} --keep-missing {options}").refusal


def test_priors_and_costs(classify):
    z = np.array([-1, 0.5, 1, 3])
    result = classify(z, f"{LOG_RATIO} --prior beta(2,6) --costs 3 1")
    assert result.column("probability") == pytest.approx(integrated(z, 2, 6)[0])
    assert result.column("label") == list(integrated(z, 2, 6)[0] > 0.75)
    assert result.column("label") != list(integrated(z, 2, 6)[0] > 0.5)
    known = classify(z, f"{LOG_RATIO} --prior 0.2")
    assert known.column("probability") == pytest.approx(special.expit(z - np.log(4)))
    assert known.json["cut"] == pytest.approx(np.log(4))
    weighted = classify([0, 0], f"{LOG_RATIO} --prior 0.1:3,0.5:1")
    assert weighted.json["theta"] == pytest.approx(0.2)


def test_the_plugin_rule_finds_the_mle_under_weak_separation(misclass):
    rng = np.random.default_rng(1)
    z = 0.3 * rng.normal(0.3 * (rng.random(10**6) < 0.3)) - 0.045
    pq.write_table(pa.table({"z": z}), "in.parquet")
    excess = np.expm1(z)
    mle = optimize.brentq(lambda theta: np.sum(excess / (1 + theta * excess)), 0, 1, xtol=1e-14)
    summary = misclass(f"classify in.parquet --column z {LOG_RATIO} --rule plugin").json
    assert summary["theta"] == pytest.approx(mle, abs=1e-10)


def test_the_expansion_is_the_librarys(classify):
    z = 2 * mixture(200) - 2
    result = classify(z, f"{LOG_RATIO} --rule expansion")
    assert result.column("probability") == pytest.approx(library.classify_expansion(z).probability)
    assert (
        "outside the expansion rule's theory" in classify([-1], f"{LOG_RATIO} --rule expansion").err
    )


def test_the_newton_rule_takes_two_steps_from_the_moment_estimate(classify):
    x = mixture(40, seed=3)
    theta, excess = (np.mean(x > 1) - stats.norm.sf(1)) / special.erf(0.5**0.5), np.expm1(2 * x - 2)
    for _ in range(2):
        score = excess / (1 + theta * excess)
        theta += score.sum() / (score**2).sum()
    result = classify(x, f"{NORMALS} --rule newton")
    assert result.json["theta"] == pytest.approx(theta, abs=1e-10)
    assert abs(theta - library.theta_mle(2 * x - 2)) > 1e-9
    expected = library.classify_expansion(2 * x - 2, None, theta).probability
    assert result.column("probability") == pytest.approx(expected)


def test_the_newton_rule_does_not_count_a_ratio_of_one_as_above_it(classify):
    # Rounding puts the log ratio of x = 2 just above 0.
    x, g, h = np.repeat(np.arange(5), [7, 12, 11, 7, 3]), stats.binom(4, 0.7), stats.binom(4, 0.3)
    theta, excess = (np.mean(x > 2) - h.sf(2)) / (g.sf(2) - h.sf(2)), g.pmf(x) / h.pmf(x) - 1
    for _ in range(2):
        score = excess / (1 + theta * excess)
        theta += score.sum() / (score**2).sum()
    result = classify(x, "--g binom(4,0.7) --h binom(4,0.3) --rule newton --json")
    assert result.json["theta"] == pytest.approx(theta, abs=1e-10)


def test_interleaved_batches_of_unequal_size_are_classified_apart(classify):
    sites, z = np.array(list("bacbbdcabb")), mixture(10)
    lines = "".join(f"{' ' * (i % 2)}{sites[i]},{z[i]}\n" for i in range(10))
    result = classify("site,z\n" + lines, f"{LOG_RATIO} --by site")
    assert [batch["name"] for batch in result.json["batches"]] == list("bacd")
    for batch in result.json["batches"]:
        probability, theta = integrated(z[sites == batch["name"]])
        written = np.array(result.column("probability"))[sites == batch["name"]]
        assert written == pytest.approx(probability)
        assert (batch["theta"], batch["size"]) == (pytest.approx(theta), len(probability))


@pytest.mark.parametrize("rule", ["exact", "expansion", "newton", "plugin"])
def test_padding_to_a_shared_size_changes_nothing(classify, rule):
    options = f"{NORMALS} --rule {rule}" + ("" if rule == "plugin" else " --prior beta(2,3)")
    samples = [mixture(size, theta, size) for size, theta in [(87, 0.8), (95, 0.2), (108, 0.5)]]
    lines = "".join(f"{x.size},{value}\n" for x in samples for value in x)
    together = classify("site,z\n" + lines, f"{options} --by site")
    written = np.split(np.array(together.column("probability")), [87, 87 + 95])
    for x, batch, probability in zip(samples, together.json["batches"], written, strict=True):
        alone = classify(x, options)
        assert probability == pytest.approx(alone.column("probability"), abs=1e-9)
        assert batch["fit"] == pytest.approx(alone.json["fit"])
        for key in batch.keys() - {"name", "fit", "regions"}:
            assert batch[key] == pytest.approx(alone.json[key]), key


def test_batches_that_look_alike_are_pointed_out(classify):
    result = classify("site,z\nnorth,1\nNorth.,2\n", f"{LOG_RATIO} --by site")
    assert len(result.json["batches"]) == 2
    assert "'north' and 'North.' look alike" in result.err


def test_a_row_in_no_batch_is_missing(classify):
    content = "site,z\nNA,1\n,2\nb,\n"
    assert "data row 2, column 'site'" in classify(content[:-3], f"{LOG_RATIO} --by site").refusal
    result = classify(content, "--as log-ratio --by site --keep-missing")
    assert [row[-1] for row in result.rows[1:]] == ["1", "", ""]


@pytest.mark.parametrize(
    ("values", "model"),
    [
        (np.random.default_rng(0).normal(0, 1.3, 3000), NORMALS),
        (np.linspace(0.001, 0.4, 500), "--g beta(0.3,1) --h uniform(0,1) --json"),
    ],
    ids=["too wide a null", "truncated p-values"],
)
def test_clear_misfit_writes_no_labels_unless_allowed(classify, values, model):
    refused = classify(values, model)
    assert "do not fit" in refused.refusal
    assert refused.status == 3
    assert json.loads(refused.out)["fit"]["misfit"]
    allowed = classify(values, f"{model} --allow-misfit")
    assert allowed.json["fit"]["misfit"]
    assert len(allowed.rows) == len(values) + 1


def test_the_batch_that_misfits_is_named(classify):
    good, bad = mixture(500), mixture(400) - 1
    content = "site,z\n" + "".join([*(f"a,{x}\n" for x in good), *(f"b,{x}\n" for x in bad)])
    message = classify(content, f"{NORMALS} --by site").refusal
    assert "1 of 2 batches clearly misfit. The worst is 'b'" in message


def test_one_unlucky_batch_among_many_is_not_a_misfit(classify):
    unlucky = stats.norm.ppf(np.linspace(0.005, 0.995, 100)) - 0.52
    lines = "site,z\n" + "".join(f"a,{x}\n" for x in unlucky)
    assert classify(lines, f"{NORMALS} --by site").status == 3
    others = "".join(f"{i // 2},{x}\n" for i, x in enumerate(mixture(100)))
    fit = classify(lines + others, f"{NORMALS} --by site").json["batches"][0]["fit"]
    assert 0.001 / 51 < fit["p_value"] < 0.001
    assert "may be chance" in fit["message"]


def write_reference(size=60):
    is_g = np.arange(2 * size) < size
    scores = np.random.default_rng(2).normal(2.0 * is_g)
    lines = [f"{s},{'ill' if g else 'well'}\n" for s, g in zip(scores, is_g, strict=True)]
    Path("reference.csv").write_text("z,label\n" + "".join(lines))
    return "--reference reference.csv --positive ill --json"


def test_a_reference_widens_the_interval_and_tests_the_fit(classify):
    reference, z = write_reference(), mixture(3000)
    assert "do not fit" in classify(z - 2, reference).refusal
    assert "'ill', 'well'. Say which" in classify(z, "--reference reference.csv").refusal
    known = np.ptp(classify(z, NORMALS).json["theta_interval"])
    low, high = classify(z, reference).json["theta_interval"]
    assert low < 0.3 < high
    assert high - low > 2 * known
    for rule in ("exact", "plugin"):
        result = classify(z, f"{reference} --rule {rule}")
        assert result.column("label") == list(z > result.json["cut"])


def test_a_references_cut_is_on_the_columns_own_scale(classify):
    rng, is_g = np.random.default_rng(0), np.arange(2000) < 1000
    lines = [f"{p},{g}\n" for p, g in zip(special.expit(rng.normal(2.0 * is_g)), is_g, strict=True)]
    Path("reference.csv").write_text("z,label\n" + "".join(lines))
    p, options = special.expit(mixture(1000, 0.5)), "--as probability --reference reference.csv"
    cut = classify(p, f"{options} --json").json["cut"]
    assert cut == pytest.approx(special.expit(1), abs=0.05)
    assert f"those with a score above {cut:.4g}" in classify(p, options).out


def two_sided(size=3000):
    rng = np.random.default_rng(0)
    return rng.normal(rng.choice([0, -3, 3], size, p=[0.8, 0.1, 0.1]))


KINDS = {
    "log ratios": (2 * mixture(300) - 2, "--as log-ratio"),
    "ratios": (np.exp(2 * mixture(300) - 2), "--as ratio"),
    "probabilities": (
        special.expit(2 * mixture(300) - 1),
        "--as probability --calibrated --train-prior .7",
    ),
    "two cuts": (two_sided(), "--g norm(0,3) --h norm(0,1) --allow-misfit"),
    "counts": (np.repeat([0, 1, 2, 3], [40, 50, 40, 30]), "--g binom(3,.75) --h binom(3,.25)"),
    "family": (np.r_[mixture(300, 0) * 5 + 2, mixture(900, 0, 1) / 2], "--family normal"),
    "poisson": (np.random.default_rng(0).poisson([2, 9] * 100), "--family poisson"),
    "null": (two_sided(), "--h norm(0,1)"),
    "empirical": (0.8 * two_sided(), "--h empirical"),
    "p-values": (2 * stats.norm.sf(abs(two_sided())), "--as p-value"),
}


@pytest.mark.parametrize("labelling", ["--costs 2 1", "--fdr 0.1"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_batchs_regions_hold_just_the_rows_labelled_g(classify, kind, labelling):
    values, options = KINDS[kind]
    sites = np.arange(values.size) % 3 > 0
    content = "site,z\n" + "".join(f"{s},{value}\n" for s, value in zip(sites, values, strict=True))
    result = classify(content, f"{options} {labelling} --by site --json")
    labels = np.array(result.column("label"), bool)
    assert 0 < labels.sum() == result.json["classified_g"] < labels.size
    for batch in result.json["batches"]:
        rows = sites == (batch["name"] == "True")
        inside = np.zeros(rows.sum(), bool)
        for low, high in batch["regions"]:
            inside |= (low is None or values[rows] >= low) & (high is None or values[rows] <= high)
        assert inside.tolist() == labels[rows].tolist()
        assert batch["theta_interval"][0] <= batch["theta_mode"] <= batch["theta_interval"][1]
    if "--fdr" in labelling:
        assert labels.tolist() == [q <= 0.1 for q in result.column("q_value")]


def test_a_long_batchs_regions_end_at_its_innermost_calls(classify, monkeypatch):
    for module in (pieces, null_fit):
        monkeypatch.setattr(module, "PIECE", 300)
    values = np.random.default_rng(0).normal([-3, 0, 0, 0, 3] * 600).round(1)
    result = classify(values, "--h norm --fdr 0.1 --json")
    called = values[np.array(result.column("label"), bool)]
    ends = [[None, called[called < 0].max()], [called[called > 0].min(), None]]
    assert result.json["regions"] == ends


@pytest.mark.parametrize("kind", ["ratios", "poisson", "empirical", "p-values"])
def test_each_rule_has_a_summary_and_a_plot(classify, kind):
    values, options = KINDS[kind]
    result = classify(values, f"{options} --plot plot.svg")
    assert (
        "the least that explains" if "--h" in options or "p-v" in options else "likely"
    ) in result.out
    drawing = Path("plot.svg").read_text(encoding="utf-8")
    assert "<!-- cut -->" in drawing
    assert ("fitted mixture" in drawing) == (kind != "ratios")


def test_a_false_discovery_rates_cut_is_the_last_value_called(classify):
    p = [0.001, 0.01, 0.03, 0.04, 0.2, 0.3, 0.5, 0.8]
    assert "4 (50.0%), those with a p-value at or below 0.04," in (
        classify(p, "--as p-value --fdr 0.1").out
    )


@pytest.mark.parametrize("options", ["--h norm", "--h empirical", "--g norm(4,1) --h norm(0,1)"])
def test_the_summary_says_when_there_may_be_no_g(classify, options):
    nulls = stats.norm.ppf((np.arange(150) + 0.5) / 150)
    mixed = np.r_[nulls, nulls[::10] + 5]
    summary = classify(nulls, options).out
    assert "there may be no g at all" in summary
    assert "0 (0.0%), those with" not in summary
    assert "Evidence" not in classify(mixed, options).out
    lines = [f"{site},{z}\n" for site, values in [("a", nulls), ("b", mixed)] for z in values]
    summary = classify("site,z\n" + "".join(lines), f"{options} --by site").out
    assert "not shown in 1 of the 2 batches" in summary


def test_a_null_that_may_be_too_narrow_is_pointed_out(classify):
    z = np.random.default_rng(0).normal(0, 1.3, 2000)
    assert "times as wide as the null" in classify(z, "--h norm(0,1)").err
    assert not classify(z, "--h norm(0,1.3)").err
    assert not classify(two_sided(), "--h norm(0,1)").err


def test_a_familys_summary_gives_one_cut(classify):
    summary = classify(KINDS["poisson"][0], "--family poisson --fdr 0.2").out
    assert "g is the lower" in summary
    assert summary.count("below") == 1


def test_the_plot_holds_its_legend_and_leaves_off_a_wild_value(classify, monkeypatch):
    figures = []
    monkeypatch.setattr(
        "misclass.cli.plot.save", lambda *args: figures.append(args[0]) or args[1].touch()
    )
    assert classify(np.r_[mixture(200), 9999], f"{NORMALS} --plot plot.png").status == 0
    (figure,) = figures
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().width < figure.bbox.width
    assert figure.axes[0].get_xlim()[1] < 10
    assert "1 beyond the axis" in figure.axes[0].get_xlabel()


def test_a_batch_too_small_for_an_empirical_null_is_named(classify):
    lines = "".join(f"{'a' if i else 'lone'},{z}\n" for i, z in enumerate(two_sided(500)))
    assert "Batch 'lone': " in classify("site,z\n" + lines, "--h empirical --by site").refusal


@pytest.mark.parametrize("kind", ["log ratios", "values", "counts", "scores"])
def test_the_plot_shows_the_data_the_cut_and_the_posterior(classify, kind):
    values, options = {
        "log ratios": ([-2, -1, 1, 3, "inf"], f"{LOG_RATIO} --prior 0.3"),
        "values": (mixture(200), NORMALS),
        "counts": ([0, 1, 1, 0, 2, 3], "--g binom(3,0.75) --h binom(3,0.25)"),
        "scores": (mixture(200), write_reference()),
    }[kind]
    content = "site,z\n" + "".join(f"$\\x$ 東,{value}\n" for value in values)
    assert classify(content, f"{options} --by site --plot plot.svg").status == 0
    drawing = Path("plot.svg").read_text(encoding="utf-8")
    assert all(f"<!-- {text} -->" in drawing for text in ("cut", "density", "95% interval"))
    assert ("fitted mixture" in drawing) == (kind != "log ratios")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "say what you know"),
        ("--as probability --train-prior 0.5", "Pass --reference with labelled scores, or --calib"),
        ("--family poisson --sigma 1", "only with --family normal"),
        ("--family normal --prior 0.3", "only a beta"),
        ("--h norm --prior 0.1", "cannot identify θ"),
        ("--g norm(2,1) --h empirical", "does not go with --g"),
        ("--as ratio --fdr 0.1 --costs 1 2", "choose one"),
        ("--as probability --calibrated", "needs --train-prior"),
        ("--as probability --train-prior 30", "between 0 and 1"),
        ("--as ratio --train-prior 0.3", "only with --as probability"),
        ("--g norm(2,1)", "--g needs --h"),
        ("--g norm(2,1) --h norm(0,1) --as ratio", "do not go with"),
        ("--as ratio --rule newton", "needs --g and --h"),
        ("--g nrom(2,1) --h norm(0,1)", "--g: "),
        ("--as ratio --prior 0,1", "not of the form"),
        ("--as ratio --prior 1.5", "--prior: "),
        ("--as ratio --costs 0 1", "not positive"),
        ("--as ratio --out out.xls", "must end in"),
        ("--as ratio --out nowhere/out.csv", "no folder"),
    ],
)
def test_unclear_options_are_refused(classify, options, cause):
    assert cause in classify([1], options).refusal
