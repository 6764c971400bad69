"""A table from each rater's totals and the agreed counts, which is all that some papers print."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from irrflow.calculator.counts import RATERS, Counts, check_size, check_total, labels, whole_numbers
from irrflow.model.errors import InputError, Problem, Problems, quoted
from irrflow.notation.numbers import agreeing

LINES = (f"{RATERS[0]}'s totals", f"{RATERS[1]}'s totals", "The agreed counts")
_MEND = "Check the figures against their source; one of them is wrong."


def from_totals(texts: Sequence[Sequence[str]], categories: Sequence[str] = ()) -> Counts:
    """``texts`` are the three ``LINES``. Kappa is the same for every table that has them."""
    if len(texts) != len(LINES) or len(set(map(len, texts))) > 1:
        raise InputError(
            Problem(
                "The two raters' totals and the agreed counts differ in length.",
                "Give one number for each category in all three.",
            )
        )
    check_size(len(texts[0]), 'Give one total for each category, as in "50 35 15".')
    try:
        first, second, agreed = whole_numbers(texts)
    except InputError as error:
        located = (replace(one, file=LINES[one.rows[0] - 1]) for one in error.problems)
        raise InputError(*located) from None
    names = labels(categories, len(agreed))
    _check_totals(first, second, agreed, names)
    # What is left of each total once the agreements are taken out.
    rows = [total - both for total, both in zip(first, agreed, strict=True)]
    columns = [total - both for total, both in zip(second, agreed, strict=True)]
    for position, (row, column) in enumerate(zip(rows, columns, strict=True)):
        if row + column > sum(rows):
            raise InputError(_impossible(position, first, second, agreed, names))
    cells = _disagreements(rows, columns)
    for position, both in enumerate(agreed):
        cells[position][position] = both
    return Counts(tuple(map(tuple, cells)), names, _is_forced(rows, columns))


def _check_totals(
    first: Sequence[int], second: Sequence[int], agreed: Sequence[int], names: Sequence[str]
) -> None:
    problems = Problems()
    if sum(first) != sum(second):
        cause = (
            f"These totals are impossible: {RATERS[0]}'s add up to {sum(first):,} and "
            f"{RATERS[1]}'s to {sum(second):,}, yet both rated the same items."
        )
        problems.append(Problem(cause, _MEND))
    for name, both, *totals in zip(names, agreed, first, second, strict=True):
        if both > min(totals):
            cause = (
                f"These totals are impossible: {both:,} agreed on {quoted(name)}, but "
                f"{RATERS[totals.index(min(totals))]}'s total for it is only {min(totals):,}."
            )
            problems.append(Problem(cause, _MEND))
    problems.raise_any()
    check_total(sum(first))


def _impossible(
    at: int,
    first: Sequence[int],
    second: Sequence[int],
    agreed: Sequence[int],
    names: Sequence[str],
) -> Problem:
    a, b = RATERS
    if len(names) == 2:
        one, other = map(quoted, names)
        left = first[0] - agreed[0]
        why = (
            f"With {agreed[0]:,} agreed on {one}, {a}'s other {first[0]:,} − {agreed[0]:,} = "
            f"{left:,} {agreeing(left, 'is', 'are')} {other} for {b}. "
        )
        why += (
            f"That forces {second[1]:,} − {left:,} = {second[1] - left:,} agreed on {other}, not {agreed[1]:,}."
            if left <= second[1]
            else f"But {b}'s total for {other} is only {second[1]:,}."
        )
    else:
        room = sum(second) - second[at] - (sum(agreed) - agreed[at])
        why = (
            f"{a} has {first[at]:,} − {agreed[at]:,} = {first[at] - agreed[at]:,} in "
            f"{quoted(names[at])} that {b} must have put elsewhere, but {b}'s other totals, less "
            f"their agreed counts, leave room for {sum(second) - second[at]:,} − "
            f"{sum(agreed) - agreed[at]:,} = {room:,}."
        )
    return Problem(f"These totals are impossible: no table has them. {why}", _MEND)


def _disagreements(rows: list[int], columns: list[int]) -> list[list[int]]:
    """Lay both raters' leftovers round a circle, turned until no category faces itself."""
    total = sum(rows)
    row_starts, column_starts = ([0, *accumulate(sizes)][:-1] for sizes in (rows, columns))
    turn = max(a + size - b for a, size, b in zip(row_starts, rows, column_starts, strict=True))
    return [
        [
            sum(
                max(0, min(a + row, b + shift + column) - max(a, b + shift))
                for shift in (turn, turn - total)
            )
            for b, column in zip(column_starts, columns, strict=True)
        ]
        for a, row in zip(row_starts, rows, strict=True)
    ]


def _is_forced(rows: list[int], columns: list[int]) -> bool:
    """One category is in every disagreement, or the open cells are no more than the equations."""
    if any(row + column == sum(rows) for row, column in zip(rows, columns, strict=True)):
        return True
    open_rows, open_columns = (
        {position for position, left in enumerate(sizes) if left} for sizes in (rows, columns)
    )
    unknowns = len(open_rows) * len(open_columns) - len(open_rows & open_columns)
    return unknowns <= len(open_rows) + len(open_columns) - 1
