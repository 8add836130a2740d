"""How often the 95% interval for θ from a labelled reference holds the true θ.

Run: python benchmarks/calibration_coverage.py [--replicates N] [--reference ROWS] [--part PART]
"""

import argparse

import numpy as np
from scipy.special import expit

from misclass.mixture.calibrated.calibration import calibrate
from misclass.mixture.calibrated.reference import classify_scores

BATCH = 5000
# Each draws one score for each true label. In the first group log g/h is linear in the score.
MODELS = {
    "holds": {
        "N(1,1) against N(0,1)": lambda rng, g: rng.normal(1.0 * g),
        "N(2,1) against N(0,1)": lambda rng, g: rng.normal(2.0 * g),
        "N(4,1) against N(0,1)": lambda rng, g: rng.normal(4.0 * g),
        "Poisson 5 against 2": lambda rng, g: rng.poisson(np.where(g, 5, 2)),
    },
    "fails": {
        "N(2,2²) against N(0,1)": lambda rng, g: rng.normal(2.0 * g, 1.0 + g),
        "t₃ + 2 against t₃": lambda rng, g: rng.standard_t(3, len(g)) + 2 * g,
        "N(2,1) against N(0,1), as probabilities": lambda rng, g: expit(rng.normal(4 * g - 2, 2)),
    },
}


def replicate(draw, theta, reference, rng):
    """Whether one interval covers θ, its width, and whether the test of fit objects."""
    labels = np.arange(2 * reference) < reference
    calibration = calibrate(draw(rng, labels), labels)
    fit = classify_scores(draw(rng, rng.random(BATCH) < theta), calibration, on_misfit="ignore")
    low, high = fit.theta_interval(0.95)
    return low <= theta <= high, high - low, fit.goodness.misfit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=1000)
    parser.add_argument("--reference", type=int, default=50, help="rows in each class")
    parser.add_argument("--part", choices=MODELS, help="only where the model holds, or fails")
    args = parser.parse_args()
    print("| Logistic model | Scores | θ | Coverage, % | Mean width | Misfit reported, % |")
    print("|---|---|---|---|---|---|")
    for part in [args.part] if args.part else MODELS:
        for name, draw in MODELS[part].items():
            for theta in (0, 0.01, 0.05, 0.4):
                rng = np.random.default_rng([round(100 * theta), *name.encode()])
                runs = [replicate(draw, theta, args.reference, rng) for _ in range(args.replicates)]
                covered, width, misfit = np.mean(runs, axis=0)
                error = np.sqrt(covered * (1 - covered) / args.replicates)
                figures = f"{100 * covered:.1f} ± {100 * error:.1f} | {width:.3f}"
                print(f"| {part} | {name} | {theta} | {figures} | {100 * misfit:.1f} |", flush=True)


if __name__ == "__main__":
    main()
