"""Finding the table in a grid: its header, and the rows above it that are not data."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from string import ascii_lowercase

import numpy as np

from irrflow.model.errors import Choice, InputError, Problem
from irrflow.readers.formats import numerals
from irrflow.readers.formats.labels import MISSING, fold, label_key
from irrflow.readers.formats.table import Grid, Table
from irrflow.readers.roles import vocabulary
from irrflow.readers.roles.columns import CHOOSE
from irrflow.readers.roles.stray_rows import (
    with_even_rows,
    with_merged_cells,
    without_repeated_headers,
)
from irrflow.readers.roles.summary_rows import without_summaries
from irrflow.settings.options import option
from irrflow.settings.reading import ReadOptions

TOP_ROWS = 40
MOST_LABEL_ROWS = 6
ROWS_SEARCHED = 200
BODY_ROWS = 300
_FRACTION = re.compile(r"-?\d+[.,]\d+")


def find_table(
    grid: Grid, options: ReadOptions, is_header: Callable[[list[str]], bool] | None = None
) -> Table:
    """A caller that knows its headings, as of events, passes ``is_header``.

    Then every row under the header is data, and where no row passes there is no header.
    """
    height = len(grid.lengths)
    table = Table(grid.origin, [""] * len(grid.columns), grid.columns, np.arange(1, height + 1))
    names = ("", *options.variables, *options.for_variable)
    missing = {fold(name): options.coding(name).missing for name in names}
    table = replace(table, missing=missing).without(table.cells_filled() == 0, "empty")
    if not len(table):
        return table
    if is_header:
        return _under_known_header(grid, table, options, is_header)
    top = _Top(table)
    index = _header_index(table, top, options)
    if index is None:
        start = top.first_full_row()
        table = table.without(np.arange(len(table)) < start, "above the table")
        first_row = int(table.rows[0]) if start else 1
        return without_summaries(replace(table, has_header=False, first_row=first_row))
    table = _under(table, index, top.names(index))
    for below in range(index + 1, min(index + 1 + MOST_LABEL_ROWS, len(top.rows))):
        if len(table) < 3 or not top.is_label_row(below, index):
            break
        table = table.without(np.arange(len(table)) == 0, "a second header row")
        table = replace(table, wordings=table.wordings or top.rows[below])
    table = with_merged_cells(without_repeated_headers(table, top.rows[index]), grid)
    return with_even_rows(without_summaries(table), grid)


def _under_known_header(
    grid: Grid, table: Table, options: ReadOptions, is_header: Callable[[list[str]], bool]
) -> Table:
    for index in range(0 if options.header == 0 else min(len(table), ROWS_SEARCHED)):
        row = table.row(index)
        if table.rows[index] == options.header if options.header else is_header(row):
            return with_even_rows(_under(table, index, row), grid, strict=True)
    return replace(table, has_header=False)


def _under(table: Table, index: int, header: list[str]) -> Table:
    above, first_row = list(map(table.row, range(index))), int(table.rows[index]) + 1
    table = table.without(np.arange(len(table)) < index, "above the table")
    table = table.without(np.arange(len(table)) == 0, "header")
    return replace(table, header=header, first_row=first_row, above=above)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", label_key(text))


def _is_like(text: str, others: set[str]) -> bool:
    return label_key(text) in MISSING or _shape(text) in map(_shape, others)


class _Top:
    """The first rows of a grid, and what the rows below each of them look like."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.rows = [table.row(index) for index in range(min(len(table), TOP_ROWS))]
        self.fill = [sum(map(bool, row)) for row in self.rows]

    def below(self, index: int, position: int) -> set[str]:
        column = self.table.columns[position]
        return {
            column.texts[code].strip()
            for code in set(column.codes[index + 1 : index + BODY_ROWS].tolist())
        } - {""}

    def fits_below(self, index: int, position: int) -> bool:
        """Whether a cell is of one kind with those under it."""
        text, below = self.rows[index][position], self.below(index, position)
        if numerals.is_number(text):
            return any(map(numerals.is_number, below))
        return _is_like(text, below)

    def is_heading(self, index: int) -> bool:
        cells = [position for position, text in enumerate(self.rows[index]) if text]
        return not any(self.fits_below(index, position) for position in cells)

    def heads_ids(self, index: int, position: int) -> bool:
        """Test for a word above numbers that are all different."""
        below = self.below(index, position)
        are_distinct = len(below) == min(len(self.table) - index, BODY_ROWS) - 1 > 3
        return (
            are_distinct and all(map(str.isdecimal, below)) and not self.fits_below(index, position)
        )

    def first_full_row(self) -> int:
        """Skip titles, export details and group names, which are narrower than the header."""
        usual = int(np.median(self.fill[len(self.fill) // 2 :]))
        best = next(index for index, fill in enumerate(self.fill) if fill >= min(2, usual))
        for index, widest in enumerate(accumulate(self.fill[:-1], max), 1):
            if index <= best or self.fill[index] <= widest:
                continue
            apart = self.table.rows[index] > self.table.rows[index - 1] + 1
            named = any(map(_has_role, self.rows[index])) and index + 1 < len(self.table)
            plainly_wider = apart or named or self.fill[index] > widest + 1 or best < index - 1
            if plainly_wider and (
                self.is_heading(index)
                or (named and not any(map(numerals.is_number, self.rows[index])))
            ):
                best = index
        return best + self._is_subheading(best + 1)

    def _is_subheading(self, index: int) -> bool:
        """Test for a row such as ``Ana, Ben, Ana, Ben`` under the names of merged cells."""
        if index + 1 >= len(self.rows):
            return False
        above, row = self.rows[index - 1], self.rows[index]
        own = [p for p, text in enumerate(row) if text and text != above[p]]
        repeats = Counter(row[position] for position in own)
        spanned = sum(not above[position] for position in own)
        return (
            1 < spanned < len(own)
            and min(repeats.values()) > 1
            and not any(self.fits_below(index, position) for position in own)
        )

    def is_label_row(self, index: int, header: int) -> bool:
        """Test for question texts, units or a codebook's entries: words where numbers or codes follow."""
        row = self.rows[index]
        texts = {position: text for position, text in enumerate(row) if text}
        if all(text.startswith('{"') for text in texts.values()):
            return False  # a tool's own marks, which its reader knows
        last = max(min(header + MOST_LABEL_ROWS, len(self.table) - 10), index)
        data = {position: self.below(last, position) for position in texts}
        if any(numerals.is_number(text) or _is_like(text, data[p]) for p, text in texts.items()):
            return False
        phrases = sum(" " in text or text.startswith(("(", "[")) for text in texts.values())
        are_phrases = 2 * phrases >= len(texts) and len(set(texts.values())) > 1
        keys = [p for p, name in enumerate(self.rows[header]) if p == 0 or _has_role(name)]
        lacks_a_key = not all(row[position] for position in keys)
        over_numbers = sum(
            2 * sum(map(numerals.is_number, own)) > len(own) for own in data.values()
        )
        over_codes = sum(
            0 < 2 * max(map(len, own), default=0) < len(texts[p]) for p, own in data.items()
        )
        if are_phrases or index > header + 1:  # a codebook may go on with single words
            return over_numbers > 0 or over_codes > 1
        return over_numbers > (0 if lacks_a_key else 2) and (
            lacks_a_key or len(set(texts.values())) > 2
        )

    def has_two_tiers(self, index: int) -> bool:
        repeats = len(set(filter(None, self.rows[index]))) < self.fill[index]
        return repeats and index > 0 and self.fill[index - 1] > 1

    def names(self, index: int) -> list[str]:
        """Return the header. Where its names repeat, those in the row above tell them apart."""
        names = [" ".join(text.split()) for text in self.rows[index]]
        repeats = Counter(filter(None, names))
        if not self.has_two_tiers(index):
            return names
        group, qualified = "", []
        for above, name in zip(self.rows[index - 1], names, strict=True):
            group = above or group
            qualified.append(f"{group}_{name}" if group and repeats[name] > 1 else name or above)
        return qualified


def _has_role(name: str) -> bool:
    if vocabulary.names_the_item(name) and not any(character.isdigit() for character in name):
        return True
    return vocabulary.names_the_rater(name)


def _header_index(table: Table, top: _Top, options: ReadOptions) -> int | None:
    if options.header is not None:
        return _stated_index(table, options.header) if options.header else None
    index = top.first_full_row()
    selectors = (*options.item, options.rater, *options.rater_columns, *options.variables)
    wanted = {fold(name) for name in selectors if name}
    named = [len(wanted.intersection(map(fold, set(row)))) if wanted else 0 for row in top.rows]
    if top.has_two_tiers(index):
        named[index] += named[index - 1]
    if max(named) > max(named[index], 1):
        return named.index(max(named))
    if named[index] or any(map(_has_role, top.rows[index])) or index + 1 == len(top.rows):
        return index
    return index if _differs_from_the_rest(top, index) else None


def _stated_index(table: Table, row: int) -> int:
    found = np.flatnonzero(table.rows[:TOP_ROWS] == row)
    if not len(found):
        cause = f"Row {row} cannot be the header: it is empty, or not among the first {TOP_ROWS} filled rows."
        raise table.origin.error(cause, f"Correct {option('header')}.")
    return int(found[0])


def _differs_from_the_rest(top: _Top, index: int) -> bool:
    row = top.rows[index]
    texts = {position: label_key(text) for position, text in enumerate(row) if text}
    seen = {label_key(text) for position in texts for text in top.below(index, position)}
    like_data = sum(text in seen or top.fits_below(index, p) for p, text in texts.items())
    if any(_FRACTION.fullmatch(text) for text in texts.values()) and 2 * like_data >= len(texts):
        return False
    if any(top.heads_ids(index, position) for position in texts):
        return True
    # Raters who agree on a code that never comes again, or one heading for all their columns?
    unanimous = len(texts) > 1 == len(set(texts.values())) and not top.has_two_tiers(index)
    if 3 * like_data <= 2 * len(texts):
        if not unanimous or any(map(numerals.is_number, seen)):
            return True
    elif not _counts_up(list(texts.values())):
        return False
    elif not row[0] and len(texts) < top.fill[index + 1]:  # the ids' column has no name
        return True
    number = int(top.table.rows[index])
    cause = "The first row could be the raters' names or their first ratings."
    choices = (Choice("names", {"header": number}), Choice("ratings", {"header": 0}))
    raise InputError(Problem(cause, CHOOSE, str(top.table.origin), (number,), choices=choices))


def _counts_up(texts: list[str]) -> bool:
    """Test for 1, 2, 3 or A, B, C, or for the 0, 1, 2 that pandas writes."""
    n = len(texts)
    runs = (range(n), range(1, n + 1), ascii_lowercase[:n])
    return n > 1 and any(texts == list(map(str, run)) for run in runs)
