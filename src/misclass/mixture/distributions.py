"""Users' distributions: their checks, their text form, and log densities that never underflow."""

import ast
import difflib
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special
lazy from scipy import stats

from misclass.checks import Floats
lazy from misclass.mixture.random_variables import freeze

Distribution = Any

LONGEST = 2000
_CONSTANTS = {"inf": math.inf, "pi": math.pi}
_SIGNS = {ast.UAdd: 1, ast.USub: -1}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
# Names from textbooks and R that are too far from SciPy's for a search by spelling.
_USUAL_NAMES = {"n": "norm", "gaussian": "norm", "student": "t", "exp": "expon", "u": "uniform"}

# Just above the log of the smallest normal float.
UNDERFLOW = -700.0
# SciPy makes a dozen temporary arrays in a call. At this size they stay in the cache.
_BLOCK = 2**15
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2

# SciPy takes the log of these densities after computing them, so it gives -inf in their tails.
_TAILS: dict[str, Callable[..., Floats]] = {
    "dlaplace": lambda z, a: np.log(np.tanh(a / 2)) - a * abs(z),
    "foldnorm": lambda z, c: np.logaddexp(-((z - c) ** 2) / 2, -((z + c) ** 2) / 2) - _LOG_ROOT_2PI,
    "hypsecant": lambda z: math.log(2 / math.pi) - np.logaddexp(z, -z),
    "invweibull": lambda z, c: np.log(c) - (c + 1) * np.log(z) - z**-c,
    "laplace": lambda z: -abs(z) - math.log(2),
    "levy": lambda z: -1.5 * np.log(z) - 0.5 / z - _LOG_ROOT_2PI,
    "levy_l": lambda z: -1.5 * np.log(-z) + 0.5 / z - _LOG_ROOT_2PI,
    "logser": lambda z, p: z * np.log(p) - np.log(-z * np.log1p(-p)),
    "moyal": lambda z: -(z + np.exp(-z)) / 2 - _LOG_ROOT_2PI,
    "pareto": lambda z, b: np.log(b) - (b + 1) * np.log(z),
    "planck": lambda z, rate: np.log(-np.expm1(-rate)) - rate * z,
    "rice": lambda z, b: np.log(z * special.i0e(z * b)) - (z - b) ** 2 / 2,
}


def shape_names(family: Any) -> list[str]:
    """The names of a family's parameters, other than loc and scale."""
    return str(family.shapes or "").replace(",", " ").split()


def parameters(distribution: Distribution) -> dict[str, Any]:
    """Every parameter by name, however it was passed. A discrete distribution has no scale."""
    names = [*shape_names(distribution.dist), "loc", "scale"]
    given = dict(zip(names, distribution.args, strict=False)) | distribution.kwds
    defaults = {"loc": 0} if is_discrete(distribution) else {"loc": 0, "scale": 1}
    return {name: (defaults | given)[name] for name in names if name in defaults | given}


def is_discrete(distribution: Distribution) -> bool:
    """Whether the distribution has a mass function in place of a density."""
    return hasattr(distribution.dist, "logpmf")


def is_circular(distribution: Distribution) -> bool:
    """Whether the density repeats along the whole line."""
    return bool(distribution.dist.name == "vonmises")


def frozen_twin(given: Any, name: str) -> Any:
    """One of SciPy's newer distributions as a frozen one, and anything else as it is."""
    if isinstance(given, type) or not hasattr(given, "iccdf"):
        return given
    return freeze(given, name)


def as_frozen(distribution: Any, name: str) -> Distribution:
    """Return one valid frozen distribution, or raise a ValueError that calls it `name`."""
    distribution = frozen_twin(distribution, name)
    families = (stats.rv_continuous, stats.rv_discrete)
    if isinstance(distribution, families) and not distribution.shapes:
        distribution = distribution()
    if not isinstance(getattr(distribution, "dist", None), families):
        raise ValueError(
            f"{name} must be a frozen univariate scipy.stats distribution such as norm(2, 1), "
            f"or a newer one such as Normal(mu=2), not {distribution!r}"
        )
    if problem := _problem(distribution):
        given = ", ".join(f"{key}={value}" for key, value in parameters(distribution).items())
        raise ValueError(f"{name} has invalid parameters ({given}): {problem}")
    return distribution


