"""Type size and column widths at which a table fits the page, for the PDF and for Word."""

import re
from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup, escape

from irrflow.report.document import PrintedTable
from irrflow.report.line_breaks import LONG_NAME, LONGEST_UNBROKEN, lines, pieces
from irrflow.report.text import Text, as_plain
from irrflow.report.typeface import ems

TEXT_WIDTH = {"letter": 468.0, "a4": 451.28}
SIZES = (11, 10, 9, 8, 7)
LONGEST_COMFORTABLE = 36
WIDEST_PIECE = 14  # ems
LONG_TABLE_ROWS = 45
SHORT_TABLE_LINES = 22
# In ems, as in print.css: beside each cell, and before the first under a variable's name.
PADDING, INDENT = 0.15, 0.6


@dataclass(frozen=True, slots=True)
class TableLayout:
    """In points. A table that ``is_short`` is kept on one page.

    In ``table``, names that are too long for their column have been broken into lines.
    """

    table: PrintedTable
    size: int
    widths: list[float]
    is_short: bool


def fit(table: PrintedTable, paper: str, slack: float = 1) -> TableLayout:
    """Numbers and intervals stay on one line; text may wrap between words.

    With ``slack``, they also do so in a font that much wider, as far as the page has room.
    """
    needed, wanted = [], []
    for index, head in enumerate(table.header):
        cells = {as_plain(row[index]) for section in table.sections for row in section.rows}
        wraps = index in table.text_columns or any(
            len(cell) > LONGEST_UNBROKEN + 4 for cell in cells
        )
        texts = (as_plain(head), *(cells if wraps else ()))
        least = [_narrowest(word) for text in texts for word in text.split()]
        whole = [cell[:LONGEST_COMFORTABLE] for cell in cells]
        margin = 0.8 + _indent(table, index)
        needed.append(max([*least, *map(ems, () if wraps else cells)], default=0) + margin)
        wanted.append(max(needed[-1], max(map(ems, whole), default=0) + margin + 0.2))
    page = TEXT_WIDTH[paper]
    sizes = SIZES[2:] if table.n_rows > LONG_TABLE_ROWS else SIZES
    fair = (slack * sum(needed) + sum(wanted)) / 2
    size = next((size for size in sizes if size * fair <= page), SIZES[-1])
    stretch = min(slack, page / size / sum(needed))
    needed = [need * stretch for need in needed]
    spare = page / size - sum(needed)
    wishes = [max(want - need, 0) for want, need in zip(wanted, needed, strict=True)]
    granted = min(max(spare, 0) / (sum(wishes) or 1), 1)
    widths = [need + wish * granted for need, wish in zip(needed, wishes, strict=True)]
    widths = [round(page * width / sum(widths), 2) for width in widths]
    rows = (row for section in table.sections for row in section.rows)
    height = sum(1 + size * ems(as_plain(row[0])) // widths[0] for row in rows)
    rooms = [one / size - 2 * PADDING - _indent(table, index) for index, one in enumerate(widths)]
    broken = [
        replace(one, rows=[list(map(partial(_broken, slack), row, rooms)) for row in one.rows])
        for one in table.sections
    ]
    is_short = height + len(table.sections) <= SHORT_TABLE_LINES
    return TableLayout(replace(table, sections=broken), size, widths, is_short)


def _indent(table: PrintedTable, column: int) -> float:
    return INDENT * (column == 0 and any(one.title for one in table.sections))


def _narrowest(word: str) -> float:
    """A long name may take several lines, but its pieces should stay whole."""
    if len(word) <= LONGEST_UNBROKEN:
        return ems(word)
    return max(ems(word[:LONGEST_UNBROKEN]), min(max(map(ems, pieces(word))), WIDEST_PIECE))


def _broken(slack: float, cell: Text, room: float) -> Text:
    """Neither Pango nor Word would break at an underscore, but wherever the line is full."""

    def in_lines(name: re.Match[str]) -> str:
        if ems(name[0]) <= room or len(pieces(name[0])) == 1:
            return name[0]
        return "<br>".join(lines(name[0], room / slack, ems))

    return Markup(LONG_NAME.sub(in_lines, str(escape(cell)))) if LONG_NAME.search(cell) else cell
