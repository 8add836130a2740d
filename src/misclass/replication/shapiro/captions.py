"""What a model's figures show, for captions that hold whether or not a claim names the model."""

from collections.abc import Mapping

from misclass.replication.evidence import Measurement


def shows(found: Mapping[str, Measurement], regular: bool) -> list[str]:
    """The findings that the whole of each Monte Carlo interval supports."""
    jumps = found.get("atom.jumps")
    findings = {
        "jumps": jumps is not None and jumps.low >= 0.25 and jumps.high <= 0.75,
        "converges": found["rate.exact"].high <= -0.25,
    }
    if regular:
        printed, corrected = found["rate.fixed.printed"], found["rate.fixed.corrected"]
        plugins = [m for name, m in found.items() if name.startswith("variance.plugin.")]
        findings |= {
            "closes_in": found["rate.uniform"].high <= -0.25,
            "signs": found["coefficient.quantile"].high < 0 < found["coefficient.mle"].low,
            "variance": _fits(found["variance.corrected"])
            and found["variance.printed"].low > 1.1 * (found["variance.printed"].printed or 0),
            "order": corrected.high <= -1.75 < printed.low,
            "misses": found["within_one.expansion.printed"].high < 0.95,
            "identical": found["identical"].low >= 0.95,
            "plugin": all(map(_fits, plugins)),
        }
    return [name for name, holds in findings.items() if holds]


def _fits(variance: Measurement) -> bool:
    """Whether a variance is within 10% of its prediction."""
    predicted = variance.printed or 0
    return 0.9 * predicted <= variance.low and variance.high <= 1.1 * predicted
