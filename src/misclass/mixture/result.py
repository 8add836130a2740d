"""What every classification rule returns, and how probabilities become labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pandas as pd

from misclass.checks import Floats, Index, Mask, as_numbers, for_each_batch, probabilities, scalar
from misclass.mixture.batches import Batches
from misclass.mixture.goodness import Goodness
from misclass.mixture.numerics.posterior import Posterior
from misclass.mixture.numerics.score import tiled_arithmetic
from misclass.mixture.pieces import descending

Rows = Index | slice
Costs = tuple[float, float]

# A probability this close to an even threshold counts as a tie, which the paper gives to h.
TIE = 1e-12
# Up to this many batches keep their posteriors between questions, at about 2 kB each.
MOST_KEPT = 20_000


def threshold(costs: Costs) -> float:
    """The probability above which an observation goes to g.

    `costs` are those of labelling an h as g, and of labelling a g as h.
    """
    try:
        false_g, false_h = map(float, costs)
    except TypeError, ValueError:
        raise ValueError(f"costs must be two numbers, not {costs!r}") from None
    if not (false_g > 0 and false_h > 0 and 1e-12 <= false_g / false_h <= 1e12):
        raise ValueError(f"costs must be positive and within a factor of 1e12, not {costs!r}")
    return 1 / (1 + false_h / false_g)


def label(probability: Floats, level: float) -> NDArray[np.bool_]:
    """True where `probability` is above the threshold `level` by more than a tie."""
    return probability > level + 2 * TIE * min(level, 1 - level)


@dataclass(frozen=True, eq=False)
class Classification:
    """A rule's result. With many batches, each single number becomes an array, one per batch.

    Attributes
    ----------
    labels
        True for each observation that goes to g.
    probability
        Each observation's probability of coming from g.
    theta
        The rule's estimate of θ.
    """

    labels: Mask
    probability: Floats
    theta: Any
    _batches: Batches = field(repr=False, kw_only=True)
    # The q-values, where they are already known.
    _q: Floats | None = field(default=None, repr=False, kw_only=True)

    @property
    def groups(self) -> NDArray[Any] | None:
        """With `groups=`, the batches' names: sorted, and in the order of every per-batch array."""
        return self._batches.groups

    @cached_property
    def proportion(self) -> Any:
        """t_n, the share of observations that go to g."""
        return self._batches.each(self._batches.total(self.labels) / self._batches.sizes)

    @cached_property
    def expected_errors(self) -> Any:
        """The number of wrong labels to expect, by the rule's own probabilities."""
        wrong = self._batches.total(self.labels, self.probability, of=lambda z, p: np.abs(z - p))
        return self._batches.each(wrong)

    @cached_property
    def q_value(self) -> Floats:
        """For each row, the least expected share of false calls among calls that include it.

        Calling the rows of a batch whose q-value is at most α keeps that share within α. Rows of
        equal probability are called together.

        References
        ----------
        Newton, Noueiry, Sarkar and Ahlquist (2004), Biostatistics 5, 155-176.
        """
        return _q_values(self.probability, self._batches) if self._q is None else self._q

    def _called_at(self, rate: float) -> Self:
        """This result, labelled by its q-values. Its cuts would still be those of the costs."""
        return replace(self, labels=self.q_value <= rate, _q=self.q_value)

    def to_frame(self) -> Any:
        """The per-row results as a pandas frame, with the input's index if it had one.

        Its columns are `probability`, `label` and `q_value`, after `group` if there are groups.
        Data of shape (batches, n) give a row for each value, indexed by batch and position.
        """
        batches, index = self._batches, self._batches.index
        if len(batches.shape) == 2:
            levels = [range(len(batches)) if index is None else index, range(batches.shape[1])]
            index = pd.MultiIndex.from_product(levels, names=["batch", "row"])
        named = {} if batches.groups is None else {"group": batches.groups[batches.codes]}
        columns = {"probability": self.probability, "label": self.labels, "q_value": self.q_value}
        return pd.DataFrame(named | {k: v.ravel() for k, v in columns.items()}, index=index)


