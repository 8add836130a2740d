"""No adjustment, QuaPy's EM and the batch's Bayes rule, on breast cancer data under label shift.

Run: pip install quapy; python benchmarks/label_shift.py [--splits N]
"""

import argparse

import numpy as np
from quapy.method.aggregative import EMQ
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from misclass.sklearn import BatchBayesClassifier

BATCH = 100
# Malignant rows in a batch. The training rows are 37% malignant.
MALIGNANT = (5, 37, 70, 95)
TEXTURE_AND_SMOOTHNESS = [1, 4]
CLASSIFIERS = {
    "Logistic, 30 features": make_pipeline(StandardScaler(), LogisticRegression()),
    "Logistic, 2 features": make_pipeline(
        make_column_transformer((StandardScaler(), TEXTURE_AND_SMOOTHNESS)), LogisticRegression()
    ),
    "Random forest": RandomForestClassifier(50, random_state=0),
}


def one_split(classifier, X, y, seed):
    """For each batch: the three methods' label errors and errors in θ, then coverage and misfit."""
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.5, stratify=y, random_state=seed
    )
    bayes = BatchBayesClassifier(classifier, on_misfit="ignore").fit(X_train, y_train)
    plain = bayes.estimator_
    em = EMQ(clone(classifier)).fit(X_train, y_train)
    rng = np.random.default_rng(seed)
    for malignant in MALIGNANT:
        rows = np.r_[
            rng.choice(np.flatnonzero(y_test == 1), malignant, replace=False),
            rng.choice(np.flatnonzero(y_test == 0), BATCH - malignant, replace=False),
        ]
        batch, truth, theta = X_test[rows], y_test[rows], malignant / BATCH
        fit = bayes.classify(batch)
        labels = plain.predict(batch), em.predict_proba(batch).argmax(axis=1), fit.labels
        thetas = labels[0].mean(), em.predict(batch)[1], fit.theta
        low, high = fit.theta_interval(0.95)
        yield [
            *(np.mean(guess != truth) for guess in labels),
            *(abs(guess - theta) for guess in thetas),
            low <= theta <= high,
            fit.goodness.misfit,
        ]


def table(title, headings, results):
    """Print the means over splits, in percent, with their standard errors."""
    print(f"\n{title}\n\n| Classifier | Malignant, % | {' | '.join(headings)} |")
    print("|---" * (2 + len(headings)) + "|")
    for name, runs in results.items():
        means, errors = runs.mean(axis=0), runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
        for malignant, mean, error in zip(MALIGNANT, 100 * means, 100 * errors, strict=True):
            cells = " | ".join(f"{m:.1f} ± {e:.1f}" for m, e in zip(mean, error, strict=True))
            print(f"| {name} | {malignant} | {cells} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=100)
    splits = range(parser.parse_args().splits)
    X, benign = load_breast_cancer(return_X_y=True)
    results = {
        name: np.array([list(one_split(classifier, X, 1 - benign, seed)) for seed in splits])
        for name, classifier in CLASSIFIERS.items()
    }
    methods = ["No adjustment", "QuaPy EM", "Bayes rule"]
    wrong = {name: np.dstack([r[..., :3], r[..., 2] - r[..., 1]]) for name, r in results.items()}
    table("Wrong labels, %", [*methods, "Bayes − EM, paired"], wrong)
    shares = {name: runs[..., 3:] for name, runs in results.items()}
    table("Absolute error in θ, points", [*methods, "Interval covers, %", "Misfit, %"], shares)


if __name__ == "__main__":
    main()