def _problem(distribution: Distribution) -> str | None:
    given = parameters(distribution)
    loc, scale = given["loc"], given.get("scale", 1)
    with np.errstate(all="ignore"):
        low, high = distribution.support()
    if np.ndim(low) or np.ndim(high) or np.ndim(loc) or np.ndim(scale):
        return "they describe several distributions, not one"
    if not np.isfinite(loc):
        return "loc must be finite"
    if not 0 < scale < np.inf:
        return "scale must be positive and finite"
    if is_discrete(distribution) and loc % 1:
        return "loc must be a whole number"
    if not low <= high or _infinite_shape_fails(distribution):
        return f"see the ranges that scipy.stats.{distribution.dist.name} allows"
    return None


def _infinite_shape_fails(distribution: Distribution) -> bool:
    """SciPy accepts an infinite shape both where it has a meaning (t, truncnorm) and elsewhere."""
    if all(np.isfinite(value).all() for value in parameters(distribution).values()):
        return False
    with np.errstate(all="ignore"):
        return not 0 < distribution.ppf(0.75) - distribution.ppf(0.25) < np.inf


def parse_distribution(text: str) -> Distribution:
    """Return the frozen `scipy.stats` distribution that `text` names.

    Parameters
    ----------
    text
        Any univariate distribution of `scipy.stats`, with its parameters by position or keyword.
        A parameter is a number, ``inf``, ``pi``, or arithmetic on those such as ``1/3``.

    Raises
    ------
    ValueError
        If the name is unknown or the parameters do not define a distribution.

    Examples
    --------
    >>> float(parse_distribution("gamma(3, scale=1/2)").mean())
    1.5
    """
    name, args, keywords = _read_call(text)
    families = {
        key: value
        for key, value in vars(stats).items()
        if isinstance(value, stats.rv_continuous | stats.rv_discrete)
    }
    if name not in families:
        spelling = _USUAL_NAMES.get(name.lower(), name.lower())
        close = difflib.get_close_matches(spelling, families, n=1)
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise ValueError(f"{text!r}: {name} is not a univariate scipy.stats distribution{hint}")
    family = families[name]
    discrete = isinstance(family, stats.rv_discrete)
    args = [_whole(value, discrete) for value in args]
    keywords = {key: _whole(value, discrete) for key, value in keywords.items()}
    try:
        frozen = family(*args, **keywords)
    except TypeError, ValueError, ArithmeticError:
        optional = ["loc=0"] if discrete else ["loc=0", "scale=1"]
        usage = ", ".join(shape_names(family) + optional)
        raise ValueError(f"{text!r} does not fit the form {name}({usage})") from None
    return as_frozen(frozen, repr(text))


def _read_call(text: str) -> tuple[str, list[Any], dict[str, Any]]:
    """Split `text` into a name, positional parameters and keyword parameters."""
    if not isinstance(text, str):
        raise ValueError(f"a distribution must be text such as 'norm(2, 1)', not {text!r}")
    if len(text) > LONGEST:
        raise ValueError(f"{text[:30]!r}... is longer than {LONGEST} characters")
    malformed = ValueError(f"{text!r} is not a name with parameters, such as 'norm(2, 1)'")
    try:
        # Text pasted from a typeset page has the minus sign U+2212.
        node = ast.parse(text.strip().replace("−", "-"), mode="eval").body
        call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
        name = ast.unparse(call.func).removeprefix("scipy.").removeprefix("stats.")
        args = [_parameter(arg) for arg in call.args]
        keywords = {str(keyword.arg): _parameter(keyword.value) for keyword in call.keywords}
    except SyntaxError, RecursionError, MemoryError:
        raise malformed from None
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"{text!r} has a bad parameter: {error}") from None
    if not name.isidentifier() or len(keywords) < len(call.keywords):
        raise malformed
    return name, args, keywords


def _parameter(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_number(item) for item in node.elts]
    return _number(node)


def _whole(value: Any, discrete: bool) -> Any:
    """Samplers such as binom's need a count as an int. Other formulas overflow a large one."""
    whole = isinstance(value, float) and value.is_integer()
    return int(value) if whole and abs(value) < 2 ** (53 if discrete else 31) else value


