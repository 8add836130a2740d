"""A scikit-learn classifier that adapts to each batch's class balance (an optional extra)."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, check_cv
from sklearn.utils import _safe_indexing, assert_all_finite, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from misclass.checks import Floats, Index, Mask
from misclass.mixture.calibration import calibrate
from misclass.mixture.goodness import OnMisfit
from misclass.mixture.reference import ReferenceClassification, classify_scores
from misclass.mixture.result import Costs, label, threshold

# A fold's scores are matched to the final classifier's on at most this many of its training rows.
MOST_MATCHED = 5000
# With more folds than this, each is so like the final classifier that it can stand in for them.
MOST_KEPT = 20
# Multiples of the golden ratio spread evenly. The deal of rows to folds repeats after a round.
GOLDEN, ROUND = (5**0.5 - 1) / 2, 4181

REFITTED = (
    "The estimator is fitted already, but a copy of it is fitted afresh on these rows. To keep its "
    "fit, pass sklearn.frozen.FrozenEstimator(estimator) and rows that it was not trained on. "
    "To refit without this warning, pass sklearn.base.clone(estimator)."
)


class BatchBayesClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Calibrate a binary classifier, and classify each batch by the Bayes rule for its own θ.

    The rows of one call of `predict` are one batch, so a row's label depends on the others.
    g is `classes_[1]`, and θ is its share of the batch.

    Parameters
    ----------
    estimator
        A classifier or pipeline with `decision_function` or `predict_proba`; logistic regression
        by default. It is cloned and fitted, with a warning if it was fitted already. To keep its
        fit, wrap it in `sklearn.frozen.FrozenEstimator`, and give `fit` rows that it was not
        trained on.
    prior
        For θ: a frozen scipy.stats distribution on [0, 1] or a `DiscretePrior`. Uniform by default.
    costs
        Those of wrongly predicting `classes_[1]`, and of wrongly predicting `classes_[0]`.
    cv
        The folds that give out-of-sample scores: a number, or any splitter or list of splits. A
        number is lowered to the size of the smaller class if need be, and keeps `groups` whole.
    on_misfit
        If a batch's scores clearly misfit: "warn", "raise" or "ignore".

    Attributes
    ----------
    classes_
        The two labels, sorted.
    estimator_
        The classifier, fitted on all the rows.
    calibration_
        The `Calibration` of its scores.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> y = np.repeat(["ham", "spam"], 200)
    >>> model = BatchBayesClassifier().fit(rng.normal(2.0 * (y == "spam"))[:, None], y)
    >>> hams, spams = rng.normal([[0], [2]], 1, (2, 200))
    >>> [str(model.predict(np.r_[1.0, rest][:, None])[0]) for rest in (hams, spams)]
    ['ham', 'spam']
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        estimator: Any = None,
        *,
        prior: Any = None,
        costs: Costs = (1, 1),
        cv: Any = 5,
        on_misfit: OnMisfit = "warn",
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.costs = costs
        self.cv = cv
        self.on_misfit = on_misfit

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the classifier, and calibrate it on out-of-sample scores. `groups` go to `cv`."""
        target = column_or_1d(y, warn=True)
        classes, counts = _two_classes(target)
        if _is_fitted(self._estimator()) and not _is_fitted(clone(self._estimator())):
            warnings.warn(REFITTED, UserWarning, stacklevel=2)
        estimator = clone(self._estimator()).fit(X, target)
        if not np.array_equal(estimator.classes_, classes):
            raise ValueError(f"y has the classes {classes}, the estimator {estimator.classes_}")
        if isinstance(estimator, FrozenEstimator):
            scores = _score(estimator, X)
            folds: list[_Fold] = []
        elif counts.min() < 2:
            raise ValueError(f"cross-validation needs 2 rows of class {classes[counts.argmin()]}")
        else:
            X, target, groups = indexable(X, target, groups)
            splits = _splitter(self.cv, target, groups, int(counts.min())).split(X, target, groups)
            scores, held_out, folds = _out_of_sample(estimator, X, target, splits)
            scores, target = scores[held_out], target[held_out]
        if len(np.unique(target)) < 2:
            raise ValueError("cv must hold out rows of both classes, from folds that train on both")
        calibration = calibrate(scores, target == classes[1])
        self.calibration_ = replace(calibration, classes=tuple(classes.tolist()))
        self.classes_, self.estimator_, self._folds = classes, estimator, folds
        return self

    def classify(self, X: Any) -> ReferenceClassification:
        """The batch's whole result: θ and its interval, probabilities, and the test of fit."""
        check_is_fitted(self, msg="%(name)s needs fit first, even if its estimator is fitted.")
        final = _score(self.estimator_, X)
        score: Any = _like_the_reference(X, final, self._folds) if self._folds else final
        if isinstance(X, pd.DataFrame | pd.Series):
            score = pd.Series(score, X.index)
        fit = classify_scores(
            score, self.calibration_, self.prior, costs=self.costs, on_misfit=self.on_misfit
        )
        if not self._folds:
            return fit
        # The folds give θ, and the final classifier, which saw more rows, tells the rows apart.
        probability = fit.probability_at(final)
        labels = label(probability, threshold(self.costs))
        return replace(fit, probability=probability, labels=labels)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities of the two classes, given the whole batch."""
        probability = self.classify(X).probability
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels of least expected cost, given the whole batch."""
        is_g = self.classify(X).labels
        labels: NDArray[Any] = self.classes_[is_g.astype(int)]
        return labels

    @property
    def n_features_in_(self) -> Any:
        """The number of features that the classifier was fitted on."""
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """Their names, if it was given any."""
        return self.estimator_.feature_names_in_

    def _estimator(self) -> Any:
        return LogisticRegression() if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        # X goes to the classifier untouched, so whatever that accepts is accepted.
        tags.input_tags = get_tags(self._estimator()).input_tags
        return tags


