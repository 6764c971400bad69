"""What several columns show about one another: which repeat, cross, sum or follow from others.

Agreement is what irrflow measures, so it never picks a reading. It can only be a reason to ask.
"""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from irrflow.model.ratings import Floats, Ints
from irrflow.readers.formats.table import Column
from irrflow.readers.roles.columns import stripped
from irrflow.readers.roles.profile import ROWS_COMPARED, Profile, coded_alike, spread
from irrflow.stats.arrays import follows_from, row_keys

MOST_PAIRS = 66
FEWEST_ROWS = 10
SUM, MEAN = "the raters' sum", "the raters' mean"
# Repeats that chance would have given: enough to rule it out, or only to speak against it.
SURE_CROSSING, SOME_CROSSING = 6, 1.5
# The one-sided normal deviate at 1%.
_DEVIATE = 2.33


class Likeness(NamedTuple):
    """The mean agreement of some pairs of columns, over ``n`` pairs of cells in ``rows`` rows."""

    value: float
    n: int
    rows: int

    @property
    def is_beyond_chance(self) -> bool:
        return self.n > 0 and self.value > max(0.2, _DEVIATE / self.n**0.5)

    @property
    def is_like_chance(self) -> bool:
        """Few rows show nothing either way."""
        return self.rows >= FEWEST_ROWS and self.value < min(
            max(_DEVIATE / self.n**0.5, 0.12), 0.22
        )


def likeness(pairs: Iterable[tuple[Profile, Profile]]) -> Likeness:
    total, n, rows = 0.0, 0, 0
    for first, second in islice(pairs, MOST_PAIRS):
        shared = min(int((first.column.filled & second.column.filled).sum()), ROWS_COMPARED)
        total, n, rows = total + shared * first.likeness(second), n + shared, max(rows, shared)
    return Likeness(total / max(n, 1), n, rows)


def likeness_among(columns: Sequence[Profile]) -> Likeness:
    return likeness(combinations(columns[:12], 2))


def crossing(keys: Ints, column: Column) -> float:
    """Return how surely a column tells apart the rows that share a key, as raters do an item's.

    That is the number of repeats that chance would give, or 0 if more than a few are there.
    """

    def pairs(codes: Ints) -> float:
        sizes = np.bincount(codes).astype(float)
        return float((sizes * (sizes - 1)).sum() / 2)

    expected = pairs(keys) * float(((np.bincount(column.codes) / len(keys)) ** 2).sum())
    return expected if pairs(row_keys([keys, column.codes])) <= expected / 20 else 0.0


def is_fixed_by(keys: Ints, column: Column) -> bool:
    """Test whether rows with one key never differ in a column, as an item's rows in its text."""
    return follows_from(keys[column.filled], column.codes[column.filled])


def n_distinct(*columns: Column) -> int:
    """Count the combinations of cells that occur, whatever space surrounds them."""
    return int(row_keys(stripped(column).codes for column in columns).max(initial=-1)) + 1


def mostly_shared(ours: Set[str], theirs: Set[str]) -> bool:
    """Test whether two columns hold the ids of much the same items."""
    return len(ours & theirs) >= 0.8 * min(len(ours), len(theirs))


def avoid_each_other(first: Profile, second: Profile, bar: float = SURE_CROSSING) -> bool:
    """Test for names or for a set of codes, which a row never repeats, while ratings often match."""
    ours, theirs = first.column.counts, second.column.counts
    by_chance = sum(times * theirs[name] for name, times in islice(ours.items(), ROWS_COMPARED))
    return by_chance / len(first.column.codes) > bar and len(ours) > 2 and not first.matches(second)


def share_with_one_sum(columns: Sequence[Profile]) -> float:
    """Return the share of rows with the usual sum, if the columns could count raters; else 0."""
    counts = np.nan_to_num(np.column_stack([one.scores for one in columns]))
    if len(counts) < 5 or (counts < 0).any() or (counts % 1).any() or counts.all():
        return 0.0
    sums, times = np.unique(counts.sum(axis=1), return_counts=True)
    is_ranking = len(columns) > 2 and (np.diff(np.sort(counts, axis=1), axis=1) == 1).all()
    is_varied = (counts != counts[0]).any(axis=1).sum() > 1
    could_count = sums[times.argmax()] > 1 and is_varied and not is_ranking
    return float(times.max() / len(counts)) if could_count else 0.0


def formula_of(column: Profile, raters: Sequence[Profile]) -> str | None:
    """Name what a column computes from the raters' columns, if it does so in every row."""
    rows = np.flatnonzero(np.logical_and.reduce([one.column.filled for one in (column, *raters)]))
    rows = spread(rows, ROWS_COMPARED)
    if len(raters) < 2 or len(rows) < 2:
        return None
    own, *given = coded_alike([column, *raters], rows)
    agreed = (np.array(given) == given[0]).all(axis=0)
    if len(set(own)) == 2 == len(set(agreed)) == len(set(zip(own, agreed, strict=True))):
        return "whether the raters agree"
    if not all(one.is_numeric for one in (column, *raters)):
        return None
    values = column.scores[rows]
    scores = np.column_stack([one.scores[rows] for one in raters])
    is_scored = np.isfinite(values + scores.sum(axis=1))
    if is_scored.sum() < 2:
        return None
    values, scores = values[is_scored], scores[is_scored]
    formulas = {
        SUM: scores.sum(axis=1),
        MEAN: scores.mean(axis=1),
        "the raters' difference": np.ptp(scores, axis=1),
    }
    tolerance = 1e-9 if (values % 1 == 0).all() else last_place(values) / 2 + 1e-9
    for name, results in formulas.items():
        if np.ptp(results) and (abs(abs(values) - abs(results)) <= tolerance).all():
            return name
    return None


def last_place(values: Floats) -> float:
    """Return the step to which numbers were rounded, such as 0.01."""
    known = values[np.isfinite(values)]
    exact = (places for places in range(6) if (abs(known.round(places) - known) < 1e-9).all())
    return 10.0 ** -next(exact, 6)


def sides_with_others(column: Profile, raters: Sequence[Profile]) -> bool:
    """Test whether a column always repeats some rater's rating, as a settled one does."""
    rows = spread(np.flatnonzero(column.column.filled), ROWS_COMPARED)
    own, *given = coded_alike([column, *raters], rows)
    return len(raters) > 1 and bool((np.array(given) == own).any(axis=0).all())


def is_on_scale(column: Profile, raters: Sequence[Profile]) -> bool:
    """Test more strictly than ``same_scale``: the column uses the raters' values and no others."""
    scale = set().union(*(one.labels for one in raters))
    if len(column.labels) < 2:
        return False
    if column.is_numeric and len(scale) > 12:
        return any(column.same_scale(one) for one in raters)
    shared = len(column.labels & scale)
    return 4 * shared >= 3 * len(column.labels) and shared >= min(len(scale), 2 + column.is_numeric)
