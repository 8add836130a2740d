"""The Jinja environment, in which every printed value reaches Typst as plain text."""

import math
import re
import unicodedata
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from markupsafe import Markup

from misclass.replication.report import numbers

_ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"'} | dict.fromkeys([*range(32), 127], " ")
_SCRIPT = re.compile(r"(\^\([^()]*\)|[₀-₉ₙ]+)")


def quoted(value: object) -> Markup:
    r"""A value as a string in Typst code, in which no character has a meaning.

    >>> print(quoted('#x "$y" \\'))
    "#x \"$y\" \\"
    """
    return Markup(f'"{numbers.text(value).translate(_ESCAPES)}"')


def printed(value: object) -> Markup:
    """A value as Typst markup or mathematics. A template's own markup passes unchanged."""
    # The semicolon keeps a following dot or bracket from continuing the expression.
    return value if isinstance(value, Markup) else Markup(f"#{quoted(value)};")


def strong(value: object) -> Markup:
    """A value in bold."""
    return Markup(f"#strong[{printed(value)}];")


def prose(sentence: str) -> Markup:
    """The ledger's plain text, with curly quotes, and with ``^(...)`` as a superscript."""
    curled = re.sub(r'"([^"]*)"', r"“\1”", sentence).replace("'", "’")
    parts = _SCRIPT.split(curled)
    return Markup().join(_script(p) if i % 2 else printed(p) for i, p in enumerate(parts))


def _script(text: str) -> Markup:
    if text.startswith("^"):
        return Markup(f"#super(typographic: false)[{printed(text[2:-1])}];")
    # Some web fonts set Unicode's subscripts on the baseline, where t₀ reads as "to".
    return Markup(f"#sub(typographic: false)[{printed(unicodedata.normalize('NFKC', text))}];")


def environment(templates: Path) -> Environment:
    """Delimiters that Typst does not use, and an error for any undefined name."""
    jinja = Environment(
        loader=FileSystemLoader(templates),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        # With this, the output of macros is Markup, which `printed` can tell from text.
        autoescape=True,
        # Asking for the context stops Jinja from HTML-escaping a constant before `printed` sees it.
        finalize=pass_context(lambda _, value: printed(value)),
    )
    formats = [numbers.value, numbers.interval, numbers.percent, numbers.sig, numbers.fixed]
    for function in [*formats, numbers.series, numbers.counted, quoted, strong, prose]:
        jinja.filters[function.__name__] = function
    jinja.tests["bounded"] = lambda ours: math.isfinite(ours.high - ours.low)
    return jinja