def _is_fitted(estimator: Any) -> bool:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return True


def _two_classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    assert_all_finite(y, input_name="y")
    check_classification_targets(y)
    classes, counts = np.unique(y, return_counts=True)
    if len(classes) != 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} class(es)."
        )
    return classes, counts


def _splitter(cv: Any, y: NDArray[Any], groups: Any, smaller: int) -> Any:
    """The splitter that `cv` stands for, given the size of the smaller class."""
    cv = 5 if cv is None else cv
    if not isinstance(cv, Integral):
        return check_cv(cv, y, classifier=True)
    if groups is None:
        return check_cv(min(int(cv), smaller), y, classifier=True)
    return StratifiedGroupKFold(min(int(cv), smaller, len(np.unique(groups))))


@dataclass(frozen=True, eq=False)
class _Fold:
    """A fold's classifier, its and the final one's scores of the same rows, and its share of work.

    `columns` are its training rows if X is a kernel, and `size` counts the rows that it held out.
    """

    estimator: Any
    on_fold: Floats
    on_final: Floats
    columns: Index | None
    size: int

    def score(self, X: Any) -> Floats:
        """Its scores, on the final classifier's scale."""
        scores = _score(self.estimator, _columns(X, self.columns))
        return _rescale(scores, self.on_fold, self.on_final)


def _columns(X: Any, columns: Index | None) -> Any:
    return X if columns is None else _safe_indexing(X, columns, axis=1)


def _like_the_reference(X: Any, final: Floats, folds: list[_Fold]) -> Floats:
    """Each row's score from one fold, with the folds used as often as in the reference.

    The batch is then a mixture of the reference's classes, however much the folds differ from the
    final classifier, as trees do. Rows are dealt out evenly, in order of their final score.
    """
    (X,), order, scores = indexable(X), final.argsort(), np.empty(len(final))
    shares = np.cumsum([fold.size for fold in folds])
    turns = shares.searchsorted(shares[-1] * (GOLDEN * np.arange(ROUND) % 1), "right")
    dealt = np.resize(turns.astype(np.int8), len(final))
    for number, fold in enumerate(folds):
        if (rows := order[dealt == number]).size:
            scores[rows] = fold.score(_safe_indexing(X, rows))
    return scores


def _out_of_sample(
    final: Any, X: Any, y: NDArray[Any], splits: Iterable[tuple[Any, Any]]
) -> tuple[Floats, Mask, list[_Fold]]:
    """Each row's score from the first fold that holds it out, which rows have one, and the folds.

    A row counts once however often it is held out. The scores are on the `final` fit's scale.
    """
    rows, on_final = np.arange(len(y)), _score(final, X)
    scores, held_out = np.zeros(len(y)), np.zeros(len(y), dtype=bool)
    pairwise = get_tags(final).input_tags.pairwise
    folds: list[_Fold] = []
    for split in splits:
        train, test = rows[split[0]], np.setdiff1d(rows[split[1]], rows[split[0]])
        test = test[~held_out[test]]
        if not test.size or len(np.unique(y[train])) < 2:
            continue
        columns = train if pairwise else None
        fitted = clone(final).fit(_columns(_safe_indexing(X, train), columns), y[train])
        matched = train[:: -(-len(train) // MOST_MATCHED)]
        on_fold = _score(fitted, _columns(_safe_indexing(X, matched), columns))
        fold = _Fold(fitted, on_fold, on_final[matched], columns, test.size)
        scores[test], held_out[test] = fold.score(_safe_indexing(X, test)), True
        folds = [*folds[:MOST_KEPT], fold]
    return scores, held_out, folds if len(folds) <= MOST_KEPT else []


def _rescale(scores: Floats, on_fold: Floats, on_final: Floats) -> Floats:
    """Carry a fold's scores to the final fit's scale, by matching quantiles on rows that both saw.

    A fold's intercept reflects the labels that it left out, and its scale the number of its rows.
    Pooled as they are, such scores can even reverse a good classifier.
    """
    knots, counts = np.unique(on_fold, return_counts=True)
    targets = np.sort(on_final)[np.cumsum(counts) - (counts + 1) // 2]
    # A classifier that memorises its rows gives them infinite scores, which say nothing of scale.
    finite = np.isfinite(knots) & np.isfinite(targets)
    shift = np.interp(scores, knots[finite], targets[finite] - knots[finite]) if finite.any() else 0
    # A tied score must become exactly one of the final fit's.
    place = np.minimum(knots.searchsorted(scores), len(knots) - 1)
    return np.where(knots[place] == scores, targets[place], scores + shift)


def _score(estimator: Any, X: Any) -> Floats:
    """A decision function as it is, or else the log odds of the predicted probabilities."""
    names = [name for name in ("decision_function", "predict_proba") if hasattr(estimator, name)]
    if not names:
        raise ValueError(f"estimator needs decision_function or predict_proba: {estimator!r}")
    values = np.asarray(getattr(estimator, names[0])(X), dtype=float)
    if values.ndim == 1 or values.shape[1] == 1:
        return values.ravel()
    with np.errstate(divide="ignore"):
        log_odds: Floats = np.log(values[:, 1]) - np.log(values[:, 0])
    return log_odds
