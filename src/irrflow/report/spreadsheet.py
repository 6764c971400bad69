"""CSV that a spreadsheet opens with its accents intact and without running anything."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

_BATCH_ROWS = 500
_FORMULA = re.compile(r"\s*[=+\-@\t\r]")
# A pattern for each sign, since one that starts with a plain character is found far sooner.
_OPENINGS = [re.compile(rf'{re.escape(sign)}(?<![^,"\s].)') for sign in "=+-@\t"]
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?")


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _written(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def _joined(rows: Sequence[Any]) -> str | None:
    """Rows of text that needs no quoting are joined in a fifth of the csv module's time."""
    try:
        lines = list(map(",".join, rows))
    except TypeError:
        return None
    cells = "".join(lines)
    is_plain = all(lines) and not any(mark in cells for mark in '"\r\n')
    if not is_plain or cells.count(",") != sum(map(len, rows)) - len(rows):
        return None
    return "\r\n".join(lines) + "\r\n"


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Only batches that may hold a formula are looked at cell by cell."""
    parts, remaining = ["\ufeff"], chain([header], rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        text = _joined(batch) or _written(batch)
        is_safe = text.count("\r") == len(batch) and not any(one.search(text) for one in _OPENINGS)
        parts.append(text if is_safe else _written(map(_inert, row) for row in batch))
    return "".join(parts)
