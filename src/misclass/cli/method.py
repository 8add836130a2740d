"""From the options of `misclass classify` to calls of the library.

Its names load on first use, so a command imports only the rule that it runs.
"""

import re
from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import misclass
from misclass.checks import BadValue, Floats
from misclass.cli.options import is_empirical, layout_of
from misclass.mixture.pieces import Narrow
from misclass.tables.reading import read_table
lazy from misclass.cli.labels import labelled_scores
lazy from misclass.mixture.calibration import Calibration
lazy from misclass.mixture.model import Mixture
lazy from misclass.mixture.numerics.ratio_law import LOG_TIE

# A dataclass evaluates its annotations, which would load these rules. An alias waits.
type MaybeMixture = Mixture | None
type MaybeCalibration = Calibration | None


@dataclass(frozen=True, eq=False)
class Outcome:
    """The chosen rule's result, and the one that knows θ's interval and the test of fit.

    They differ for an approximation, and the second then keeps no rows. With `--fdr`, the first is
    labelled by its q-values.
    """

    result: Any
    inference: Any


@dataclass(frozen=True, eq=False)
class Method:
    """The options, with what they say is known of g and h: at most one of the last three."""

    args: Namespace
    prior: Any
    model: MaybeMixture = None
    calibration: MaybeCalibration = None
    null: Any = None

    @property
    def has_no_cut(self) -> bool:
        """Whether only the rows' labels say which of the column's values go to g."""
        return bool(self.args.fdr or (self.calibration and self.args.rule != "exact"))

    def apply(self, values: Floats, groups: Narrow | None = None) -> Outcome:
        """Classify the column's values. Misfit is left for the caller to act on."""
        common: dict[str, Any] = {"costs": tuple(self.args.costs), "groups": groups}
        result = inference = self._exact(values, common)
        if self.args.rule != "exact":
            inference = replace(inference, labels=np.empty(0, bool), probability=np.empty(0))
            del result
            common["groups"] = inference._batches
            result = self._approximate(self.log_ratio(values), common)
        if self.args.fdr:
            result = result._called_at(self.args.fdr)
        return Outcome(result, inference)

    def log_ratio(self, values: Floats) -> Floats:
        """The column as log g/h."""
        known = self.model or self.calibration
        return np.asarray(known.log_ratio(values)) if known else _convert(values, self.args)

    def _exact(self, values: Floats, common: dict[str, Any]) -> Any:
        args = self.args
        checked: dict[str, Any] = {**common, "on_misfit": "ignore"}
        if self.model:
            return misclass.classify_values(values, self.model, self.prior, **checked)
        if self.calibration:
            _convert(values, args)  # Only its checks: a reference works on any scale.
            return misclass.classify_scores(values, self.calibration, self.prior, **checked)
        if args.family:
            return misclass.classify_unknown(
                values, args.family, sigma=args.sigma, prior=self.prior, **checked
            )
        if self.null is not None:
            return misclass.classify_with_null(
                values, self.null, alternative=args.alternative, **checked
            )
        return misclass.classify(self.log_ratio(values), self.prior, **common)

    def _approximate(self, log_ratio: Floats, common: dict[str, Any]) -> Any:
        if self.args.rule == "plugin":
            return misclass.classify_plugin(log_ratio, **common)
        if self.args.rule == "newton" and self.model:
            # Section 6 starts from Boes's estimate, here for the share of ratios above 1.
            of_g, of_h = map(float, self.model.tails(0.0))
            start = misclass.theta_moment(log_ratio > LOG_TIE, of_g, of_h, groups=common["groups"])
            return misclass.classify_newton(log_ratio, start, self.prior, **common)
        return misclass.classify_expansion(log_ratio, self.prior, **common)


def choose(args: Namespace, notes: list[str]) -> Method:
    """The method that the options ask for. This reads the reference, if there is one."""
    method = Method(args, _prior(args.prior))
    if args.g:
        pair = _distribution("--g", args.g), _distribution("--h", args.h)
        return replace(method, model=misclass.Mixture(*pair))
    if args.reference:
        return replace(method, calibration=_calibrate(args, notes))
    if args.scale == "p-value":
        return replace(method, null="uniform")
    if args.h:
        null = "empirical" if is_empirical(args.h) else _distribution("--h", args.h)
        return replace(method, null=null)
    return method


def _convert(values: Floats, args: Namespace) -> Floats:
    if args.scale == "ratio":
        return misclass.from_ratio(values)
    if args.scale == "probability":
        return misclass.from_probability(values, args.train_prior or 0.5)
    return values


def _calibrate(args: Namespace, notes: list[str]) -> Calibration:
    wanted = [args.reference_score or args.column, args.reference_label or "label"]
    layout = replace(layout_of(args), format=None, sheet=None)
    with read_table(args.reference, wanted, layout) as table:
        values, used, truth = labelled_scores(table, wanted, args)
        if not (truth.is_positive[used].any() and truth.is_negative[used].any()):
            raise ValueError(f"{table.source} needs scores of both classes")
        try:
            _convert(values[used], args)
        except BadValue as error:
            row = int(np.flatnonzero(used)[error.position[-1]])
            raise table.fault(row, table.find(wanted[0]), error.reason) from None
    notes += table.notes
    return misclass.calibrate(values[used], truth.is_positive[used])


def _prior(text: str | None) -> Any:
    if text is None or text.strip().lower() == "uniform":
        return None
    if not re.match(r"\s*[-+.\d]", text):
        return _distribution("--prior", text)
    # Weights are required in a list, so that 0,1 with a decimal comma is not read as two values.
    pairs = [part.split(":") for part in text.split(",")] if ":" in text else [[text, "1"]]
    try:
        points, weights = np.array([(float(point), float(weight)) for point, weight in pairs]).T
    except ValueError:
        raise ValueError(
            f'--prior {text!r} is not of the form "beta(2,6)", 0.3 or 0.1:3,0.5:1'
        ) from None
    try:
        return misclass.DiscretePrior(points, weights)
    except ValueError as error:
        raise ValueError(f"--prior: {error}") from None


def _distribution(option: str, text: str) -> Any:
    try:
        return misclass.parse_distribution(text)
    except ValueError as error:
        raise ValueError(f"{option}: {error}") from None