def _number(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            return float(value)
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _SIGNS:
            return _SIGNS[type(sign)] * _number(operand)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
            return float(_OPERATORS[type(operation)](_number(left), _number(right)))
    raise ValueError(f"{ast.unparse(node)} is not a number")


def log_density(distribution: Distribution, x: Floats) -> Floats:
    """The log of the density, or of the mass function, at each point of the array `x`."""
    discrete = is_discrete(distribution)
    with np.errstate(all="ignore"):
        values: Floats = distribution.logpmf(x) if discrete else distribution.logpdf(x)
        formula = _TAILS.get(distribution.dist.name)
        if formula is not None and (lost := values < UNDERFLOW).any():
            lost &= _inside(distribution, x)
            given = parameters(distribution)
            shapes = [given[name] for name in shape_names(distribution.dist)]
            scale = given.get("scale", 1)
            values[lost] = formula((x[lost] - given["loc"]) / scale, *shapes) - math.log(scale)
    return values


def log_ratio(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """log g - log h at each point of the finite vector `x`, and nan where that is undefined."""
    if is_discrete(g) and x.size > _BLOCK:
        # Counts repeat, and looking one up costs far less than SciPy's log-gamma functions.
        low, high = x.min(), x.max()
        if high - low < _BLOCK - 1 and (x == np.floor(x)).all():
            table = _direct(g, h, low + np.arange(high - low + 1))
            return np.asarray(table[(x - low).astype(np.intp)])
    formula = _normal_log_ratio if g.dist.name == h.dist.name == "norm" else _direct
    ratio = np.empty(x.size)
    with np.errstate(all="ignore"):
        for start in range(0, x.size, _BLOCK):
            ratio[start : start + _BLOCK] = formula(g, h, x[start : start + _BLOCK])
    return ratio


def _direct(g: Distribution, h: Distribution, x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        log_g, log_h = log_density(g, x), log_density(h, x)
        ratio = log_g - log_h
        if np.isfinite(ratio).all():
            return ratio
        poles = (log_g == np.inf) & (log_h == np.inf)
        if poles.any():
            ratio[poles] = _ratio_at_poles(g, h, x[poles])
        ratio[_too_small_to_compare(g, x, log_g, log_h)] = np.nan
        ratio[_too_small_to_compare(h, x, log_h, log_g)] = np.nan
    return ratio


def identical(g: Distribution, h: Distribution) -> bool:
    """Whether g and h are one distribution to within rounding, whatever their families."""
    # The second look is dearer, and only a pair that passes the first needs it.
    return all(_agree_at_quantiles(g, h, points) for points in (3, 301))


def _agree_at_quantiles(g: Distribution, h: Distribution, points: int) -> bool:
    # Uneven levels keep the quantiles off the round numbers where densities jump.
    levels = (np.arange(points) + 0.382) / points
    with np.errstate(all="ignore"):
        x = np.concatenate([g.ppf(levels), h.ppf(levels)])
        gaps = [np.nanmax(abs(gap), initial=0) for gap in (g.cdf(x) - h.cdf(x), log_ratio(g, h, x))]
    # SciPy computes some cdfs by quadrature, and some densities with cancellation, but not both.
    return bool(min(gaps) < 1e-13 and max(gaps) < 1e-7)


def why_undefined(g: Distribution, h: Distribution, value: float) -> str:
    """The predicate of a sentence on a value whose log ratio is nan."""
    x = np.array([value])
    if any(_inside(distribution, x)[0] for distribution in (g, h)):
        return "is a value where both g and h are zero or too small to compare"
    return "is a value which neither g nor h allows"


def _inside(distribution: Distribution, x: Floats) -> NDArray[np.bool_]:
    low, high = distribution.support()
    if is_discrete(distribution):
        return np.asarray((low <= x) & (x <= high) & (x % 1 == 0))
    return np.asarray((low < x) & (x < high))


def _normal_log_ratio(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """A difference of two squares, factored so that nothing cancels far from the means."""
    (mean_g, sd_g), (mean_h, sd_h) = (map(float, parameters(d).values()) for d in (g, h))
    shift = (mean_g - mean_h) / sd_g
    if sd_g == sd_h:
        return shift * ((x - mean_h) / sd_h - shift / 2)
    z = (x - mean_h) / sd_h
    difference = z * ((sd_g - sd_h) / sd_g) + shift
    return difference * (z + (x - mean_g) / sd_g) / 2 + math.log(sd_h / sd_g)


def _ratio_at_poles(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """Where both densities are infinite, a value is one rounded onto the pole: step off it."""
    step = np.maximum(np.spacing(abs(x)), 1e-300)
    above, below = (log_density(g, near) - log_density(h, near) for near in (x + step, x - step))
    return np.where(np.isnan(above), below, above)


def _too_small_to_compare(
    distribution: Distribution, x: Floats, own: Floats, other: Floats
) -> NDArray[np.bool_]:
    """Where a density may have underflowed to zero and yet be the larger of the two."""
    family = distribution.dist
    method = "_logpmf" if is_discrete(distribution) else "_logpdf"
    inherited = getattr(family, method).__qualname__.startswith(("rv_", "Wrapped."))
    if not inherited or family.name in _TAILS or np.isfinite(distribution.support()).all():
        return np.zeros(x.shape, dtype=bool)
    return _inside(distribution, x) & np.isneginf(own) & (other < UNDERFLOW)