@dataclass(frozen=True, eq=False)
class BayesClassification(Classification):
    """A `Classification` with θ's whole posterior. `theta` is the posterior mean."""

    _level: float = field(repr=False, kw_only=True)
    # Some batches' positions, and their posterior or the way to compute it.
    _blocks: Sequence[tuple[Rows, Posterior | Callable[[], Posterior]]] = field(
        repr=False, kw_only=True
    )

    @cached_property
    def cut(self) -> Any:
        """The log ratio above which an observation goes to g; ±inf if there is none."""
        # Where an observation ties with the threshold, the cut must clear it as its label does.
        band = 2 * TIE * min(self._level, 1 - self._level)
        tied = self._batches.total((self.probability >= self._level - band) & ~self.labels) > 0
        level = self._level + band * tied
        return self._batches.each(self._ask(lambda rows, posterior: posterior.cut(level[rows])))

    @cached_property
    def theta_mode(self) -> Any:
        """The most likely θ: the posterior mode, which under a uniform prior is the MLE.

        Unlike the mean, it does not overstate a rare θ. A spike within the posterior's outer 0.1%,
        as a Beta(½, ½) prior makes at 0, does not count.
        """
        return self._batches.each(self._ask(lambda _, posterior: posterior.mode()))

    def theta_interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """The shortest closed interval that holds θ with at least probability `level`.

        Returns
        -------
        low, high
            They may be 0 or 1. Of equally short intervals, this is the leftmost.
        """
        level = scalar(probabilities(level, "level"), "level")
        low, high = self._ask(lambda _, posterior: posterior.interval(level)).T
        return self._batches.each(low), self._batches.each(high)

    def theta_cdf(self, theta: ArrayLike) -> Any:
        """P(θ <= theta | x), at one value or at a sequence of them."""
        points = as_numbers(np.ravel(theta), "theta").clip(-1, 2)
        column = slice(None) if np.ndim(theta) else 0
        return self._batches.each(self._ask(lambda _, posterior: posterior.cdf(points)[:, column]))

    def probability_at(self, log_ratio: ArrayLike) -> Any:
        """E[Ψ(w, θ) | x] at other log ratios log w, of shape (k,) or (batches, k).

        They do not inform θ. At an observed log ratio, this is the observation's probability.
        At an unobserved one the error is absolute, 1e-10, and larger beyond ±550 if a Beta
        parameter is below 0.05.
        """
        values = for_each_batch(log_ratio, len(self._batches), "log_ratio")
        return self._batches.each(self._ask(lambda rows, post: post.mean_psi(values[rows])))

    def _ask(self, question: Callable[[Rows, Posterior], Floats]) -> Floats:
        """Every batch's answer to a question about its posterior."""
        with tiled_arithmetic():
            blocks = self._kept if len(self._batches) <= MOST_KEPT else self._posteriors()
            answers = [(rows, question(rows, posterior)) for rows, posterior in blocks]
        gathered = np.empty((len(self._batches), *answers[0][1].shape[1:]))
        for rows, answer in answers:
            gathered[rows] = answer
        return gathered

    def _posteriors(self) -> Iterator[tuple[Rows, Posterior]]:
        return ((rows, block() if callable(block) else block) for rows, block in self._blocks)

    @cached_property
    def _kept(self) -> list[tuple[Rows, Posterior]]:
        return list(self._posteriors())


@dataclass(frozen=True, eq=False)
class CheckedClassification(BayesClassification):
    """A `BayesClassification` whose model could be tested. `goodness` is the test of fit."""

    goodness: Goodness


def _q_values(probability: Floats, batches: Batches) -> Floats:
    """Each row's mean of 1 - p over the rows of its batch whose p is no smaller."""
    q_value = np.empty(probability.shape)
    for stack in batches.stacks():
        rows = stack.take(probability, -np.inf) if stack.among is None else probability[None]
        copied = stack.places is not None and stack.among is None
        out = rows if copied else q_value.reshape(rows.shape)
        parted, count, total, last = {}, 0, np.zeros(len(rows)), np.nan
        for order, means in descending(rows, stack.among):
            first, tied = means[0, 0], means[:, :-1] == means[:, 1:]
            continued, last = first == last, means[0, -1]
            np.subtract(1, means, out=means)
            means[:, 0] += total
            total = np.cumsum(means, axis=1, out=means)[:, -1].copy()
            means /= np.arange(count + 1, count + means.shape[1] + 1)
            count += means.shape[1]
            # A run of ties takes the mean at its end, which may be in a later piece.
            means[:, :-1][tied] = np.inf
            np.minimum.accumulate(means[:, ::-1], axis=1, out=means[:, ::-1])
            np.put_along_axis(out, order, means, axis=1)
            if continued:
                parted[first] = means[0, 0]
        for value, mean in parted.items():
            out[
                (rows == value) & (stack.among is None or batches.codes == stack.batches.item())
            ] = mean
        if copied:
            stack.put(q_value, out)
    return q_value
