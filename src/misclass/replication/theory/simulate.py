"""One chunk of the samples for Theorem 1, Lemma 5 and Proposition 1."""

import math

import numpy as np

from misclass.replication.study import Arrays
from misclass.replication.theory import exact_rule, newton, spacings
from misclass.replication.theory.settings import Settings

# Samples enumerated at once, each with a table of 2^n risks.
BLOCK = 60


def simulate(settings: Settings, rng: np.random.Generator, replicates: int) -> Arrays:
    few = math.ceil(replicates / settings.thinning)
    checks = [
        exact_rule.check(rng, min(BLOCK, few - start), settings.enumerated)
        for start in range(0, few, BLOCK)
    ]
    gaps = [spacings.smallest_gaps(rng, replicates, n) for n in settings.sizes]
    return {
        **{name: np.vstack([check[name] for check in checks]) for name in checks[0]},
        **{f"gap.{name}": np.column_stack([gap[name] for gap in gaps]) for name in gaps[0]},
        "newton": newton.log_errors(rng, few),
    }
