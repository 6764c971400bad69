"""The rows of a table, each as one line of text with its cells spaced into their columns.

WeasyPrint takes as long over one cell as over such a line, and cells are most of a long manuscript.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, combinations_with_replacement
from math import inf

from markupsafe import Markup, escape

from irrflow.report.document import Section, Table
from irrflow.report.fit import INDENT, PADDING, Fit
from irrflow.report.text import Text
from irrflow.report.typeface import ems, has_glyphs

# Scripts whose characters simply follow one another, left to right.
_SIMPLE = re.compile("[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2212]*")
_EM = "\N{EM SPACE}"
_NARROWER = "\N{EN SPACE}\N{THREE-PER-EM SPACE}\N{FOUR-PER-EM SPACE}\N{THIN SPACE}\N{HAIR SPACE}"
_STEPS_PER_EM = 50


def as_lines(table: Table, fitted: Fit, section: Section) -> Markup | None:
    """Return None where a cell needs more: a second line, or another font."""
    edges = [0, *accumulate(width / fitted.size for width in fitted.widths)]
    indent = INDENT if section.title else PADDING
    lines = [_line(row, edges, table.text_columns, indent) for row in section.rows]
    return Markup("\n".join(filter(None, lines))) if all(lines) else None


def _line(
    row: Sequence[Text], edges: list[float], flush_left: tuple[int, ...], indent: float
) -> str | None:
    line, reached = "", 0.0
    for column, cell in enumerate(row):
        html, width = _measured(cell)
        left, right = edges[column] + (PADDING if column else indent), edges[column + 1] - PADDING
        spare = right - left - width
        if spare < 0:
            return None
        start = left if column in (0, *flush_left) else left + spare / 2
        gap = _gap(round((start - reached) * _STEPS_PER_EM))
        line += gap + html
        reached += ems(gap) + width
    return line


@lru_cache(maxsize=10_000, typed=True)
def _measured(cell: Text) -> tuple[str, float]:
    """Return a cell's HTML and its width, which is infinite where it cannot be known."""
    html = Markup(re.sub(r"[ \t\n]+", " ", escape(cell)).strip(" "))
    return str(html), ems(html) if _SIMPLE.fullmatch(html) and has_glyphs(html) else inf


@cache
def _gap(steps: int) -> str:
    whole, part = divmod(max(steps, 0), _STEPS_PER_EM)
    return _EM * whole + _fractions()[part]


@cache
def _fractions() -> list[str]:
    """Return the spaces that come nearest to each fraction of an em."""
    runs = ["".join(run) for n in range(5) for run in combinations_with_replacement(_NARROWER, n)]
    return [
        min(runs, key=lambda run: round(abs(ems(run) - part / _STEPS_PER_EM), 2))
        for part in range(_STEPS_PER_EM)
    ]
