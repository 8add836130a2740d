import doctest
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from misclass.mixture.goodness import MisfitWarning
from misclass.sklearn import BatchBayesClassifier

BATCH_DEPENDENT = {"check_methods_subset_invariance": "a subset of a batch has its own θ"}


def sample(seed, theta, size, shift=1.5):
    rng = np.random.default_rng(seed)
    sick = rng.random(size) < theta
    return rng.normal(size=(size, 2)) + np.outer(sick, [shift, 0]), np.where(sick, "sick", "fine")


# Some checks predict on rows unlike those they fitted on, which rightly warns.
@pytest.mark.filterwarnings("ignore::misclass.mixture.goodness.MisfitWarning")
@parametrize_with_checks(
    [BatchBayesClassifier()],
    expected_failed_checks=lambda _: BATCH_DEPENDENT,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC()])
def test_adjusting_approaches_the_least_possible_error(estimator):
    model = BatchBayesClassifier(estimator).fit(*sample(0, 0.5, 2000))
    X, y = sample(1, 0.1, 5000)
    best = np.mean((1.5 * X[:, 0] - 1.125 > np.log(9)) == (y == "sick"))
    assert model.score(X, y) == pytest.approx(best, abs=0.005)
    assert model.estimator_.score(X, y) < best - 0.1
    assert not hasattr(estimator, "coef_")


def test_a_classifier_that_memorises_is_calibrated_out_of_sample():
    model = BatchBayesClassifier(DecisionTreeClassifier(random_state=0)).fit(*sample(2, 0.5, 2000))
    X, y = sample(3, 0.5, 2000)
    assert model.classify(X).expected_errors / 2000 == pytest.approx(
        1 - model.score(X, y), abs=0.05
    )


def test_a_frozen_classifier_is_calibrated_and_not_refitted():
    fitted = LogisticRegression().fit(*sample(4, 0.5, 500))
    X, y = sample(5, 0.5, 100)
    scores = fitted.decision_function(X)
    model = BatchBayesClassifier(FrozenEstimator(fitted)).fit(X, y)
    assert (model.calibration_.g == np.sort(scores[y == "sick"])).all()
    with pytest.raises(ValueError, match="y has the classes"):
        model.fit(X, y == "sick")


@pytest.mark.parametrize("estimator", [LogisticRegression(), make_pipeline(LinearSVC())])
def test_refitting_a_fitted_classifier_is_pointed_out(estimator):
    X, y = sample(4, 0.5, 500)
    before = estimator.fit(X, y).decision_function(X)
    model = BatchBayesClassifier(estimator)
    with pytest.raises(NotFittedError, match="even if its estimator is fitted"):
        model.predict(X)
    with pytest.warns(UserWarning, match="FrozenEstimator"):
        model.fit(*sample(5, 0.5, 100))
    assert (estimator.decision_function(X) == before).all()


def test_a_text_pipeline_with_groups():
    texts, y = (
        ["cheap pills now", "cheap watches", "lunch at noon", "noon meeting"] * 4,
        [1, 1, 0, 0] * 4,
    )
    model = BatchBayesClassifier(
        make_pipeline(CountVectorizer(), MultinomialNB()), cv=GroupKFold(2)
    )
    model.fit(texts, y, groups=np.arange(16) // 4)
    assert model.predict(["cheap pills", "meeting at noon"]).tolist() == [1, 0]


def test_the_prior_and_costs_reach_the_rule_through_a_search():
    X, y = sample(6, 0.5, 200)
    grid = [{}, {"costs": [(1, 1e6)]}, {"prior": [stats.beta(1, 1e6)]}]
    search = GridSearchCV(BatchBayesClassifier(), grid, cv=2, scoring="recall")
    plain, eager, doubtful = search.fit(X, y == "sick").cv_results_["mean_test_score"]
    assert doubtful == 0 < plain < eager == 1


def test_drifted_features_give_a_warning():
    model = BatchBayesClassifier().fit(*sample(7, 0.5, 400))
    with pytest.warns(MisfitWarning):
        model.predict(sample(8, 0.5, 400)[0] - 3)


def test_the_manual_example_runs():
    page = (Path(__file__).parents[2] / "docs" / "scikit-learn.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0
