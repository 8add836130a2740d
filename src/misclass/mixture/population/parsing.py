"""Distributions written as text, such as ``norm(2, 1)``. The text is parsed and never run."""

import ast
import difflib
import math
import operator
from typing import Any

from misclass.mixture.population.distributions import Distribution, as_frozen, shape_names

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
    from scipy import stats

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
    except (TypeError, ValueError, ArithmeticError):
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
    except (SyntaxError, RecursionError, MemoryError):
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
