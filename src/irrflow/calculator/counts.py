"""Two raters' table of counts, from what a person typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irrflow.model.errors import InputError, Problem, Problems, quoted
from irrflow.model.ratings import Ratings
from irrflow.notation.numbers import counted

MOST_ITEMS = 1_000_000
MOST_CATEGORIES = 50
RATERS = ("Rater A", "Rater B")
ALL_ZERO = Problem("Every count is zero.", "Type how many items fell in each cell.")
_EXAMPLE = 'Give one row and one column for each category, as in "20 5; 3 22".'
# Not 1.000, which is a thousand in much of the world.
_WHOLE = re.compile(r"\+?([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.0{0,2})?")
_NUMBER = re.compile(r"[-−+]?[0-9]*[.,]?[0-9]+")

Cells = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Counts:
    """``cells[i][j]`` items were coded i by the first rater and j by the second.

    Where ``cells_are_known`` is false, only the diagonal and the totals are real.
    """

    cells: Cells
    categories: tuple[str, ...]
    cells_are_known: bool = True

    @property
    def row_totals(self) -> list[int]:
        return [sum(row) for row in self.cells]

    @property
    def column_totals(self) -> list[int]:
        return [sum(column) for column in zip(*self.cells, strict=True)]

    @property
    def agreed(self) -> list[int]:
        return [row[position] for position, row in enumerate(self.cells)]

    @property
    def n(self) -> int:
        return sum(self.row_totals)

    def ratings(self, *, ordered: bool) -> Ratings:
        """Return one item for each count, so that a table is analysed just as a file is."""
        size = len(self.cells)
        cell = np.repeat(np.arange(size * size), np.ravel(self.cells))
        return Ratings(
            name="rating",
            level="ordinal" if ordered else "nominal",
            categories=self.categories,
            items=[str(number + 1) for number in range(self.n)],
            raters=RATERS,
            item=np.repeat(np.arange(self.n), 2),
            rater=np.tile(np.arange(2), self.n),
            value=np.column_stack(np.divmod(cell, size)).ravel(),
        )


def split_table(text: str) -> list[list[str]]:
    """Rows end in a new line or, unless a spreadsheet copied them, in a semicolon."""
    is_copied = "\t" in text and "\n" in text.strip()
    rows = text.splitlines() if is_copied else re.split(r"[;\r\n]|\]\s*,?", text.replace("[", ""))
    return [split_row(row) for row in rows if row.strip() or "\t" in row]


def split_row(text: str) -> list[str]:
    """Between tabs, as a spreadsheet copies them, an empty cell keeps its place."""
    return text.split("\t") if "\t" in text else re.split(r"\s*[,/]\s*|\s+", text.strip(" ,"))


def from_cells(texts: Sequence[Sequence[str]], categories: Sequence[str] = ()) -> Counts:
    check_size(len(texts), _EXAMPLE)
    for number, row in enumerate(texts, 1):
        if len(row) != len(texts):
            cause = (
                f"The table is not square: it has {counted(len(texts), 'row')}, "
                f"but row {number} has {counted(len(row), 'count')}."
            )
            raise InputError(Problem(cause, _EXAMPLE))
    cells = whole_numbers(texts)
    check_total(sum(map(sum, cells)))
    return Counts(cells, labels(categories, len(cells)))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _WHOLE.fullmatch(text))


def as_count(text: str) -> int | None:
    match = _WHOLE.fullmatch(text or "0")
    return int(match[1].replace(",", "")) if match and len(text) < 20 else None


def whole_numbers(texts: Sequence[Sequence[str]]) -> Cells:
    """Each problem carries its cell's row and column, counted from 1."""
    problems = Problems()

    def count(text: str, row: int, column: int) -> int:
        if (found := as_count(text)) is not None:
            return found
        if _WHOLE.fullmatch(text):
            cause, mend = "is too large.", f"The limit is {MOST_ITEMS:,} items."
        elif not _NUMBER.fullmatch(text):
            cause, mend = "is not a number.", "Type a count of items."
        elif text[0] in "-−":
            cause, mend = "is negative.", "A count is 0 or more."
        else:
            cause, mend = "is not a whole number.", "Count items, not shares."
        problems.append(Problem(f"{quoted(text, 20)} {cause}", mend, None, (row,), str(column)))
        return 0

    cells = tuple(
        tuple(count(text.strip(), row, column) for column, text in enumerate(line, 1))
        for row, line in enumerate(texts, 1)
    )
    problems.raise_any()
    return cells


def check_size(size: int, mend: str) -> None:
    if not 2 <= size <= MOST_CATEGORIES:
        cause = f"The calculator takes 2 to {MOST_CATEGORIES} categories, not {size:,}."
        raise InputError(Problem(cause, mend))


def check_total(n: int) -> None:
    if n == 0:
        raise InputError(ALL_ZERO)
    if n > MOST_ITEMS:
        cause = f"The counts add up to {n:,} items, and the limit is {MOST_ITEMS:,}."
        raise InputError(Problem(cause, "Check them for a slip of the keyboard."))


def labels(categories: Sequence[str], size: int) -> tuple[str, ...]:
    if categories and len(categories) != size:
        cause = f"There are {size} categories, but {counted(len(categories), 'name')} for them."
        raise InputError(Problem(cause, "Name each category once, in the order of the rows."))
    names = tuple(
        " ".join(name.split()) or f"Category {number}"
        for number, name in enumerate(categories or [""] * size, 1)
    )
    if repeated := [name for name in names if names.count(name) > 1]:
        cause = f"Two categories are called {quoted(repeated[0])}."
        raise InputError(Problem(cause, "Give each its own name."))
    return names
