"""Finishing Typst's HTML: our stylesheet, and each glyph of the mathematics stored once."""

import re

# Each pattern holds both a bracket and a quote. Typst escapes the one in text and the other in
# attributes, so a user's text can match none of them.
_DEFINITIONS = re.compile(r'<defs>((?:<symbol id="g\w+".*?</symbol>)+)</defs>')
_GLYPH = re.compile(r'<symbol id="(g\w+)"(.*?</symbol>)')
_USE = re.compile(r'<use xlink:href="#(g\w+)"([^>]*)/>')
_FRAME = re.compile(r'(<svg style="[^>]*?) xmlns="[^>]*>')
_INLINE = re.compile(
    r'([(“]*)<span class="maths" role="img" aria-label="[^"]*">.*?</svg></span>([,.;:)”]*)'
)
_DEFAULTS = re.compile(r' (?:[xy]="0"|fill="#000000"|fill-rule="nonzero")')


def finish(page: str, stylesheet: str) -> str:
    """Style the page, and share glyphs between its equations.

    Typst repeats a glyph's outline, under the same id, in every equation that uses it. That is
    invalid HTML, and would be most of the file.
    """
    glyphs = dict(_GLYPH.findall(page))
    ids = {glyph: f"g{index}" for index, glyph in enumerate(glyphs)}
    page = _DEFINITIONS.sub("", page)
    page = _USE.sub(lambda use: f'<use href="#{ids[use[1]]}"{_DEFAULTS.sub("", use[2])}/>', page)
    page = _FRAME.sub(r"\1>", page)
    page = _INLINE.sub(_with_punctuation, page)
    symbols = "".join(f'<symbol id="{ids[glyph]}"{rest}' for glyph, rest in glyphs.items())
    # The empty icon stops a browser from asking a server for one.
    head = f'<link rel="icon" href="data:,"><style>{stylesheet}</style>'
    store = f'<svg class="glyphs" aria-hidden="true"><defs>{symbols}</defs></svg>'
    return page.replace("</head><body>", f"{head}</head><body>{store}", 1)


def _with_punctuation(equation: re.Match[str]) -> str:
    """A browser may break a line beside any drawing, and so start the next with a comma."""
    return f'<span class="whole">{equation[0]}</span>' if any(equation.groups()) else equation[0]
